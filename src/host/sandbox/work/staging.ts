import { randomUUID } from 'node:crypto';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { namesIn } from '../../../node/files.ts';
import { logFailure } from '../../../node/log.ts';
import { paths } from '../../../node/paths.ts';

const STAGING_ROOT = join(paths.cache, 'sandbox-staging');
const activeNames = new Set<string>();

const removeDirectory = (name: string) =>
  rm(join(STAGING_ROOT, name), { recursive: true, force: true });

/**
 * A temporary directory for unchecked data from a sandbox. It is in the state directory, so that a
 * crash leaves nothing in the user's repository. What a crash left here is removed first.
 */
export async function createStagingDirectory(): Promise<{ path: string } & AsyncDisposable> {
  for (const name of namesIn(STAGING_ROOT)) if (!activeNames.has(name)) await removeDirectory(name);
  const name = randomUUID();
  const path = join(STAGING_ROOT, name);
  activeNames.add(name);
  await mkdir(path, { recursive: true, mode: 0o700 });
  return {
    path,
    // A failure here must not make a completed import look failed. The next call removes it.
    async [Symbol.asyncDispose]() {
      await removeDirectory(name).catch(logFailure(`Removing ${path}`));
      activeNames.delete(name);
    },
  };
}
