import { join } from 'node:path';
import { getInodeId, statOf } from '../../node/files.ts';
import type { Move } from '../operations/file-transaction.ts';
import {
  captureFiles,
  diffTrees,
  isAtOrBelow,
  listAncestors,
  type VersionChange,
} from '../snapshots/file-versions.ts';
import type { FolderSnapshots } from '../snapshots/folder-snapshots.ts';
import { PermissionLookup, type PermissionTable } from '../snapshots/permissions.ts';
import type { SnapshotStore } from '../snapshots/store.ts';
import { type Activity, attributeChanges, type ConcurrentActivity } from './attribution.ts';
import type { OwnChanges, SkippedPath } from './change-sets.ts';
import { subtractGitChanges } from './subtract-git-changes.ts';
import type { WorkspaceState } from './workspace-state.ts';

const MAX_SKIPPED_PATHS = 200;

const SKIP_REASONS = {
  wasIgnored: 'It was ignored then, so it may have been there already.',
  deleted: 'It was deleted, and snapshots hold neither ignored files nor git directories.',
  newRepository: 'It is a git repository that was created since, and may hold commits.',
};

interface SnapshotSide {
  tree: string;
  permissions?: PermissionTable;
}

/** Every file that differs between two snapshots, with its permissions. */
export async function diffSnapshots(store: SnapshotStore, start: SnapshotSide, end: SnapshotSide) {
  const [old, current] = [start, end].map(({ permissions }) => new PermissionLookup(permissions));
  return (await diffTrees(store, start.tree, end.tree)).map(({ path, before, after }) => ({
    path,
    before: old?.annotate(path, before) ?? null,
    after: current?.annotate(path, after) ?? null,
  }));
}

/** Finds by inode where the entries went that snapshots do not cover. */
function findMoves(start: WorkspaceState, end: WorkspaceState, changes: VersionChange[]) {
  const { directory } = end;
  const missing = [...start.uncoveredEntries].filter(
    ([path, inodeId]) => inodeId && getInodeId(join(directory, path)) !== inodeId,
  );
  const writtenPaths = missing[0] ? changes.flatMap(({ path, after }) => (after ? path : [])) : [];
  const candidates = new Set(
    [...end.uncoveredEntries.keys(), ...writtenPaths].flatMap((path) => [
      ...listAncestors(path),
      path,
    ]),
  );
  const byInodeId = new Map(
    [...candidates].map((path) => [getInodeId(join(directory, path)), path]),
  );
  const modified = new Map(
    changes.flatMap((each) => (each.before && each.after ? [[each.path, each]] : [])),
  );
  const moves: Move[] = [];
  const movedOut: VersionChange[] = [];
  const deletedPaths: string[] = [];
  for (const [from, inodeId] of missing) {
    const to = byInodeId.get(inodeId);
    if (moves.some((move) => isAtOrBelow(from, move.from))) continue;
    const overwritten = to === undefined ? undefined : modified.get(to);
    // It replaced a file that snapshots cover, so the end snapshot has its content.
    if (overwritten) movedOut.push({ path: from, before: overwritten.after, after: null });
    else if (to !== undefined) moves.push({ from, to, inodeId });
    else if (!statOf(join(directory, from))) deletedPaths.push(from);
  }
  return { moves, movedOut, deletedPaths };
}

/** A file that became ignored is missing from the end snapshot, though it is on disk. */
async function restoreIgnoredSides(snapshots: FolderSnapshots, changes: VersionChange[]) {
  // On macOS and Windows, a file that was renamed by case alone is still found under its old name.
  const written = new Set(changes.flatMap(({ path, after }) => (after ? path.toLowerCase() : [])));
  const deleted = changes.filter(({ path, after }) => !after && !written.has(path.toLowerCase()));
  const paths = deleted.map(({ path }) => path);
  const present = await captureFiles(snapshots.store, snapshots.folder, paths);
  for (const change of deleted) change.after = present.get(change.path) ?? null;
}

async function findRenamedPaths(
  snapshots: FolderSnapshots,
  [start, end]: [WorkspaceState, WorkspaceState],
  changes: VersionChange[],
): Promise<Set<string>> {
  const oldBlobs = new Set(changes.map(({ before }) => before?.blob));
  const paths = changes.flatMap(({ path, after }) =>
    after && oldBlobs.has(after.blob) ? path : [],
  );
  const mayHaveRenames =
    changes.some(({ before }) => !before) && changes.some(({ after }) => !after);
  const files = mayHaveRenames
    ? await snapshots.changes(start.tree, end.tree, { renames: true })
    : [];
  return new Set([...paths, ...files.flatMap(({ path, oldPath }) => (oldPath ? path : []))]);
}

/**
 * The difference between two states, less what git brought in and what others wrote meanwhile.
 * Call it at once after `end` was captured, since it also reads file times.
 */
export async function findOwnChanges(
  snapshots: FolderSnapshots,
  start: WorkspaceState,
  end: WorkspaceState,
  activity: Activity,
  concurrent: ConcurrentActivity[],
): Promise<OwnChanges> {
  const all: VersionChange[] = await diffSnapshots(snapshots.store, start, end);
  const { moves, movedOut, deletedPaths } = activity.toolSpans[0]
    ? findMoves(start, end, all)
    : { moves: [], movedOut: [], deletedPaths: [] };
  const movedPaths = new Set(moves.map(({ to }) => to));
  const skipped = new Map(deletedPaths.map((path) => [path, SKIP_REASONS.deleted]));
  const getSkipReason = (path: string) => {
    if (start.uncoveredEntries.has(path)) return SKIP_REASONS.wasIgnored;
    const isNewRepository = end.repositories.has(path) && !start.repositories.has(path);
    if (isNewRepository && !movedPaths.has(`${path}/.git`)) return SKIP_REASONS.newRepository;
    return undefined;
  };
  const covered = all.filter(({ path, before }) => {
    const lineage = [...listAncestors(path), path];
    if (!before && lineage.some((each) => movedPaths.has(each))) return false;
    const skippedPath = before ? undefined : lineage.find(getSkipReason);
    if (skippedPath) skipped.set(skippedPath, getSkipReason(skippedPath) ?? '');
    return !skippedPath;
  });
  await restoreIgnoredSides(snapshots, covered);
  covered.push(...movedOut);
  const renamedPaths = await findRenamedPaths(snapshots, [start, end], covered);
  const local = await subtractGitChanges(snapshots.store, start, end, covered);
  const changes = attributeChanges(activity, local, renamedPaths, concurrent);
  const removedPaths = changes.flatMap(({ path, after }) => (after ? [] : path));
  return {
    changes,
    moves,
    directoryPermissions: new PermissionLookup(start.permissions).listDirectories(removedPaths),
    indexChanges: [],
    skipped: [...skipped]
      .slice(0, MAX_SKIPPED_PATHS)
      .map(([path, reason]): SkippedPath => ({ path, reason })),
  };
}
