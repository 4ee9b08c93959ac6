// A sandbox's $TMPDIR. Programs create Unix sockets there, whose paths have at most 104 bytes on
// macOS and 108 on Linux, and the sandbox's own path takes most of that.
import { lstat, mkdir, mkdtemp, readlink, realpath, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';

/** Beside the root, where the sandbox cannot replace it with a symlink to the user's files. */
const getEntryPath = (sandboxDirectory: string) => join(sandboxDirectory, 'tmp');

/** Where a Linux sandbox sees its temporary directory. */
export const TMPDIR_MOUNT_POINT = '/tmp/sandbox';

/** For Linux, which mounts it at `TMPDIR_MOUNT_POINT`. */
export async function createMountedDirectory(sandboxDirectory: string): Promise<string> {
  await mkdir(getEntryPath(sandboxDirectory), { recursive: true, mode: 0o700 });
  return getEntryPath(sandboxDirectory);
}

/** Undefined if the system has cleaned it up, after which another user can take its name. */
export async function findLinkedDirectory(sandboxDirectory: string): Promise<string | undefined> {
  const path = await readlink(getEntryPath(sandboxDirectory)).catch(() => undefined);
  const stats = path ? await lstat(path).catch(() => undefined) : undefined;
  return stats?.isDirectory() && stats.uid === process.getuid?.() ? path : undefined;
}

/** For macOS, which has no mount namespaces: a private directory in /tmp, recorded as a symlink. */
export async function createLinkedDirectory(sandboxDirectory: string): Promise<string> {
  const existingPath = await findLinkedDirectory(sandboxDirectory);
  if (existingPath) return existingPath;
  const path = await realpath(await mkdtemp('/tmp/ropewalk-tmp-'));
  await rm(getEntryPath(sandboxDirectory), { force: true });
  await symlink(path, getEntryPath(sandboxDirectory));
  return path;
}
