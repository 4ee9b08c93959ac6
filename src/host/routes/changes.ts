import { existsSync } from 'node:fs';
import { messageOf } from '../../core/format.ts';
import { conflict } from '../../node/errors.ts';
import { branchState } from '../changes/branch.ts';
import { prepareCommit } from '../changes/commit.ts';
import { planCommit } from '../changes/commit-plan.ts';
import { readHunks, readLines } from '../changes/hunks.ts';
import { wholePatch } from '../changes/list.ts';
import { findPullRequest, openPullRequest } from '../changes/pull-request.ts';
import { push, pushable } from '../changes/push.ts';
import { findRepository, requireRepository } from '../changes/repository.ts';
import { revertFile } from '../changes/revert.ts';
import { compare, listScope, objectsOf } from '../changes/scopes.ts';
import { watchWorkspace } from '../changes/watch.ts';
import type { Host } from '../host.ts';
import { os } from './implementer.ts';

export function changeRoutes(host: Host) {
  const recordOf = (id: string) => host.sessions.get(id).record;

  async function workplace(id: string) {
    const record = recordOf(id);
    return {
      run: host.programs.runnerFor(record.id),
      repository: await requireRepository(record.cwd),
    };
  }

  function refreshBranch(id: string): void {
    const session = host.sessions.get(id);
    const { branch, cwd } = session.record;
    // Saving would adopt a session that was only discovered. A removed worktree keeps its branch.
    if (!host.sessions.recordOf(id) || !existsSync(cwd)) return;
    session.place.noteBranch();
    if (session.record.branch !== branch) session.changed();
  }

  async function* watchSession(id: string, events: AsyncIterable<number>) {
    for await (const count of events) {
      refreshBranch(id);
      yield count;
    }
  }

  return {
    changes: {
      list: os.changes.list.handler(({ input }) =>
        listScope(host, recordOf(input.id), input.scope),
      ),
      hunks: os.changes.hunks.handler(async ({ input }) =>
        readHunks(await objectsOf(host, recordOf(input.id).cwd, input.scope), input),
      ),
      lines: os.changes.lines.handler(async ({ input }) =>
        readLines(await objectsOf(host, recordOf(input.id).cwd, input.scope), input),
      ),
      patch: os.changes.patch.handler(({ input }) =>
        compare(host, recordOf(input.id), input.scope, async (comparison) => ({
          base64: (await wholePatch(comparison, input.paths)).toString('base64'),
        })),
      ),
      revert: os.changes.revert.handler(({ input }) =>
        revertFile(host, host.sessions.get(input.id), input),
      ),
      branch: os.changes.branch.handler(async ({ input }) => {
        const repository = await findRepository(recordOf(input.id).cwd);
        return repository ? branchState(repository) : null;
      }),
      watch: os.changes.watch.handler(({ input: { id, headOnly = false }, signal }) =>
        watchSession(id, watchWorkspace(recordOf(id).cwd, headOnly, signal)),
      ),
      planCommit: os.changes.planCommit.handler(({ input }) =>
        planCommit(host, recordOf(input.id), input.scope),
      ),
      commit: os.changes.commit.handler(async ({ input }) => {
        const { id: sessionId, cwd: directory } = recordOf(input.id);
        const repository = await requireRepository(directory);
        await host.operations.run(host.commitOperation, {
          sessionId,
          directory,
          prepare: () => prepareCommit(repository, input),
        });
        refreshBranch(sessionId);
        return branchState(repository).catch((error: unknown) => {
          throw conflict(`The commit was made, but reading the branch failed: ${messageOf(error)}`);
        });
      }),
      push: os.changes.push.handler(async ({ input }) => {
        const { run, repository } = await workplace(input.id);
        return push(run, repository, await pushable(repository, input.branch));
      }),
      pullRequest: os.changes.pullRequest.handler(async ({ input }) => {
        const { run, repository } = await workplace(input.id);
        return findPullRequest(run, repository);
      }),
      openPullRequest: os.changes.openPullRequest.handler(async ({ input }) => {
        const { run, repository } = await workplace(input.id);
        return openPullRequest(run, repository, input);
      }),
    },
  };
}
