// What a rewind does to files: the reversal of the session's own changes since its destination.
import { join, relative, sep } from 'node:path';
import type { ChangedFile } from '../../contract/changed-file.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { RewindPreview } from '../../contract/rewinds.ts';
import { badRequest } from '../../node/errors.ts';
import { sha256 } from '../../node/identity.ts';
import { branchOf } from '../folders/repository.ts';
import { resolveFolder } from '../folders/resolve.ts';
import { headOf } from '../git/head.ts';
import {
  assertWritable,
  type FileTransaction,
  invertChanges,
  prepareTransaction,
} from '../operations/file-transaction.ts';
import { planUnstaging } from '../operations/index-changes.ts';
import type { ChangeSet } from '../own-changes/change-sets.ts';
import { loadChangeSets } from '../own-changes/load-change-sets.ts';
import { planReversal, type Reversal, resolveReversal } from '../own-changes/plan-reversal.ts';
import { type VersionChange, writeTree } from '../snapshots/file-versions.ts';
import type { Snapshots, Workspace } from '../snapshots/snapshots.ts';

/** The change sets that a rewind takes back. */
export interface FileDestination {
  since: number;
  /** The rewind or the revert that is undone. */
  undoneId?: string;
  /** Only `undoneId` is taken back, and no later work. */
  isRevert?: boolean;
  /** Why it fails if one of them has been dropped. */
  droppedError: string;
}

export interface OverlapChoice {
  overlaps?: 'keep' | 'restore';
  restorePaths?: string[];
}

interface DirectoryPlan extends ReturnType<typeof resolveReversal> {
  reversal: Reversal;
  undone: ChangeSet | undefined;
  /** From a path in this directory to one relative to the session's. */
  toSessionPath: (path: string) => string;
}

export interface FilePlan {
  /** Several if the session has moved, as into a worktree. */
  directories: DirectoryPlan[];
  /** Differs if HEAD, the branch, the outcome for a file or anyone else's edit to one does. */
  hash: string;
  changedPaths: string[];
  keptPaths: string[];
}

const MAX_SKIPPED_PATHS = 200;

/** Rejects if the files cannot be put back. `leases` must outlive any use of the plan. */
export async function planFiles(
  snapshots: Snapshots,
  leases: DisposableStack,
  { id, cwd }: Workspace,
  { since, undoneId, isRevert, droppedError }: FileDestination,
  choice: OverlapChoice = {},
): Promise<FilePlan> {
  resolveFolder(cwd);
  const changeSets = await loadChangeSets(snapshots, leases, id, since, (each) =>
    isRevert ? each.id === undoneId : each.kind !== 'revert',
  );
  if (!changeSets) throw badRequest(droppedError);
  const restorePaths = new Set(choice.restorePaths);
  const shouldRestore = (path: string) => choice.overlaps === 'restore' || restorePaths.has(path);
  const directories: DirectoryPlan[] = [];
  for (const [directory, group] of Map.groupBy(changeSets, (each) => each.directory)) {
    const { store } = snapshots.of(directory, group[0]?.store);
    if (group.some((each) => each.store !== store.name)) {
      throw badRequest(`${directory} has become part of another repository since then.`);
    }
    const toSessionPath = (path: string) =>
      directory === cwd ? path : relative(cwd, join(directory, path)).replaceAll(sep, '/');
    const reversal = await planReversal(store, directory, group);
    const resolved = resolveReversal(reversal, (path) => shouldRestore(toSessionPath(path)));
    assertWritable(directory, resolved);
    const undone = group.find((each) => each.id === undoneId);
    directories.push({ ...resolved, reversal, undone, toSessionPath });
  }
  // A file that only the session has changed counts by its target, so that a running turn may go on editing it.
  const outcomes = directories.map(({ reversal: { files }, moves }) => [
    moves,
    files.map(({ path, current, target, isMerged, overlap }) => {
      const hasForeignEdits = isMerged || overlap !== undefined;
      return [path, target?.blob, target?.mode, hasForeignEdits && current?.blob];
    }),
  ]);
  return {
    directories,
    hash: sha256(JSON.stringify([await headOf(cwd), branchOf(cwd), outcomes])),
    changedPaths: directories.flatMap(({ changes, moves, toSessionPath }) =>
      [...changes.map(({ path }) => path), ...moves.map(({ to }) => to)].map(toSessionPath),
    ),
    keptPaths: directories
      .flatMap(({ overlaps, toSessionPath }) => overlaps.map(({ path }) => toSessionPath(path)))
      .filter((path) => !shouldRestore(path)),
  };
}

async function countLines(snapshots: Snapshots, plan: DirectoryPlan, changes: VersionChange[]) {
  if (changes.length === 0) return [];
  const { directory, store } = plan.reversal;
  const writeSide = (side: 'before' | 'after') =>
    writeTree(
      store,
      changes.map((change) => [change.path, change[side]]),
    );
  const [from, to] = await Promise.all([writeSide('before'), writeSide('after')]);
  const files = await snapshots.of(directory, store.name).changes(from, to);
  return files.map((file) => ({ ...file, path: plan.toSessionPath(file.path) }));
}

export async function describeFilePlan(snapshots: Snapshots, plan: FilePlan | undefined) {
  const files: ChangedFile[] = [];
  const overlaps: RewindPreview['overlaps'] = [];
  const mergedPaths: string[] = [];
  const skipped: RewindPreview['skipped'] = [];
  for (const each of plan?.directories ?? []) {
    const { toSessionPath } = each;
    for (const { from, to } of each.moves) {
      const paths = { path: toSessionPath(to), oldPath: toSessionPath(from) };
      files.push({ ...paths, status: 'renamed', added: 0, removed: 0 });
    }
    for (const file of await countLines(snapshots, each, each.changes)) files.push(file);
    for (const { path, current, overlap } of each.overlaps) {
      const statusIfPresent = current ? 'modified' : 'added';
      const status = overlap?.original ? statusIfPresent : 'deleted';
      overlaps.push({ path: toSessionPath(path), status, reason: overlap?.reason ?? '' });
    }
    for (const { path, isMerged } of each.reversal.files) {
      if (isMerged) mergedPaths.push(toSessionPath(path));
    }
    for (const { path, reason } of each.skipped)
      skipped.push({ path: toSessionPath(path), reason });
  }
  return {
    files,
    mergedPaths,
    overlaps: overlaps.slice(0, LIMITS.changedFiles),
    skipped: skipped.slice(0, MAX_SKIPPED_PATHS),
    hash: plan?.hash ?? '',
  };
}

export async function prepareTransactions(plan: FilePlan | undefined): Promise<FileTransaction[]> {
  const transactions: FileTransaction[] = [];
  for (const { reversal, changes, moves, undone } of plan?.directories ?? []) {
    if (changes.length + moves.length === 0) continue;
    const { store, directory, directoryPermissions } = reversal;
    const paths = new Set(changes.map(({ path }) => path));
    const restaged = invertChanges(undone?.content.indexChanges ?? []).filter(({ path }) =>
      paths.has(path),
    );
    // An undo puts the index back as it was, and so must not unstage what its own paths have there.
    const undonePaths = new Set(undone?.content.changes.map(({ path }) => path));
    const others = changes.filter(({ path }) => !undonePaths.has(path));
    const indexChanges = [...(await planUnstaging(directory, others)), ...restaged];
    const edits = { changes, moves, indexChanges, directoryPermissions };
    transactions.push(await prepareTransaction(store, directory, edits));
  }
  return transactions;
}
