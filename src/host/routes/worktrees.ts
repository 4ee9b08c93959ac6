import { prepareMerge } from '../changes/merge.ts';
import { planMerge } from '../changes/merge-plan.ts';
import { resolveFolder } from '../folders/resolve.ts';
import type { Host } from '../host.ts';
import { onSession, os } from './implementer.ts';

export function worktreeRoutes(host: Host) {
  const { sessions, worktrees } = host;
  return {
    worktrees: {
      offer: os.worktrees.offer.handler(({ input }) =>
        worktrees.factory.offer(resolveFolder(input.cwd)),
      ),
      get: os.worktrees.get.handler(({ input }) => worktrees.get(sessions.get(input.id))),
      planMerge: os.worktrees.planMerge.handler(
        async ({ input }) => (await planMerge(sessions.get(input.id))).plan,
      ),
      merge: os.worktrees.merge.handler(async ({ input }) => {
        const session = sessions.get(input.id);
        const { base, commitCount } = await host.operations.run(host.mergeOperation, {
          sessionId: session.record.id,
          directory: session.record.cwd,
          prepare: () => prepareMerge(session, input),
        });
        return { base, commits: commitCount };
      }),
      remove: os.worktrees.remove.handler(
        onSession(host).returningDone((session, input) => worktrees.remove(session, input)),
      ),
    },
  };
}
