import { checkoutTopOf } from '../folders/repository.ts';
import { git } from './run.ts';

/** The id of what `revision` names; null if it names nothing. */
export async function resolveRevision(cwd: string, revision: string): Promise<string | null> {
  // A partial clone would fetch what it lacks, by whatever means its configuration names.
  const options = { cwd, accept: [1], env: { GIT_NO_LAZY_FETCH: '1' } };
  return (await git(['rev-parse', '--verify', '--quiet', revision], options)) || null;
}

/** The commit that is checked out; null outside a repository, and before its first commit. */
export async function headOf(cwd: string): Promise<string | null> {
  if (checkoutTopOf(cwd) === undefined) return null;
  return resolveRevision(cwd, 'HEAD').catch(() => null);
}

/** The branch that is checked out; null on a detached head. */
export async function currentBranch(cwd: string): Promise<string | null> {
  const ref = await git(['symbolic-ref', '--quiet', 'HEAD'], { cwd, accept: [1] });
  return ref.replace('refs/heads/', '') || null;
}

/** The directory in which a branch is checked out, if it is. */
export async function checkoutOf(cwd: string, ref: string): Promise<string | undefined> {
  return (await git(['for-each-ref', '--format=%(worktreepath)', ref], { cwd })) || undefined;
}

/** A git directory has one of these while a rebase is in progress. */
export const REBASE_DIRECTORIES = ['rebase-merge', 'rebase-apply'];
