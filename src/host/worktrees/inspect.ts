// What removing a worktree would lose, and which of its files git can restore.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { plural } from '../../core/format.ts';
import { namesIn } from '../../node/files.ts';
import { requireRepository } from '../changes/repository.ts';
import { getStatusPath, readStatus } from '../changes/working-tree.ts';
import { findGitDir } from '../folders/repository.ts';
import { currentBranch, REBASE_DIRECTORIES } from '../git/head.ts';
import { git, splitPaths } from '../git/run.ts';
import { submodulePaths } from '../git/submodules.ts';
import { isCheckout } from './checkout-state.ts';
import { getCommonDirectory, isLocked } from './git-directory.ts';
import { isToolOutput } from './regenerable.ts';
import type { WorktreeLocation } from './store.ts';

const UNFINISHED_STATE_FILES = [...REBASE_DIRECTORIES, 'MERGE_HEAD', 'BISECT_LOG'];

export async function countCommits(cwd: string, ...range: string[]): Promise<number> {
  return Number(await git(['rev-list', '--count', ...range, '--'], { cwd }));
}

/** Recursive. Each is relative to `top` and ends in a slash. */
async function listSubmodules(top: string, parent = ''): Promise<string[]> {
  const prefixes: string[] = [];
  for (const path of new Set(await submodulePaths(join(top, parent)))) {
    const prefix = `${parent}${path}/`;
    prefixes.push(prefix);
    if (isCheckout(resolve(top, prefix))) prefixes.push(...(await listSubmodules(top, prefix)));
  }
  return prefixes;
}

async function summarizeStatus(checkout: string) {
  const repository = await requireRepository(checkout);
  const entries = await readStatus(repository, { args: ['--ignored=matching'] });
  const ignored = entries.flatMap((entry) => (entry.startsWith('!!') ? getStatusPath(entry) : []));
  return { gitDir: repository.gitDir, ignored, changedCount: entries.length - ignored.length };
}

/** Includes the git directories of submodules that are no longer checked out. */
function listModuleDirectories(directory: string): string[] {
  if (existsSync(join(directory, 'HEAD'))) {
    return [directory, ...listModuleDirectories(join(directory, 'modules'))];
  }
  return namesIn(directory).flatMap((name) => listModuleDirectories(join(directory, name)));
}

/** Whether a commit or stash is neither on a remote nor reachable in the `counterpart` repository. */
async function hasUniqueCommits(gitDirectory: string, counterpart: string | undefined) {
  // `--work-tree` overrides a `core.worktree` that names a deleted directory.
  const listRevisions = (cwd: string, args: string[], input?: string) =>
    git(['--git-dir=.', '--work-tree=.', 'rev-list', ...args], { cwd, input });
  const unpushed = await listRevisions(gitDirectory, ['--all', '--not', '--remotes']);
  if (!unpushed) return false;
  if (!counterpart) return true;
  const args = ['--max-count=1', '--stdin', '--not', '--all'];
  return listRevisions(counterpart, args, `${unpushed}\n`).then(Boolean, () => true);
}

async function listSubmoduleReasons(location: WorktreeLocation, gitDir: string, paths: string[]) {
  const modules = join(gitDir, 'modules');
  const submodules = new Map(
    listModuleDirectories(modules).map((directory) => {
      const name = relative(modules, directory);
      const counterpart = join(getCommonDirectory(location.project), 'modules', name);
      return [directory, { name, counterpart }];
    }),
  );
  for (const name of paths.map((path) => path.slice(0, -1))) {
    const directory = findGitDir(join(location.path, name))?.gitDir;
    const copy = join(location.project, name);
    const counterpart = isCheckout(copy) && findGitDir(copy)?.gitDir;
    // A repository with its own `.git` directory has no entry in `modules`.
    if (directory && (counterpart || !submodules.has(directory))) {
      submodules.set(directory, { name, counterpart: counterpart || '' });
    }
  }
  const reasons: string[] = [];
  for (const [directory, { name, counterpart }] of submodules) {
    if (!(await hasUniqueCommits(directory, existsSync(counterpart) ? counterpart : undefined)))
      continue;
    reasons.push(`The repository in ${name} has commits or a stash that exist nowhere else.`);
  }
  return reasons;
}

/** `git-crypt init` in a worktree stores the key in the worktree's own git directory. */
function hasUniqueKey(gitDir: string, project: string): boolean {
  const [keys, projectKeys] = [gitDir, getCommonDirectory(project)].map((directory) =>
    join(directory, 'git-crypt', 'keys'),
  ) as [string, string];
  return namesIn(keys).some(
    (name) =>
      !existsSync(join(projectKeys, name)) ||
      !readFileSync(join(keys, name)).equals(readFileSync(join(projectKeys, name))),
  );
}

export async function inspectWorktree(location: WorktreeLocation) {
  const { path, project } = location;
  const [branch, prefixes] = await Promise.all([currentBranch(path), listSubmodules(path)]);
  const elsewhere = [...(branch ? [`--exclude=${branch}`] : []), '--branches', '--remotes'];
  const [{ gitDir, changedCount, ignored }, unpushedCount] = await Promise.all([
    summarizeStatus(path),
    countCommits(path, 'HEAD', '--not', ...elsewhere),
  ]);
  const submodules = prefixes.filter((prefix) => isCheckout(resolve(path, prefix)));
  const submoduleReasons = await listSubmoduleReasons(location, gitDir, submodules);
  for (const prefix of prefixes) {
    if (!submodules.includes(prefix)) {
      if (namesIn(join(path, prefix)).length === 0) continue;
      submoduleReasons.push(`${prefix} has files, but its submodule is not checked out.`);
      continue;
    }
    const status = await summarizeStatus(join(path, prefix));
    ignored.push(...status.ignored.map((name) => prefix + name));
    if (status.changedCount === 0) continue;
    const files = plural(status.changedCount, 'uncommitted file');
    submoduleReasons.push(`The repository in ${prefix.slice(0, -1)} has ${files}.`);
  }
  const ignoredFiles: string[] = [];
  const toolDirectories: string[] = [];
  for (const name of ignored) {
    ((await isToolOutput(join(path, name))) ? toolDirectories : ignoredFiles).push(name);
  }
  const keptBecause = [
    changedCount > 0 && `It has ${plural(changedCount, 'uncommitted file')}.`,
    unpushedCount > 0 &&
      `It has ${plural(unpushedCount, 'commit')} that you have neither merged nor pushed.`,
    ...submoduleReasons,
    UNFINISHED_STATE_FILES.some((name) => existsSync(join(gitDir, name))) &&
      'A merge, rebase or bisect is in progress in it.',
    isLocked(gitDir) && 'It is locked. `git worktree unlock` unlocks it.',
    hasUniqueKey(gitDir, project) && 'It has a git-crypt key that the main checkout lacks.',
  ].filter((reason) => reason !== false);
  return { branch, uncommittedFiles: changedCount, ignoredFiles, toolDirectories, keptBecause };
}

/** For a clean worktree: the files that a checkout restores, and the `.git` link files. */
export async function listRestorableFiles(top: string): Promise<string[]> {
  const files: string[][] = [];
  const embedded: string[] = [];
  for (const prefix of ['', ...(await listSubmodules(top))]) {
    if (!isCheckout(resolve(top, prefix))) continue;
    // A repository with its own `.git` directory is retained whole.
    if (statSync(join(top, prefix, '.git')).isDirectory()) embedded.push(prefix);
    if (embedded.some((parent) => prefix.startsWith(parent))) continue;
    const entries = splitPaths(await git(['ls-files', '-z', '-v'], { cwd: join(top, prefix) }));
    // Any other tag means assume-unchanged or skip-worktree, which hide edits from `git status`.
    const tracked = entries.flatMap((entry) => (entry.startsWith('H ') ? entry.slice(2) : []));
    files.push([...tracked, '.git'].map((name) => prefix + name));
  }
  return files.flat();
}
