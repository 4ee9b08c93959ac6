import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../contract/limits.ts';
import { plannedSession } from '../waiting/stand-in.ts';
import { Chatter } from './chatter.ts';
import { listing } from './listing.ts';
import { drivingProblem, mayReach } from './reach.ts';
import { reading } from './reading.ts';

const session = (id: string, more: object = {}): any => ({
  ...plannedSession(id, 'local', { cwd: '/shop' }),
  state: 'idle',
  mode: 'default',
  ...more,
});
const sandbox = { engine: 'runtime', state: 'running' };
const BYPASS = { mode: 'bypassPermissions' };
const EDITS = { mode: 'acceptEdits' };

test('a sandbox reaches its parent, its children and its project', () => {
  const caller = session('me', { sandbox, parentId: 'parent', projectId: 'ours' });
  const others = [
    session('parent'),
    session('child', { parentId: 'me' }),
    session('thread', { projectId: 'ours' }),
    session('foreign thread', { projectId: 'theirs' }),
    session('sibling', { parentId: 'parent' }),
  ];
  const reached = others.filter((each) => mayReach(caller, each)).map(({ id }) => id);
  expect(reached).toEqual(['parent', 'child', 'thread']);
});

test.each([
  [false, {}, { cwd: '/other' }],
  [false, EDITS, EDITS],
  [false, BYPASS, { ...EDITS, cwd: '/other' }],
  [false, {}, { ...BYPASS, sandbox }],
  [false, EDITS, { ...EDITS, cwd: '/worktree', parentId: 'caller' }],
  [true, { mode: 'plan' }, {}],
  [true, EDITS, { ...EDITS, cwd: '/other' }],
  [true, EDITS, { ...BYPASS, parentId: 'caller' }],
  [true, { ...BYPASS, sandbox }, EDITS],
  [true, { ...BYPASS, host: 'laptop' }, EDITS],
  [true, BYPASS, { ...EDITS, host: 'laptop' }],
])('a person is asked: %s, from %j to %j', (asks, caller, target) => {
  const problem = drivingProblem(session('caller', caller), session('target', target));
  expect(problem !== undefined).toBe(asks);
});

/** How many messages pass if each that arrives is passed on to all of `next`. */
function talk(first, next: (from) => any[]) {
  const chatter = new Chatter();
  const turns = [{ caller: first, hops: 0 }];
  for (const turn of turns) {
    for (const caller of next(turn.caller)) {
      try {
        turns.push({ caller, hops: chatter.admit(turn, caller, `${turns.length}`).hops });
      } catch (error) {
        if (!String(error).includes('too many messages')) throw error;
      }
    }
  }
  return turns.length - 1;
}

test('talk ends however it fans out, and a parent gets its rounds', () => {
  const peers = ['a', 'b', 'c', 'd'].map((id) => session(id));
  const everyone = talk(peers[0], (from) => peers.filter((each) => each !== from));
  expect(everyone).toBeLessThanOrEqual(3 + 12 * LIMITS.peerMessages);
  expect(talk(peers[0], (from) => [peers[(peers.indexOf(from) + 1) % 3]])).toBe(LIMITS.peerHops);
  const [parent, child] = [session('parent'), session('child', { parentId: 'parent' })];
  expect(talk(parent, (from) => [from === parent ? child : parent])).toBe(LIMITS.familyHops);
});

test('the list has the 20 most recent, and all that wait however old', () => {
  const idle = Array.from({ length: 30 }, (_, n) =>
    session(`idle ${n}`, { lastActivityAt: n + 9 }),
  );
  const old = ['done', 'failed', 'needs-you'].map((state) =>
    session(state, { state, lastActivityAt: 1 }),
  );
  const scene = { caller: session('me'), sessions: [...idle, ...old], away: ['laptop'], now: 99 };
  const text = listing(scene, {});
  const ids = [...text.matchAll(/"id":"(.+?)"/g)].map(([, id]) => id);
  expect(ids.slice(0, 4)).toEqual(['needs-you', 'failed', 'done', 'idle 29']);
  expect(ids).toHaveLength(23);
  expect(text).toContain('Not shown: 10 idle');
  expect(text).toContain('not known: laptop');
  expect(listing(scene, { limit: 40 })).not.toContain('Not shown');
});

test('pages are bounded, and together hold each message once', async () => {
  const lengths = fc.array(fc.integer({ min: 1, max: 5000 }), { minLength: 1, size: 'medium' });
  await fc.assert(
    fc.property(lengths, async (sizes) => {
      const items = sizes.map((n, id) => ({
        id: `${id}`,
        kind: 'user',
        text: 'a'.repeat(n),
        at: 0,
      }));
      const upTo = (end: number) => ({
        items: items.slice(Math.max(0, end - 7), end),
        before: end > 7 ? `${end - 7}` : null,
      });
      const conversation = {
        page: ({ before }) => upTo(Number(before ?? items.length)),
        around: ({ itemId }) => upTo(Number(itemId) + 1),
      };
      const source = { client: { conversation } as any, id: 'any', withSteps: true };
      const seen: string[] = [];
      let before: string | undefined;
      do {
        const [head, ...lines] = await reading(source, { id: 'any', before });
        expect(lines.join('').length).toBeLessThanOrEqual(LIMITS.readCharacters);
        seen.unshift(...lines.map((line) => JSON.parse(line).item));
        before = /before: "(.+)"/.exec(head)?.[1];
      } while (before);
      expect(seen).toEqual(items.map(({ id }) => id));
    }),
    { numRuns: 20 },
  );
});
