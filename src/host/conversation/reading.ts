// Going through a whole conversation.

import type { Item } from '../../contract/items.ts';
import { LIMITS } from '../../contract/limits.ts';
import { splitSteps } from '../../core/conversation-view.ts';
import { itemMatcher } from '../../core/item-matcher.ts';
import type { Mask } from '../../core/mod-safety/mask.ts';
import type { Conversation } from './conversation.ts';

/** Every item once, page by page from the end. */
export async function* pagesBackward(conversation: Conversation): AsyncGenerator<Item[]> {
  const seen = new Set<string>();
  for (let page = conversation.latest(); ; page = await conversation.earlier(page.before)) {
    const items = page.items.filter((item) => !seen.has(item.id));
    for (const item of items) seen.add(item.id);
    yield items;
    if (page.before === null) return;
  }
}

export async function allItems(conversation: Conversation): Promise<Item[]> {
  const pages = [];
  for await (const items of pagesBackward(conversation)) pages.push(items);
  return pages.reverse().flat();
}

export async function* findItems(
  conversation: Conversation,
  query: string,
  mask: Mask | undefined,
  signal?: AbortSignal,
) {
  if (query === '') return;
  const matches = itemMatcher(query);
  let room: number = LIMITS.findHits;
  for await (const items of pagesBackward(conversation)) {
    const ids = inReadingOrder(mask?.value(items) ?? items)
      .filter(matches)
      .map((item) => item.id)
      .reverse()
      .slice(0, room);
    if (ids.length > 0) yield ids;
    room -= ids.length;
    if (room === 0 || signal?.aborted) return;
  }
}

function inReadingOrder(items: Item[]): Item[] {
  const { main, steps } = splitSteps(items);
  const withSteps = (item: Item): Item[] => [
    item,
    ...(steps.get(item.id) ?? []).flatMap(withSteps),
  ];
  return main.flatMap(withSteps);
}
