import type { Change, ConversationUpdate, Page, Snapshot } from '../contract/conversation.ts';
import type { Item } from '../contract/items.ts';

/** An item that streamed keeps its first id as `key`, so that it is not drawn anew when it ends. */
export type ViewItem = Item & { key?: string };

/** A client's copy of a conversation. What did not change keeps its identity. */
export interface ConversationView extends Snapshot {
  items: ViewItem[];
  position: string;
}

type ItemChange = Extract<Change, { op: 'put' | 'append' | 'settle' | 'remove' }>;

/** Changes `items` in place; the items themselves are replaced, never changed. */
export function applyItemChange(items: ViewItem[], change: ItemChange): void {
  const id = change.op === 'put' ? change.item.id : change.id;
  const index = items.findLastIndex((item) => item.id === id);
  const old = items[index];
  if (!old) {
    if (change.op === 'put') items.push(change.item);
  } else if (change.op === 'put') {
    items[index] = old.key ? { ...change.item, key: old.key } : change.item;
  } else if (change.op === 'append') {
    items[index] = { ...old, text: old.text + change.text };
  } else if (change.op === 'settle') {
    const { live: _, ...settled } = old;
    items[index] = { ...settled, id: change.as, at: change.at, key: old.id };
  } else {
    items.splice(index, 1);
  }
}

export function applyUpdate(
  view: ConversationView | undefined,
  { snapshot, changes, position }: ConversationUpdate,
): ConversationView {
  const base = snapshot ?? view;
  if (!base) throw new Error('A conversation must start with a snapshot');
  const next: ConversationView = { ...base, position };
  for (const change of changes) {
    if (change.op === 'plan') next.plan = change.plan;
    else if (change.op === 'queue') next.queue = change.queue;
    else if (change.op === 'session') next.session = change.session;
    else {
      if (next.items === base.items) next.items = [...base.items];
      applyItemChange(next.items, change);
    }
  }
  return next;
}

export function withEarlierPage<View extends Page>(view: View, earlier: Page): View {
  const known = new Set(view.items.map((item) => item.id));
  const fresh = earlier.items.filter((item) => !known.has(item.id));
  return { ...view, items: [...fresh, ...view.items], before: earlier.before };
}

/** Splits items into the main conversation and each subagent's steps, by its tool call's id. */
export function splitSteps<T extends Item>(items: T[]): { main: T[]; steps: Map<string, T[]> } {
  const main: T[] = [];
  const steps = new Map<string, T[]>();
  for (const item of items) {
    if (item.parentId === undefined) main.push(item);
    else if (steps.has(item.parentId)) steps.get(item.parentId)?.push(item);
    else steps.set(item.parentId, [item]);
  }
  return { main, steps };
}
