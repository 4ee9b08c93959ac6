// The commits that a repository came into the sandbox with. They are not the session's work.
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { readText } from '../../../node/files.ts';
import { GitRunner } from '../../sandbox/work/git-runner.ts';

/** In a directory that git shares between worktrees, and that is saved with the work. */
const TIPS_FILE = 'common/ropewalk-initial-tips';

export async function recordInitialTips(cwd: string): Promise<void> {
  const git = new GitRunner(cwd);
  const file = await git.getGitPath(TIPS_FILE);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, await git.readRaw(['rev-list', '--all', '--no-walk']));
}

/** Empty for a repository that was made inside, so that all of it counts as work. */
export async function readInitialTips(git: GitRunner): Promise<string[]> {
  const ids = readText(await git.getGitPath(TIPS_FILE))?.match(/^[0-9a-f]+$/gm) ?? [];
  return git.filterExisting(ids);
}
