import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool, proposePlan } from './model/scripts.ts';
import { expectSameAfterRestart, startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk } from './rig/start.ts';

const touch = callTool('Bash', { command: 'touch made' });
const wasMade = (world) => existsSync(join(world.project, 'made'));

const QUESTIONS = ['Which colour?', 'Which size?'].map((question) => ({
  question,
  header: 'Choice',
  multiSelect: false,
  options: ['One', 'Two'].map((label) => ({ label, description: label })),
}));

test('an edit waits for approval, and two answers at once settle it once', async () => {
  const world = await borrowRopewalk();
  const file_path = world.write('note.txt', 'old\n');
  const input = { file_path, old_string: 'old', new_string: 'new' };
  world.model.script = ({ results }) =>
    [[{ tool: 'Read', input: { file_path } }], [{ tool: 'Edit', input }], 'Edited'][results.length];
  const session = await startSession(world, 'edit it');
  const { state, pending } = await session.settled();
  expect(state).toBe('needs-you');
  expect(pending).toMatchObject([{ kind: 'permission', tool: 'Edit', input }]);
  expect(pending[0].expiresAt / 1000 - Date.now() / 1000).toBeCloseTo(12 * 3600, -3);
  await session.until((view) => view.items.at(-1).tool?.status === 'waiting');
  expect(world.read('note.txt')).toBe('old\n');

  const settle = (answer) =>
    world.api.requests.settle({ id: session.id, requestId: pending[0].id, answer });
  const outcomes = await Promise.allSettled([settle({ type: 'allow' }), settle({ type: 'deny' })]);
  expect(outcomes).toMatchObject([{ status: 'fulfilled' }, { reason: { code: 'CONFLICT' } }]);
  await expect(settle({ type: 'allow' })).resolves.toEqual({ ok: true });
  await session.settled();
  expect(world.read('note.txt')).toBe('new\n');
  expect(session.ofKind('tool')[1].tool).toMatchObject({
    status: 'ok',
    hunks: [{ lines: ['-old', '+new'] }],
  });
  await expectSameAfterRestart(world, session);
});

test('a denial and a timeout each leave a record, and the model is told which', async () => {
  const world = await borrowRopewalk({ script: touch });
  const session = await startSession(world, 'denied');
  await session.settled();
  await world.json('deny', session.id, 'Not today');
  await session.settled();
  expect(world.model.requests.at(-1).results[0].text).toContain('Not today');

  await world.json('config', 'set', 'approvalTimeoutSeconds', '0');
  expect((await session.ask('ignored')).pending[0].expiresAt).toBeNull();
  await world.json('config', 'set', 'approvalTimeoutSeconds', '0.2');
  await session.until((view) => view.session.state === 'failed');
  expect(world.model.requests.at(-1).results[0].text).toContain('timed out');
  expect(session.ofKind('tool').map(({ tool }) => tool.status)).toEqual(['denied', 'denied']);
  expect(wasMade(world)).toBe(false);
  await expectSameAfterRestart(world, session);
});

test('"Always allow" saves only the rule that it names, until it is revoked', async () => {
  const world = await borrowRopewalk({ script: touch });
  const session = await startSession(world, 'first');
  const { rules } = await session.answer({ type: 'allow', always: true });
  expect(rules).toEqual(['Bash(touch made *)']);
  await session.settled();
  expect(await session.ask('second')).toMatchObject({ state: 'done', mode: 'default' });
  expect(await world.json('rules')).toMatchObject([{ rule: rules[0], source: 'local' }]);
  expect((await world.json('trust')).trusted).toBe(true);

  await world.json('rules', 'revoke', rules[0]);
  expect(await world.json('rules')).toEqual([]);
  expect((await session.ask('third')).state).toBe('needs-you');
  await session.answer({ type: 'deny' });
  await session.settled();

  const write = (name) => callTool('Write', { file_path: join(world.project, name), content: 'x' });
  world.model.script = write('a (1) [x].txt');
  await session.send('write');
  await session.answer({ type: 'allow', always: true });
  await session.settled();
  expect((await session.ask('the same file')).state).toBe('done');
  world.model.script = write('a (1) x.txt');
  expect((await session.ask('another file')).state).toBe('needs-you');
});

test('questions and plans wait past the timeout, and take their own answers', async () => {
  const world = await borrowRopewalk({
    script: callTool('AskUserQuestion', { questions: QUESTIONS }),
  });
  await world.api.hub.configure({ approvalTimeoutSeconds: 0.001 });
  const session = await startSession(world, 'ask me', { mode: 'plan' });
  expect((await session.settled()).pending).toMatchObject([{ kind: 'question', expiresAt: null }]);
  expect((await world.run(['approve', session.id])).stderr).toContain('needs an answer');
  expect((await world.run(['answer', session.id, 'One'])).stderr).toContain('Which size?');
  await world.run(['answer', session.id, '-'], { input: '\uFEFFOne\r\n\r\nTrès grand\r\n' });
  await session.settled();
  expect(world.model.requests.at(-1).results[0].text).toMatch(
    /colour\?"="One".*size\?"="Très grand"/,
  );

  world.model.script = proposePlan('# Do the thing');
  const { pending } = await session.ask('plan it');
  expect(pending).toMatchObject([
    { kind: 'plan', input: { plan: '# Do the thing' }, expiresAt: null },
  ]);
  await world.json('approve', session.id, '--mode', 'acceptEdits');
  expect(await session.settled()).toMatchObject({ state: 'done', mode: 'acceptEdits' });
});

test('interrupting withdraws a pending request, and the tool never runs', async () => {
  const world = await borrowRopewalk({ script: touch });
  const session = await startSession(world, 'go');
  const [request] = (await session.settled()).pending;
  expect(await world.json('interrupt', session.id)).toMatchObject({ state: 'idle', pending: [] });
  await expect(
    world.api.requests.settle({ id: session.id, requestId: request.id, answer: { type: 'allow' } }),
  ).rejects.toMatchObject({ code: 'CONFLICT' });
  expect(wasMade(world)).toBe(false);
});

test('bypass holds only while the user has it picked', async () => {
  // Claude Code's own switch for root in a container.
  const world = await startRopewalk({ script: touch, env: { IS_SANDBOX: '1' } });
  world.write('.claude/settings.local.json', { permissions: { defaultMode: 'bypassPermissions' } });
  const session = await startSession(world, 'asks', { trust: true });
  expect(await session.settled()).toMatchObject({ state: 'needs-you', mode: 'default' });
  await session.answer({ type: 'deny' });
  await session.settled();

  await world.json('set', session.id, '--mode', 'bypassPermissions');
  expect(await session.ask('does not ask')).toMatchObject({
    state: 'done',
    mode: 'bypassPermissions',
  });
  expect(wasMade(world)).toBe(true);
  await world.json('set', session.id, '--mode', 'default');
  expect((await session.ask('asks again')).state).toBe('needs-you');
});

test("bypass is refused, with the reason, where the user's settings forbid it", async () => {
  const world = await borrowRopewalk();
  const settings = { permissions: { disableBypassPermissionsMode: 'disable' } };
  world.write(join(world.env.CLAUDE_CONFIG_DIR, 'settings.json'), settings);
  const { code, stderr } = await world.run(['new', 'hi', '--mode', 'bypassPermissions']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('do not allow bypassing')]);
  expect(await world.json('ls')).toEqual([]);
});
