import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { worktreeOf } from '../../core/folder-label.ts';
import { conflict, createMissingDirectoryError } from '../../node/errors.ts';
import { namesIn } from '../../node/files.ts';
import { logFailure } from '../../node/log.ts';
import type { RunProgram } from '../changes/programs.ts';
import { findGitDir } from '../folders/repository.ts';
import { currentBranch, resolveRevision } from '../git/head.ts';
import { git } from '../git/run.ts';
import { refreshFilteredEntries } from '../operations/index-changes.ts';
import type { OperationType } from '../operations/operations.ts';
import {
  checkOutWorktree,
  createParentDirectory,
  runGit,
  runPostCheckoutHook,
} from './checkout.ts';
import { isCheckout } from './checkout-state.ts';
import type { OperationDependencies } from './creation.ts';
import { deleteTree, findStats, mergeTree } from './file-tree.ts';
import {
  findGitDirectory,
  getCommonDirectory,
  getRetainedDirectory,
  isLocked,
} from './git-directory.ts';
import { createStagingPath, createSuffix } from './names.ts';
import type { WorktreeRow } from './store.ts';

type Checkout =
  /** The worktree exists, and lacks only its retained files. */
  | { type: 'existing' }
  /** Its git directory outlived an `rm -rf`, with HEAD, the index and submodules' commits. */
  | { type: 'registered'; gitDirectory: string }
  | { type: 'new'; gitDirectory: string; commit: string; isNewBranch: boolean };

export interface RecreationIntent {
  /** As it is stored afterwards. */
  row: WorktreeRow;
  checkout: Checkout;
  /** A sibling of the worktree, so that the worktree's path never holds a partial checkout. */
  stagingPath: string;
  /** Filled by `apply`. */
  warnings: string[];
}

const resolveCommit = async (cwd: string, revision: string | null) =>
  revision && resolveRevision(cwd, `${revision}^{commit}`);

export const resolveBranch = (cwd: string, branch: string | null) =>
  resolveCommit(cwd, branch && `refs/heads/${branch}`);

/** After an `mv`, a sibling directory still links to the git directory, which two must not share. */
function isRenamed(path: string, gitDirectory: string): boolean {
  return namesIn(dirname(path))
    .map((name) => join(dirname(path), name))
    .some((sibling) => isCheckout(sibling) && findGitDir(sibling)?.gitDir === gitDirectory);
}

/** `lastBranch` is the branch that a session last saw there, for a removal outside Ropewalk. */
export async function planRecreation(
  previous: WorktreeRow,
  lastBranch: string | null,
): Promise<RecreationIntent> {
  const { path, project, origin, removedAt } = previous;
  const stagingPath = createStagingPath(path);
  const toIntent = (branch: string | null, checkout: Checkout) => ({
    row: { ...previous, branch, removedAt: null },
    checkout,
    stagingPath,
    warnings: [],
  });
  if (isCheckout(path)) return toIntent(await currentBranch(path), { type: 'existing' });
  if ((await findStats(path))?.isDirectory() === false) {
    throw conflict(`Cannot recreate the worktree ${path}: a file or a link is at that path.`);
  }
  const registered = findGitDirectory(previous);
  if (registered && isLocked(registered)) {
    throw conflict(`The worktree ${path} is missing and locked. Mount its disk, or unlock it.`);
  }
  if (registered && isRenamed(path, registered)) throw createMissingDirectoryError(path);
  if (registered && (await resolveCommit(registered, 'HEAD'))) {
    return toIntent(previous.branch, { type: 'registered', gitDirectory: registered });
  }

  const name = previous.name ?? basename(path);
  const gitDirectory = join(getCommonDirectory(project), 'worktrees', basename(stagingPath));
  const create = (branch: string | null, commit: string, isNewBranch: boolean) =>
    toIntent(branch, { type: 'new', gitDirectory, commit, isNewBranch });
  // If its branch is deleted or checked out elsewhere, the user has moved it or is done with it.
  const isUsersOwn = origin === 'external' && !removedAt && worktreeOf(path) !== path;
  const usage = ['for-each-ref', '--format=%(worktreepath)'];
  const candidates = [lastBranch, previous.branch, `worktree-${name}`];
  for (const branch of removedAt ? [previous.branch] : candidates) {
    const tip = await resolveBranch(project, branch);
    if (!tip) continue;
    const isTaken = await git([...usage, `refs/heads/${branch}`], { cwd: project });
    if (!isTaken) return create(branch, tip, false);
    if (isUsersOwn) break;
    if (branch === previous.branch) return create(`worktree-${name}-${createSuffix()}`, tip, true);
  }
  if (isUsersOwn) throw createMissingDirectoryError(path);
  const commit =
    (await resolveCommit(project, removedAt)) ||
    (await resolveBranch(project, previous.base)) ||
    'HEAD';
  return create(previous.branch ?? (removedAt ? null : `worktree-${name}`), commit, true);
}

async function checkOutStaging(run: RunProgram, intent: RecreationIntent): Promise<void> {
  const { row, checkout, stagingPath } = intent;
  await createParentDirectory(stagingPath);
  if (checkout.type === 'registered') {
    await mkdir(stagingPath);
    await writeFile(join(stagingPath, '.git'), `gitdir: ${checkout.gitDirectory}\n`);
  } else if (checkout.type === 'new') {
    const { commit, isNewBranch } = checkout;
    const options = row.branch === null ? ['--detach'] : isNewBranch ? ['-b', row.branch] : [];
    const start = row.branch === null || isNewBranch ? commit : row.branch;
    // Locked, or `git worktree prune` would unregister it while it is being renamed.
    const add = ['worktree', 'add', '--quiet', '--no-checkout', '--lock', ...options];
    await runGit(run, row.project, [...add, '--', stagingPath, start]);
  }
  intent.warnings = await checkOutWorktree(run, row.project, stagingPath);
}

async function rollBack({ row, checkout, stagingPath }: RecreationIntent): Promise<void> {
  await deleteTree(stagingPath);
  if (checkout.type !== 'new') return;
  await deleteTree(checkout.gitDirectory);
  const tip = checkout.isNewBranch && (await resolveBranch(row.project, row.branch));
  if (!row.branch || !tip || tip !== (await resolveCommit(row.project, checkout.commit))) return;
  await git(['branch', '-D', '--', row.branch], { cwd: row.project, accept: [1] });
}

/**
 * Assembles the worktree from three layers, and the first that has a path wins: a plain directory
 * found at the worktree's path, the retained files, and the checkout.
 */
async function assembleWorktree({ row, checkout, stagingPath }: RecreationIntent): Promise<void> {
  const [checkedOut, assembled] = [`${stagingPath}.checkout`, `${stagingPath}.assembled`];
  if (checkout.type !== 'existing' && !isCheckout(row.path)) {
    // A link file whose git directory has been pruned.
    await rm(join(row.path, '.git'), { force: true });
    await mergeTree(row.path, assembled, 'keep-both');
    await mergeTree(getRetainedDirectory(row), assembled, 'keep-both');
    if (existsSync(join(checkedOut, '.git'))) await rm(join(assembled, '.git'), { force: true });
    await mergeTree(checkedOut, assembled, 'keep-target');
    await writeFile(join(checkout.gitDirectory, 'gitdir'), `${join(row.path, '.git')}\n`);
    await rename(assembled, row.path);
  }
  // These remain only if the user added a worktree at the path, before or during the operation.
  await deleteTree(checkedOut);
  await rm(join(assembled, '.git'), { force: true });
  await mergeTree(assembled, row.path, 'keep-both');
  await mergeTree(getRetainedDirectory(row), row.path, 'keep-both');
  if (checkout.type === 'new') await rm(join(checkout.gitDirectory, 'locked'), { force: true });
}

export function defineRecreation(
  dependencies: OperationDependencies,
): OperationType<RecreationIntent> {
  return {
    kind: 'worktree-recreate',
    async apply(intent, sessionId) {
      const { row, checkout, stagingPath } = intent;
      const run = dependencies.getRunner(sessionId);
      if (checkout.type !== 'existing') {
        await checkOutStaging(run, intent);
        // The commit point: from here on, the user's files are moved.
        await rename(stagingPath, `${stagingPath}.checkout`);
      }
      await assembleWorktree(intent);
      dependencies.store.save(row);
      if (checkout.type === 'existing') return;
      // Moving a file changes the ctime that the index has cached.
      await runGit(run, row.path, ['update-index', '-q', '--ignore-submodules', '--refresh']).catch(
        logFailure(`Refreshing the index of ${row.path}`),
      );
      await refreshFilteredEntries(row.path);
      await runPostCheckoutHook(run, row.project, row.path);
    },
    async recover(intent) {
      const { row, checkout, stagingPath } = intent;
      const isCommitted =
        checkout.type === 'existing' ||
        ['checkout', 'assembled'].some((suffix) => existsSync(`${stagingPath}.${suffix}`)) ||
        (isCheckout(row.path) && findGitDirectory(row) === checkout.gitDirectory);
      if (!isCommitted) {
        await rollBack(intent);
        return { outcome: 'rolled-back', message: 'The worktree was not recreated.' };
      }
      await assembleWorktree(intent);
      dependencies.store.save(row);
      await refreshFilteredEntries(row.path);
      return { outcome: 'completed', message: 'The worktree was recreated.' };
    },
  };
}
