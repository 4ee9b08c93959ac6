// The commit operation. The chosen files are staged first, so the index is never behind the commit.
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { CommitRequest, FileChange } from '../../contract/changes.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { resolveRevision } from '../git/head.ts';
import { git, joinPaths, splitPaths } from '../git/run.ts';
import { invertChanges } from '../operations/file-transaction.ts';
import { listIndexEntries } from '../operations/index-changes.ts';
import type { OperationType } from '../operations/operations.ts';
import type { VersionChange } from '../snapshots/file-versions.ts';
import { checkedOut } from './branch.ts';
import { compareInRepository } from './comparison.ts';
import type { ConfigEntry } from './git-config.ts';
import {
  acquireIndexLock,
  assertUnlocked,
  releaseIndexLock,
  removeStaleRefLocks,
  updateIndex,
} from './git-locks.ts';
import {
  diffRevisions,
  excludeSuperseded,
  findMarkedCommit,
  formatHead,
  formatReflogMarker,
  toRef,
} from './history.ts';
import { runWithHooks } from './hooks.ts';
import { asShown, listChanges } from './list.ts';
import type { Programs, RunProgram } from './programs.ts';
import { ask, findRepositoryAt, type Repository, requireRepository } from './repository.ts';
import { withIndexCopy } from './scratch.ts';
import { REMOVE_FROM_INDEX, UPDATE_INDEX } from './working-tree.ts';

export type Head = Awaited<ReturnType<typeof checkedOut>>;

export interface CommitIntent {
  id: string;
  top: string;
  head: Head;
  newBranch: string | null;
  message: string;
  tree: string;
  /** From the user's index entries to those of `tree`. */
  indexChanges: VersionChange[];
  /** Staged only after the commit, since a rollback could not restore `git add --intent-to-add`. */
  intentToAddPaths: string[];
}

const NOT_COMMITTED = 'Nothing was committed';

/** A commit now would conclude it, with only the chosen files. */
const IN_PROGRESS = { MERGE_HEAD: 'merge', CHERRY_PICK_HEAD: 'cherry-pick', REVERT_HEAD: 'revert' };

export async function assertNothingInProgress({ gitDir, top, look }: Repository): Promise<void> {
  const name = Object.entries(IN_PROGRESS).find(([file]) => existsSync(join(gitDir, file)))?.[1];
  if (name) {
    throw conflict(`A ${name} is under way in ${top}. Finish or abort it first, in a terminal.`);
  }
  if ((await look(['ls-files', '--unmerged'])).length > 0) {
    throw conflict(
      `Some files in ${top} have conflicts. Resolve them and mark them with \`git add\` first.`,
    );
  }
}

/** `outcome` says what did not happen, as in "Nothing was committed". */
export async function assertHead(repository: Repository, expected: Head, outcome: string) {
  const head = await checkedOut(repository);
  if (head.branch === expected.branch && head.commit === expected.commit) return;
  throw conflict(
    `${outcome}: ${repository.top} is now on ${formatHead(head)}, not ${formatHead(expected)}.`,
  );
}

async function assertNewBranch(repository: Repository, name: string): Promise<void> {
  const ref = toRef(name);
  const isValid = (await ask(repository, 'check-ref-format', '--normalize', ref)) === ref;
  if (!isValid || name.startsWith('-') || name === 'HEAD') {
    throw badRequest(`${NOT_COMMITTED}: "${name}" is not a valid branch name.`);
  }
  if (await resolveRevision(repository.top, ref)) {
    throw badRequest(`${NOT_COMMITTED}: a branch named "${name}" already exists.`);
  }
}

/** Writes the tree of `commit` with these files as they are on disk, through the user's filters. */
function writeTree(repository: Repository, commit: string | null, files: FileChange[]) {
  const { top, prefix } = repository;
  return withIndexCopy(repository, async (env) => {
    const update = (args: string[], paths: string[]) =>
      git(args, { cwd: top, env, input: joinPaths(paths.map((path) => prefix + path)) });
    await git(['read-tree', ...(commit ? ['--reset', commit] : ['--empty'])], { cwd: top, env });
    // By force: a file that was untracked and is now ignored shows as deleted, though it exists.
    await update(
      REMOVE_FROM_INDEX,
      files.flatMap((file) => (file.after ? (file.oldPath ?? []) : file.path)),
    );
    await update(
      UPDATE_INDEX,
      files.flatMap((file) => (file.after ? file.path : [])),
    );
    return git(['write-tree'], { cwd: top, env });
  });
}

/** Checks that `request` still holds. Adds objects to the repository, and changes nothing else. */
export async function prepareCommit(
  repository: Repository,
  request: CommitRequest,
): Promise<CommitIntent> {
  const findChosenFiles = async () => {
    const { files } = await compareInRepository(repository, 'uncommitted', listChanges);
    return asShown(files, request.files, NOT_COMMITTED);
  };
  await assertNothingInProgress(repository);
  const head = request.expectedHead ?? (await checkedOut(repository));
  await assertHead(repository, head, NOT_COMMITTED);
  const newBranch = (request.newBranch !== head.branch && request.newBranch) || null;
  if (newBranch) await assertNewBranch(repository, newBranch);
  assertUnlocked(repository, [head.branch, newBranch]);

  const tree = await writeTree(repository, head.commit, await findChosenFiles());
  const [changes, entries, intentToAdd] = await Promise.all([
    diffRevisions(repository, head.commit, tree),
    listIndexEntries(repository),
    repository.look(['diff-files', '--name-only', '--diff-filter=A', '--ignore-submodules', '-z']),
    // Again, now that a further edit can no longer get into the tree.
    findChosenFiles(),
  ]);
  return {
    id: randomUUID(),
    top: repository.top,
    head,
    newBranch,
    message: request.message,
    tree,
    indexChanges: changes.map((change) => ({
      ...change,
      before: entries.get(change.path) ?? null,
    })),
    intentToAddPaths: splitPaths(intentToAdd.toString()),
  };
}

function listEarlyChanges({ indexChanges, intentToAddPaths }: CommitIntent): VersionChange[] {
  const deferred = new Set(intentToAddPaths);
  return indexChanges.filter(({ path }) => !deferred.has(path));
}

/** Brings the index up to `commit`, in which a hook may have changed or added files. */
async function finishCommit(repository: Repository, intent: CommitIntent, commit: string) {
  const byHooks = await diffRevisions(repository, intent.tree, commit);
  const hookChanges = new Map(byHooks.map((change) => [change.path, change]));
  const chosen = intent.indexChanges.map((change) => {
    const { after } = hookChanges.get(change.path) ?? change;
    return { ...change, after };
  });
  const changes = await excludeSuperseded(repository, commit, [...chosen, ...byHooks]);
  await updateIndex(repository, intent.id, changes);
}

async function rollBackCommit(repository: Repository, intent: CommitIntent): Promise<void> {
  const { id, head, newBranch } = intent;
  const { look, top } = repository;
  if (newBranch && (await resolveRevision(top, toRef(newBranch))) === head.commit) {
    if ((await checkedOut(repository)).branch === newBranch) {
      const reason = `checkout: moving from ${newBranch} to ${head.branch ?? head.commit}`;
      await look(
        head.branch
          ? ['symbolic-ref', '-m', reason, 'HEAD', toRef(head.branch)]
          : ['update-ref', '-m', reason, '--no-deref', 'HEAD', String(head.commit)],
      );
    }
    if (head.commit) await look(['update-ref', '-d', toRef(newBranch), head.commit]);
  }
  const changes = invertChanges(listEarlyChanges(intent));
  await updateIndex(repository, id, await excludeSuperseded(repository, head.commit, changes));
}

async function findCommit(repository: Repository, { id, head, newBranch }: CommitIntent) {
  // `git switch --create` takes no index lock, so it can move HEAD while a hook runs.
  const commit =
    (await findMarkedCommit(repository, toRef(newBranch ?? head.branch), id)) ??
    (await findMarkedCommit(repository, 'HEAD', id));
  // A hook's own `git reset` inherits the marker.
  return commit === head.commit ? undefined : commit;
}

/** Returns the new commit. Hooks get an index of their own, which has only the chosen files staged. */
export async function applyCommit(run: RunProgram, intent: CommitIntent): Promise<string> {
  const { id, head, newBranch, message, tree } = intent;
  const repository = await requireRepository(intent.top);
  acquireIndexLock(repository, id);
  await assertHead(repository, head, NOT_COMMITTED);
  await updateIndex(repository, id, listEarlyChanges(intent));
  await withIndexCopy(repository, async (env) => {
    const runGit = async (args: string[], options: Parameters<typeof runWithHooks>[3]) => {
      const { code, said } = await runWithHooks(run, repository, args, options);
      if (code !== 0) throw badRequest(`${NOT_COMMITTED}.\n${said}`.trim());
    };
    await repository.look(['read-tree', '--reset', tree], { env });
    // Before the commit, since a hook may refuse commits to the old branch.
    if (newBranch)
      await runGit(['switch', '--quiet', '--no-track', `--create=${newBranch}`], { env });
    const config: ConfigEntry[] = [['core.logAllRefUpdates', 'true']];
    await runGit(['commit', '--quiet', '--file=-'], {
      env: { ...env, GIT_REFLOG_ACTION: `commit ${formatReflogMarker(id)}` },
      input: message,
      config,
    });
  });
  const commit = await findCommit(repository, intent);
  if (!commit)
    throw conflict(
      `A hook or another git process moved HEAD during the commit. Check \`git log\` in ${intent.top}.`,
    );
  await finishCommit(repository, intent, commit);
  releaseIndexLock(repository, id);
  return commit;
}

/** Finishes the operation if git made the commit, and returns that. Otherwise rolls it back. */
export async function recoverCommit(intent: CommitIntent): Promise<string | undefined> {
  const repository = await findRepositoryAt(intent.top);
  if (!repository) return undefined;
  await removeStaleRefLocks(repository, [intent.head.branch, intent.newBranch]);
  const commit = await findCommit(repository, intent);
  await (commit ? finishCommit(repository, intent, commit) : rollBackCommit(repository, intent));
  releaseIndexLock(repository, intent.id);
  return commit;
}

export function createCommitOperation(programs: Programs): OperationType<CommitIntent> {
  return {
    kind: 'commit',

    async apply(intent, sessionId) {
      await applyCommit(programs.runnerFor(sessionId), intent);
    },

    async recover(intent) {
      const commit = await recoverCommit(intent);
      if (!commit) return { outcome: 'rolled-back', message: 'The commit was rolled back.' };
      const target = formatHead({ branch: intent.newBranch ?? intent.head.branch, commit });
      const message = `The commit was made, on ${target}, but its post-commit hook may not have finished.`;
      return { outcome: 'completed', message };
    },
  };
}
