import { expect, test } from 'vitest';
import { DELAY_MS, Demand, LINGER_MS, WAITING_MS } from './demand.ts';

const working = [{ state: 'working', pending: [] }] as any;
const asking = (id) => [{ state: 'needs-you', pending: [{ id }] }] as any;

test('short turns never hold, however many there are', () => {
  const demand = new Demand();
  for (let now = 0; now < 10 * DELAY_MS; now += DELAY_MS) {
    expect(demand.review(working, now).shouldHold).toBe(false);
    const after = demand.review([], now + DELAY_MS - 1);
    expect(after).toEqual({ isBusy: false, shouldHold: false, reviewAt: Infinity });
  }
});

test('longer work holds, across a gap between turns, until it ends', () => {
  const demand = new Demand();
  expect(demand.review(working, 0).reviewAt).toBe(DELAY_MS);
  expect(demand.review(working, DELAY_MS)).toMatchObject({ shouldHold: true, reviewAt: Infinity });
  expect(demand.review([], 10_000).shouldHold).toBe(true);
  expect(demand.review(working, 10_100).shouldHold).toBe(true);
  expect(demand.review([], 20_000).reviewAt).toBe(20_000 + LINGER_MS);
  expect(demand.review([], 20_000 + LINGER_MS).shouldHold).toBe(false);
});

test('each request holds for an hour', () => {
  const demand = new Demand();
  demand.review(asking('a'), 0);
  expect(demand.review(asking('a'), DELAY_MS)).toMatchObject({ reviewAt: WAITING_MS });
  expect(demand.review(asking('a'), WAITING_MS).isBusy).toBe(false);
  expect(demand.review(asking('a'), WAITING_MS + LINGER_MS).shouldHold).toBe(false);
  expect(demand.review(asking('b'), 2 * WAITING_MS).isBusy).toBe(true);
});

test('a usage limit is waited for awake only if it resets within hours', () => {
  const isBusy = (continuesAt) =>
    new Demand().review([{ state: 'background', pending: [], continuesAt }], 0).isBusy;
  expect([null, 5 * WAITING_MS, 72 * WAITING_MS].map(isBusy)).toEqual([true, true, false]);
});

test('a pending timer holds, also after a failed turn', () => {
  const timers = [{ id: 'a', prompt: '', recurring: false, nextFireAt: 72 * WAITING_MS }];
  const isBusy = (state) =>
    new Demand().review([{ state, pending: [], continuesAt: null, timers }], 0).isBusy;
  expect(['background', 'failed'].map(isBusy)).toEqual([true, true]);
});
