const IN_WORKTREE = /^(.+?)[\\/]\.claude[\\/]worktrees[\\/]([^\\/]+)/;

const lastPart = (path: string) => path.split(/[\\/]/).findLast(Boolean) ?? path;

/** The folder itself, or for a worktree that of its project. */
export function projectOf(cwd: string): string {
  return IN_WORKTREE.exec(cwd)?.[1] ?? cwd;
}

/** The top of the worktree that the folder is in, if it is in one. */
export const worktreeOf = (cwd: string): string | undefined => IN_WORKTREE.exec(cwd)?.[0];

/** Where a session works: the project, or "project · worktree" without the generated suffix. */
export function folderLabel(cwd: string, location?: { path: string; project: string }): string {
  const [project, worktree] = location
    ? [location.project, lastPart(location.path)]
    : (IN_WORKTREE.exec(cwd)?.slice(1) ?? []);
  if (project === undefined || worktree === undefined) return lastPart(cwd);
  return `${lastPart(project)} · ${worktree.replace(/-[0-9a-f]{6}$/, '')}`;
}
