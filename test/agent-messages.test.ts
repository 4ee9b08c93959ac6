// What Claude Code says and does outside a plain answer.
import { globSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gate, pausedText, SUBSCRIPTION } from './model/scripts.ts';
import { writeMod } from './rig/mods.ts';
import { expectSameAfterRestart, followSession, startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk } from './rig/start.ts';

test('Stop ends the turn, and a background subagent of an earlier turn goes on', async () => {
  const subagentGate = gate();
  const world = await borrowRopewalk({
    script: ({ kind, prompt, results }) => {
      if (kind === 'subagent') {
        if (results.length > 0) return subagentGate.opened.then(() => 'Subagent result');
        return [{ tool: 'Bash', input: { command: 'pwd' } }];
      }
      if (prompt === 'slow') return [{ text: pausedText('Working', gate(), '') }];
      if (prompt !== 'delegate' || results.length > 0) return 'Noted';
      const input = { description: 'Survey', prompt: 'survey', run_in_background: true };
      return [{ tool: 'Agent', input }];
    },
  });
  const session = await startSession(world, 'delegate');
  await session.until((view) => view.session.state === 'background');
  await session.send('slow');
  await session.sees('Working');

  expect(await world.api.sessions.interrupt({ id: session.id })).toMatchObject({
    state: 'background',
    background: [{ description: 'Survey' }],
  });
  await world.api.sessions.interrupt({ id: session.id, keepBackground: true });
  await expect
    .poll(async () => (await world.api.insights.measure({ id: session.id })).tasks[0].progress)
    .toMatchObject({ toolCalls: 1 });
  subagentGate.open();
  await session.sees('The subagent "Survey" finished');
  expect(session.ofKind('tool')[0].tool).toMatchObject({ status: 'ok' });
});

test("a terminal-only command shows Claude Code's answer, and no turn", async () => {
  const world = await borrowRopewalk();
  const session = await startSession(world, '/login');
  await session.settled();
  await session.ask('/workflows');
  expect(session.view.items.map(({ text }) => text)).toEqual([
    '/login',
    "/login isn't available in this environment.",
    '/workflows',
    "/workflows isn't available in this environment.",
  ]);
  await expectSameAfterRestart(world, session);
});

test('a model switch after a refusal is shown, and can be reversed', async () => {
  const world = await borrowRopewalk({
    script: ({ prompt, model }) =>
      prompt === 'flagged' && model.includes('fable')
        ? [{ text: 'Partial', refusal: 'cyber' }]
        : `Answered by ${model}`,
  });
  const session = await startSession(world, 'flagged', { model: 'fable' });
  const { model, actualModel } = await session.settled();
  const fallbackModel = world.model.requests.at(-1).model;
  expect(fallbackModel).not.toContain('fable');
  expect([model, actualModel]).toEqual([fallbackModel, fallbackModel]);
  expect(session.texts('notice').at(-1)).toContain('Switched to');

  await world.api.sessions.update({ id: session.id, model: 'fable' });
  await session.ask('harmless');
  expect(world.model.requests.at(-1).model).toContain('fable');
  await expectSameAfterRestart(world, session);
});

const SENDING_MOD = `export function register(on) {
  let hasSent = false;
  on('turn.complete', ($, event, next) => {
    if (!hasSent) void $.prompt.submit({ text: 'from a mod', asUser: true });
    hasSent = true;
    return next(event);
  });
}`;

test("only a person's message has a human origin, and a mod's is never shown as one", async () => {
  const world = await startRopewalk();
  const task = await world.api.schedules.create({
    name: 'Nightly',
    prompt: 'from a task',
    cwd: world.project,
  });
  const { id: sessionId } = await world.api.schedules.run({ schedule: task.id });
  await (await followSession(world, sessionId)).sees('Echo: from a task');
  writeMod(world, 'sender', SENDING_MOD);
  const session = await startSession(world, 'typed');
  await session.sees('Echo: from a mod');
  await world.run(['send', session.id, 'from a session'], { env: { ROPEWALK_SESSION: sessionId } });
  await session.sees('Echo: from a session');
  await session.settled();
  await expectSameAfterRestart(world, session);
  expect(session.texts('user')).toEqual(['typed', 'from a session']);
  expect(session.texts('notice')).toEqual(['The mod sender sent Claude a message: from a mod']);

  const humanPrompts = globSync(`${world.env.CLAUDE_CONFIG_DIR}/projects/*/*.jsonl`)
    .flatMap((file) => world.read(file).trim().split('\n'))
    .map((line) => JSON.parse(line))
    .filter(({ type, origin }) => type === 'user' && origin?.kind === 'human');
  expect(humanPrompts.map(({ message }) => message.content)).toEqual(['typed']);
});

test('a failed hook and the start and end of extra usage are each reported once', async () => {
  const world = await startRopewalk({ env: SUBSCRIPTION });
  world.write(`${world.env.CLAUDE_CONFIG_DIR}/settings.json`, {
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command: 'echo no jq >&2; exit 1' }] }] },
  });
  const setStatus = (status: string) => {
    world.model.headers = {
      'anthropic-ratelimit-unified-status': status,
      'anthropic-ratelimit-unified-representative-claim': 'five_hour',
      'anthropic-ratelimit-unified-overage-status': 'allowed',
    };
  };
  setStatus('rejected');
  const session = await startSession(world, 'first');
  await session.settled();
  await session.ask('second');
  setStatus('allowed');
  await session.ask('third');
  await session.sees('covered by your plan again');
  expect(session.texts('notice')).toEqual([
    expect.stringMatching(/SessionStart.* failed\. no jq/),
    expect.stringContaining('extra usage'),
    expect.stringContaining('covered by your plan again'),
  ]);
});
