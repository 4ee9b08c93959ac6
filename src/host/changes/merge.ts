// The merge back operation. It is decided by one ref update, that of the base branch: recovery
// finishes it if that happened, and rolls it back if not.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../core/format.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { namesIn, readText } from '../../node/files.ts';
import { projectRootOf } from '../folders/repository.ts';
import { checkoutOf, REBASE_DIRECTORIES, resolveRevision } from '../git/head.ts';
import { git, splitPaths } from '../git/run.ts';
import type { OperationType, Recovery } from '../operations/operations.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import {
  assertUpdatable,
  findBlockedPaths,
  findEndangeredPaths,
  formatPaths,
  reapplySparseCheckout,
  settleCheckout,
  updateCheckout,
} from './checkout-update.ts';
import {
  applyCommit,
  assertHead,
  assertNothingInProgress,
  type CommitIntent,
  prepareCommit,
  recoverCommit,
} from './commit.ts';
import { acquireIndexLock, assertUnlocked, removeStaleRefLocks } from './git-locks.ts';
import {
  diffRevisions,
  findMarkedCommit,
  formatHead,
  formatReflogMarker,
  isAncestor,
  toRef,
} from './history.ts';
import { runWithHooks } from './hooks.ts';
import { planMerge } from './merge-plan.ts';
import type { Programs, RunProgram } from './programs.ts';
import {
  ask,
  findRepository,
  findRepositoryAt,
  type Repository,
  requireRepository,
} from './repository.ts';
import { withIndexCopy } from './scratch.ts';

export interface MergeIntent {
  id: string;
  project: string;
  worktree: string;
  branch: string | null;
  head: string;
  base: string;
  baseCommit: string;
  /** Where `base` is checked out, if it is. */
  baseCheckout: string | null;
  isFastForward: boolean;
  /** Of the worktree's uncommitted files, which comes first. */
  commit: CommitIntent | null;
  commitCount: number;
}

/** A merge commit that has the base as its second parent does not count: it would reorder history. */
async function canFastForward(repository: Repository, baseCommit: string, head: string) {
  const range = `${baseCommit}..${head}`;
  const chain = await ask(repository, 'rev-list', '--first-parent', '--parents', range, '--');
  return chain ? chain.split('\n').at(-1)?.split(' ')[1] === baseCommit : head === baseCommit;
}

/** Merges in memory, so that no checkout ever sees a conflict. */
async function writeMergedTree(
  { top }: Repository,
  { base, baseCommit }: { base: string; baseCommit: string },
  head: string,
) {
  const args = [
    'merge-tree',
    '--write-tree',
    '--name-only',
    '--no-messages',
    '-z',
    baseCommit,
    head,
  ];
  const output = await git(args, { cwd: top, accept: [1] }).catch((error: unknown) => {
    if (!messageOf(error).startsWith('usage:')) throw error;
    throw badRequest(`${base} has new commits, and merging with those needs git 2.38 or later.`);
  });
  const [tree, ...conflictedPaths] = splitPaths(output);
  if (tree && conflictedPaths.length === 0) return tree;
  throw conflict(
    `${base} has conflicting changes in ${formatPaths(conflictedPaths)}. Ask Claude to merge ${base} into the worktree first.`,
  );
}

/** During a rebase HEAD is detached, and the branch must stay where it is until that ends. */
function assertNotRebasing({ objects }: Repository, branches: (string | null)[]): void {
  const commonDirectory = dirname(objects);
  const worktrees = join(commonDirectory, 'worktrees');
  const refs = [commonDirectory, ...namesIn(worktrees).map((name) => join(worktrees, name))]
    .flatMap((gitDir) => REBASE_DIRECTORIES.map((name) => join(gitDir, name, 'head-name')))
    .map((path) => readText(path)?.trim());
  const branch = branches.find((name) => name && refs.includes(toRef(name)));
  if (branch) throw conflict(`${branch} is being rebased. Finish or abort that first.`);
}

async function findBaseCheckout(repository: Repository, base: string): Promise<string | null> {
  const path = await checkoutOf(repository.top, toRef(base));
  return path && existsSync(path) ? path : null;
}

/** Tries the merge in memory, so that a conflict or a file in the way refuses it before the commit. */
async function assertMergeable(repository: Repository, intent: MergeIntent): Promise<void> {
  const { branch, base, baseCommit, baseCheckout, commit, isFastForward } = intent;
  assertNotRebasing(repository, [base]);
  if (REBASE_DIRECTORIES.some((name) => existsSync(join(repository.gitDir, name)))) {
    throw conflict('The worktree is being rebased. Finish or abort that first.');
  }
  await assertNothingInProgress(repository);
  assertUnlocked(repository, [branch, base]);
  const head = commit
    ? await ask(
        repository,
        'commit-tree',
        '--no-gpg-sign',
        '-m',
        'Trial',
        '-p',
        intent.head,
        commit.tree,
      )
    : intent.head;
  const merged = isFastForward ? head : await writeMergedTree(repository, intent, head);
  const incoming = await diffRevisions(repository, head, merged);
  assertUpdatable(repository, incoming, findBlockedPaths(repository, incoming));
  if (!baseCheckout) return;
  const checkout = await requireRepository(baseCheckout);
  await assertNothingInProgress(checkout);
  assertUnlocked(checkout, []);
  const changes = await diffRevisions(checkout, baseCommit, merged);
  assertUpdatable(checkout, changes, await findEndangeredPaths(checkout, changes));
}

/** Checks that the plan still holds. Adds objects to the repository, and changes nothing else. */
export async function prepareMerge(
  session: SessionRunner,
  request: { commitMessage?: string; planVersion?: string },
): Promise<MergeIntent> {
  const { plan, repository, uncommittedFiles: files } = await planMerge(session);
  const { branch, commit: head, base, baseCommit } = plan;
  const refuse = (reason: string) => conflict(`Nothing was merged into ${base}. ${reason}`);
  if (session.isBusy) throw conflict('Work runs in this session. Stop it or wait, then merge.');
  if ((request.planVersion ?? plan.version) !== plan.version) {
    throw refuse(`The worktree or ${base} has changed since the plan was shown. Look at it again.`);
  }
  if (plan.errors.length > 0) throw refuse(plan.errors.join(' '));
  const message = request.commitMessage?.trim() ?? '';
  if (files.length > 0 && !message)
    throw conflict('Commit its changes first, or give a commit message.');
  const expectedHead = { branch, commit: head };
  const prepared =
    files.length > 0 ? await prepareCommit(repository, { message, files, expectedHead }) : null;
  // A file can be listed only because its filter does not run for the list.
  const commit = prepared?.indexChanges.length ? prepared : null;
  const intent = {
    id: randomUUID(),
    project: projectRootOf(repository.top),
    worktree: repository.top,
    branch,
    head,
    base,
    baseCommit,
    baseCheckout: await findBaseCheckout(repository, base),
    isFastForward: await canFastForward(repository, baseCommit, head),
    commit,
    commitCount: plan.commitCount + (commit ? 1 : 0),
  };
  if (intent.commitCount === 0) return intent;
  await assertMergeable(repository, intent).catch((error: unknown) => {
    throw refuse(messageOf(error));
  });
  return intent;
}

async function runGit(...parameters: Parameters<typeof runWithHooks>): Promise<string> {
  const { code, stdout, said } = await runWithHooks(...parameters);
  if (code === 0) return stdout.trim();
  const [command, , , hook] = parameters[2];
  throw new Error(
    `${command === 'hook' ? `The ${hook} hook refused` : `git ${command} failed`}.\n${said}`.trim(),
  );
}

const toHookCommand = (name: string, ...args: string[]) => [
  'hook',
  'run',
  '--ignore-missing',
  name,
  '--',
  ...args,
];

/** Runs the hooks and the signing of `git merge`, with the merged files in the worktree. */
async function createMergeCommit(
  run: RunProgram,
  worktree: Repository,
  intent: MergeIntent,
  head: string,
) {
  const { id, branch, base, baseCommit } = intent;
  const tree = await writeMergedTree(worktree, intent, head);
  await updateCheckout(run, worktree, { id, from: head, to: tree });
  const messagePath = join(worktree.gitDir, 'COMMIT_EDITMSG');
  await writeFile(messagePath, `Merge ${branch ?? 'a worktree'} into ${base}\n`);
  await withIndexCopy(worktree, async (env) => {
    await runGit(run, worktree, toHookCommand('pre-merge-commit'), { env });
    await runGit(run, worktree, toHookCommand('prepare-commit-msg', messagePath, 'merge'), { env });
    await runGit(run, worktree, toHookCommand('commit-msg', messagePath), { env });
  });
  const isSigned = (await ask(worktree, 'config', '--type=bool', 'commit.gpgSign')) === 'true';
  const options = [...(isSigned ? ['-S'] : []), '-F', messagePath, '-p', baseCommit, '-p', head];
  return runGit(run, worktree, ['commit-tree', ...options, tree]);
}

/** Once the base has `merged`: moves the worktree's branch there too, and unlocks both checkouts. */
async function settleMerge(intent: MergeIntent, merged: string | undefined): Promise<void> {
  const { id, branch, base, baseCommit, baseCheckout, isFastForward } = intent;
  const checkout = baseCheckout && (await findRepositoryAt(baseCheckout));
  if (checkout) {
    if (merged) await checkout.look(['update-ref', 'ORIG_HEAD', baseCommit]);
    await settleCheckout(checkout, id, merged ? 'after' : 'before');
    await reapplySparseCheckout(checkout);
  }
  const worktree = await findRepositoryAt(intent.worktree);
  if (!worktree) return;
  const ref = toRef(branch);
  const tip = await resolveRevision(worktree.top, ref);
  if (
    merged &&
    tip &&
    !isFastForward &&
    tip === (await resolveRevision(worktree.top, `${merged}^2`))
  ) {
    await worktree.look(['update-ref', '-m', `merge ${base}: Fast-forward`, ref, merged, tip]);
  }
  const hasMerge = merged && tip && (await isAncestor(worktree, merged, ref));
  await settleCheckout(worktree, id, hasMerge ? 'after' : 'before');
  await reapplySparseCheckout(worktree);
}

async function applyMerge(run: RunProgram, intent: MergeIntent): Promise<void> {
  const { id, branch, base, baseCommit, baseCheckout, isFastForward } = intent;
  const head = intent.commit ? await applyCommit(run, intent.commit) : intent.head;
  const worktree = await requireRepository(intent.worktree);
  acquireIndexLock(worktree, id);
  await assertHead(worktree, { branch, commit: head }, 'The worktree has changed');
  const merged = isFastForward ? head : await createMergeCommit(run, worktree, intent, head);

  // The hooks can take minutes, and only from here on is the user's checkout locked.
  const checkout = baseCheckout ? await requireRepository(baseCheckout) : undefined;
  if (checkout) acquireIndexLock(checkout, id);
  const isUnchanged =
    (await findBaseCheckout(worktree, base)) === baseCheckout &&
    (await resolveRevision(worktree.top, toRef(base))) === baseCommit;
  if (!isUnchanged) throw new Error(`${base} was moved, checked out or left meanwhile.`);
  if (checkout) await updateCheckout(run, checkout, { id, from: baseCommit, to: merged });
  const reason = `merge ${branch ?? head} ${formatReflogMarker(id)}`;
  const update = ['update-ref', '--create-reflog', '-m', reason, toRef(base), merged, baseCommit];
  await runGit(run, checkout ?? worktree, update);
  await settleMerge(intent, merged);

  // As in `git merge`, this hook cannot fail the merge.
  if (!isFastForward) await runWithHooks(run, worktree, toHookCommand('post-merge', '0'));
  if (checkout) await runWithHooks(run, checkout, toHookCommand('post-merge', '0'));
}

async function recoverMerge(intent: MergeIntent): Promise<Recovery> {
  const { id, branch, base, baseCheckout } = intent;
  for (const path of [intent.worktree, baseCheckout]) {
    const repository = path && (await findRepositoryAt(path));
    if (repository) await removeStaleRefLocks(repository, [branch, base]);
  }
  const project =
    existsSync(intent.project) &&
    ((await findRepositoryAt(intent.worktree)) ?? (await findRepository(intent.project)));
  const merged = project ? await findMarkedCommit(project, toRef(base), id) : undefined;
  await settleMerge(intent, merged);
  if (merged) {
    const message = `The worktree was merged into ${formatHead({ branch: base, commit: merged })}, but its post-merge hook may not have finished.`;
    return { outcome: 'completed', message };
  }
  const commit = intent.commit && (await recoverCommit(intent.commit));
  const message = commit
    ? `The worktree's changes were committed to ${formatHead({ branch, commit })}, but nothing was merged into ${base}.`
    : `Nothing was ${intent.commit ? 'committed or ' : ''}merged into ${base}.`;
  return { outcome: 'rolled-back', message };
}

export function createMergeOperation(programs: Programs): OperationType<MergeIntent> {
  return {
    kind: 'merge',

    async apply(intent, sessionId) {
      if (intent.commitCount === 0) return;
      // As a plain error, it reaches the caller behind recovery's account of what happened.
      await applyMerge(programs.runnerFor(sessionId), intent).catch((cause: unknown) => {
        throw new Error(messageOf(cause), { cause });
      });
    },

    recover: recoverMerge,
  };
}
