// Moves a checkout's files and index from one tree to another, reversibly. `git merge` writes in
// place, so a kill leaves truncated and missing files. Here both versions of each file exist before
// the first change, and either direction takes only renames.
import * as fs from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { conflict } from '../../node/errors.ts';
import { readJson, replaceFile, statOf } from '../../node/files.ts';
import { logFailure } from '../../node/log.ts';
import { git, gitBytes, joinPaths, splitPaths } from '../git/run.ts';
import {
  assertWritable,
  createBlockTest,
  invertChanges,
  removeEmptyAncestors,
  removeEmptyTree,
} from '../operations/file-transaction.ts';
import { type FileVersion, getFileStamp, type VersionChange } from '../snapshots/file-versions.ts';
import { acquireIndexLock, releaseIndexLock, updateIndex } from './git-locks.ts';
import { diffRevisions, excludeSuperseded } from './history.ts';
import { runWithHooks } from './hooks.ts';
import type { RunProgram } from './programs.ts';
import type { Repository } from './repository.ts';
import { withIndexCopy } from './scratch.ts';
import { getStatusPath, readStatus, SUBMODULE_MODE } from './working-tree.ts';

export type Side = 'before' | 'after';

interface StagedChange extends VersionChange {
  /** Of each side's file, which a rename preserves. Empty where the side has none. */
  stamps: Record<Side, string>;
}

interface Manifest {
  revisions: Record<Side, string>;
  changes: StagedChange[];
}

const MAX_NAMED_PATHS = 10;
const FILES_PER_TICK = 200;
const OPPOSITE = { before: 'after', after: 'before' } as const;

export function formatPaths(paths: string[]): string {
  const unnamedCount = paths.length - MAX_NAMED_PATHS;
  return (
    paths.slice(0, MAX_NAMED_PATHS).join(', ') +
    (unnamedCount > 0 ? ` and ${unnamedCount} more` : '')
  );
}

const isFile = (version: FileVersion | null) => version !== null && version.mode !== SUBMODULE_MODE;
const readStamp = (directory: string, path: string) => getFileStamp(statOf(join(directory, path)));

/** On the checkout's file system, and outside its files if possible. */
function getStagingDirectory({ top, gitDir }: Repository, operationId: string): string {
  const parent = fs.statSync(gitDir).dev === fs.statSync(top).dev ? gitDir : top;
  return join(parent, `.ropewalk-${operationId}`);
}

const hashFile = ({ top }: Repository, path: string) =>
  git(['hash-object', '--', path], { cwd: top }).catch(() => undefined);

/** Paths to be created where an untracked or ignored file is. */
export function findBlockedPaths({ top }: Repository, changes: VersionChange[]): string[] {
  const isBlocked = createBlockTest(top, changes);
  return changes.flatMap(({ path, before, after }) =>
    !isFile(before) && isFile(after) && isBlocked(path) ? path : [],
  );
}

/** Paths of `changes` that have staged, unstaged, untracked or ignored content in the checkout. */
export async function findEndangeredPaths(repository: Repository, changes: VersionChange[]) {
  const { top, look } = repository;
  const [status, flags] = await Promise.all([
    readStatus(repository, { run: (args) => gitBytes(args, { cwd: top }) }),
    look(['ls-files', '-v', '-z']),
  ]);
  const codes = new Map(status.map((entry) => [getStatusPath(entry), entry.slice(0, 2)]));
  // `git status` does not read a file that is marked assume-unchanged or skip-worktree.
  const unread = new Set(
    splitPaths(flags.toString()).flatMap((entry) => (entry[0] === 'H' ? [] : entry.slice(2))),
  );
  const endangered = new Set(findBlockedPaths(repository, changes));
  for (const { path, before } of changes) {
    const code = codes.get(path);
    // As with `git merge`, a submodule stays at whatever commit it has checked out.
    if (code && (isFile(before) || code[0] !== ' ')) endangered.add(path);
    if (!isFile(before) || !unread.has(path) || !statOf(join(top, path))) continue;
    if ((await hashFile(repository, path)) !== before?.blob) endangered.add(path);
  }
  return [...endangered];
}

export function assertUpdatable(
  { top }: Repository,
  changes: VersionChange[],
  endangered: string[],
) {
  if (endangered.length > 0) {
    throw conflict(
      `It would overwrite what is not committed in ${top}: ${formatPaths(endangered)}.`,
    );
  }
  const undecodable = changes.find(({ path }) => path.includes('\uFFFD'));
  if (undecodable)
    throw conflict(`The name ${undecodable.path} is not UTF-8. Merge in a terminal.`);
  assertWritable(top, { changes, moves: [] });
}

/** Writes the new versions below `directory`, through the user's filters. */
function checkOutFiles(
  run: RunProgram,
  repository: Repository,
  directory: string,
  to: string,
  changes: VersionChange[],
) {
  fs.mkdirSync(directory);
  // git prefers the working tree's attributes to those of the index, which has the new ones.
  const hasNewAttributes = changes.some(({ path }) => /(^|\/)\.gitattributes$/.test(path));
  const workTree = hasNewAttributes && { GIT_WORK_TREE: directory, GIT_DIR: repository.gitDir };
  const args = ['checkout-index', '-z', '--stdin', `--prefix=${directory}/`];
  const input = joinPaths(changes.flatMap(({ path, after }) => (isFile(after) ? path : [])));
  return withIndexCopy(repository, async (env) => {
    await repository.look(['read-tree', to], { env });
    const { code, said } = await runWithHooks(run, repository, args, {
      env: { ...env, ...workTree },
      input,
    });
    if (code !== 0) throw conflict(`git could not check out the new files.\n${said}`);
  });
}

/** Keeps a private file private. git stores only whether a file is executable. */
function copyPermissions(oldPath: string, newPath: string, { before, after }: VersionChange): void {
  const stats = statOf(oldPath);
  if (stats?.isFile() && before?.mode === after?.mode) fs.chmodSync(newPath, stats.mode & 0o777);
}

/** Exchanges the files for those of `side`. A file that is neither side's stays as it is. */
async function switchFiles(top: string, staging: string, changes: StagedChange[], side: Side) {
  const opposite = OPPOSITE[side];
  const isBlocked = createBlockTest(top, []);
  // Deletions come first, since a new file can need the path of a deleted file or directory.
  const { deletions = [], writes = [] } = Object.groupBy(changes, ({ stamps }) =>
    stamps[side] ? 'writes' : 'deletions',
  );
  const move = (source: string, target: string) => {
    fs.mkdirSync(dirname(target), { recursive: true });
    removeEmptyTree(target);
    fs.renameSync(source, target);
  };
  for (const [index, { path, stamps }] of [...deletions, ...writes].entries()) {
    if (index % FILES_PER_TICK === FILES_PER_TICK - 1) await setImmediate();
    const source = join(staging, side, path);
    if (stamps[side] && !statOf(source)) continue;
    if (stamps[opposite] && readStamp(top, path) === stamps[opposite]) {
      move(join(top, path), join(staging, opposite, path));
    }
    if (stamps[side] && !isBlocked(path)) move(source, join(top, path));
  }
}

/** Updates the files and the index to `to`, and keeps the index locked until `settleCheckout`. */
export async function updateCheckout(
  run: RunProgram,
  repository: Repository,
  { id, from, to }: { id: string; from: string; to: string },
): Promise<void> {
  const { top } = repository;
  acquireIndexLock(repository, id);
  const changes = await diffRevisions(repository, from, to);
  const oldStamps = changes.map(({ path, before }) => (isFile(before) ? readStamp(top, path) : ''));
  assertUpdatable(repository, changes, await findEndangeredPaths(repository, changes));

  const staging = getStagingDirectory(repository, id);
  fs.mkdirSync(staging, { mode: 0o700 });
  fs.writeFileSync(join(staging, '.gitignore'), '*\n');
  const newFiles = join(staging, 'after');
  await checkOutFiles(run, repository, newFiles, to, changes);
  const staged = changes.map((change, index) => {
    const { path, after } = change;
    copyPermissions(join(top, path), join(newFiles, path), change);
    const stamps = {
      before: oldStamps[index] ?? '',
      after: isFile(after) ? readStamp(newFiles, path) : '',
    };
    return { ...change, stamps };
  });
  const manifest: Manifest = { revisions: { before: from, after: to }, changes: staged };
  replaceFile(join(staging, 'manifest.json'), JSON.stringify(manifest));

  await switchFiles(top, staging, staged, 'after');
  const edited = staged.filter(
    ({ path, stamps }) => (stamps.before || stamps.after) && readStamp(top, path) !== stamps.after,
  );
  // On macOS and Windows, a file that is renamed by case alone is still found under its old name.
  const newStamps = new Set(staged.map(({ stamps }) => stamps.after).filter(Boolean));
  const editedPaths = edited.flatMap(({ path }) =>
    newStamps.has(readStamp(top, path)) ? [] : path,
  );
  if (editedPaths.length > 0)
    throw conflict(`${formatPaths(editedPaths)} changed in ${top} meanwhile.`);
  await updateIndex(repository, id, changes);
}

/** A hook can rewrite a file with the content that it had, which changes only its stamp. */
async function renewStamps(repository: Repository, changes: StagedChange[], side: Side) {
  for (const change of changes) {
    const { path, stamps } = change;
    const stamp = readStamp(repository.top, path);
    if (!stamp || !stamps[side] || Object.values(stamps).includes(stamp)) continue;
    if ((await hashFile(repository, path)) === change[side]?.blob) stamps[side] = stamp;
  }
}

/** A submodule that is not checked out is an empty directory. */
function cleanUpDirectories(top: string, changes: VersionChange[], side: Side): void {
  const absent = changes.filter((change) => !change[side]);
  removeEmptyAncestors(
    top,
    absent.map((change) => (isFile(change[OPPOSITE[side]]) ? change.path : `${change.path}/.git`)),
  );
  const isBlocked = createBlockTest(top, []);
  for (const { path, [side]: version } of changes) {
    if (version?.mode === SUBMODULE_MODE && !isBlocked(path))
      fs.mkdirSync(join(top, path), { recursive: true });
  }
}

/**
 * Ends an `updateCheckout` that got to any point, or never began, with the checkout at `side`.
 * Files that were edited since then stay as they are. It can itself be interrupted and repeated.
 */
export async function settleCheckout(repository: Repository, operationId: string, side: Side) {
  const { top } = repository;
  const staging = getStagingDirectory(repository, operationId);
  const manifestPath = join(staging, 'manifest.json');
  const manifest = readJson<Manifest>(manifestPath);
  if (manifest) {
    const changes = await excludeSuperseded(repository, manifest.revisions[side], manifest.changes);
    if (side === 'before') await renewStamps(repository, changes, 'after');
    await switchFiles(top, staging, changes, side);
    await updateIndex(repository, operationId, side === 'after' ? changes : invertChanges(changes));
    cleanUpDirectories(top, changes, side);
    fs.rmSync(manifestPath);
  }
  releaseIndexLock(repository, operationId);
  await rm(staging, { recursive: true, force: true });
}

/** `updateCheckout` writes every changed file, also those that a sparse checkout leaves out. */
export async function reapplySparseCheckout({ top, config }: Repository): Promise<void> {
  if (config.get('core.sparsecheckout') !== 'true') return;
  await git(['sparse-checkout', 'reapply'], { cwd: top }).catch(
    logFailure(`Reapplying the sparse checkout of ${top}`),
  );
}
