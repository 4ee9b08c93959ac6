import type { Item } from '../../../src/contract/items.ts';
import type { Evidence, Loaded } from '../evidence.ts';

/** What a fresh load says has become of one message. */
export interface Fate {
  token: string;
  session: Loaded;
  outcome: 'answered' | 'interrupted' | 'running' | 'queued';
  /** From the message to the item that ended its turn. */
  items: Item[];
}

const tokenOf = ({ from, text }: Pick<Item, 'from' | 'text'>) =>
  from?.kind === 'report' ? `r${from.title}` : (/^task (\w+) /.exec(text)?.[1] ?? text);

const isEnding = ({ kind, notice }: Item) =>
  kind === 'turn' || kind === 'error' || notice === 'interrupted';

function fateAt(session: Loaded, index: number): Fate {
  const rest = session.items.slice(index);
  const end = rest.findIndex(isEnding);
  const ended = rest[end]?.turn?.outcome === 'completed' ? 'answered' : 'interrupted';
  return {
    token: tokenOf(rest[0]),
    session,
    outcome: end < 0 ? 'running' : ended,
    items: end < 0 ? rest : rest.slice(0, end + 1),
  };
}

export function fatesIn({ loaded }: Pick<Evidence, 'loaded'>): Fate[] {
  return loaded.flatMap((session) => [
    ...session.items.flatMap(({ kind }, index) => (kind === 'user' ? fateAt(session, index) : [])),
    ...session.queue.map(
      (message): Fate => ({ token: tokenOf(message), session, outcome: 'queued', items: [] }),
    ),
  ]);
}

/** When the run sent it, or the message that led to it. */
export const sentAt = ({ sent }: Evidence, token: string) =>
  sent[Number(/\d+/.exec(token))]?.at ?? 0;

/** The kills and Stops that could have hit a session between two times. */
export const blowsOn = ({ blows }: Evidence, id: string, since: number, until = Infinity) =>
  blows.filter(
    (blow) => (blow.sessionId ?? id) === id && blow.until >= since && blow.from <= until,
  );
