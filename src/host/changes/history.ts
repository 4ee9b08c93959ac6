// What operations and their recovery read from a repository's commits and reflogs.
import { resolveRevision } from '../git/head.ts';
import { parseRawDiff, RAW_DIFF, type VersionChange } from '../snapshots/file-versions.ts';
import { ask, type Repository } from './repository.ts';

export const toRef = (branch: string | null) => (branch ? `refs/heads/${branch}` : 'HEAD');

export const formatHead = ({ branch, commit }: { branch: string | null; commit: string | null }) =>
  `${branch ?? 'a detached HEAD'}${commit ? ` at ${commit.slice(0, 7)}` : ''}`;

/** Goes into the reflog, where it tells the operation's commit from one that the user made. */
export const formatReflogMarker = (operationId: string) => `(Ropewalk ${operationId.slice(0, 8)})`;

/** Null stands for the empty tree. */
export async function diffRevisions(
  repository: Repository,
  from: string | null,
  to: string | null,
) {
  if (from === to) return [];
  const emptyTree = from && to ? '' : await ask(repository, 'hash-object', '-t', 'tree', '--stdin');
  const args = [...RAW_DIFF, '--ignore-submodules=none', from ?? emptyTree, to ?? emptyTree];
  return parseRawDiff(await repository.look(args));
}

export async function isAncestor(repository: Repository, commit: string, descendant: string) {
  return (await ask(repository, 'merge-base', commit, descendant)) === commit;
}

/** The commit that the operation moved `ref` to, if it did. */
export async function findMarkedCommit(repository: Repository, ref: string, operationId: string) {
  const tip = await resolveRevision(repository.top, ref);
  if (!tip) return undefined;
  const search = ['--fixed-strings', `--grep-reflog=${formatReflogMarker(operationId)}`];
  const commit = await ask(repository, 'rev-list', '--walk-reflogs', '-1', ...search, ref, '--');
  // git writes the reflog before it moves the ref.
  return commit && (await isAncestor(repository, commit, tip)) ? commit : undefined;
}

/** Drops the paths that HEAD no longer has as `revision` does: the user has moved on from those. */
export async function excludeSuperseded<Change extends VersionChange>(
  repository: Repository,
  revision: string | null,
  changes: Change[],
): Promise<Change[]> {
  const head = await resolveRevision(repository.top, 'HEAD');
  const superseded = new Set(
    (await diffRevisions(repository, revision, head)).map(({ path }) => path),
  );
  return changes.filter(({ path }) => !superseded.has(path));
}
