import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { untilAnswered } from '../src/client/retry.ts';
import { gate } from './model/scripts.ts';
import { asking, use as callTool, usesTools } from './rig/agent-tools.ts';
import { startSession } from './rig/sessions.ts';
import { startRopewalk } from './rig/start.ts';

/** For a wait that takes in whole turns. */
const PATIENT = { timeout: 60_000 };

/** A child whose brief is "hold NAME" works until that gate opens. */
async function startFamily(options = {}) {
  const gates = new Map();
  const gateOf = (name: string) => gates.get(name) ?? gates.set(name, gate()).get(name);
  const world = await startRopewalk({
    async script(request) {
      const [, held] = /^hold (\w+)$/.exec(request.prompt) ?? [];
      if (held) gateOf(`${held} began`).open();
      if (held) await gateOf(held).opened;
      if (request.prompt !== 'fail') return usesTools(request);
      return { status: 400, type: 'invalid_request_error', message: 'No such thing' };
    },
  });
  world.commitAll();
  const parent = await startSession(world, undefined, options);
  const family = () => untilAnswered(() => world.api.families.get({ id: parent.id }));
  return {
    world,
    parent,
    family,
    gateOf,
    start: async (title: string, brief: string) => {
      const said = await callTool(parent, 'start_session', { title, brief });
      return { said, id: /session ([\da-f-]{36})/.exec(said)?.[1] };
    },
    /** All that the parent has been told, once that many have come and nothing more is to. */
    reports: async (count: number) => {
      await parent.until(({ items }) => items.filter(({ from }) => from).length >= count);
      await untilAnswered(() => world.api.sessions.wait({ id: parent.id }));
      const { items } = await untilAnswered(() => world.api.conversation.page({ id: parent.id }));
      return items.flatMap(({ from }) => (from ? `${from.title} ${from.outcome}` : []));
    },
  };
}

test('children queue, work in worktrees, and report once each through crashes', async () => {
  const { world, parent, family, gateOf, start, reports } = await startFamily({
    mode: 'acceptEdits',
  });
  const { api } = world;
  await api.hub.configure({ childrenAtOnce: 2 });
  const a = await start('A', 'hold a');
  const b = await start('B', 'hold b');
  const c = await start('C', 'fail');
  expect(a.said).not.toContain('is queued');
  expect(c.said).toContain('is queued');
  await Promise.all([gateOf('a began').opened, gateOf('b began').opened]);
  const inWorktree = { place: { kind: 'worktree' } };
  await expect
    .poll(family)
    .toMatchObject({ children: [inWorktree, inWorktree, { state: 'queued' }] });
  const [first, second] = (await family()).children;
  expect(first.place.branch).not.toBe(second.place.branch);
  expect((await api.sessions.wait({ id: parent.id, timeoutSeconds: 0.1 })).timedOut).toBe(true);

  await api.sessions.file({ ids: [parent.id], remoteControl: true });
  await api.sessions.update({ id: parent.id, mode: 'default' });
  expect(await api.sessions.get({ id: a.id })).toMatchObject({
    mode: 'default',
    parentId: parent.id,
    remoteControl: true,
  });
  await expect(api.sessions.update({ id: a.id, mode: 'acceptEdits' })).rejects.toThrow('wider');

  await callTool(parent, 'message_session', { id: a.id, text: 'And this' });
  await world.killHub();
  gateOf('a').open();
  await world.startHub();
  await parent.until(
    ({ items }) => items.at(-1).turn && items.some(({ from }) => from?.title === 'C'),
  );
  expect(parent.texts('user').find((text) => text.startsWith('Echo'))).toMatch(/hold a.*And this/s);
  await expect
    .poll(() => api.sessions.get({ id: parent.id }), PATIENT)
    .toMatchObject({ state: 'background' });

  process.kill((await api.hub.status()).hosts[0].pid, 'SIGKILL');
  expect(await reports(3)).toEqual(['A done', 'C failed', 'B failed']);

  await api.messages.send({ id: b.id, text: 'Try again' });
  await parent.sees('Echo: Echo: Try again');
  await api.messages.send({ id: a.id, text: 'Between us' });
  // No report will tell of this answer, so a notification must.
  expect((await api.sessions.wait({ id: a.id })).session.answersUser).toBe(true);
  await expect
    .poll(async () => (await family()).children[0].report.text, PATIENT)
    .toBe('Echo: Between us');
  await callTool(parent, 'message_session', { id: a.id, text: 'One more' });
  expect((await reports(5)).slice(3)).toEqual(['B done', 'A done']);
}, 120_000);

test('depth and spend have limits, a stop wakes nobody, and a suggestion starts once', async () => {
  const { world, parent, family, gateOf, start, reports } = await startFamily();
  const { api } = world;
  const { id } = parent;
  await api.hub.configure({ childrenAtOnce: 1, childDepth: 1, childrenSpendCapUsd: 1e-9 });
  await start('Held', 'hold x');
  await start('Deep', asking('start_session', { title: 'Deeper', brief: 'No' }));
  await gateOf('x began').opened;
  gateOf('x').open();
  await expect.poll(async () => (await api.sessions.get({ id })).state, PATIENT).toBe('needs-you');
  expect(await family()).toMatchObject({ held: 'spend-cap', children: [{}, { state: 'queued' }] });
  const childId = (await family()).children[0].id;
  const runInside = async (sessionId: string, ...args: string[]) =>
    (await world.run(args, { env: { ROPEWALK_SESSION: sessionId } })).stderr;
  expect(await runInside(id, 'new', 'More')).toContain('spend cap has been reached');
  expect(await runInside(childId, 'fork', childId)).toContain('must use the start_session tool');
  await api.hub.configure({ childrenSpendCapUsd: 100 });
  expect((await reports(2)).sort()).toEqual(['Deep done', 'Held done']);
  expect((await family()).children[1].report.text).toContain('nest at most 1 level deep');
  expect(await api.families.setCap({ id, spendCapUsd: 50 })).toMatchObject({ spendCapUsd: 50 });

  await start('Running', 'hold y');
  await start('Queued', 'Never');
  await gateOf('y began').opened;
  const { children } = await api.families.stop({ id });
  expect(children.slice(2)).toMatchObject([
    { isOpen: false, report: { outcome: 'stopped' } },
    { isOpen: false, state: 'gone' },
  ]);
  expect(await reports(2)).toHaveLength(2);

  await callTool(parent, 'suggest_task', { title: 'Tidy', brief: 'Tidy up' });
  const suggestion = { id, suggestionId: (await family()).suggestions[0].id };
  await Promise.all([1, 2].map(() => api.families.startSuggestion(suggestion)));
  await expect(api.families.dismissSuggestion(suggestion)).rejects.toThrow('started already');
  await api.sessions.wait({ id: suggestion.suggestionId });
  const { items } = await api.conversation.page({ id: suggestion.suggestionId });
  expect(items.filter(({ kind }) => kind === 'user')).toMatchObject([{ text: 'Tidy up' }]);

  await api.sessions.file({ ids: [id], archived: true });
  expect((await api.sessions.get({ id: children[0].id })).archived).toBe(true);

  await api.sessions.remove({ id });
  const orphan = await api.sessions.update({ id: children[0].id, mode: 'acceptEdits' });
  expect(orphan.mode).toBe('acceptEdits');
}, 120_000);

test('an extra directory that is taken from a parent is taken from its child', async () => {
  const { world, parent, start, reports } = await startFamily();
  const { sessions } = world.api;
  const extraDirs = ['removed', 'retained'].map((name) =>
    dirname(world.write(`../${name}/file`, '')),
  );
  await sessions.update({ id: parent.id, extraDirs });
  const { id } = await start('Child', 'Hello');
  await reports(1);
  expect((await sessions.get({ id })).extraDirs).toEqual(extraDirs);
  await sessions.update({ id: parent.id, extraDirs: extraDirs.slice(1) });
  expect((await sessions.get({ id })).extraDirs).toEqual(extraDirs.slice(1));
}, 120_000);
