import type { Session, SessionsUpdate } from '../../../contract/sessions.ts';

/** A list this short is laid out in no time. */
const SHORT = 300;

/**
 * Each update lays the whole sidebar out anew. So while a long history is listed, its quiet rows
 * are held back and passed on in steps that double. Anything else brings them along at once.
 */
export function inGrowingSteps(
  known: () => ReadonlyMap<string, Session>,
  take: (update: SessionsUpdate) => void,
): (update: SessionsUpdate) => void {
  let held: Session[] = [];
  return (update) => {
    const list = known();
    const isNews = ({ id, state, live }: Session) => live || state !== 'idle' || list.has(id);
    const { reset, complete, history, removed } = update;
    const sessions = reset ? update.sessions : [...held, ...update.sessions];
    const isMidway = !reset && !complete && !history.listed && removed.length === 0;
    const canWait = list.size > SHORT && sessions.length < list.size;
    held = isMidway && canWait && !update.sessions.some(isNews) ? sessions : [];
    if (held.length === 0) take({ ...update, sessions });
  };
}
