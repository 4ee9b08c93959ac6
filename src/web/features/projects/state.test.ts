import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { THREAD_GROUPS } from '../../../contract/choices.ts';
import { applyUpdate, type ProjectState, rowsOf } from './state.ts';

const thread = fc.record({
  id: fc.constantFrom('a', 'b', 'c', 'd', 'e'),
  group: fc.constantFrom(...THREAD_GROUPS),
  createdAt: fc.nat(5),
});
const updates: fc.Arbitrary<any[]> = fc.array(
  fc.record({ reset: fc.boolean(), threads: fc.array(thread) }),
  { minLength: 1 },
);

test('each thread since the last reset has one row, under the heading of its latest group', async () => {
  await fc.assert(
    fc.property(updates, fc.subarray([...THREAD_GROUPS]), (sent, collapsed) => {
      const { threads } = sent.reduce<ProjectState>(applyUpdate, undefined);
      const lastReset = sent.findLastIndex(({ reset }) => reset);
      const told = sent.slice(Math.max(lastReset, 0)).flatMap((update) => update.threads);
      const latest = Object.fromEntries(told.map(({ id, group }) => [id, group]));

      let heading: string;
      const shown = rowsOf(threads.values(), collapsed).flatMap(({ group, threadId }) => {
        if (threadId) return [`${threadId} ${heading}`];
        heading = group;
        return [group];
      });
      const open = Object.entries(latest).filter(([, group]) => !collapsed.includes(group));
      const expected: string[] = [
        ...new Set(Object.values(latest)),
        ...open.map((each) => each.join(' ')),
      ];
      expect(shown.sort()).toEqual(expected.sort());
    }),
  );
});
