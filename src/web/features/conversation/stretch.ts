// A stretch is a part of a conversation that is read apart from its live end.
import type { Page, Stretch } from '../../../contract/conversation.ts';
import { withEarlierPage } from '../../../core/conversation-view.ts';

/** The stretch and the one after it. Of an item that both have, the later copy counts. */
export function withLaterStretch(stretch: Stretch, later: Stretch): Stretch {
  const known = new Set(stretch.items.map(({ id }) => id));
  // To reach a call that it has the result of, `later` can begin before `stretch` does.
  const start = later.items.findIndex(({ id }) => known.has(id));
  const items = new Map(stretch.items.map((item) => [item.id, item]));
  for (const item of later.items.slice(Math.max(start, 0))) items.set(item.id, item);
  return { items: [...items.values()], before: stretch.before, after: later.after };
}

/** The live end with the stretch before it; undefined while there is a gap between the two. */
export function joined<Live extends Page>(stretch: Stretch, live: Live): Live | undefined {
  const known = new Set(live.items.map(({ id }) => id));
  const meeting = stretch.items.findIndex(({ id }) => known.has(id));
  if (meeting === -1) return undefined;
  if (meeting === 0) return live;
  return withEarlierPage(live, { items: stretch.items.slice(0, meeting), before: stretch.before });
}
