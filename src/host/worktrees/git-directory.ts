// What git and Ropewalk store about a worktree in the repository's git directory.
import { basename, dirname, join, relative, resolve } from 'node:path';
import { namesIn, readText } from '../../node/files.ts';
import { sha256 } from '../../node/identity.ts';
import { truePath } from '../../node/paths.ts';
import { findGitDir } from '../folders/repository.ts';
import type { WorktreeLocation } from './store.ts';

/** `project` is the git directory itself for a bare repository. */
export function getCommonDirectory(project: string): string {
  const found = findGitDir(project);
  return found?.top === project ? found.gitDir : project;
}

/** One entry of `<common directory>/worktrees`. The worktree's own directory may be gone. */
export interface Registration {
  gitDirectory: string;
  path: string | undefined;
}

export function listRegistrations(project: string): Registration[] {
  const parent = join(getCommonDirectory(project), 'worktrees');
  return namesIn(parent).map((name) => {
    const gitDirectory = join(parent, name);
    const link = readText(join(gitDirectory, 'gitdir'))?.trim();
    return { gitDirectory, path: link && truePath(dirname(resolve(gitDirectory, link))) };
  });
}

export const findGitDirectory = ({ path, project }: WorktreeLocation): string | undefined =>
  listRegistrations(project).find((registration) => registration.path === truePath(path))
    ?.gitDirectory;

/** Claude Code's lock on a session's worktree outlives the session, so it does not count. */
export function isLocked(gitDirectory: string): boolean {
  const reason = readText(join(gitDirectory, 'locked'));
  return reason !== undefined && !reason.startsWith('claude session ');
}

/**
 * Holds the files of a removed worktree that git cannot restore. In the git directory, because that
 * is usually on the same file system, moves with the repository, and is safe from `git clean`.
 */
export function getRetainedDirectory(
  { path, project }: WorktreeLocation,
  commonDirectory = getCommonDirectory(project),
): string {
  const name = `${basename(path)}-${sha256(relative(project, path)).slice(0, 8)}`;
  return join(commonDirectory, 'ropewalk', 'removed-worktrees', name);
}
