import type { Item } from '../../contract/items.ts';
import type { Journal } from './journal.ts';

/** What an item costs to keep and to go through, however short it is. */
const ITEM_OVERHEAD_BYTES = 2048;

/** An item is replaced, never changed. */
const weights = new WeakMap<Item, number>();

function weigh(item: Item): number {
  const weight = weights.get(item) ?? JSON.stringify(item).length + ITEM_OVERHEAD_BYTES;
  weights.set(item, weight);
  return weight;
}

/** About how many bytes a conversation takes up, in its journal or in memory, whichever is more. */
export function footprintOf(journal: Journal, inMemory: readonly Item[]): number {
  const { count, bytes } = journal.size();
  const held = inMemory.reduce((sum, item) => sum + weigh(item), 0);
  return Math.max(bytes + count * ITEM_OVERHEAD_BYTES, held);
}
