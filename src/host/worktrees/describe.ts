import { existsSync } from 'node:fs';
import type { Worktree } from '../../contract/worktrees.ts';
import { sha256 } from '../../node/identity.ts';
import { currentBranch } from '../git/head.ts';
import { isLinkedWorktree } from './checkout-state.ts';
import { getRetainedDirectory } from './git-directory.ts';
import { countCommits, inspectWorktree } from './inspect.ts';
import { isRemoved } from './locator.ts';
import { resolveBranch } from './recreation.ts';
import type { WorktreeRow } from './store.ts';

const NOT_A_GIT_WORKTREE =
  'Your WorktreeCreate hook made it and it is not a git worktree, so Ropewalk cannot tell whether it holds work.';

/** The worktree as it is on disk now; null if `row` names neither a present nor a removed one. */
export async function describeWorktree(
  row: WorktreeRow,
): Promise<(Worktree & { toolDirectories: string[] }) | null> {
  const { path, project, branch } = row;
  const empty = {
    path,
    branch,
    base: row.base,
    removed: false,
    uncommittedFiles: 0,
    commitsToMerge: 0,
    keptBecause: [],
    ignoredFiles: [],
    toolDirectories: [],
  };
  if (row.origin === 'hook-directory') {
    return existsSync(path) ? { ...empty, base: null, keptBecause: [NOT_A_GIT_WORKTREE] } : null;
  }
  if (isRemoved(row)) {
    const retainedDirectory = getRetainedDirectory(row);
    return { ...empty, removed: true, ...(existsSync(retainedDirectory) && { retainedDirectory }) };
  }
  if (!isLinkedWorktree(path)) return null;
  const [state, hasBase] = await Promise.all([inspectWorktree(row), resolveBranch(path, row.base)]);
  const base = hasBase ? row.base : await currentBranch(project);
  const commitsToMerge = base ? await countCommits(path, `refs/heads/${base}..HEAD`) : 0;
  const ignoredHash = sha256(JSON.stringify(state.ignoredFiles));
  return { ...empty, ...state, base, commitsToMerge, ignoredHash };
}
