import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createSearcher } from './searcher.ts';

const hit = (snippet: string) =>
  ({ sessionId: '', itemId: '', snippet, marks: [], kind: 'user', at: 0 }) as any;

test('one request is in flight, answers never go back, and the last query is answered', async () => {
  await fc.assert(
    fc.property(fc.scheduler(), fc.integer({ min: 1, max: 8 }), async (scheduler, keys) => {
      let inFlight = 0;
      const { ask, results } = createSearcher(async ({ query }) => {
        const others = inFlight++;
        await scheduler.schedule(Promise.resolve());
        inFlight--;
        return { hits: others === 0 ? [hit(query)] : [], next: null };
      });
      const shown: string[] = [];
      results.subscribe(({ hits }) => shown.push(hits[0]?.snippet ?? 'overlapped'));
      let query = '';
      for (let key = 0; key < keys; key++) {
        void scheduler.schedule(Promise.resolve()).then(() => ask({ query: (query += 'a') }));
      }
      await scheduler.waitIdle();
      expect(shown).toEqual([...new Set(shown)].sort());
      expect(shown.at(-1)).toBe('a'.repeat(keys));
    }),
  );
});

test('a refresh keeps what was opened, and a failure keeps the hits', async () => {
  let all = Array.from({ length: 50 }, (_, index) => hit(`old ${index}`));
  let refusal: string | undefined;
  const { ask, results } = createSearcher(async ({ before = '0', limit = 0 }) => {
    if (refusal) throw new Error(refusal);
    const end = Number(before) + limit;
    return { hits: all.slice(Number(before), end), next: String(end) };
  });
  const search = { query: 'old' };
  ask(search);
  ask(search, { more: true });
  ask(search);
  await expect.poll(() => results.getState().hits).toEqual(all.slice(0, 40));
  all = [hit('new'), ...all];
  ask(search);
  await expect.poll(() => results.getState().hits).toEqual(all.slice(0, 40));
  refusal = 'No';
  ask(search, { more: true });
  await expect.poll(results.getState).toMatchObject({ hits: all.slice(0, 40), error: 'No' });
});
