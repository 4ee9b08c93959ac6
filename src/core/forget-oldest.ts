import type { Page } from '../contract/conversation.ts';
import { isUnfinished } from './timeline/make-item.ts';

/** A cursor that means "what comes before this item". */
export const ITEM_CURSOR = 'item:';

/** With twice as many main items as this, a conversation in memory is cut back to it. */
export const KEPT_ITEMS = 250;

/**
 * The end of a conversation that has grown long, or the same page. All from the first item that is
 * unfinished or needed stays, and the rest can be read again from `before`.
 */
export function forgetOldest<Live extends Page>(page: Live, neededId?: string): Live {
  const main = page.items.filter((item) => item.parentId === undefined);
  if (main.length <= 2 * KEPT_ITEMS) return page;
  const start = main.findIndex(
    (item, index) =>
      index === main.length - KEPT_ITEMS || isUnfinished(item) || item.id === neededId,
  );
  if (start === 0) return page;
  const forgotten = new Set(main.slice(0, start).map(({ id }) => id));
  for (const { id, parentId } of page.items) {
    if (parentId !== undefined && forgotten.has(parentId)) forgotten.add(id);
  }
  const items = page.items.filter(({ id }) => !forgotten.has(id));
  return { ...page, items, before: `${ITEM_CURSOR}${main[start]?.id}` };
}
