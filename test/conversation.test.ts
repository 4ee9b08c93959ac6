import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { callTool, gate, pausedText } from './model/scripts.ts';
import { expectSameAfterRestart, followSession, startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';

/** One scripted reply at the default model's list price. */
const REPLY_COST = 0.0064;
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

test('an answer streams, each turn has its own figures, and the session titles itself', async () => {
  const rest = gate();
  const world = await borrowRopewalk({
    script: () => [
      { thinking: ['Let me ', 'think'] },
      { text: pausedText('Hello, ', rest, 'wörld') },
    ],
  });
  const session = await startSession(world, 'greet the world');
  const midway = await session.sees('Hello, ');
  expect(midway.items.at(-1)).toMatchObject({ kind: 'assistant', text: 'Hello, ', live: true });
  expect(midway.session).toMatchObject({ state: 'working', mode: 'default', effort: 'medium' });
  await session.until((view) => view.session.title === 'About: greet the world');
  rest.open();
  expect((await session.settled()).state).toBe('done');
  expect(session.view.items.map(({ kind }) => kind)).toEqual([
    'user',
    'thinking',
    'assistant',
    'turn',
  ]);
  expect(session.texts('assistant')).toEqual(['Hello, wörld']);
  expect(world.model.requests[0].effort).toBe('medium');
  expect(world.model.requests[0].body.thinking.display).toBe('summarized');
  expect(world.model.requests[0].raw).toContain('Claude Code');

  await session.ask('again');
  await world.api.sessions.end({ id: session.id });
  await session.ask('after a resume');
  const forked = await followSession(world, (await world.json('fork', session.id)).id);
  await forked.ask('in the fork');
  for (const { turn } of forked.ofKind('turn').slice(1)) {
    expect(turn).toMatchObject({ inputTokens: 1200, outputTokens: 80, outcome: 'completed' });
    expect(turn.costUsd).toBeCloseTo(REPLY_COST, 6);
  }
  expect(forked.ofKind('turn')).toHaveLength(4);

  await world.api.sessions.markSeen({ id: session.id });
  await session.until((view) => view.session.state === 'idle');
  await expectSameAfterRestart(world, session);
});

test('a fork has the whole context and leaves the original alone', async () => {
  const world = await borrowRopewalk();
  const original = await startSession(world, 'first', { model: 'sonnet', mode: 'acceptEdits' });
  await original.settled();
  const copy = await world.api.sessions.fork({ id: original.id });
  expect(copy).toMatchObject({ model: 'sonnet', mode: 'acceptEdits' });
  expect(copy.claudeSessionId).not.toBe(original.view.session.claudeSessionId);

  const fork = await followSession(world, copy.id);
  await fork.ask('only in the fork');
  expect(world.model.requests.at(-1).prompts).toEqual(['first', 'only in the fork']);
  expect(fork.texts('assistant')).toEqual(['Echo: first', 'Echo: only in the fork']);
  await original.ask('second');
  expect(world.model.requests.at(-1).prompts).toEqual(['first', 'second']);
  await expectSameAfterRestart(world, fork);
});

test('long output is cut at 4,000 characters, and the rest loads on request', async () => {
  const world = await borrowRopewalk({
    script: ({ prompt, results }) =>
      results[0] ? 'ok' : [{ tool: 'Bash', input: { command: prompt } }],
  });
  const lines = (count) => Array.from({ length: count }, (_, index) => index + 1).join('\n');
  const session = await startSession(world, 'seq 1 3000');
  await session.settled();
  await session.ask('seq 1 300000');
  const [medium, huge] = session.ofKind('tool');
  expect(medium.tool).toMatchObject({ output: lines(3000).slice(0, 4000), outputLength: 13892 });
  expect(huge.tool.outputLength).toBe(lines(300000).length + 1);
  expect(huge.tool.output).toMatch(/^1\n2\n3\n/);

  async function expectWholeOutputs() {
    expect((await world.json('output', session.id, medium.id)).text).toBe(lines(3000));
    expect((await world.json('output', session.id, huge.id)).text).toBe(`${lines(300000)}\n`);
  }
  await expectWholeOutputs();
  await expectSameAfterRestart(world, session);
  await expectWholeOutputs();
});

test("a subagent's steps nest in its call, and it counts as work after its turn", async () => {
  const release = gate();
  const world = await borrowRopewalk({
    async script({ kind, results, prompt }) {
      if (kind === 'subagent' && !results[0]) return [{ tool: 'Bash', input: { command: 'ls' } }];
      if (kind === 'subagent') return release.opened.then(() => 'Nothing there');
      if (prompt !== 'delegate' || results[0]) return 'Noted';
      return [{ tool: 'Agent', input: { description: 'Look around', prompt: 'look' } }];
    },
  });
  const session = await startSession(world, 'delegate');
  expect(await session.settled()).toMatchObject({
    state: 'background',
    background: [{ description: 'Look around' }],
  });
  const [call] = session.ofKind('tool');
  expect(call).toMatchObject({ text: 'Look around', tool: { status: 'running' } });

  release.open();
  await session.until((view) => view.session.state === 'done');
  const steps = session.view.items.filter((item) => item.parentId === call.id);
  expect(steps.map((step) => step.text)).toEqual(['ls', 'Nothing there']);
  expect(session.ofKind('tool')[0].tool).toMatchObject({ status: 'ok', output: 'Nothing there' });
  expect(session.ofKind('turn')).toHaveLength(2);
  await expectSameAfterRestart(world, session);
});

test('the plan ticks off, and outlives a restart', async () => {
  const steps = [
    { tool: 'TaskCreate', input: { subject: 'Write it', description: 'd' } },
    { tool: 'TaskCreate', input: { subject: 'Test it', description: 'd' } },
    { tool: 'TaskUpdate', input: { taskId: '1', status: 'completed' } },
  ];
  const world = await borrowRopewalk({
    script: ({ results }) => (steps[results.length] ? [steps[results.length]] : 'Half done'),
  });
  const session = await startSession(world, 'plan');
  await session.settled();
  const plan = [
    { id: '1', text: 'Write it', status: 'completed' },
    { id: '2', text: 'Test it', status: 'pending' },
  ];
  expect(session.view.plan).toEqual(plan);
  await expectSameAfterRestart(world, session);
  expect((await followSession(world, session.id)).view.plan).toEqual(plan);
});

test('API errors and retries show as what they are', async () => {
  let overloaded = true;
  const recovery = gate();
  const world = await borrowRopewalk({
    script({ prompt }) {
      if (prompt === 'bad')
        return { status: 400, type: 'invalid_request_error', message: 'No good' };
      if (!overloaded) return recovery.opened.then(() => 'Recovered');
      overloaded = false;
      return { status: 529, type: 'overloaded_error', message: 'Overloaded' };
    },
  });
  const session = await startSession(world, 'bad');
  expect(await session.settled()).toMatchObject({
    state: 'failed',
    failure: expect.stringMatching(/400 No good/),
  });
  expect(session.texts('error')).toEqual([expect.stringContaining('400 No good')]);

  await session.send('flaky');
  await session.until((view) => view.session.activity === 'Retrying');
  recovery.open();
  expect(await session.settled()).toMatchObject({ state: 'done', failure: null, activity: null });
  expect(session.texts('notice')).toEqual([expect.stringMatching(/529 overloaded. Retrying in/)]);
  await expectSameAfterRestart(world, session);
});

test('slash commands work, and the session keeps its id and history through /clear', async () => {
  const world = await borrowRopewalk();
  const session = await startSession(world, 'one');
  await session.settled();
  await session.ask('/cost');
  await session.ask('/compact');
  await session.ask('two');
  const cleared = await session.ask('/clear');
  expect(cleared.claudeSessionId).not.toBe(session.id);
  await session.ask('three');
  expect(world.model.requests.at(-1).prompts).toEqual(['three']);

  expect(session.texts('user')).toEqual(['one', '/cost', '/compact', 'two', '/clear', 'three']);
  expect(session.ofKind('notice').map((item) => item.notice)).toEqual([
    'output',
    'compacted',
    'cleared',
  ]);
  expect(session.ofKind('turn').at(-1).turn.costUsd).toBeCloseTo(REPLY_COST, 6);
  await expectSameAfterRestart(world, session);
  await world.json('send', cleared.claudeSessionId, 'four');
  expect((await world.model.asked(({ prompt }) => prompt === 'four')).prompts).toEqual([
    'three',
    'four',
  ]);
});

test("a shell command's output reaches Claude with the next prompt", async () => {
  const world = await borrowRopewalk();
  const session = await startSession(world);
  const shell = (command) => world.api.messages.shell({ id: session.id, command });
  await shell('echo "in $(basename "$PWD")"; exit 3');
  await session.settled();
  const { itemId } = await shell('seq 1 5000');
  await session.settled();
  expect(session.view.items[0].tool).toMatchObject({
    status: 'failed',
    output: 'in project\nExit code 3',
  });
  expect((await world.json('output', session.id, itemId)).text).toMatch(/\n5000$/);
  expect(world.model.requests).toEqual([]);

  await session.ask('what happened?');
  expect(world.model.requests).toHaveLength(1);
  expect(world.model.requests[0].raw).toContain('in project');
  expect(session.view.items.map(({ kind }) => kind)).toEqual([
    'tool',
    'tool',
    'user',
    'assistant',
    'turn',
  ]);
  await expectSameAfterRestart(world, session);
});

test('the model sees an attached image, and reads an attached file without asking', async () => {
  const world = await borrowRopewalk({
    script({ raw, results }) {
      const file_path = /attached the file \\"([^"]*notes[^"]*)\\"/.exec(raw)[1];
      return results[0] ? results[0].text : [{ tool: 'Read', input: { file_path } }];
    },
  });
  const image = world.write('../dot.png', Buffer.from(PIXEL, 'base64'));
  const notes = world.write('../my notes é.txt', 'Buy rope');
  const { id } = await world.json('new', 'look', '--attach', image, '--attach', notes);
  const session = await followSession(world, id);
  expect((await session.settled()).state).toBe('done');
  expect(world.model.requests[0].raw).toContain('"type":"image"');
  expect(session.texts('assistant')[0]).toContain('Buy rope');

  const [{ attachments }] = session.ofKind('user');
  expect(attachments.map(({ name }) => name)).toEqual(['dot.png', 'my notes é.txt']);
  const stored = await world.api.conversation.attachment({ id, attachmentId: attachments[0].id });
  expect(stored).toEqual({ mediaType: 'image/png', base64: PIXEL });

  world.model.script = callTool('Read', {
    file_path: world.write('dot.png', Buffer.from(PIXEL, 'base64')),
  });
  await session.ask('read the picture');
  const attachmentId = session.ofKind('tool').at(-1).attachments[0].id;
  await expectSameAfterRestart(world, session);
  expect((await world.api.conversation.attachment({ id, attachmentId })).base64).toBe(PIXEL);
});

test('a file that only claims to be an image does not spoil the session', async () => {
  const world = await borrowRopewalk();
  writeFileSync(`${world.project}/fake.png`, 'not a picture');
  const { id } = await world.json('new', 'look', '--attach', 'fake.png');
  expect((await world.json('wait', id)).state).toBe('done');
  expect(world.model.requests[0].raw).not.toContain('"type":"image"');
});

test('a long conversation pages back to its first message, with a 2 MB paste in it', async () => {
  const world = await borrowRopewalk({
    script: ({ prompts }) =>
      Array.from({ length: 130 }, (_, index) => ({ text: `Part ${prompts.length}.${index}` })),
  });
  const session = await startSession(world, 'turn 0');
  for (let turn = 1; turn < 9; turn++) await session.send(`turn ${turn}`);
  await session.send('pasted é\n'.repeat(230_000));
  await session.settled();
  expect(session.ofKind('assistant')).toHaveLength(10 * 130);

  const latest = await world.api.conversation.page({ id: session.id });
  expect(latest.items.length).toBeLessThanOrEqual(200);
  const ids = (items) => items.map((item) => item.id);
  expect(ids((await world.json('show', session.id)).items)).toEqual(ids(session.view.items));
  await expectSameAfterRestart(world, session);
});
