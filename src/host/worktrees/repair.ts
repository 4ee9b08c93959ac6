import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { projectOf } from '../../core/folder-label.ts';
import { relocatePath } from '../../core/relocate-path.ts';
import { replaceFile } from '../../node/files.ts';
import { checkoutTopOf, projectRootOf } from '../folders/repository.ts';
import { git } from '../git/run.ts';
import { isCheckout } from './checkout-state.ts';
import { mergeTree } from './file-tree.ts';
import { getCommonDirectory, getRetainedDirectory, listRegistrations } from './git-directory.ts';
import type { WorktreeRow } from './store.ts';

export const relocateRow = (row: WorktreeRow, from: string, to: string): WorktreeRow => ({
  ...row,
  path: relocatePath(row.path, from, to),
  project: relocatePath(row.project, from, to),
});

/** Rewrites git's absolute links between a repository and its worktrees. Safe to repeat. */
async function repairLinks(checkout: string, from: string, to: string): Promise<void> {
  // In a worktree that was itself moved, this repairs the repository's link to it.
  await git(['worktree', 'repair'], { cwd: checkout, accept: [1] });
  const project = projectRootOf(checkout);
  for (const { gitDirectory, path } of listRegistrations(project)) {
    const newPath = path && relocatePath(path, from, to);
    if (!newPath || newPath === path) continue;
    // Also for one that is missing, so that it can be recreated from its git directory.
    replaceFile(join(gitDirectory, 'gitdir'), `${join(newPath, '.git')}\n`, 0o644);
  }
  // From the main checkout, this repairs each worktree's link to the repository.
  await git(['worktree', 'repair'], { cwd: project, accept: [1] });
}

/** After `from` was renamed to `to`. `directories` are new paths that sessions work in. */
export async function repairWorktrees(
  oldRows: WorktreeRow[],
  directories: string[],
  { from, to }: { from: string; to: string },
): Promise<void> {
  const projects = oldRows.map((row) => relocateRow(row, from, to).project);
  const checkouts = [to, ...projects, ...directories.map(projectOf), ...directories]
    .filter(existsSync)
    .flatMap((directory) => checkoutTopOf(directory) ?? []);
  for (const checkout of new Set(checkouts)) {
    if (isCheckout(checkout)) await repairLinks(checkout, from, to);
  }
  for (const oldRow of oldRows) {
    const row = relocateRow(oldRow, from, to);
    // Its name depends on the path from the project to the worktree.
    const oldDirectory = getRetainedDirectory(oldRow, getCommonDirectory(row.project));
    const newDirectory = getRetainedDirectory(row);
    if (oldDirectory !== newDirectory) await mergeTree(oldDirectory, newDirectory, 'keep-both');
  }
}
