import type { BranchState } from '../../contract/changes.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { branchState } from './branch.ts';
import { runWithHooks } from './hooks.ts';
import type { RunProgram } from './programs.ts';
import type { Repository } from './repository.ts';

const NEEDS_SIGN_IN = /terminal prompts disabled|Permission denied \(|Host key verification failed/;
const IS_BEHIND = /\[rejected\] \((fetch first|non-fast-forward)\)/;

/** The branch as it is now, if it can be pushed and is the one that the user saw. */
export async function pushable(repository: Repository, shownBranch: string | undefined) {
  const state = await branchState(repository);
  const { branch, remote, commit } = state;
  if (!branch) throw badRequest('HEAD is detached. Commit to a new branch, and push that.');
  if (shownBranch !== undefined && shownBranch !== branch) {
    throw conflict(`The folder is now on ${branch}, not ${shownBranch}. Nothing was pushed.`);
  }
  if (!commit) throw badRequest(`${branch} has no commit to push yet.`);
  if (!remote) throw badRequest('The repository has no remote. Add one with `git remote add`.');
  return { ...state, branch, remote };
}

/** Always to a branch of the same name: one that was started from main may well track main. */
export async function push(
  run: RunProgram,
  repository: Repository,
  { branch, remote }: { branch: string; remote: string },
): Promise<BranchState> {
  const ref = `refs/heads/${branch}`;
  const args = ['push', '--porcelain', '--set-upstream', '--', remote, `${ref}:${ref}`];
  const { code, said } = await runWithHooks(run, repository, args);
  if (code === 0) return branchState(repository);
  if (IS_BEHIND.test(said)) {
    throw conflict(`${remote}/${branch} has commits that this branch lacks. Pull them, then push.`);
  }
  const advice = NEEDS_SIGN_IN.test(said)
    ? `${remote} wants you to sign in, which cannot be done from here. Set up a credential helper or an ssh agent, or push from a terminal.`
    : 'The push failed.';
  throw badRequest(`${advice}\n${said}`);
}
