import type { Session } from '../../contract/sessions.ts';
import { notFound } from '../../node/errors.ts';
import type { Hub } from '../hub.ts';
import { resolveSession } from '../sessions/resolve.ts';
import { plannedSession } from '../waiting/stand-in.ts';
import { type CallingSession, crossesMachines, mayReach } from './reach.ts';

/** A stand-in for a child of the caller that has no session yet, since it waits for a slot. */
function queuedChild({ families: { ledger } }: Hub, caller: Session, ref: string) {
  const [child, another] = ledger
    .under(caller.id)
    .filter(({ id, parentId }) => parentId === caller.id && id.startsWith(ref));
  if (!child?.owes || another) return undefined;
  const { id: parentId, host, cwd, mode, projectId } = caller;
  const planned = plannedSession(child.id, host, { cwd, mode, title: child.title });
  const waiting = { count: 1, isAll: true, problem: null, changedAt: child.createdAt };
  return { ...planned, parentId, projectId, waiting, state: 'idle' } satisfies Session;
}

/** The same words for one that does not exist and for one that is out of reach. */
export function targetOf(hub: Hub, caller: CallingSession, id: string): Session {
  // An approval request names the target's title, so guessing prefixes must not produce one.
  const isCandidate = (session: Session) =>
    mayReach(caller, session) && (session.id === id || !crossesMachines(caller, session));
  const target = resolveSession(hub.sessions, id, isCandidate) ?? queuedChild(hub, caller, id);
  if (!target) throw notFound(`No session that you can reach has the id "${id}".`);
  return target;
}
