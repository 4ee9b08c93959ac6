// Reads files only, since this runs before a directory is trusted, and for each listed session.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findGitDir, projectRootOf } from '../folders/repository.ts';
import type { WorktreeLocation } from './store.ts';

/** Whether git, run in `path`, finds a repository there and not in a parent directory. */
export function isCheckout(path: string): boolean {
  try {
    const found = findGitDir(path);
    return found?.top === path && existsSync(found.gitDir);
  } catch {
    // A `.git` that cannot be read is not Ropewalk's to replace.
    return true;
  }
}

export const isLinkedWorktree = (path: string): boolean =>
  isCheckout(path) && projectRootOf(path) !== path;

/** The linked worktree on disk that contains `cwd`, if its repository has a main checkout. */
export function findLinkedWorktree(cwd: string): WorktreeLocation | undefined {
  try {
    const path = findGitDir(cwd)?.top;
    const project = path && projectRootOf(path);
    const isLinked = path && project && project !== path && existsSync(join(project, '.git'));
    return isLinked ? { path, project } : undefined;
  } catch {
    // An unreadable `.git` must not break the session list.
    return undefined;
  }
}
