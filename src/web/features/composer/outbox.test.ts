import { setImmediate as settle } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createOutbox } from './outbox.ts';

/** A browser's storage, locks and tabs, and a hub whose answers the test releases one by one. */
function simulate() {
  const stored = new Map();
  const locks = new Map();
  const tabs = new Set<any>();
  const hub = { calls: [] as any[], accepted: [] as any[], refusedIds: new Set() };
  const returned: string[] = [];

  function openTab() {
    const tab: any = { releases: [] };
    const never = new Promise(() => {});
    tabs.add(tab);
    tab.outbox = createOutbox({
      shelf: {
        entries: () => [...stored].toReversed(),
        watch: (onPut) => (tab.onPut = onPut),
        put(key, value) {
          if (value) stored.set(key, value);
          else stored.delete(key);
          for (const other of tabs) {
            if (other !== tab) queueMicrotask(() => other.onPut(key, value));
          }
        },
      },
      async hold(id) {
        const before = locks.get(id);
        let release;
        const released = new Promise((resolve) => (release = resolve));
        locks.set(id, Promise.all([before, released]));
        tab.releases.push(release);
        await before;
        return tabs.has(tab) ? release : never;
      },
      deliver: (message) =>
        new Promise((resolve, reject) => hub.calls.push({ tab, message, resolve, reject })),
      onDelivered: () => {},
      onRefused: (messages) => returned.push(...messages.map(({ id }) => id)),
    });
    return tab;
  }

  function closeTab(tab) {
    tabs.delete(tab);
    for (const release of tab.releases) release();
  }

  /** A closed tab's call still reaches the hub, but its answer reaches nobody. */
  function answer(index, refuses) {
    const [{ tab, message, resolve, reject }] = hub.calls.splice(index % hub.calls.length, 1);
    const { to } = message;
    const session = typeof to === 'string' ? to : `started by ${to.commandId}`;
    const isKnown = hub.accepted.some(({ id }) => id === message.id);
    if (!isKnown && refuses) hub.refusedIds.add(message.id);
    const isRefused = hub.refusedIds.has(message.id);
    if (!isKnown && !isRefused) hub.accepted.push({ id: message.id, session });
    if (!tabs.has(tab)) return;
    if (isRefused) reject(new Error('No'));
    else resolve(session);
  }

  return { stored, hub, returned, openTab, closeTab, answer };
}

const message = (id, to) => ({
  id,
  to,
  text: id,
  pastes: [],
  files: [],
  host: undefined,
  joinsQueue: false,
});

const step = fc.oneof(
  fc.record({ do: fc.constant('post'), tab: fc.nat(1), to: fc.constantFrom('a', 'b') }),
  fc.record({ do: fc.constant('reload'), tab: fc.nat(1) }),
  fc.record({ do: fc.constant('answer'), index: fc.nat(), dice: fc.nat(5) }),
);

test('through reloads, two tabs and refusals, each message runs in order or comes back', async () => {
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 40, size: 'max' }), async (steps: any[]) => {
      const { stored, hub, returned, openTab, closeTab, answer } = simulate();
      const tabs = [openTab(), openTab()];
      const posted: any[] = [];
      for (const next of steps) {
        if (next.do === 'post') {
          posted.push({ id: `m${posted.length}`, session: next.to });
          tabs[next.tab].outbox.post(message(posted.at(-1).id, next.to));
        } else if (next.do === 'reload') {
          closeTab(tabs[next.tab]);
          tabs[next.tab] = openTab();
        } else if (hub.calls.length > 0) answer(next.index, next.dice === 0);
        await settle();
      }
      while (hub.calls.length > 0) {
        answer(0, false);
        await settle();
      }

      const outcomes: string[] = [...hub.accepted.map(({ id }) => id), ...returned];
      expect(outcomes.toSorted()).toEqual(posted.map(({ id }): string => id).toSorted());
      for (const session of ['a', 'b']) {
        const sent = posted.filter((one) => one.session === session && !returned.includes(one.id));
        expect(hub.accepted.filter((one) => one.session === session)).toEqual(sent);
      }
      expect(stored.size).toBe(0);
    }),
    { numRuns: 300 },
  );
});

test('a message is sent in the tick in which it is posted, and by one tab only', async () => {
  const { hub, openTab } = simulate();
  openTab();
  openTab().outbox.post(message('m', 'a'));
  expect(hub.calls).toHaveLength(1);
  await settle();
  expect(hub.calls).toHaveLength(1);
});

test('what follows a first message goes to the session it started, after a reload too', async () => {
  const { hub, openTab, closeTab, answer } = simulate();
  const to = { commandId: 'first', cwd: '/', extraDirs: [] };
  const tab = openTab();
  tab.outbox.post(message('first', to));
  tab.outbox.post(message('second', to));
  answer(0, false);
  await settle();
  closeTab(tab);
  openTab();
  await settle();
  expect(hub.calls.at(-1).message).toMatchObject({ id: 'second', to: 'started by first' });
});

test('a refusal brings back the messages behind it, and no other session’s', async () => {
  const { hub, returned, openTab, answer } = simulate();
  const { outbox } = openTab();
  for (const id of ['a1', 'b1', 'a2']) outbox.post(message(id, id[0]));
  answer(0, true);
  await settle();
  expect(returned).toEqual(['a1', 'a2']);
  expect(hub.calls.map((call) => call.message.id)).toEqual(['b1']);
});
