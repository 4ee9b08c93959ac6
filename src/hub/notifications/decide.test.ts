import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decide, NO_MEMORY, SETTLE_MS } from './decide.ts';

const START = 1_000_000;
const LOOK_MS = 60_000;

/** A session under a hub that calls `decide` at each change and when it is due. */
function simulate(initial = {}) {
  const base = { state: 'idle', origin: 'ropewalk', readOnly: null, pid: 1, pending: [] };
  let session: any = { ...base, lastActivityAt: 0, ...initial };
  let memory = NO_MEMORY;
  let dueAt: number | undefined;
  const hub = {
    now: START,
    isUp: true,
    touchedAt: undefined as number | undefined,
    told: [] as string[],
    open: 0,
    review() {
      dueAt = undefined;
      if (!hub.isUp) return;
      const decision = decide(memory, session, { ...hub, horizon: START });
      memory = JSON.parse(JSON.stringify(decision.memory));
      dueAt = decision.dueAt;
      if (decision.close) hub.open--;
      if (decision.tell) hub.open++;
      if (decision.tell) hub.told.push(decision.tell);
      expect([0, 1]).toContain(hub.open);
      expect(dueAt ?? Infinity).toBeGreaterThan(hub.now);
    },
    pass(ms) {
      const end = hub.now + ms;
      while (dueAt !== undefined && dueAt <= end) {
        hub.now = dueAt;
        hub.review();
      }
      hub.now = end;
    },
    change(fields) {
      session = { ...session, ...fields };
      hub.review();
    },
    reach(state) {
      hub.change({ state: 'working', pending: [], lastActivityAt: ++hub.now });
      const pending = state === 'needs-you' ? [{ id: String(hub.now) }] : [];
      hub.change({ state, pending, lastActivityAt: ++hub.now });
    },
    touch() {
      hub.touchedAt = ++hub.now;
      hub.review();
    },
  };
  hub.review();
  return hub;
}

const kind = fc.constantFrom('needs-you', 'done', 'failed');
const brief = fc.nat(SETTLE_MS - 3);
const turn = fc.record({
  flaps: fc.array(fc.tuple(kind, brief), { maxLength: 3 }),
  // A stopped turn ends idle.
  ending: fc.oneof(kind, fc.constant('idle')),
  isHubDown: fc.boolean(),
  repeats: fc.nat(3),
});

test('each lasting state is told once, whatever flaps, repeats or happens with the hub down', async () => {
  await fc.assert(
    fc.property(fc.array(turn), (turns) => {
      const hub = simulate();
      for (const { flaps, ending, isHubDown, repeats } of turns) {
        hub.isUp = !isHubDown;
        for (const [state, ms] of flaps) {
          hub.reach(state);
          hub.pass(ms);
        }
        hub.reach(ending);
        hub.isUp = true;
        for (let round = 0; round <= repeats; round++) {
          hub.change({ title: `Title ${round}` });
          hub.pass(SETTLE_MS);
        }
        expect(hub.open).toBe(Number(ending !== 'idle'));
        if (ending !== 'done' && ending !== 'idle') continue;
        hub.change({ state: 'idle' });
        hub.change({ state: 'done' });
        hub.pass(SETTLE_MS);
        expect(hub.open).toBe(0);
      }
      expect(hub.told).toEqual(turns.map(({ ending }) => ending).filter((one) => one !== 'idle'));
    }),
  );
});

test('nothing is told while someone looks, nor later if they were there for it', async () => {
  await fc.assert(
    fc.property(
      kind,
      fc.nat(LOOK_MS - 10),
      fc.boolean(),
      fc.boolean(),
      (state, ms, stays, quits) => {
        const hub = simulate();
        hub.touch();
        hub.reach(state);
        hub.pass(ms);
        expect(hub.told).toEqual([]);
        if (stays) hub.touch();
        if (quits) hub.touchedAt = undefined;
        hub.review();
        hub.pass(quits ? SETTLE_MS : 2 * LOOK_MS);
        expect(hub.told).toEqual(stays ? [] : [state]);
        hub.touch();
        expect(hub.open).toBe(0);
      },
    ),
  );
});

test('a screen that was left alone keeps nothing back', () => {
  const hub = simulate();
  hub.touch();
  hub.pass(LOOK_MS);
  hub.reach('done');
  hub.pass(SETTLE_MS);
  expect(hub.told).toEqual(['done']);
});

test.each([
  [{ state: 'done', lastActivityAt: START - 1 }, []],
  [{ state: 'failed', lastActivityAt: START - 1 }, []],
  [{ state: 'needs-you', lastActivityAt: START - 1 }, ['needs-you']],
  [{ state: 'failed', origin: 'sdk', readOnly: 'Open in another program.' }, []],
  [{ state: 'needs-you', origin: 'sdk', pid: null }, []],
  [{ state: 'done', origin: 'sdk' }, ['done']],
  [{ state: 'done', derived: true }, []],
  [{ state: 'done', archived: true }, []],
])('found as %j, it tells %j', (found, told) => {
  const hub = simulate({ lastActivityAt: START + 1, ...found });
  hub.pass(SETTLE_MS);
  expect(hub.told).toEqual(told);
});

test("a terminal's late transcript and late hook make no second event", () => {
  const hub = simulate({ origin: 'terminal', readOnly: 'Open in a terminal.' });
  for (const state of ['needs-you', 'done']) {
    hub.reach(state);
    hub.pass(SETTLE_MS);
    hub.change({ lastActivityAt: hub.now, pending: [{ id: 'late' }] });
    hub.pass(SETTLE_MS);
  }
  expect(hub.told).toEqual(['needs-you', 'done']);
});

test("a child's end is told only when no report tells of it", () => {
  const child = simulate({ parentId: 'parent' });
  for (const state of ['done', 'needs-you', 'failed']) {
    child.reach(state);
    child.pass(SETTLE_MS);
  }
  child.change({ answersUser: true });
  child.reach('done');
  child.pass(SETTLE_MS);
  expect(child.told).toEqual(['needs-you', 'failed', 'done']);
});
