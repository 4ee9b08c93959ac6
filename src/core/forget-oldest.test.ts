import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Item } from '../contract/items.ts';
import { forgetOldest, ITEM_CURSOR, KEPT_ITEMS } from './forget-oldest.ts';

const call = (id: string, status: string, parentId?: string) =>
  ({ id, kind: 'tool', text: '', at: 0, parentId, tool: { name: 'Agent', status } }) as Item;

/** Calls with a step each, and a step of that step. The steps all come last, as late ones do. */
function conversation(calls: number, running?: number) {
  const main = Array.from({ length: calls }, (_, n) =>
    call(`${n}`, n === running ? 'running' : 'ok'),
  );
  const steps = main.flatMap(({ id }) => [
    call(`${id}.1`, 'ok', id),
    call(`${id}.2`, 'ok', `${id}.1`),
  ]);
  return { items: [...main, ...steps], before: null as string | null };
}

test('leaves a short conversation as it is', () => {
  const page = conversation(2 * KEPT_ITEMS);
  expect(forgetOldest(page)).toBe(page);
});

test('keeps the end, what still runs and what is needed, each with its steps', async () => {
  const somewhere = fc.option(fc.nat(2 * KEPT_ITEMS), { nil: undefined, freq: 2 });
  await fc.assert(
    fc.property(fc.integer({ min: 1, max: 99 }), somewhere, somewhere, (over, running, needed) => {
      const calls = 2 * KEPT_ITEMS + over;
      const whole = conversation(calls, running);
      const kept = forgetOldest(whole, needed?.toString());

      const first = Math.min(calls - KEPT_ITEMS, running ?? calls, needed ?? calls);
      const isKept = ({ id }) => Number.parseInt(id, 10) >= first;
      expect(kept.items.map(({ id }) => id)).toEqual(
        whole.items.filter(isKept).map(({ id }) => id),
      );
      expect(kept.before).toBe(first === 0 ? null : ITEM_CURSOR + first);
    }),
    { numRuns: 30 },
  );
});
