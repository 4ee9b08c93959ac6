import { join, posix } from 'node:path';
import { getInodeId } from '../../node/files.ts';
import { checkoutTopOf } from '../folders/repository.ts';
import { headOf } from '../git/head.ts';
import type { FolderSnapshots, Snapshot } from '../snapshots/folder-snapshots.ts';
import { listIgnoredEntries } from '../snapshots/listing.ts';
import { type HeadState, readHeadState } from './head-moves.ts';

/** A snapshot, with what is needed to tell who made the changes between two of them. */
export interface WorkspaceState extends Snapshot {
  directory: string;
  /** From before the first file was read. */
  takenAt: number;
  head: string | null;
  /** By relative path. The directory's own repository has the empty path. */
  repositories: Map<string, HeadState>;
  /** The inode id of each ignored file or directory, and of each nested repository's `.git`. */
  uncoveredEntries: Map<string, string>;
}

export async function captureWorkspaceState(snapshots: FolderSnapshots): Promise<WorkspaceState> {
  const { folder: directory, store } = snapshots;
  const takenAt = Date.now();
  const listIgnored = async (root: string) =>
    (await listIgnoredEntries(join(directory, root), store)).map((path) => posix.join(root, path));
  snapshots.assertAllowed();
  const [snapshot, head, uncoveredPaths] = await Promise.all([
    snapshots.takeSnapshot(),
    headOf(directory),
    listIgnored(''),
  ]);
  const nested = snapshot.nestedRepositories;
  for (const root of nested) uncoveredPaths.push(`${root}/.git`, ...(await listIgnored(root)));
  const roots = checkoutTopOf(directory) ? ['', ...nested] : nested;
  return {
    ...snapshot,
    directory,
    takenAt,
    head,
    repositories: new Map(roots.map((root) => [root, readHeadState(join(directory, root))])),
    uncoveredEntries: new Map(
      uncoveredPaths.map((path) => [path, getInodeId(join(directory, path))]),
    ),
  };
}
