// git's lock files, as an operation that can be killed at any point has to handle them.
import { randomUUID } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { conflict } from '../../node/errors.ts';
import { errorCode, namesIn, readText, statOf } from '../../node/files.ts';
import { refreshIndex, selectApplicable, writeIndexEntries } from '../operations/index-changes.ts';
import { getFileStamp, type VersionChange } from '../snapshots/file-versions.ts';
import type { Repository } from './repository.ts';
import { copyIndex } from './scratch.ts';

/** git holds a ref lock for milliseconds, and itself waits at most one second for one. */
const STALE_REF_LOCK_MS = 1500;

const getIndexLockPath = ({ gitDir }: Repository) => join(gitDir, 'index.lock');
const formatLockContent = (operationId: string) => `Ropewalk operation ${operationId}\n`;
const getCopyPrefix = (operationId: string) => `ropewalk-index-${operationId}-`;

const createLockedError = (lockPath: string) =>
  conflict(`Another git process holds ${lockPath}. If none runs, delete that file.`);

const holdsIndexLock = (repository: Repository, operationId: string) =>
  readText(getIndexLockPath(repository)) === formatLockContent(operationId);

/**
 * Keeps other git commands from committing, staging or switching. The file names the operation, so
 * that recovery can tell it from a lock of the user's. Does nothing if the operation holds it.
 */
export function acquireIndexLock(repository: Repository, operationId: string): void {
  if (holdsIndexLock(repository, operationId)) return;
  const lockPath = getIndexLockPath(repository);
  try {
    writeFileSync(lockPath, formatLockContent(operationId), { flag: 'wx' });
  } catch (error) {
    if (errorCode(error) === 'EEXIST') throw createLockedError(lockPath);
    // On a full disk the file is created, but stays empty.
    if (statOf(lockPath)?.size === 0) rmSync(lockPath);
    throw error;
  }
}

export function releaseIndexLock(repository: Repository, operationId: string): void {
  for (const name of namesIn(repository.gitDir)) {
    if (!name.startsWith(getCopyPrefix(operationId))) continue;
    rmSync(join(repository.gitDir, name), { force: true });
  }
  if (holdsIndexLock(repository, operationId)) rmSync(getIndexLockPath(repository));
}

/**
 * Applies those of `changes` whose `before` the index has, under the operation's lock. git works on
 * a copy, so a git process that outlives the host cannot touch the index.
 */
export async function updateIndex(
  repository: Repository,
  operationId: string,
  changes: VersionChange[],
): Promise<void> {
  if ((await selectApplicable(repository, changes)).length === 0) return;
  acquireIndexLock(repository, operationId);
  const { gitDir, top, look } = repository;
  const env = { GIT_INDEX_FILE: join(gitDir, getCopyPrefix(operationId) + randomUUID()) };
  await copyIndex(repository, env.GIT_INDEX_FILE);
  await writeIndexEntries(
    { ...repository, look: (args, options) => look(args, { ...options, env }) },
    changes,
  );
  // The new entries have no stat data, so every `git status` would read their files.
  await refreshIndex(top, env);
  await rename(env.GIT_INDEX_FILE, join(gitDir, 'index'));
}

/** The locks that git takes to update HEAD and these branches. */
function listRefLocks({ gitDir, objects }: Repository, branches: (string | null)[]): string[] {
  const commonDirectory = dirname(objects);
  const shared = branches.flatMap((branch) => (branch ? `refs/heads/${branch}` : []));
  const paths = [
    ...['HEAD', 'ORIG_HEAD', 'reftable/tables.list'].map((name) => join(gitDir, name)),
    ...[...shared, 'packed-refs', 'reftable/tables.list'].map((name) =>
      join(commonDirectory, name),
    ),
  ];
  return paths.map((path) => `${path}.lock`).filter(existsSync);
}

export function assertUnlocked(repository: Repository, branches: (string | null)[]): void {
  const lockPaths = [getIndexLockPath(repository), ...listRefLocks(repository, branches)];
  const lockPath = lockPaths.find(existsSync);
  if (lockPath) throw createLockedError(lockPath);
}

/** Removes what the operation's own git left when it was killed. `assertUnlocked` passed before it ran. */
export async function removeStaleRefLocks(repository: Repository, branches: (string | null)[]) {
  const readStamp = (path: string) => getFileStamp(statOf(path));
  const stamps = new Map(listRefLocks(repository, branches).map((path) => [path, readStamp(path)]));
  if (stamps.size === 0) return;
  await delay(STALE_REF_LOCK_MS);
  for (const [path, stamp] of stamps) if (readStamp(path) === stamp) rmSync(path, { force: true });
}
