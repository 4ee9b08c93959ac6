// Recursive file operations that keep modes and are safe to repeat after a crash. Paths are
// buffers internally, since a file name need not be UTF-8.
import { constants, type Stats } from 'node:fs';
import * as fs from 'node:fs/promises';
import { dirname, sep } from 'node:path';
import { errorCode, isMissing } from '../../node/files.ts';

type Path = string | Buffer;

const OWNER_ACCESS = 0o700;
const PERMISSIONS = 0o7777;

const append = (...parts: Path[]) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const listNames = (directory: Path) => fs.readdir(directory, { encoding: 'buffer' });

export const findStats = (path: Path): Promise<Stats | undefined> =>
  fs.lstat(path).catch((error: unknown) => {
    if (!isMissing(error)) throw error;
    return undefined;
  });

/** Runs `work` with owner access to `directory`, and restores its mode if it still exists. */
export async function runWithWriteAccess(directory: Path, work: () => Promise<void>) {
  const { mode } = await fs.lstat(directory);
  if ((mode & OWNER_ACCESS) === OWNER_ACCESS) return work();
  await fs.chmod(directory, mode | OWNER_ACCESS);
  try {
    await work();
  } finally {
    if (await findStats(directory)) await fs.chmod(directory, mode & PERMISSIONS);
  }
}

/** Also deletes read-only directories. */
export async function deleteTree(path: Path): Promise<void> {
  try {
    await fs.rm(path, { recursive: true, force: true });
  } catch (error) {
    if (!(await findStats(path))?.isDirectory()) throw error;
    await runWithWriteAccess(path, async () => {
      for (const name of await listNames(path)) await deleteTree(append(path, sep, name));
      await fs.rmdir(path);
    });
  }
}

/** Sockets and FIFOs hold no data, and are left out. */
async function copyEntry(source: Path, target: Path, stats: Stats): Promise<void> {
  if (stats.isSymbolicLink()) return fs.symlink(await fs.readlink(source, 'buffer'), target);
  if (!stats.isFile()) return;
  const partial = append(target, '.ropewalk-partial');
  await fs.rm(partial, { force: true });
  await fs.copyFile(source, partial, constants.COPYFILE_FICLONE);
  await fs.utimes(partial, stats.atime, stats.mtime);
  await using file = await fs.open(partial);
  await file.sync();
  await fs.rename(partial, target);
}

/** `excludedPaths` are absolute. */
export async function copyTree(source: Path, target: Path, excludedPaths = new Set<string>()) {
  if (excludedPaths.has(source.toString())) return;
  const stats = await fs.lstat(source);
  if (!stats.isDirectory()) return copyEntry(source, target, stats);
  await fs.mkdir(target, { mode: OWNER_ACCESS });
  for (const name of await listNames(source)) {
    await copyTree(append(source, sep, name), append(target, sep, name), excludedPaths);
  }
  await fs.chmod(target, stats.mode & PERMISSIONS);
}

const MAX_COMPARED_BYTES = 20 * 1024 * 1024;

async function hasSameContent(first: Path, second: Path): Promise<boolean> {
  const [a, b] = await Promise.all([fs.lstat(first), fs.lstat(second)]);
  if (a.mode !== b.mode || a.size !== b.size || a.size > MAX_COMPARED_BYTES) return false;
  if (!a.isFile() && !a.isSymbolicLink()) return false;
  const read = (path: Path) => (a.isFile() ? fs.readFile(path) : fs.readlink(path, 'buffer'));
  return (await read(first)).equals(await read(second));
}

async function findUnusedPath(path: Path, index = 1): Promise<Buffer> {
  const candidate = append(path, `.recovered-${index}`);
  return (await findStats(candidate)) ? findUnusedPath(path, index + 1) : candidate;
}

/** Which entry survives where both trees have one. `keep-both` renames the source's. */
type ConflictPolicy = 'keep-target' | 'keep-both';

async function mergeEntry(source: Path, target: Path, policy: ConflictPolicy): Promise<void> {
  const [stats, targetStats] = await Promise.all([fs.lstat(source), findStats(target)]);
  if (!targetStats) {
    try {
      return await fs.rename(source, target);
    } catch (error) {
      // Another file system, or a read-only directory, which cannot change its parent.
      if (errorCode(error) !== 'EXDEV' && errorCode(error) !== 'EACCES') throw error;
    }
    if (!stats.isDirectory()) return copyEntry(source, target, stats).then(() => fs.unlink(source));
    await fs.mkdir(target, { mode: OWNER_ACCESS });
    await fs.chmod(target, stats.mode & PERMISSIONS);
  } else if (!stats.isDirectory() || !targetStats.isDirectory()) {
    const isRedundant = policy === 'keep-target' || (await hasSameContent(source, target));
    if (isRedundant) return deleteTree(source);
    return mergeEntry(source, await findUnusedPath(target), policy);
  }
  await runWithWriteAccess(source, () =>
    runWithWriteAccess(target, async () => {
      for (const name of await listNames(source)) {
        await mergeEntry(append(source, sep, name), append(target, sep, name), policy);
      }
      await fs.rmdir(source);
    }),
  );
}

/** Moves `source`, if it exists, into `target`: a single rename if `target` does not exist. */
export async function mergeTree(source: string, target: string, policy: ConflictPolicy) {
  if (!(await findStats(source))) return;
  await fs.mkdir(dirname(target), { recursive: true });
  await mergeEntry(source, target, policy);
}

type EntryPredicate = (name: string, path: Buffer) => boolean | 'skip' | Promise<boolean | 'skip'>;

/** Whether any entry below `directory` matches. An unreadable directory counts as a match. */
export async function hasEntry(directory: Path, predicate: EntryPredicate): Promise<boolean> {
  try {
    for (const entry of await fs.readdir(directory, { encoding: 'buffer', withFileTypes: true })) {
      const path = append(directory, sep, entry.name);
      const result = await predicate(entry.name.toString(), path);
      if (result === 'skip') continue;
      if (result || (entry.isDirectory() && (await hasEntry(path, predicate)))) return true;
    }
    return false;
  } catch (error) {
    return !isMissing(error);
  }
}

export const containsRepository = (directory: string): Promise<boolean> =>
  hasEntry(directory, (name) => name === '.git');
