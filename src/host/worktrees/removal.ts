import { existsSync } from 'node:fs';
import { mkdir, rename, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import { logFailure } from '../../node/log.ts';
import { upFrom } from '../folders/resolve.ts';
import { resolveRevision } from '../git/head.ts';
import { git } from '../git/run.ts';
import type { OperationType } from '../operations/operations.ts';
import { isCheckout } from './checkout-state.ts';
import type { OperationDependencies } from './creation.ts';
import {
  containsRepository,
  copyTree,
  deleteTree,
  findStats,
  mergeTree,
  runWithWriteAccess,
} from './file-tree.ts';
import { getRetainedDirectory } from './git-directory.ts';
import { type HookContext, runRemoveHook } from './hooks.ts';
import { isRegenerable } from './regenerable.ts';
import type { WorktreeRow } from './store.ts';

export interface RemovalIntent {
  /** As it is stored after the removal. */
  row: WorktreeRow;
  gitDirectory: string;
  /** A sibling of the worktree. Renaming the worktree to it is the commit point. */
  stagingPath: string;
  /** When `git status` was read. A file that was modified later is retained. */
  checkedAt: number;
  /** Both are relative to the worktree. Everything that they do not name is retained. */
  restorableFiles: string[];
  disposablePaths: string[];
  shouldDeleteBranch: boolean;
  hook: HookContext | null;
}

/** The ignored entries to delete. One that holds a repository is never among them. */
export async function listDisposablePaths(
  top: string,
  toolDirectories: string[],
  discardedPaths: string[],
): Promise<string[]> {
  const paths: string[] = [];
  for (const name of toolDirectories) {
    if (await isRegenerable(join(top, name))) paths.push(name);
  }
  for (const name of discardedPaths) {
    if (!(await containsRepository(join(top, name)))) paths.push(name);
  }
  return paths.map((name) => name.replace(/\/$/, ''));
}

/** Deletes what need not be retained. What cannot be deleted, such as root's files, is retained. */
async function pruneStagingDirectory(intent: RemovalIntent): Promise<void> {
  const { stagingPath, checkedAt, restorableFiles, disposablePaths } = intent;
  const disposable = new Set(disposablePaths);
  const byParent = Map.groupBy([...restorableFiles, ...disposablePaths], dirname);
  async function deleteEntry(name: string): Promise<void> {
    const path = join(stagingPath, name);
    if (disposable.has(name)) return deleteTree(path);
    const stats = await findStats(path);
    if (!stats || stats.isDirectory() || stats.mtimeMs > checkedAt) return;
    await deleteTree(path);
  }
  for (const [parent, names] of byParent) {
    const directory = join(stagingPath, parent);
    if (!existsSync(directory)) continue;
    await runWithWriteAccess(directory, async () => {
      await Promise.allSettled(names.map(deleteEntry));
    }).catch(logFailure(`Deleting files in ${directory}`));
  }
  // Includes the entries themselves: a submodule that is not checked out is an empty directory.
  const remaining = [...new Set([...byParent.values()].flat().flatMap(upFrom))]
    .map((name) => join(stagingPath, name))
    .filter(existsSync);
  for (const path of remaining.sort((a, b) => b.length - a.length)) {
    // Fails for a directory that holds retained files.
    await rmdir(path).catch(() => {});
  }
}

async function deleteMergedBranch({ project, branch, base, removedAt }: WorktreeRow) {
  const ref = `refs/heads/${branch}`;
  if (!branch || (await resolveRevision(project, ref)) !== removedAt) return;
  const unmerged = ['rev-list', '--max-count=1', `refs/heads/${base}..${ref}`, '--'];
  if (await git(unmerged, { cwd: project })) return;
  await git(['branch', '-D', '--', branch], { cwd: project });
}

/** Tells the user what became of the worktree's files. */
export function describeRemoval(row: WorktreeRow): string {
  const directory = getRetainedDirectory(row);
  const removed = 'The worktree was removed. Your next message brings it back.';
  if (!existsSync(directory)) return removed;
  return `${removed} Until then its ignored files are in ${directory}. They are deleted with the session, after ${LIMITS.trashDays} days in the trash.`;
}

export function defineRemoval(dependencies: OperationDependencies): OperationType<RemovalIntent> {
  async function completeRemoval(intent: RemovalIntent): Promise<void> {
    const { row, stagingPath, gitDirectory } = intent;
    if (existsSync(stagingPath)) {
      await pruneStagingDirectory(intent);
      const retainedDirectory = getRetainedDirectory(row);
      await mkdir(dirname(retainedDirectory), { recursive: true, mode: 0o700 });
      await mergeTree(stagingPath, retainedDirectory, 'keep-both');
    }
    // After a crash, the user may have added a worktree at the same path.
    if (!isCheckout(row.path)) await deleteTree(gitDirectory);
    dependencies.store.save(row);
    if (!intent.shouldDeleteBranch) return;
    await deleteMergedBranch(row).catch(logFailure(`Deleting branch ${row.branch}`));
  }

  /** The hook deletes the directory itself, so the files are copied first. */
  async function removeWithHook(intent: RemovalIntent, hook: HookContext, sessionId: string) {
    const { row, stagingPath, disposablePaths } = intent;
    const excludedPaths = new Set(disposablePaths.map((name) => join(row.path, name)));
    await copyTree(row.path, `${stagingPath}.partial`, excludedPaths);
    await rename(`${stagingPath}.partial`, `${stagingPath}.copy`);
    await runRemoveHook(dependencies.getRunner(sessionId), hook, row.path);
    if (!isCheckout(row.path)) return rename(`${stagingPath}.copy`, stagingPath);
    // The hook only cleaned up and left the worktree. Put back any file that it deleted.
    await mergeTree(`${stagingPath}.copy`, row.path, 'keep-target');
    await rename(row.path, stagingPath);
  }

  return {
    kind: 'worktree-remove',
    async apply(intent, sessionId) {
      if (intent.hook) await removeWithHook(intent, intent.hook, sessionId);
      else await rename(intent.row.path, intent.stagingPath);
      await completeRemoval(intent);
    },
    async recover(intent) {
      const { row, stagingPath } = intent;
      const copy = `${stagingPath}.copy`;
      await deleteTree(`${stagingPath}.partial`);
      if (!existsSync(stagingPath) && isCheckout(row.path)) {
        await mergeTree(copy, row.path, 'keep-target');
        return { outcome: 'rolled-back', message: 'The worktree was not removed.' };
      }
      if (existsSync(copy)) await rename(copy, stagingPath);
      await completeRemoval(intent);
      return { outcome: 'completed', message: describeRemoval(row) };
    },
  };
}
