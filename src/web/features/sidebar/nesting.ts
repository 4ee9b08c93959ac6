import type { Session } from '../../../contract/sessions.ts';
import type { Group, Row, View } from './layout.ts';

/** Under one parent, until all are asked for. */
export const CHILDREN_SHOWN = 6;

export const familyKey = (id: string) => `family ${id}`;

const isBusy = ({ state }: Session) => state === 'working' || state === 'background';

/** Which of the sessions sit under another, and the rows that each family takes. */
export function nest(sessions: Session[], view: View, openId: string | undefined) {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  /** One that the user has pinned or put in a section stays there. */
  const parentOf = ({ parentId, pinned, sectionId }: Session) =>
    parentId && !pinned && !sectionId ? byId.get(parentId) : undefined;
  const children = Map.groupBy(sessions, (session) => parentOf(session)?.id);

  const evident = new Set<string>();
  const waiting = new Set<string>();
  for (const session of sessions) {
    const needsYou = session.state === 'needs-you';
    if (!needsYou && session.id !== openId) continue;
    for (let at: Session | undefined = session; at; at = parentOf(at)) {
      evident.add(at.id);
      if (needsYou) waiting.add(at.id);
    }
  }

  function rowsOf(session: Session, group: Group, depth = 0): Row[] {
    const { id } = session;
    const row = { key: id, group, session, depth };
    const all = children.get(id);
    if (!all) return [row];
    const isOpen = !view.collapsed.includes(familyKey(id));
    const isWhole = view.whole.includes(id);
    const room = isWhole ? all.length : CHILDREN_SHOWN;
    const busyFirst = all.toSorted((a, b) => Number(isBusy(b)) - Number(isBusy(a)));
    const chosen = new Set(isOpen ? busyFirst.slice(0, room) : []);
    const shown = all.filter((child) => chosen.has(child) || evident.has(child.id));
    const hidden = all.length - shown.length;
    const hasMore = isOpen && all.length > CHILDREN_SHOWN && (isWhole || hidden > 0);
    const more = { key: `more ${id}`, group, depth: depth + 1, more: { parentId: id, hidden } };
    return [
      { ...row, fold: { isOpen, count: all.length } },
      ...shown.flatMap((child) => rowsOf(child, group, depth + 1)),
      ...(hasMore ? [more] : []),
    ];
  }

  return { roots: children.get(undefined) ?? [], waiting, rowsOf };
}
