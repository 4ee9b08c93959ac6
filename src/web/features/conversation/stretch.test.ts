import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { joined, withLaterStretch } from './stretch.ts';

const COUNT = 40;
const part = (start: number, end: number, text = '') => ({
  items: Array.from({ length: end - start }, (_, index) => ({
    id: `item-${start + index}`,
    kind: 'assistant' as const,
    text,
    at: 0,
  })),
  before: start > 0 ? String(start) : null,
  after: end < COUNT ? String(end) : null,
});
const place = fc.nat(COUNT - 1);
const span = fc.tuple(place, place).map(([a, b]) => [Math.min(a, b), Math.max(a, b) + 1]);

test('a later stretch adds what follows and renews what both have, wherever it begins', async () => {
  await fc.assert(
    fc.property(span, place, place, ([start, end], back, on) => {
      const [from, until] = [Math.max(end - back, 0), Math.min(end + on, COUNT)];
      const renewedFrom = Math.max(from, start);
      expect(withLaterStretch(part(start, end, 'old'), part(from, until, 'new'))).toEqual({
        ...part(start, until),
        items: [...part(start, renewedFrom, 'old').items, ...part(renewedFrom, until, 'new').items],
      });
    }),
  );
});

test('a stretch joins the live end once they touch, with no gap and nothing twice', async () => {
  await fc.assert(
    fc.property(span, place, ([start, end], liveStart) => {
      const first = Math.min(start, liveStart);
      const whole = {
        ...part(first, COUNT),
        items: [...part(first, liveStart, 'old').items, ...part(liveStart, COUNT, 'live').items],
      };
      expect(joined(part(start, end, 'old'), part(liveStart, COUNT, 'live'))).toEqual(
        end > liveStart ? whole : undefined,
      );
    }),
  );
});
