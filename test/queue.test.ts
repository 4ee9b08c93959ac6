import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { gate, pausedText } from './model/scripts.ts';
import { expectSameAfterRestart, startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';

async function busySession() {
  const rest = gate();
  const world = await borrowRopewalk({
    script: ({ prompt }) =>
      prompt === 'slow' ? [{ text: pausedText('Working', rest, ' on it') }] : `Echo: ${prompt}`,
  });
  const session = await startSession(world, 'slow');
  await session.sees('Working');
  const asked = () => world.model.requests.map((request) => request.prompt);
  return { world, session, rest, asked };
}

test('messages sent mid-turn wait for its end, and can be edited or cancelled', async () => {
  const { world, session, rest, asked } = await busySession();
  const [first, second] = [await session.send('first'), await session.send('second')];
  await session.send('third');
  await world.json('queue', 'edit', session.id, first.slice(0, 8), 'first, edited');
  await world.json('queue', 'cancel', session.id, second);
  expect(await world.json('queue', session.id)).toMatchObject([
    { text: 'first, edited', status: 'queued' },
    { text: 'third', status: 'queued' },
  ]);
  rest.open();
  await session.settled();
  expect(asked()).toEqual(['slow', 'first, edited', 'third']);
  expect(session.ofKind('turn')).toHaveLength(3);
  await expect(
    world.api.messages.edit({ id: session.id, messageId: first, text: 'too late' }),
  ).rejects.toMatchObject({ code: 'CONFLICT' });
  expect(await world.api.messages.history({})).toEqual([
    'third',
    'second',
    'first, edited',
    'slow',
  ]);
});

test('a command sent again with the same id changes nothing', async () => {
  const world = await borrowRopewalk();
  const creation = { cwd: world.project, text: 'once', commandId: randomUUID() };
  const [one, two] = await Promise.all([1, 2].map(() => world.api.sessions.create(creation)));
  expect(one.id).toBe(two.id);
  const message = { id: one.id, text: 'also once', messageId: randomUUID() };
  await Promise.all([1, 2].map(() => world.api.messages.send(message)));
  await world.api.sessions.wait(one);

  await world.json('shutdown');
  await world.startHub();
  await world.api.sessions.create(creation);
  await world.api.messages.send(message);
  await world.api.sessions.wait(one);
  expect(world.model.requests.map(({ prompt }) => prompt)).toEqual(['once', 'also once']);
  expect(await world.json('ls')).toHaveLength(1);
});

test('a queued message can be sent into the running turn', async () => {
  const world = await borrowRopewalk({
    script: ({ raw }) =>
      raw.includes('mind the gap') ? 'Done' : [{ tool: 'Bash', input: { command: 'touch x' } }],
  });
  const session = await startSession(world, 'go');
  await session.settled();
  await world.json('send', session.id, 'and mind the gap', '--now');
  await session.until((view) => view.queue[0]?.status === 'steering');
  await session.answer();
  await session.settled();
  expect(world.model.requests).toHaveLength(2);
  expect(world.model.requests[1].raw).toContain('and mind the gap');
  const kinds = session.view.items.map(({ kind }) => kind);
  expect(kinds).toEqual(['user', 'tool', 'user', 'assistant', 'turn']);
  await expectSameAfterRestart(world, session);
});

test('one sent into a turn that takes no further step runs next, once', async () => {
  const { world, session, rest, asked } = await busySession();
  await session.send('waits');
  await world.api.messages.sendNow({ id: session.id, messageId: await session.send('jumps') });
  rest.open();
  await session.settled();
  expect(asked()).toEqual(['slow', 'jumps', 'waits']);
  expect(session.texts('user')).toEqual(asked());
});

test('interrupting keeps the partial answer, and the queue goes on', async () => {
  const { world, session, asked } = await busySession();
  await session.send('next');
  await world.json('interrupt', session.id);
  await session.settled();
  expect(asked()).toEqual(['slow', 'next']);
  expect(session.texts('assistant')).toEqual(['Working', 'Echo: next']);
  expect(session.ofKind('turn').map(({ turn }) => turn.outcome)).toEqual([
    'interrupted',
    'completed',
  ]);
  await expectSameAfterRestart(world, session);
});

test('ending holds the queue until the next message', async () => {
  const { world, session, asked } = await busySession();
  await session.send('held');
  expect(await world.json('end', session.id)).toMatchObject({
    state: 'idle',
    pid: null,
    queued: 1,
  });
  await session.settled();
  await expectSameAfterRestart(world, session);
  expect(await world.json('queue', session.id)).toMatchObject([{ text: 'held', status: 'held' }]);
  await session.ask('go on');
  expect(asked()).toEqual(['slow', 'held', 'go on']);
});
