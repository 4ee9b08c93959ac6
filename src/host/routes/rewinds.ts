import { randomUUID } from 'node:crypto';
import type { Host } from '../host.ts';
import { rewindPoints, type Target } from '../rewinds/destination.ts';
import type { RewindRequest } from '../rewinds/rewinds.ts';
import { cloudRewinds } from '../sandbox/rewinds.ts';
import { isCloud } from '../sandbox/sandboxes.ts';
import { os } from './implementer.ts';

export function rewindRoutes({ sessions, rewinds }: Host) {
  function of(id: string) {
    const session = sessions.get(id);
    if (isCloud(session)) return cloudRewinds(rewinds, session);
    return {
      points: () => rewindPoints(session),
      preview: (target: Target) => rewinds.preview(session, target),
      apply: (rewindId: string, request: RewindRequest) =>
        rewinds.apply(session, rewindId, request),
      list: () => rewinds.list(session),
    };
  }

  return {
    rewinds: {
      points: os.rewinds.points.handler(({ input }) => of(input.id).points()),
      preview: os.rewinds.preview.handler(({ input }) => of(input.id).preview(input)),
      apply: os.rewinds.apply.handler(({ input }) =>
        of(input.id).apply(input.rewindId ?? randomUUID(), input),
      ),
      list: os.rewinds.list.handler(({ input }) => of(input.id).list()),
    },
  };
}
