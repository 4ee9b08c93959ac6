import type { ChangeList, Scope } from '../../contract/changes.ts';
import { messageOf } from '../../core/format.ts';
import { badRequest } from '../../node/errors.ts';
import type { Host } from '../host.ts';
import type { StoredChangeSet } from '../own-changes/change-sets.ts';
import { loadChangeSets } from '../own-changes/load-change-sets.ts';
import { planReversal } from '../own-changes/plan-reversal.ts';
import type { SessionRecord } from '../sessions/record.ts';
import { DROPPED } from '../snapshots/disk-limit.ts';
import { LEFT_OUT_MODE, writeTree } from '../snapshots/file-versions.ts';
import type { Snapshots } from '../snapshots/snapshots.ts';
import { compareInRepository, differ, type WithComparison } from './comparison.ts';
import { listChanges } from './list.ts';
import { findRepository, type RunGit, requireRepository } from './repository.ts';
import { withScratchObjects } from './scratch.ts';

const SINCE = { turn: 'the last turn began', session: 'the session began' };

export const isRepositoryScope = (scope: Scope) => scope === 'branch' || scope === 'uncommitted';

/** git in the store that has a scope's blobs. */
export async function objectsOf({ snapshots }: Host, cwd: string, scope: Scope): Promise<RunGit> {
  if (isRepositoryScope(scope)) return withScratchObjects(await requireRepository(cwd));
  return (args, options) => snapshots.of(cwd).git(args, options);
}

/** Two trees of the files that the last turn changed: without its own changes, and as they are now. */
async function writeLastTurnTrees(
  snapshots: Snapshots,
  leases: DisposableStack,
  record: SessionRecord,
) {
  const { id, cwd } = record;
  const { store } = snapshots.of(cwd);
  const { at } = await snapshots.getBaseline(record, 'turn');
  const isIncluded = (each: StoredChangeSet) => each.kind !== 'revert' && each.directory === cwd;
  const changeSets = await loadChangeSets(snapshots, leases, id, at, isIncluded);
  if (!changeSets) throw badRequest(DROPPED);
  const { files } = await planReversal(store, cwd, changeSets);
  // What was written while no tool ran is most likely the user's, and is not shown as the turn's.
  return Promise.all([
    writeTree(
      store,
      files.map(({ path, target, overlap }) => [
        path,
        overlap && overlap.cause !== 'outside-tool-call' ? overlap.original : target,
      ]),
    ),
    writeTree(
      store,
      files.map(({ path, current }) => [path, current]),
    ),
  ]);
}

export async function compare<Result>(
  host: Host,
  record: SessionRecord,
  scope: Scope,
  work: WithComparison<Result>,
): Promise<Result> {
  if (isRepositoryScope(scope)) {
    return compareInRepository(await requireRepository(record.cwd), scope, work);
  }
  const { snapshots } = host;
  const directory = snapshots.of(record.cwd);
  using leases = new DisposableStack();
  directory.assertAllowed();
  leases.use(await directory.store.acquire());
  const trees =
    scope === 'turn'
      ? await writeLastTurnTrees(snapshots, leases, record)
      : [(await snapshots.getBaseline(record, scope)).tree, await directory.take()];
  const run = await objectsOf(host, record.cwd, scope);
  return await work({
    scope,
    since: SINCE[scope],
    folder: record.cwd,
    leftOutMode: LEFT_OUT_MODE,
    run,
    diff: differ(run, ['diff-tree', '-r'], trees),
    countOutside: async () => 0,
    standIns: new Map(),
  });
}

/** Without a snapshot, as for a session that started elsewhere, the branch is the next best. */
export async function listScope(
  host: Host,
  record: SessionRecord,
  scope: Scope,
): Promise<ChangeList> {
  try {
    return await compare(host, record, scope, listChanges);
  } catch (error) {
    if (isRepositoryScope(scope)) throw error;
    const problem = messageOf(error);
    const repository = await findRepository(record.cwd);
    if (!repository)
      return { scope, problem, since: SINCE[scope], files: [], omitted: 0, outside: 0 };
    return { ...(await compareInRepository(repository, 'branch', listChanges)), problem };
  }
}
