import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readText } from '../../node/files.ts';
import { upFrom } from './resolve.ts';

// Read from the files, not through git: this runs before a folder is trusted, and on every turn.

export function findGitDir(cwd: string): { top: string; gitDir: string } | undefined {
  const top = upFrom(cwd).find((folder) => existsSync(join(folder, '.git')));
  if (!top) return undefined;
  const marker = join(top, '.git');
  if (statSync(marker).isDirectory()) return { top, gitDir: marker };
  const link = /^gitdir: (.+?)\r?$/m.exec(readText(marker) ?? '')?.[1];
  return link ? { top, gitDir: resolve(top, link) } : undefined;
}

/** The top of the checkout or worktree that a folder is in. */
export const checkoutTopOf = (cwd: string): string | undefined => findGitDir(cwd)?.top;

export const gitDirOf = (cwd: string): string | undefined => findGitDir(cwd)?.gitDir;

export function branchOf(cwd: string): string | null {
  const found = findGitDir(cwd);
  const head = found && readText(join(found.gitDir, 'HEAD'))?.trim();
  if (!head) return null;
  const branch = head.startsWith('ref: ') ? head.replace('ref: refs/heads/', '') : head.slice(0, 7);
  // A repository in the reftable format keeps only a placeholder in this file.
  return branch === '.invalid' ? null : branch;
}

/** The main checkout for a folder in a repository or one of its worktrees; else the folder. */
export function projectRootOf(cwd: string): string {
  const found = findGitDir(cwd);
  if (!found) return cwd;
  const { top, gitDir } = found;
  // Any folder can claim to be a worktree, so the repository must name it too.
  const named = readText(join(gitDir, 'gitdir'))?.trim();
  const isWorktree =
    named !== undefined && resolve(gitDir, named) === realpathSync.native(join(top, '.git'));
  const common = dirname(dirname(gitDir));
  if (!isWorktree || gitDir.startsWith(join(top, '/'))) return top;
  return common.endsWith('.git') && existsSync(join(dirname(common), '.git'))
    ? dirname(common)
    : common;
}
