// Changes a set of files all or nothing. Every version involved is in a snapshot store beforehand.
import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { conflict } from '../../node/errors.ts';
import { getInodeId, namesIn, statOf } from '../../node/files.ts';
import {
  type CapturedFile,
  captureFiles,
  createDirectoryTest,
  EXECUTABLE_MODE,
  type FileVersion,
  getFileStamp,
  isSameVersion,
  listAncestors,
  readBlobs,
  SYMLINK_MODE,
  type VersionChange,
  writeRootTree,
} from '../snapshots/file-versions.ts';
import type { SnapshotStore } from '../snapshots/store.ts';
import { applyIndexChanges, assertIndexUnlocked } from './index-changes.ts';

/** The rename of a file or a directory whose content no snapshot holds. */
export interface Move {
  from: string;
  to: string;
  inodeId: string;
}

/** In the order in which they are applied. */
export interface FileEdits {
  changes: VersionChange[];
  moves: Move[];
  indexChanges: VersionChange[];
  /** For directories that have to be created again. */
  directoryPermissions: [path: string, permissions: number][];
}

export interface PlannedChange extends VersionChange {
  before: CapturedFile | null;
}

export interface FileTransaction extends FileEdits {
  id: string;
  directory: string;
  store: string;
  /** Keeps both sides of `changes` in the store. */
  tree: string;
  changes: PlannedChange[];
  /** Of the directories that it can remove. */
  oldDirectoryPermissions: FileEdits['directoryPermissions'];
}

const FILES_PER_TICK = 200;

export const invertChanges = (changes: VersionChange[]): VersionChange[] =>
  changes.map(({ path, before, after }) => ({ path, before: after, after: before }));

/** Returns a test of whether something that `changes` do not delete keeps `path` from being created. */
export function createBlockTest(directory: string, changes: VersionChange[]) {
  // In lower case, since on macOS and Windows a file renamed by case alone is in its own way.
  const deleted = new Set(changes.flatMap(({ path, after }) => (after ? [] : path.toLowerCase())));
  const remains = (path: string): boolean => {
    const stats = statOf(join(directory, path));
    if (!stats?.isDirectory()) return stats !== undefined && !deleted.has(path.toLowerCase());
    return namesIn(join(directory, path)).some((name) => remains(`${path}/${name}`));
  };
  return (path: string): boolean => {
    const obstacle = listAncestors(path).find(
      (each) => !statOf(join(directory, each))?.isDirectory(),
    );
    return remains(obstacle ?? path);
  };
}

/** Returns a function that finds the innermost directory above a path that exists now. */
function createParentFinder(directory: string): (path: string) => string {
  const isDirectory = createDirectoryTest(directory);
  return (path) => join(directory, listAncestors(path).findLast(isDirectory) ?? '');
}

const listPaths = ({ changes, moves }: Pick<FileEdits, 'changes' | 'moves'>) => [
  ...changes.map(({ path }) => path),
  ...moves.flatMap(({ from, to }) => [from, to]),
];

export function assertWritable(directory: string, edits: Pick<FileEdits, 'changes' | 'moves'>) {
  for (const [parent, [path]] of Map.groupBy(listPaths(edits), createParentFinder(directory))) {
    try {
      fs.accessSync(parent, fs.constants.W_OK | fs.constants.X_OK);
    } catch {
      throw conflict(
        `${path} cannot be changed, because the directory ${parent} is not writable. Make it writable, and try again.`,
      );
    }
  }
}

/** Checks that `edits` can be applied, and saves what they replace. Changes nothing in `directory`. */
export async function prepareTransaction(
  store: SnapshotStore,
  directory: string,
  edits: FileEdits & { changes: PlannedChange[] },
): Promise<FileTransaction> {
  assertWritable(directory, edits);
  if (edits.indexChanges.length > 0) await assertIndexUnlocked(directory);
  const oldDirectoryPermissions = [...new Set(listPaths(edits).flatMap(listAncestors))].flatMap(
    (path): FileEdits['directoryPermissions'] => {
      const stats = statOf(join(directory, path));
      return stats?.isDirectory() ? [[path, stats.mode & 0o7777]] : [];
    },
  );
  const tree = await writeRootTree(store, edits.changes);
  return {
    ...edits,
    id: randomUUID(),
    directory,
    store: store.name,
    tree,
    oldDirectoryPermissions,
  };
}

const getTemporaryPrefix = ({ id }: FileTransaction) => `.ropewalk-${id}-`;

/** Without recorded permissions it keeps those of the file that it replaces, which may be private. */
function writeVersion(
  path: string,
  content: Buffer,
  version: FileVersion,
  old: FileVersion | null,
) {
  if (version.mode === SYMLINK_MODE) return fs.symlinkSync(content, path);
  const isExecutable = version.mode === EXECUTABLE_MODE;
  const inherited = old?.mode === SYMLINK_MODE ? undefined : old?.permissions;
  const known = version.permissions ?? inherited;
  const base = known ?? 0o666;
  const matchesMode = Boolean(base & 0o100) === isExecutable;
  const mode = matchesMode ? base : (base & 0o666) | (isExecutable ? (base & 0o444) >> 2 : 0);
  fs.writeFileSync(path, content, { mode, flag: 'wx' });
  // Creating a file applies the umask.
  if (known !== undefined) fs.chmodSync(path, mode);
}

/** Writes each new version beside its target, under a temporary name. Returns those by path. */
async function stageFiles(store: SnapshotStore, transaction: FileTransaction) {
  const findParent = createParentFinder(transaction.directory);
  const written = transaction.changes.flatMap(({ after, ...rest }) =>
    after ? { ...rest, after } : [],
  );
  const staged = new Map<string, string>();
  const blobs = written.map(({ after }) => after.blob);
  for await (const content of readBlobs(store, blobs)) {
    const { path, before, after } = written[staged.size] as (typeof written)[number];
    const temporaryPath = join(findParent(path), getTemporaryPrefix(transaction) + staged.size);
    writeVersion(temporaryPath, content, after, before);
    staged.set(path, temporaryPath);
    if (staged.size % FILES_PER_TICK === 0) await setImmediate();
  }
  return staged;
}

/** Throws if it holds any file. */
export function removeEmptyTree(path: string): void {
  if (!statOf(path)?.isDirectory()) return;
  for (const name of namesIn(path)) removeEmptyTree(join(path, name));
  fs.rmdirSync(path);
}

export function removeEmptyAncestors(
  directory: string,
  paths: string[],
  except = new Set<string>(),
) {
  const isDirectory = createDirectoryTest(directory);
  for (const path of [...new Set(paths.flatMap(listAncestors))].sort().reverse()) {
    try {
      if (!except.has(path) && isDirectory(path)) fs.rmdirSync(join(directory, path));
    } catch {
      // It is not empty, and stays.
    }
  }
}

/** Returns a function that renames a file or a directory to a relative path, creating its parents. */
function createRenamer({ directory, directoryPermissions }: FileTransaction) {
  const permissions = new Map(directoryPermissions);
  return (source: string, path: string): void => {
    for (const ancestor of listAncestors(path)) {
      if (statOf(join(directory, ancestor))?.isDirectory()) continue;
      const mode = permissions.get(ancestor);
      fs.mkdirSync(join(directory, ancestor), { mode: mode && mode | 0o700 });
      if (mode) fs.chmodSync(join(directory, ancestor), mode | 0o700);
    }
    removeEmptyTree(join(directory, path));
    fs.renameSync(source, join(directory, path));
  };
}

/** Deletions come last, except those that make room for a new file. */
function orderChanges(changes: PlannedChange[]): PlannedChange[] {
  const writes = changes.filter(({ after }) => after);
  const writtenPaths = new Set(writes.map(({ path }) => path.toLowerCase()));
  const neededDirectories = new Set([...writtenPaths].flatMap(listAncestors));
  const makesRoom = (path: string) =>
    neededDirectories.has(path) ||
    [...listAncestors(path), path].some((each) => writtenPaths.has(each));
  const { early = [], late = [] } = Object.groupBy(
    changes.filter(({ after }) => !after),
    ({ path }) => (makesRoom(path.toLowerCase()) ? 'early' : 'late'),
  );
  return [...early, ...writes, ...late];
}

async function applyChanges(store: SnapshotStore, transaction: FileTransaction): Promise<void> {
  const { directory, changes } = transaction;
  const staged = await stageFiles(store, transaction);
  const renameTo = createRenamer(transaction);
  for (const [index, { path, before }] of orderChanges(changes).entries()) {
    if (index % FILES_PER_TICK === FILES_PER_TICK - 1) await setImmediate();
    if (getFileStamp(statOf(join(directory, path))) !== (before?.stamp ?? '')) {
      throw conflict(`${path} was edited during the operation, so no file was changed. Try again.`);
    }
    const temporaryPath = staged.get(path);
    if (temporaryPath) renameTo(temporaryPath, path);
    else fs.unlinkSync(join(directory, path));
  }
}

function applyMove(transaction: FileTransaction, { from, to, inodeId }: Move): boolean {
  const { directory } = transaction;
  const isInPlace = getInodeId(join(directory, from)) === inodeId;
  if (!isInPlace || createBlockTest(directory, [])(to)) return false;
  createRenamer(transaction)(join(directory, from), to);
  return true;
}

export async function applyTransaction(store: SnapshotStore, transaction: FileTransaction) {
  const { directory, changes, moves, indexChanges } = transaction;
  await applyChanges(store, transaction);
  for (const move of moves) {
    if (applyMove(transaction, move)) continue;
    throw conflict(
      `${move.from} or ${move.to} changed during the operation, so no file was changed.`,
    );
  }
  await applyIndexChanges(directory, indexChanges);
  const deletedPaths = changes.flatMap(({ path, after }) => (after ? [] : path));
  removeEmptyAncestors(directory, [...deletedPaths, ...moves.map(({ from }) => from)]);
}

/** Takes back as much of `transaction` as was applied. A file that has been edited since stays. */
export async function rollBackTransaction(store: SnapshotStore, transaction: FileTransaction) {
  const { directory, changes, moves, indexChanges, oldDirectoryPermissions } = transaction;
  if (!fs.existsSync(directory)) return;
  const inverse = { ...transaction, directoryPermissions: oldDirectoryPermissions };
  for (const { from, to, inodeId } of moves.toReversed()) {
    applyMove(inverse, { from: to, to: from, inodeId });
  }
  const paths = changes.map(({ path }) => path);
  for (const parent of new Set(['.', ...paths.flatMap(listAncestors)])) {
    for (const name of namesIn(join(directory, parent))) {
      if (name.startsWith(getTemporaryPrefix(transaction)))
        fs.unlinkSync(join(directory, parent, name));
    }
  }
  const current = await captureFiles(store, directory, paths);
  const applied = changes.flatMap(({ path, before, after }) => {
    const file = current.get(path) ?? null;
    return isSameVersion(file, after) ? { path, before: file, after: before } : [];
  });
  const isBlocked = createBlockTest(directory, applied);
  const restorable = applied.filter(({ path, before }) => before ?? !isBlocked(path));
  await applyChanges(store, { ...inverse, changes: restorable });
  await applyIndexChanges(directory, invertChanges(indexChanges));
  const oldDirectories = new Set(oldDirectoryPermissions.map(([path]) => path));
  removeEmptyAncestors(directory, listPaths(transaction), oldDirectories);
}
