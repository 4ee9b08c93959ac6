import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applySessions, holdOrder, NO_SESSIONS } from './list.ts';

const id = fc.constantFrom('a', 'b', 'c', 'd', 'e');
const session = fc.record({
  id,
  title: fc.string(),
  archived: fc.boolean(),
  pinned: fc.boolean(),
  lastActivityAt: fc.nat(5),
  turnStartedAt: fc.option(fc.nat(5)),
});
const update = fc.tuple(fc.array(session, { maxLength: 4 }), fc.array(id, { maxLength: 2 }));

test('a list that followed the changes equals one that was loaded afresh', async () => {
  const places = ({ placed }) => placed.map(({ id, pinned, archived }) => [id, pinned, archived]);
  await fc.assert(
    fc.property(fc.array(update), (updates: any[]) => {
      const latest = new Map();
      let list = NO_SESSIONS;
      for (const [sessions, gone] of updates) {
        list = applySessions(list, sessions, gone);
        for (const one of sessions) latest.set(one.id, one);
        for (const one of gone) latest.delete(one);
      }
      const fresh = applySessions(NO_SESSIONS, [...latest.values()]);
      expect(list.byId).toEqual(latest);
      expect([list.order, places(list)]).toEqual([fresh.order, places(fresh)]);
    }),
  );
});

test('the newest comes first, and activity within a turn moves nothing, here or elsewhere', () => {
  const ours: any = { id: 'ours', state: 'working', turnStartedAt: 1, lastActivityAt: 1 };
  const theirs: any = { id: 'theirs', state: 'working', turnStartedAt: null, lastActivityAt: 2 };
  const list = applySessions(NO_SESSIONS, [ours, theirs]);
  expect(list.order).toEqual(['theirs', 'ours']);
  const busy = [ours, theirs].map((one) => ({ ...one, lastActivityAt: 3 }));
  expect(applySessions(list, busy).placed).toBe(list.placed);
});

test('a held order lists every session, and those it held first', async () => {
  await fc.assert(
    fc.property(fc.uniqueArray(id), fc.uniqueArray(id), (held, order) => {
      const shown = holdOrder(held, order);
      const kept = held.filter((one) => order.includes(one));
      expect(shown.toSorted()).toEqual(order.toSorted());
      expect(shown.slice(0, kept.length)).toEqual(kept);
    }),
  );
});
