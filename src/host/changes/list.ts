import { join } from 'node:path';
import type { ChangeList, FileChange, ShownFile } from '../../contract/changes.ts';
import { LIMITS } from '../../contract/limits.ts';
import { isAmong } from '../../core/changes.ts';
import { formatBytes } from '../../core/format.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { statOf } from '../../node/files.ts';
import { CHANGED_FILES_FORMAT, parseChangedFiles } from '../git/changed-files.ts';
import { OutputTooLong } from '../git/run.ts';
import type { Comparison } from './comparison.ts';

const sideOf = (mode = '', blob = '') => (/^0+$/.test(mode) ? null : { mode, blob });

/** Adds what the raw records say of each side. */
function parseFileChanges(output: string): FileChange[] {
  const fields = output.split('\0');
  let at = 0;
  return parseChangedFiles(output).map((file) => {
    const [oldMode, newMode, oldBlob, newBlob] = fields[at]?.slice(1).split(' ') ?? [];
    at += file.status === 'renamed' ? 3 : 2;
    const version = [oldMode, oldBlob?.slice(0, 16), newMode, newBlob?.slice(0, 16)].join('-');
    return { ...file, before: sideOf(oldMode, oldBlob), after: sideOf(newMode, newBlob), version };
  });
}

async function addSizes({ run, standIns }: Comparison, files: FileChange[]): Promise<void> {
  const sides = files
    .flatMap(({ added, before, after }) => (added === null ? [before, after] : []))
    .filter((side) => side !== null);
  if (sides.length === 0) return;
  const input = sides.map(({ blob }) => `${blob}\n`).join('');
  const sizes = await run(['cat-file', '--batch-check=%(objectsize)'], { input });
  for (const [index, size] of sizes.toString().split('\n').entries()) {
    const side = sides[index];
    if (side && /^\d+$/.test(size)) side.bytes = standIns.get(side.blob) ?? Number(size);
  }
}

/** Where git's own account of a file would mislead. */
function addCaveats({ folder, leftOutMode }: Comparison, file: FileChange): void {
  if (leftOutMode && [file.before?.mode, file.after?.mode].includes(leftOutMode)) {
    Object.assign(file, { isLeftOut: true, added: null, removed: null });
  }
  if (!file.after && statOf(join(folder, file.path))?.isFile()) file.isIgnored = true;
}

export async function listChanges(comparison: Comparison): Promise<ChangeList> {
  const { scope, since } = comparison;
  const [output, outside, nestedRepositories] = await Promise.all([
    comparison.diff([...CHANGED_FILES_FORMAT, '--no-abbrev']),
    comparison.countOutside(),
    comparison.listNested?.(),
  ]);
  const all = parseFileChanges(output.toString());
  const files = all.slice(0, LIMITS.changedFiles);
  await addSizes(comparison, files);
  for (const file of files) addCaveats(comparison, file);
  const omitted = all.length - files.length;
  const nested = nestedRepositories?.length ? { nestedRepositories } : {};
  return { scope, problem: null, since, files, omitted, outside, ...nested };
}

/** The files as they are now, each of which must be as the user saw it. */
export function asShown(files: FileChange[], shown: ShownFile[], outcome: string): FileChange[] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  return shown.map(({ path, version }) => {
    const file = byPath.get(path);
    if (file?.version === version) return file;
    throw conflict(`${path} has changed since it was shown. ${outcome}; look at it again.`);
  });
}

export async function wholePatch(comparison: Comparison, paths: string[] = []): Promise<Buffer> {
  const { files } = await listChanges(comparison);
  const isNamed = (path: string) => isAmong(path, paths);
  const huge = files.find(
    ({ path, after, isLeftOut }) =>
      (isLeftOut ?? comparison.standIns.has(after?.blob ?? '')) && isNamed(path),
  );
  const tooLong = (what: string, bytes: number) =>
    badRequest(`${what} is larger than ${formatBytes(bytes)}. Name the paths that you need.`);
  if (huge) throw tooLong(huge.path, LIMITS.diffedFileBytes);
  const oldPaths = files.flatMap(({ path, oldPath }) => (oldPath && isNamed(path) ? oldPath : []));
  return comparison
    .diff(['--patch', '--binary'], {
      paths: paths.length > 0 ? [...paths, ...oldPaths] : [],
      maxBytes: LIMITS.patchBytes,
    })
    .catch((error: unknown) => {
      throw error instanceof OutputTooLong ? tooLong('The patch', LIMITS.patchBytes) : error;
    });
}
