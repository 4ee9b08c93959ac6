// git's writes go here, so that looking leaves the user's index and objects as they are.
import { randomUUID } from 'node:crypto';
import { cp, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode } from '../../node/files.ts';
import { sha256 } from '../../node/identity.ts';
import { logFailure } from '../../node/log.ts';
import { SCRATCH_DIRECTORY } from './git-config.ts';
import type { Repository, RunGit } from './repository.ts';

const KEEP_UNUSED_MS = 3600_000;

const clear = () =>
  rm(SCRATCH_DIRECTORY, { recursive: true, force: true }).catch(logFailure('Clearing diffs'));
let cleared: Promise<void> | undefined;
let expiry: NodeJS.Timeout | undefined;

async function scratchFolder({ objects }: Repository): Promise<string> {
  clearTimeout(expiry);
  expiry = setTimeout(() => {
    cleared = clear();
  }, KEEP_UNUSED_MS).unref();
  cleared ??= clear();
  await cleared;
  const folder = join(SCRATCH_DIRECTORY, sha256(objects).slice(0, 16));
  await mkdir(folder, { recursive: true });
  return folder;
}

/** git that reads the repository's objects, and writes new ones to a folder of Ropewalk's. */
export async function withScratchObjects(repository: Repository): Promise<RunGit> {
  const env = {
    GIT_OBJECT_DIRECTORY: await scratchFolder(repository),
    // In quotes, or a colon in the path would split it.
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(repository.objects),
  };
  return (args, options) => repository.look(args, { ...options, env: { ...env, ...options?.env } });
}

/** Copies nothing if the repository has no index yet. */
export async function copyIndex({ gitDir }: Repository, target: string): Promise<void> {
  // By the index's own mtime, git knows which of its entries it cannot trust.
  const options = { preserveTimestamps: true, dereference: true };
  await cp(join(gitDir, 'index'), target, options).catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
  });
}

/** Lends the environment for a copy of the index. */
export async function withIndexCopy<Result>(
  repository: Repository,
  work: (env: NodeJS.ProcessEnv) => Promise<Result>,
): Promise<Result> {
  const copy = join(await scratchFolder(repository), `index-${randomUUID()}`);
  try {
    await copyIndex(repository, copy);
    return await work({ GIT_INDEX_FILE: copy });
  } finally {
    await rm(copy, { force: true });
  }
}
