import { diffSnapshots } from '../own-changes/find-own-changes.ts';
import { captureFiles, isLeftOut } from '../snapshots/file-versions.ts';
import type { FolderSnapshots } from '../snapshots/folder-snapshots.ts';
import { PermissionLookup, type PermissionTable } from '../snapshots/permissions.ts';
import { createBlockTest, prepareTransaction } from './file-transaction.ts';

/** The transaction that makes a whole directory as `target` has it. Hold the store until it is applied. */
export async function prepareSnapshotRestore(
  snapshots: FolderSnapshots,
  target: { tree: string; permissions?: PermissionTable },
  isIncluded: (path: string) => boolean = () => true,
) {
  const { store, folder: directory } = snapshots;
  const differences = (await diffSnapshots(store, await snapshots.takeSnapshot(), target)).filter(
    ({ path, before, after }) => isIncluded(path) && !isLeftOut(before) && !isLeftOut(after),
  );
  const paths = differences.flatMap(({ path, before }) => (before ? path : []));
  const current = await captureFiles(store, directory, paths);
  const isBlocked = createBlockTest(directory, differences);
  const changes = differences
    .map(({ path, after }) => ({ path, before: current.get(path) ?? null, after }))
    .filter(({ path, before, after }) => before ?? (after && !isBlocked(path)));
  const directoryPermissions = new PermissionLookup(target.permissions).listDirectories(
    changes.map(({ path }) => path),
  );
  return prepareTransaction(store, directory, {
    changes,
    moves: [],
    indexChanges: [],
    directoryPermissions,
  });
}
