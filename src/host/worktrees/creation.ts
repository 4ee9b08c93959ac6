import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { messageOf } from '../../core/format.ts';
import { badRequest } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { isInside } from '../../node/paths.ts';
import type { RunProgram } from '../changes/programs.ts';
import { currentBranch, headOf } from '../git/head.ts';
import { git } from '../git/run.ts';
import type { OperationType } from '../operations/operations.ts';
import {
  checkOutWorktree,
  createParentDirectory,
  runGit,
  runPostCheckoutHook,
} from './checkout.ts';
import { isCheckout, isLinkedWorktree } from './checkout-state.ts';
import { deleteTree } from './file-tree.ts';
import { listRegistrations } from './git-directory.ts';
import { type HookContext, runCreateHook, runRemoveHook } from './hooks.ts';
import { countCommits } from './inspect.ts';
import type { WorktreeRow, WorktreeStore } from './store.ts';

export interface CreationIntent {
  /** With a hook, `apply` replaces `path`, `branch` and `origin` by what the hook created. */
  row: WorktreeRow & { name: string };
  /** The checkout that submodules, keys and included files are copied from. */
  source: string;
  /** With a hook, null leaves the choice to the hook. */
  commit: string | null;
  hook: HookContext | null;
  /** For a recreation: the hook must choose the path that the sessions have. */
  expectedPath?: string;
  /** Where the session will work, relative to the worktree. The commit may lack it. */
  subdirectory?: string;
  /** Filled by `apply`. */
  warnings: string[];
}

export interface OperationDependencies {
  store: WorktreeStore;
  getRunner: (sessionId: string) => RunProgram;
}

async function createWithGit(run: RunProgram, intent: CreationIntent): Promise<void> {
  const { row, source, commit } = intent;
  await createParentDirectory(row.path);
  const add = ['worktree', 'add', '--quiet', '--no-checkout', '-b', `worktree-${row.name}`];
  await runGit(run, source, [...add, row.path, commit ?? 'HEAD']);
  intent.warnings = await checkOutWorktree(run, source, row.path);
  await runPostCheckoutHook(run, source, row.path);
}

async function createWithHook(run: RunProgram, intent: CreationIntent, hook: HookContext) {
  const { row, source, commit } = intent;
  const existingPaths = [source, row.project];
  const registeredPaths = listRegistrations(row.project).map(({ path }) => path);
  const path = await runCreateHook(run, hook, row.name);
  if (
    existingPaths.some((existing) => isInside(path, existing)) ||
    registeredPaths.includes(path)
  ) {
    throw badRequest(`The WorktreeCreate hook printed ${path}, which is not a new directory.`);
  }
  if (intent.expectedPath !== undefined && path !== intent.expectedPath) {
    throw badRequest(`The WorktreeCreate hook printed ${path}, not ${intent.expectedPath}.`);
  }
  const isLinked = isLinkedWorktree(path);
  if (!isCheckout(path) && isCheckout(row.project) && isInside(row.project, path)) {
    throw badRequest(
      `The WorktreeCreate hook printed ${path}, where git would act on the main checkout.`,
    );
  }
  row.path = path;
  row.origin = isLinked ? 'hook' : 'hook-directory';
  row.branch = isLinked ? await currentBranch(path) : null;
  if (!isLinked || !commit || commit === (await headOf(path))) return;
  // Only a branch that the hook created for this worktree may be moved.
  const isOwnBranch = row.branch?.includes(row.name);
  await runGit(run, path, isOwnBranch ? ['reset', '--keep', commit] : ['switch', '-d', commit]);
  if (!isOwnBranch) row.branch = null;
}

/** A hook chooses its own path and branch, so they are found by the unique `name`. */
async function rollBack(run: RunProgram, { row, hook }: CreationIntent): Promise<void> {
  const { name, project } = row;
  if (!existsSync(project)) return;
  const registrations = listRegistrations(project).filter(
    ({ gitDirectory, path }) =>
      basename(gitDirectory).includes(name) || path?.includes(name) || path === row.path,
  );
  const paths = new Set(registrations.flatMap(({ path }) => path ?? []));
  // Ropewalk never deletes a hook's directory that git does not know; only the hook does.
  for (const path of new Set([...paths, row.path])) {
    if (!hook || !existsSync(path)) continue;
    await runRemoveHook(run, hook, path).catch(logFailure(`Removing worktree ${path}`));
  }
  for (const path of hook ? paths : [row.path]) await deleteTree(path);
  for (const { gitDirectory } of registrations) await deleteTree(gitDirectory);
  if (!isCheckout(project) && hook) return;
  const list = ['branch', '--list', '--format=%(refname:lstrip=2)', `*${name}*`];
  for (const branch of (await git(list, { cwd: project })).split('\n').filter(Boolean)) {
    // A hook may have committed to its branch.
    const others = [`--exclude=refs/heads/${branch}`, '--all'];
    const isUnused = !hook || (await countCommits(project, branch, '--not', ...others)) === 0;
    if (isUnused) await git(['branch', '-D', '--', branch], { cwd: project, accept: [1] });
  }
}

/** No session knows the worktree before `apply` ends, so recovery always rolls back. */
export function defineCreation({
  getRunner,
}: OperationDependencies): OperationType<CreationIntent> {
  return {
    kind: 'worktree-create',
    async apply(intent, sessionId) {
      const run = getRunner(sessionId);
      try {
        await (intent.hook ? createWithHook(run, intent, intent.hook) : createWithGit(run, intent));
        await mkdir(join(intent.row.path, intent.subdirectory ?? ''), { recursive: true });
      } catch (error) {
        throw badRequest(`No worktree was created. ${messageOf(error)}`);
      }
    },
    async recover(intent, sessionId) {
      await rollBack(getRunner(sessionId), intent);
      return { outcome: 'rolled-back', message: 'No worktree was created.' };
    },
  };
}

/** Takes back a completed creation whose session never came to exist. */
export function defineDiscard(dependencies: OperationDependencies): OperationType<CreationIntent> {
  async function discard(intent: CreationIntent, sessionId: string): Promise<void> {
    await rollBack(dependencies.getRunner(sessionId), intent);
    dependencies.store.delete(intent.row.path);
  }
  return {
    kind: 'worktree-discard',
    apply: discard,
    async recover(intent, sessionId) {
      await discard(intent, sessionId);
      return { outcome: 'completed', message: 'An unused worktree was deleted.' };
    },
  };
}
