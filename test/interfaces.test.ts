import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool, gate, pausedText } from './model/scripts.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk, testWorld } from './rig/start.ts';

test('the CLI holds a conversation in which Claude writes a file after an approval', async () => {
  const world = await testWorld();
  const browser = world.write('../browser', '#!/bin/sh\necho "$1" > "$HOME/opened"\n');
  chmodSync(browser, 0o755);
  const { stdout } = await world.run([], { env: { BROWSER: browser } });
  expect(stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{43}\n$/);
  await expect.poll(() => world.read('../opened')).toMatch(/#code=[\w-]+\n$/);

  const cwd = join(world.project, '$(x) --help é');
  mkdirSync(cwd);
  world.model.script = callTool('Write', { file_path: join(cwd, 'hi.txt'), content: 'hi\n' });
  const input = '\uFEFF<img onerror> $(x)\r\nsecond line\r\n';
  const created = await world.run(['new', '-', '--cwd', cwd, '--json'], { input });
  const session = JSON.parse(created.stdout);
  expect(session).toMatchObject({
    state: 'working',
    label: '$(x) --help é',
    host: 'local',
    goal: null,
  });

  const prefix = session.id.slice(0, 6);
  expect((await world.run(['wait', prefix])).stdout).toMatch(
    /Waiting for approval: Write.*hi\.txt/s,
  );
  await world.json('approve', prefix);
  expect((await world.json('wait', prefix)).state).toBe('done');
  expect(world.read(join(cwd, 'hi.txt'))).toBe('hi\n');
  expect((await world.json('show', prefix)).items).toMatchObject([
    { kind: 'user', text: '<img onerror> $(x)\nsecond line' },
    { kind: 'tool', tool: { name: 'Write', status: 'ok', input: { content: 'hi\n' } } },
    { kind: 'assistant' },
    { kind: 'turn' },
  ]);
  expect((await world.json('show', prefix, '--last', '1')).items).toMatchObject([{ kind: 'turn' }]);
  expect((await world.run(['ls'])).stdout).toMatch(new RegExp(`${prefix}.*done`));
  expect((await world.json('url', prefix)).url).toContain(`/s/${session.id}#token=`);
  expect((await world.json('logs')).lines.join('\n')).toContain('listening');
});

test('`show --follow` streams, and `wait` exits with 124 on a timeout', async () => {
  const rest = gate();
  const world = await borrowRopewalk({
    script: () => [{ text: pausedText('First half, \u001B]0;title\u0007', rest, 'second half') }],
  });
  const { id } = await world.json('new', 'go');
  const follower = spawn(process.execPath, [world.cliPath, 'show', id, '--follow'], {
    env: world.env,
  });
  let printed = '';
  follower.stdout.on('data', (chunk) => (printed += chunk));
  await expect.poll(() => printed).toContain('First half');
  expect((await world.run(['wait', id, '--timeout', '0.05'])).code).toBe(124);
  const closed = once(follower, 'close');
  rest.open();
  expect(await closed).toEqual([0, null]);
  expect(printed).toMatch(/^> go\n\nFirst half, second half\n\n-- .* tokens\n\n\w+ {2}done/);
});

test('bad input gets an error that names the cause', async () => {
  const world = await borrowRopewalk();
  const { id } = await world.json('new');
  const cases = [
    [['frobnicate'], 'no command "frobnicate"'],
    [['show', 'zzz'], 'No session has the id "zzz"'],
    [['new', 'x', '--cwd', 'missing'], 'missing does not exist'],
    [['new', 'x', '--mode', 'wild'], 'Allowed choices'],
    [['new', 'x', '--host', 'far'], 'no host named "far"'],
    [['new', ' '], 'empty'],
    [['send', id, 'x', '--attach', 'missing.png'], 'no file missing.png'],
    [['approve', id], 'no pending request'],
    [['wait', id, '--timeout', 'soon'], 'must be a number'],
    [['config', 'set', 'colour', 'red'], 'no setting "colour"'],
    [['config', 'set', 'approvalTimeoutSeconds', 'long'], 'in seconds must be a number.'],
    [['project', 'new', 'Shop', '--spend-cap', '0'], 'The spend cap in dollars must be above 0.'],
    [['shell', id, '-'], 'A shell command can have at most 130000 bytes', 'é'.repeat(70_000)],
    [['send', id, '-'], 'Standard input is not UTF-8', Buffer.from('\uFEFFHello', 'utf16le')],
    [['project', 'new', 'Shop', '--instructions', '-'], 'line 2', Buffer.from('a\né', 'latin1')],
    [['send', id, '-'], 'at most 4,000,000 characters', 'x'.repeat(4_000_001)],
  ];
  for (const [args, cause, input] of cases as any) {
    expect(await world.run(args, { input }), args.join(' ')).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  }
  expect(await world.json('ls')).toHaveLength(1);
  expect(await world.json('config', 'get', 'approvalTimeoutSeconds')).toBe(12 * 3600);
});

test('the REST API holds the same conversation', async () => {
  const world = await startRopewalk({ script: callTool('Bash', { command: 'touch made' }) });
  const { token } = await world.json('token');
  const send = (method, path, body?) =>
    fetch(`${world.url}/api${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
  const rest = async (method, path, body?) => (await send(method, path, body)).json();

  const { id } = await rest('POST', '/sessions', { cwd: world.project, text: 'go' });
  const { session } = await rest('GET', `/sessions/${id}/wait?timeoutSeconds=50`);
  const answer = { type: 'allow' };
  await rest('POST', `/sessions/${id}/requests/${session.pending[0].id}`, { answer });
  const events = await send('GET', `/sessions/${id}/events`);
  let received = '';
  for await (const text of events.body.pipeThrough(new TextDecoderStream())) {
    received += text;
    if (received.includes('"state":"done"')) break;
  }
  expect(received).toContain('"snapshot"');
  expect((await rest('GET', `/sessions/${id}/items`)).items).toHaveLength(4);
  expect(await rest('PATCH', `/sessions/${id}`, { title: 'Mine' })).toMatchObject({
    title: 'Mine',
  });
  expect(await rest('POST', `/sessions/${id}/end`)).toMatchObject({ pid: null });
  expect(await rest('GET', '/sessions?all=true')).toMatchObject([{ id }]);
  expect(await rest('GET', '/sessions')).toMatchObject([{ id }]);
  expect(await rest('POST', '/sessions', {})).toMatchObject({
    status: 400,
    message: 'The directory must be given.',
    data: { fields: ['cwd'] },
  });
  expect((await send('GET', '/sessions/none')).status).toBe(404);

  world.write('src/deep/café notes.md', '');
  const query = new URLSearchParams({ cwd: world.project, query: 'cafnot' });
  expect(await rest('GET', `/folders/files?${query}`)).toEqual(['src/deep/café notes.md']);
  expect(await rest('POST', '/stop')).toEqual({ ok: true });
});
