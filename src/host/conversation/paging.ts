import type { Page } from '../../contract/conversation.ts';
import type { Item } from '../../contract/items.ts';
import { ITEM_CURSOR } from '../../core/forget-oldest.ts';

const PAGE_ITEMS = 200;
const PAGE_CHARACTERS = 512 * 1024;

/** The main items for which `keep` holds, with their subagents' steps at any depth. */
function withSteps(items: readonly Item[], keep: (item: Item) => boolean): Item[] {
  const kept = new Set<string>();
  return items.filter((item) => {
    const isKept = item.parentId === undefined ? keep(item) : kept.has(item.parentId);
    if (isKept) kept.add(item.id);
    return isKept;
  });
}

/** The last page's worth of `items`; with `beforeId`, of those before that one. */
export function lastPage(items: readonly Item[], before: string | null, beforeId?: string): Page {
  let main = items.filter((item) => item.parentId === undefined);
  if (beforeId !== undefined)
    main = main.slice(
      0,
      main.findIndex((item) => item.id === beforeId),
    );
  const shown = new Set<Item>();
  let characters = 0;
  for (const item of main.toReversed()) {
    if (shown.size >= PAGE_ITEMS || characters >= PAGE_CHARACTERS) break;
    shown.add(item);
    characters += item.text.length + (item.tool ? JSON.stringify(item.tool).length : 0);
  }
  const first = main[main.length - shown.size];
  return {
    items: withSteps(items, (item) => shown.has(item)),
    before: first && shown.size < main.length ? ITEM_CURSOR + first.id : before,
  };
}

/** Whether `newer` starts inside `older` and only adds to it, as when a transcript has grown. */
export function continues(older: readonly Item[], newer: readonly Item[]): boolean {
  const mainIds = (items: readonly Item[]) =>
    items.flatMap((item) => (item.parentId === undefined ? item.id : []));
  const [was, is] = [mainIds(older), mainIds(newer)];
  const start = was.indexOf(is[0] ?? '');
  return start >= 0 && was.slice(start).every((id, index) => id === is[index]);
}
