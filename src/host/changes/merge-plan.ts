// What merging a worktree back would do. Reading it runs no program that the repository names.
import { join } from 'node:path';
import type { FileChange } from '../../contract/changes.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { MergePlan } from '../../contract/worktrees.ts';
import { describeNestedRepository } from '../../core/changes.ts';
import { badRequest } from '../../node/errors.ts';
import { sha256 } from '../../node/identity.ts';
import { projectRootOf } from '../folders/repository.ts';
import { resolveRevision } from '../git/head.ts';
import { splitPaths } from '../git/run.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { checkedOut } from './branch.ts';
import { compareInRepository, compareWithRevision } from './comparison.ts';
import { toRef } from './history.ts';
import { listChanges } from './list.ts';
import { ask, findRepositoryAt, type Repository, requireRepository } from './repository.ts';
import { SUBMODULE_MODE } from './working-tree.ts';

const describeEmbedded = (path: string) =>
  `${path} is a separate git repository, so its files would not be merged. Delete ${path}/.git, make it a submodule, or ignore it.`;

async function listCommits(repository: Repository, range: string) {
  const format = ['--format=%H%x00%an%x00%s', `--max-count=${LIMITS.listedCommits}`];
  const [log, count] = await Promise.all([
    ask(repository, 'rev-list', ...format, range, '--'),
    ask(repository, 'rev-list', '--count', range, '--'),
  ]);
  const commits = Array.from(
    log.matchAll(/^(\w+)\0(.*)\0(.*)$/gm),
    ([, id = '', author = '', subject = '']) => ({ id, author, subject }),
  );
  return { commits, commitCount: Number(count) };
}

/** Whether `commit` of a submodule outlasts the worktree, in a remote or in the main checkout. */
async function isSubmoduleCommitShared({ top }: Repository, path: string, commit: string) {
  const own = await findRepositoryAt(join(top, path));
  if (!own || !(await resolveRevision(own.top, `${commit}^{commit}`))) return true;
  if (!(await ask(own, 'rev-list', '-1', commit, '--not', '--remotes', '--'))) return true;
  const inProject = await findRepositoryAt(join(projectRootOf(top), path));
  return (
    inProject !== undefined && (await resolveRevision(inProject.top, `${commit}^{commit}`)) !== null
  );
}

/** A gitlink carries a commit id and no files. */
async function validateGitlinks(repository: Repository, files: FileChange[]): Promise<string[]> {
  const gitlinks = files.filter(({ after }) => after?.mode === SUBMODULE_MODE);
  if (gitlinks.length === 0) return [];
  const query = ['config', '--file=.gitmodules', '-z', '--get-regexp', '^submodule\\..*\\.path$'];
  const entries = splitPaths(await ask(repository, ...query));
  const declared = new Set(entries.map((entry) => entry.slice(entry.indexOf('\n') + 1)));
  const errors: string[] = [];
  for (const { path, after } of gitlinks) {
    if (!declared.has(path)) errors.push(describeEmbedded(path));
    else if (after && !(await isSubmoduleCommitShared(repository, path, after.blob))) {
      errors.push(
        `The submodule ${path} is at a commit that only this worktree has. Push that first.`,
      );
    }
  }
  return errors;
}

export async function planMerge(session: SessionRunner) {
  const worktree = await session.services.worktrees.get(session);
  if (!worktree) throw badRequest('This session works in no worktree.');
  if (worktree.removed) throw badRequest('Its worktree has been removed.');
  const { path, base } = worktree;
  const baseCommit = base && (await resolveRevision(path, toRef(base)));
  if (!base || !baseCommit)
    throw badRequest('The project has no branch checked out to merge into.');
  const repository = await requireRepository(path);
  const { branch, commit } = await checkedOut(repository);
  if (branch === base)
    throw badRequest(`The worktree is on ${base} itself, so there is nothing to merge.`);
  const mergeBase = commit && (await ask(repository, 'merge-base', commit, baseCommit));
  if (!commit || !mergeBase) throw badRequest(`The worktree shares no history with ${base}.`);

  const [history, uncommitted, { files, omitted }] = await Promise.all([
    listCommits(repository, `${baseCommit}..${commit}`),
    compareInRepository(repository, 'uncommitted', listChanges),
    compareWithRevision(
      repository,
      'branch',
      { treeish: mergeBase, since: `it left ${base}` },
      listChanges,
    ),
  ]);
  const errors = [
    ...(uncommitted.nestedRepositories ?? []).map((nested) =>
      nested.kind === 'untracked'
        ? describeEmbedded(nested.path)
        : `${describeNestedRepository(nested)} Commit or discard them there first.`,
    ),
    ...(await validateGitlinks(repository, files)),
  ];
  if (uncommitted.omitted > 0)
    errors.push(
      `More than ${LIMITS.changedFiles} files are uncommitted. Commit them in a terminal.`,
    );
  const undecodable = uncommitted.files.find((file) => file.path.includes('\uFFFD'));
  if (undecodable)
    errors.push(`The name ${undecodable.path} is not UTF-8. Commit it in a terminal.`);
  const uncommittedFiles = uncommitted.files.map((file) => ({
    path: file.path,
    version: file.version,
  }));
  const plan: MergePlan = {
    version: sha256(JSON.stringify([branch, commit, base, baseCommit, uncommittedFiles])).slice(
      0,
      16,
    ),
    branch,
    commit,
    base,
    baseCommit,
    ...history,
    files: files.map(({ path, oldPath, status, added, removed }) => ({
      path,
      oldPath,
      status,
      added,
      removed,
    })),
    omittedFiles: omitted,
    uncommittedFiles: uncommittedFiles.length,
    errors,
  };
  return { plan, repository, uncommittedFiles };
}
