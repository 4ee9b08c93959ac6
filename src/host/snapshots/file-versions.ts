// Single files as a snapshot store holds them, apart from any whole snapshot.
import { accessSync, constants, readdirSync, type Stats } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import { statOf } from '../../node/files.ts';
import { sha256 } from '../../node/identity.ts';
import { joinPaths, splitPaths } from '../git/run.ts';
import type { SnapshotStore } from './store.ts';

/** git's mode for a submodule, which it never reads. Here it marks a file whose content is not stored. */
export const LEFT_OUT_MODE = '160000';
export const SYMLINK_MODE = '120000';
export const EXECUTABLE_MODE = '100755';

export interface FileVersion {
  /** As git has it. */
  mode: string;
  blob: string;
  /** The permission bits, which git does not store. */
  permissions?: number;
}

/** Null stands for no file. `path` is relative, with forward slashes. */
export interface VersionChange {
  path: string;
  before: FileVersion | null;
  after: FileVersion | null;
}

export const isSameVersion = (a: FileVersion | null, b: FileVersion | null): boolean =>
  a?.blob === b?.blob && a?.mode === b?.mode;

export const isLeftOut = (version: FileVersion | null): boolean => version?.mode === LEFT_OUT_MODE;

/** Outermost first. */
export function listAncestors(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' ? [] : [...listAncestors(parent), parent];
}

export const isAtOrBelow = (path: string, directory: string): boolean =>
  path === directory || path.startsWith(`${directory}/`);

/** git prints a mode of zeros for a side that has no file. */
export const toFileVersion = (mode = '', blob = '') => (/^0+$/.test(mode) ? null : { mode, blob });

/** Parses the output of a git diff command that ran with `--raw -z --no-renames`. */
export function parseRawDiff(output: Buffer): VersionChange[] {
  const records = String(output).matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g);
  return Array.from(records, ([, oldMode, newMode, oldBlob, newBlob, path = '']) => ({
    path,
    before: toFileVersion(oldMode, oldBlob),
    after: toFileVersion(newMode, newBlob),
  }));
}

export const RAW_DIFF = ['diff-tree', '-r', '--raw', '-z', '--no-renames'];

export async function diffTrees(store: SnapshotStore, from: string, to: string) {
  return from === to ? [] : parseRawDiff(await store.git([...RAW_DIFF, from, to]));
}

/** The input of `git update-index -z --index-info`. */
export const formatIndexInfo = (entries: Iterable<[string, FileVersion | null]>): string =>
  joinPaths(
    [...entries].flatMap(([path, version]) =>
      version ? `${version.mode} ${version.blob}\t${path}` : [],
    ),
  );

/** A tree that has only these files. */
export async function writeTree(store: SnapshotStore, files: [string, FileVersion | null][]) {
  await using scratch = await store.createScratch();
  const { env } = scratch;
  const input = formatIndexInfo(files);
  await store.git(['update-index', '--replace', '-z', '--index-info'], { env, input });
  return String(await store.git(['write-tree'], { env })).trim();
}

/** A tree whose only purpose is to keep the blobs of these changes through a compaction. */
export async function writeRootTree(store: SnapshotStore, changes: VersionChange[]) {
  const versions = changes.flatMap(({ before, after }) => [before, after]);
  const blobs = new Set(versions.flatMap((each) => (each && !isLeftOut(each) ? each.blob : [])));
  const input = [...blobs].map((blob) => `100644 blob ${blob}\t${blob}\n`).join('');
  return String(await store.git(['mktree'], { input })).trim();
}

const MAX_BATCH_BYTES = 32 * 1024 * 1024;

/** Yields each blob's content in order, with a bounded amount in memory. */
export async function* readBlobs(store: SnapshotStore, blobs: string[]): AsyncGenerator<Buffer> {
  if (blobs.length === 0) return;
  const catFile = (format: string, ids: string[]) =>
    store.git(['cat-file', format, '--buffer'], { input: `${ids.join('\n')}\n` });
  const lines = String(await catFile('--batch-check=%(objectsize)', blobs)).split('\n');
  const sizes = blobs.map((blob, index) => {
    if (/^\d+$/.test(lines[index] ?? '')) return Number(lines[index]);
    throw new Error(`The snapshot store ${store.gitDir} lacks the blob ${blob}.`);
  });
  for (let start = 0, end = 0; start < blobs.length; start = end) {
    for (let bytes = 0; end < blobs.length && bytes < MAX_BATCH_BYTES; end++) {
      bytes += sizes[end] ?? 0;
    }
    const output = await catFile('--batch', blobs.slice(start, end));
    let offset = 0;
    for (const size of sizes.slice(start, end)) {
      offset = output.indexOf('\n', offset) + 1;
      yield output.subarray(offset, offset + size);
      offset += size + 1;
    }
  }
}

/** The placeholder for a file that is too large or unreadable; undefined if it can be stored. */
export function getLeftOutVersion(path: string, stats: Stats): FileVersion | undefined {
  try {
    const isReadableByAll = stats.isSymbolicLink() || (stats.mode & 0o444) === 0o444;
    if (!isReadableByAll) accessSync(path, constants.R_OK);
    if (stats.size <= LIMITS.snapshotFileBytes) return undefined;
  } catch {
    // Unreadable.
  }
  return { mode: LEFT_OUT_MODE, blob: sha256(`${stats.size} ${stats.mtimeMs}`).slice(0, 40) };
}

/** Returns a cached test of whether a relative path is a directory reached through no symlink. */
export function createDirectoryTest(directory: string): (path: string) => boolean {
  const results = new Map<string, boolean>([['.', true]]);
  const isDirectory = (path: string): boolean =>
    results.getOrInsertComputed(
      path,
      () => isDirectory(posix.dirname(path)) && !!statOf(join(directory, path))?.isDirectory(),
    );
  return isDirectory;
}

/** Differs once the file has been written or replaced. Empty if there is no file. */
export const getFileStamp = (stats: Stats | undefined): string =>
  stats && !stats.isDirectory() ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.mode}` : '';

const hasExactSpelling = (directory: string, path: string): boolean =>
  [...listAncestors(path), path].every((each) =>
    readdirSync(join(directory, dirname(each))).some(
      (name) => name.normalize() === basename(each).normalize(),
    ),
  );

export interface CapturedFile extends FileVersion {
  /** From before the content was read. */
  stamp: string;
}

/** Stores the current content of these files, ignored or not. A path with no file has no entry. */
export async function captureFiles(store: SnapshotStore, directory: string, paths: string[]) {
  const isDirectory = createDirectoryTest(directory);
  const byLowerCase = Map.groupBy(new Set(paths), (path) => path.toLowerCase());
  const files = new Map<string, CapturedFile>();
  const readable = new Map<string, Stats>();
  for (const spellings of byLowerCase.values()) {
    for (const path of spellings) {
      const absolutePath = join(directory, path);
      const stats = isDirectory(posix.dirname(path)) ? statOf(absolutePath) : undefined;
      if (!stats?.isFile() && !stats?.isSymbolicLink()) continue;
      // On macOS and Windows, a file that was renamed by case alone is found under both names.
      if (spellings[1] && !hasExactSpelling(directory, path)) continue;
      const leftOut = getLeftOutVersion(absolutePath, stats);
      if (leftOut) files.set(path, { ...leftOut, stamp: getFileStamp(stats) });
      else readable.set(path, stats);
    }
  }
  if (readable.size === 0) return files;

  await using scratch = await store.createScratch();
  const options = { cwd: directory, env: { ...scratch.env, GIT_WORK_TREE: directory } };
  await store.git(['update-index', '--add', '--remove', '-z', '--stdin'], {
    ...options,
    input: joinPaths([...readable.keys()]),
  });
  for (const entry of splitPaths(String(await store.git(['ls-files', '-sz'], options)))) {
    const [, mode = '', blob = '', path = ''] = /^(\d+) (\w+) \d\t(.*)$/s.exec(entry) ?? [];
    const stats = readable.get(path);
    if (!stats) continue;
    files.set(path, { mode, blob, permissions: stats.mode & 0o7777, stamp: getFileStamp(stats) });
  }
  return files;
}
