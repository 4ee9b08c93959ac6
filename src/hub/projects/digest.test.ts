import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { THREAD_GROUPS } from '../../contract/choices.ts';
import { digestOf, findThreads } from './digest.ts';

const counts = { waiting: 0, working: 0, review: 500, idle: 0, resolved: 0 };
const project: any = { name: 'Pay', instructions: 'Be exact', connectors: [], folders: [], counts };

const threadOf = (n: number, fields = {}): any => ({
  id: `${String(n).padStart(8, '0')}-0000`,
  title: `Invoice ${n}`,
  group: 'review',
  state: 'done',
  detail: null,
  place: { kind: 'sandbox', host: 'local', cwd: '/pay', why: null },
  report: { outcome: 'done', text: `Checked ${n}.`, at: n },
  lastActivityAt: n,
  ...fields,
});
const many = (count: number, fields = (_: number) => ({})) =>
  Array.from({ length: count }, (_, n) => threadOf(n, fields(n)));
const digest = (threads) => digestOf({ project, threads, knowledge: [], locally: undefined });

test('500 threads of any kind, with any reports, make a digest of bounded size', async () => {
  const kind = fc.record({ group: fc.constantFrom(...THREAD_GROUPS), word: fc.string() });
  await fc.assert(
    fc.property(fc.array(kind, { minLength: 1 }), (kinds) => {
      const threads = many(500, (n) => {
        const { group, word } = kinds[n % kinds.length];
        const text = `${word}.`.repeat(2000);
        return { group, title: text, detail: text, report: { outcome: 'done', text, at: n } };
      });
      const parts = Object.values(digest(threads));
      expect(parts.length).toBeLessThanOrEqual(38);
      // Quoting can double a text.
      expect(parts.join('').length).toBeLessThan(35 * 1600);
    }),
    { numRuns: 20 },
  );
});

test('the oldest thread is listed if it waits on the user, and a long queue hides no other', () => {
  const special = [{ group: 'waiting' }, { group: 'working', state: 'working' }, {}];
  const parts = digest(many(500, (n) => special[n] ?? { group: 'working', state: 'queued' }));
  expect(parts['thread 00000000']).toContain('Waiting on you');
  expect(parts['thread 00000001']).toContain('Working');
  expect(parts['thread 00000002']).toContain('Checked 2.');
});

test('a thread that is no longer listed is found by the end of its report, or page by page', () => {
  const threads = many(500);
  const whole = (id: string) => (id === threads[7].id ? 'Checked 7. Café Nord is unpaid.' : '');
  expect(digest(threads)['thread 00000007']).toBeUndefined();
  expect(findThreads(threads, { query: 'UNPAID cafe' }, whole)).toMatch(
    /^1 of 500 .*\n00000007 "Invoice 7".*Café Nord is unpaid/,
  );
  expect(findThreads(threads, {}, whole)).toContain('For 490 more, give skip: 10.');
  expect(findThreads(threads, { skip: 490 }, whole)).toMatch(/"Invoice 0".*$/);
});
