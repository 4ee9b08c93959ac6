import { expect, test } from 'vitest';
import { inGrowingSteps } from './listing.ts';

function listing() {
  const shown = new Map();
  const steps = [];
  const take = inGrowingSteps(
    () => shown,
    ({ sessions, removed }) => {
      for (const session of sessions) shown.set(session.id, session);
      for (const id of removed) shown.delete(id);
      steps.push(shown.size);
    },
  );
  let count = 0;
  const rows = (length) => Array.from({ length }, () => ({ id: `${count++}`, state: 'idle' }));
  const send = (sessions, more = {}) =>
    take({ sessions, removed: [], history: { listed: false }, ...more } as any);
  return { shown, steps, rows, send };
}

test('a long history arrives whole, in a few steps', () => {
  const { steps, rows, send } = listing();
  for (let batch = 0; batch < 40; batch++) send(rows(500));
  send([], { history: { listed: true } });
  expect(steps).toEqual([500, 1000, 2000, 4000, 8000, 16_000, 20_000]);
});

test('what a person would act on is never held back, nor overtaken by what was', () => {
  const { shown, rows, send } = listing();
  send(rows(1000));
  const [first, second] = rows(2);
  send([first, second]);
  expect(shown.has(first.id)).toBe(false);
  send([{ ...first, state: 'needs-you' }]);
  expect([first, second].map(({ id }) => shown.get(id).state)).toEqual(['needs-you', 'idle']);

  const [deleted] = rows(1);
  send([deleted]);
  send([], { removed: [deleted.id] });
  expect(shown.has(deleted.id)).toBe(false);
});
