import { existsSync } from 'node:fs';
import { writeRootTree } from '../snapshots/file-versions.ts';
import { PermissionLookup } from '../snapshots/permissions.ts';
import type { Snapshots } from '../snapshots/snapshots.ts';
import type { ChangeSet, StoredChangeSet, UnrecordedChanges } from './change-sets.ts';
import { diffSnapshots } from './find-own-changes.ts';

/** Stores all that changed after its start as uncertain, since nothing tells who changed it. */
async function completeChangeSet(
  snapshots: Snapshots,
  sessionId: string,
  changeSet: ChangeSet<UnrecordedChanges>,
): Promise<ChangeSet> {
  const { startTree, endTree, permissions, onlyPaths } = changeSet.content;
  const directory = snapshots.of(changeSet.directory, changeSet.store);
  const end = endTree ? { tree: endTree } : await directory.takeSnapshot();
  const changes = (await diffSnapshots(directory.store, { tree: startTree, permissions }, end))
    .filter(({ path }) => onlyPaths?.includes(path) ?? true)
    .map((change) => ({ ...change, uncertainty: 'unrecorded' as const }));
  const paths = changes.map(({ path }) => path);
  const directoryPermissions = new PermissionLookup(permissions).listDirectories(paths);
  const completed = {
    ...changeSet,
    tree: await writeRootTree(directory.store, changes),
    content: { changes, directoryPermissions, moves: [], indexChanges: [], skipped: [] },
  };
  snapshots.changeSets.save(sessionId, completed);
  return completed;
}

/**
 * The session's change sets from `since` on that pass `isIncluded`, oldest first, running work
 * included. `leases` holds their stores. Undefined if the content of one has been dropped.
 */
export async function loadChangeSets(
  snapshots: Snapshots,
  leases: DisposableStack,
  sessionId: string,
  since: number,
  isIncluded: (changeSet: StoredChangeSet) => boolean = ({ kind }) => kind !== 'revert',
): Promise<ChangeSet[] | undefined> {
  const listStored = () =>
    snapshots.changeSets
      .listSince(sessionId, since)
      // A worktree that the session has left can be gone.
      .filter((each) => isIncluded(each) && existsSync(each.directory));
  await snapshots.recorder.waitUntilRecorded(sessionId);
  for (const name of new Set(listStored().map(({ store }) => store))) {
    leases.use(await snapshots.getStore(name).acquire());
  }
  const changeSets: ChangeSet[] = [];
  const running = await snapshots.recorder.getRunningChangeSet(sessionId);
  for (const { content, ...header } of listStored()) {
    if (header.id === running?.id) changeSets.push(running);
    else if (!header.tree) return undefined;
    else if ('changes' in content) changeSets.push({ ...header, content });
    else changeSets.push(await completeChangeSet(snapshots, sessionId, { ...header, content }));
  }
  return changeSets;
}
