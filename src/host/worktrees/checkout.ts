// Fills a worktree that `git worktree add --no-checkout` has registered.
import { constants, existsSync } from 'node:fs';
import { access, copyFile, cp, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import { messageOf } from '../../core/format.ts';
import { badRequest } from '../../node/errors.ts';
import { truePath } from '../../node/paths.ts';
import type { RunProgram } from '../changes/programs.ts';
import { findGitDir } from '../folders/repository.ts';
import { resolveRevision } from '../git/head.ts';
import { git, splitPaths } from '../git/run.ts';
import { submodulePaths } from '../git/submodules.ts';
import { isCheckout } from './checkout-state.ts';
import { deleteTree } from './file-tree.ts';
import { assertSetupFilesAreUtf8, copyIncluded } from './furnish.ts';

/** For git commands that run the user's filters or hooks, and must end with the host. */
export async function runGit(run: RunProgram, cwd: string, args: string[]): Promise<void> {
  const { code, said } = await run('git', args, { cwd, seconds: LIMITS.gitSeconds });
  if (code !== 0) throw badRequest(said || `git ${args.join(' ')} exited with code ${code}.`);
}

export function getGitDirectory(checkout: string): string {
  const found = findGitDir(checkout);
  if (found?.top !== checkout) throw badRequest(`${checkout} is not the top of a git checkout.`);
  return found.gitDir;
}

/** Keeps worktrees out of the project's `git status`. */
export async function createParentDirectory(path: string): Promise<void> {
  const parent = dirname(path);
  await mkdir(parent, { recursive: true });
  const ignoreFile = join(parent, '.gitignore');
  if (!/[\\/]\.claude[\\/]worktrees$/.test(parent) || existsSync(ignoreFile)) return;
  await writeFile(ignoreFile, '*\n');
}

/** git-crypt looks for its keys in each worktree's own git directory. */
async function copyKeys(source: string, target: string): Promise<void> {
  const keys = join(isCheckout(source) ? getGitDirectory(source) : source, 'git-crypt');
  if (!existsSync(keys)) return;
  const options = { recursive: true, force: false, dereference: true };
  await cp(keys, join(getGitDirectory(target), 'git-crypt'), options);
}

/** By path. A name that would lead out of `modules` is left out. */
async function readSubmoduleNames(cwd: string): Promise<Map<string, string>> {
  const args = ['config', '-z', '--file', '.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'];
  const names = new Map<string, string>();
  for (const entry of splitPaths(await git(args, { cwd, accept: [1] }))) {
    const [, name, path] = /^submodule\.(.+)\.path\n(.+)$/.exec(entry) ?? [];
    if (name && path && !name.split(/[\\/]/).includes('..')) names.set(path, name);
  }
  return names;
}

/** A local clone hard-links every object, so it needs neither the network nor much disk. */
async function cloneSubmodule(run: RunProgram, source: string, target: string, gitDir: string) {
  await mkdir(dirname(gitDir), { recursive: true });
  const clone = ['clone', '--quiet', '--no-checkout', '--separate-git-dir', gitDir];
  await runGit(run, dirname(target), [...clone, '--', source, target]);
  const remoteBranches = '+refs/remotes/*:refs/remotes/*';
  await git(['remote', 'remove', 'origin'], { cwd: target, accept: [2] });
  await runGit(run, target, [
    'fetch',
    '--quiet',
    '--no-recurse-submodules',
    source,
    remoteBranches,
  ]);
  // The source's remotes, filters and identity.
  await copyFile(join(getGitDirectory(source), 'config'), join(gitDir, 'config'));
}

async function checkOutSubmodule(
  run: RunProgram,
  { source, target, gitDir, commit }: Record<'source' | 'target' | 'gitDir' | 'commit', string>,
): Promise<void> {
  // A git directory that outlived an `rm -rf` of the worktree keeps its HEAD and its branches.
  const isReused = existsSync(gitDir);
  if (!isReused) await cloneSubmodule(run, source, target, gitDir);
  // A relative link and no `core.worktree`, since `target` is renamed later.
  const unset = ['config', '--file', join(gitDir, 'config'), '--unset-all', 'core.worktree'];
  await git(unset, { cwd: dirname(target), accept: [5] });
  await writeFile(
    join(target, '.git'),
    `gitdir: ${relative(truePath(target), truePath(gitDir))}\n`,
  );
  await copyKeys(source, target);
  const sourceStorage = isCheckout(source) && join(getGitDirectory(source), 'lfs');
  const config = sourceStorage ? ['-c', `lfs.storage=${sourceStorage}`] : [];
  if (isReused) return runGit(run, target, [...config, 'checkout-index', '--all', '--index']);
  if (!(await resolveRevision(target, `${commit}^{commit}`))) {
    await runGit(run, target, ['fetch', '--quiet', '--no-recurse-submodules', 'origin', commit]);
  }
  await git(['update-ref', '--no-deref', 'HEAD', commit], { cwd: target });
  await runGit(run, target, [...config, 'reset', '--quiet', '--hard', '--no-recurse-submodules']);
}

/** Checks out the submodules that `source` has checked out. Returns one warning for each failure. */
async function checkOutSubmodules(run: RunProgram, source: string, target: string) {
  const warnings: string[] = [];
  if (!existsSync(join(target, '.gitmodules'))) return warnings;
  const names = await readSubmoduleNames(target);
  const modules = join(getGitDirectory(target), 'modules');
  for (const path of new Set(await submodulePaths(target))) {
    const name = names.get(path);
    if (name === undefined) continue;
    const directories = { source: join(source, path), target: join(target, path) };
    const gitDir = join(modules, name);
    const isNew = !existsSync(gitDir);
    if (isNew && !isCheckout(directories.source)) continue;
    try {
      const commit = await git(['rev-parse', `:0:${path}`], { cwd: target });
      await checkOutSubmodule(run, { ...directories, gitDir, commit });
      warnings.push(...(await checkOutSubmodules(run, directories.source, directories.target)));
    } catch (error) {
      // An unreachable remote must not make worktrees unusable.
      await deleteTree(directories.target);
      await mkdir(directories.target);
      if (isNew) await deleteTree(gitDir);
      warnings.push(`The submodule ${path} is not checked out: ${messageOf(error)}`);
    }
  }
  return warnings;
}

/** Writes the files of `target`'s HEAD, or of its existing index. Returns warnings for the user. */
export async function checkOutWorktree(
  run: RunProgram,
  source: string,
  target: string,
): Promise<string[]> {
  assertSetupFilesAreUtf8(source);
  await copyKeys(source, target);
  const hasIndex = existsSync(join(getGitDirectory(target), 'index'));
  const reset = ['reset', '--quiet', '--hard', '--no-recurse-submodules'];
  await runGit(run, target, hasIndex ? ['checkout-index', '--all', '--index'] : reset);
  const warnings = await checkOutSubmodules(run, source, target);
  await copyIncluded(source, target);
  return warnings;
}

/** Runs it as `git worktree add` does without `--no-checkout`: with a null previous commit. */
export async function runPostCheckoutHook(run: RunProgram, source: string, cwd: string) {
  const gitPath = await git(['rev-parse', '--git-path', 'hooks/post-checkout'], { cwd: source });
  const hook = resolve(source, gitPath);
  try {
    await access(hook, constants.X_OK);
  } catch {
    return;
  }
  const commit = await git(['rev-parse', 'HEAD'], { cwd });
  // Through a shell, which also runs a script that has no `#!` line.
  const args = ['-c', '"$0" "$@"', hook, '0'.repeat(commit.length), commit, '1'];
  const { code, said } = await run('sh', args, { cwd, seconds: LIMITS.gitSeconds });
  if (code !== 0)
    throw badRequest(`The post-checkout hook exited with code ${code}. ${said}`.trim());
}
