import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { axisTicks, byDay, ranked, totalOf } from './totals.ts';

const row = fc.record({
  day: fc.constantFrom('2026-02-27', '2026-03-01', '2026-03-02'),
  project: fc.constantFrom('/a', '/b'),
  model: fc.constantFrom('x', 'y'),
  inputTokens: fc.nat(),
  outputTokens: fc.nat(),
  cacheReadTokens: fc.nat(),
  cacheWriteTokens: fc.nat(),
  costUsd: fc.option(fc.nat()),
});

test('every breakdown adds up to the total, and no day is skipped', async () => {
  await fc.assert(
    fc.property(fc.array(row), (rows) => {
      const days = byDay(rows, '2026-03-02', 4);
      expect(days.map(({ key }) => key.slice(5))).toEqual(['02-27', '02-28', '03-01', '03-02']);
      for (const groups of [days, ranked(rows, 'model', 'cost'), ranked(rows, 'project', 'cost')]) {
        for (const [part, whole] of Object.entries(totalOf(rows))) {
          expect(groups.reduce((sum, { total }) => sum + (total as any)[part], 0)).toBe(whole);
        }
      }
    }),
  );
});

test('an axis reaches the largest value in a few steps', async () => {
  expect(axisTicks(0)).toEqual([0]);
  expect(axisTicks(73)).toEqual([0, 20, 40, 60, 80]);
  await fc.assert(
    fc.property(fc.double({ min: 1e-6, max: 1e12, noNaN: true }), (largest) => {
      const ticks = axisTicks(largest);
      expect(ticks.at(-1)).toBeGreaterThanOrEqual(largest * 0.999_999);
      expect(ticks.length).toBeLessThanOrEqual(7);
    }),
  );
});
