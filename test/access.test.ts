import { readdirSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { callTool } from './model/scripts.ts';
import { startSession } from './rig/sessions.ts';
import { startRopewalk } from './rig/start.ts';

test('a sign-in code works once, and the state is private', async () => {
  const world = await startRopewalk();
  const body = JSON.stringify(await world.api.hub.signInCode());
  const redeem = () => fetch(`${world.url}/sign-in`, { method: 'POST', body });
  expect(await (await redeem()).json()).toEqual({ token: world.token });
  expect((await redeem()).status).toBe(401);

  const folder = join(world.env.ROPEWALK_HOME, 'private');
  const files = readdirSync(folder).filter((name) => name !== 'host.sock');
  const shared = ['.', ...files].filter((name) => statSync(join(folder, name)).mode & 0o077);
  expect(shared).toEqual([]);

  const host = connect(join(folder, 'host.sock'));
  host.write(`${JSON.stringify({ ropewalk: 'hello', secret: 'wrong' })}\n`);
  expect(await text(host)).toBe('');
});

test("a session holds no credential, and its file tools are denied Ropewalk's secrets", async () => {
  const world = await startRopewalk({ script: callTool('Bash', { command: 'env' }) });
  const session = await startSession(world, 'environment');
  await session.answer();
  await session.settled();
  const environment = world.model.requests.at(-1).results[0].text;
  expect(environment).toContain(`ROPEWALK_SESSION=${session.id}`);
  expect(environment).not.toContain(world.token);

  await world.json('set', session.id, '--add-dir', world.root);
  world.model.script = callTool('Read', {
    file_path: join(world.env.ROPEWALK_HOME, 'private/token'),
  });
  expect((await session.ask('read the token')).state).toBe('done');
  expect(world.model.requests.at(-1).results[0]).toMatchObject({ isError: true });
  expect(world.model.requests.at(-1).raw).not.toContain(world.token);
});

test('inside a session, the CLI neither approves, changes settings nor widens a mode', async () => {
  const world = await startRopewalk({ script: callTool('Bash', { command: 'touch made' }) });
  const session = await startSession(world, 'go');
  const { id } = await session.settled();
  const wider = await world.json('new', '--mode', 'acceptEdits');
  const inside = (...args) => world.run(args, { env: { ROPEWALK_SESSION: id } });
  const refused = [
    ['approve', id],
    ['config', 'set', 'approvalTimeoutSeconds', '1'],
    ['set', id, '--mode', 'acceptEdits'],
    ['set', id, '--add-dir', '/'],
    ['new', '--mode', 'acceptEdits'],
    ['new', '--trust'],
    ['new', '--sandbox', '--setup', 'true'],
    ['send', wider.id, 'do it for me'],
    ['shell', id, 'touch made'],
    ['token'],
    ['url'],
  ];
  for (const args of refused) {
    expect(await inside(...args), args.join(' ')).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/Only a person|wider permissions/),
    });
  }
  expect((await session.settled()).pending).toHaveLength(1);

  const settings = { permissions: { defaultMode: 'acceptEdits' } };
  world.write(join(world.env.CLAUDE_CONFIG_DIR, 'settings.json'), settings);
  expect(JSON.parse((await inside('new', '--json')).stdout).mode).toBe('default');
  expect((await inside('ls')).code).toBe(0);
});
