import { execFileSync, spawn } from 'node:child_process';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { callTool, gate } from './model/scripts.ts';
import { desktopApp, listedAs, runInTerminal, startTerminal } from './rig/history.ts';
import { followSession, isRunning, startSession } from './rig/sessions.ts';
import { startRopewalk, testWorld } from './rig/start.ts';
import { writeTranscript } from './rig/transcripts.ts';

const settingsFile = (world) => join(world.env.CLAUDE_CONFIG_DIR, 'settings.json');

test("a terminal's session shows its true state, is read-only, and is free once it is killed", async () => {
  const thinking = gate();
  const touch = callTool('Bash', { command: 'touch made' });
  const world = await startRopewalk({
    script: (request) =>
      request.prompt === 'go' ? thinking.opened.then(() => touch(request)) : 'Fine',
  });
  const watcher = spawn(process.execPath, [world.cliPath, 'ls', '--watch'], { env: world.env });
  onTestFinished(() => void watcher.kill());
  let board = '';
  watcher.stdout.on('data', (chunk) => (board += chunk));

  const { id, pid } = await startTerminal(world, 'go');
  await listedAs(world, id, { state: 'working', derived: false, live: true, origin: 'terminal' });
  thinking.open();
  expect(await world.json('wait', id)).toMatchObject({
    state: 'needs-you',
    pending: [],
    activity: expect.stringContaining('permission prompt'),
  });
  await expect.poll(() => board).toMatch(/needs-you +now +terminal +project/);
  for (const args of [
    ['send', id, 'x'],
    ['interrupt', id],
    ['rm', id],
    ['shell', id, 'ls'],
  ]) {
    expect((await world.run(args)).stderr, args[0]).toContain('open in a terminal');
  }
  await world.json('archive', id);
  expect(isRunning(pid)).toBe(true);

  const session = await followSession(world, id);
  await session.until((view) => view.items.at(-1)?.tool?.status === 'waiting');
  const fork = await followSession(world, (await world.json('fork', id)).id);
  await fork.ask('in the fork');
  expect(world.model.requests.at(-1).prompts).toEqual(['go', 'in the fork']);

  process.kill(pid, 'SIGKILL');
  await listedAs(world, id, { state: 'idle', live: false, readOnly: null, pid: null });
  await session.until((view) => view.items.at(-1).tool?.status === 'failed');
  expect((await session.ask('mine now')).state).toBe('done');
});

test('a stale session file does not fool it, though its pid is in use again', async () => {
  const world = await testWorld();
  const [reused, bare] = [0, 1].map(() => writeTranscript(world, { at: Date.now() }));
  reused.prompt('and then it crashed');
  const file = (pid, fields) =>
    world.write(join(world.env.CLAUDE_CONFIG_DIR, `sessions/${pid}.json`), {
      pid,
      status: 'waiting',
      ...fields,
    });
  file(process.pid, { sessionId: reused.id, procStart: '1', startedAt: 1 });
  file(process.ppid, { sessionId: bare.id, startedAt: 1 });
  await world.startHub();
  const idle = { state: 'idle', live: false, readOnly: null };
  expect(await world.json('ls', '--all')).toMatchObject([idle, idle]);
});

test("with the hook, a terminal's request is answered from Ropewalk, or withdrawn", async () => {
  const commands = ['touch allowed', 'touch denied', 'touch typed'];
  const world = await startRopewalk({
    script: ({ results }) =>
      commands[results.length]
        ? [{ tool: 'Bash', input: { command: commands[results.length] } }]
        : 'Done',
  });
  await world.json('hooks', 'install');
  const terminal = await startTerminal(world, 'go');
  const { id } = terminal;
  const asks = (command) =>
    listedAs(world, id, { state: 'needs-you', pending: [{ tool: 'Bash', input: { command } }] });

  await asks('touch allowed');
  await world.json('approve', id);
  await asks('touch denied');
  await world.json('deny', id, 'Not that one');
  await asks('touch typed');
  expect(world.model.requests.at(-1).results[1].text).toContain('Not that one');
  // The dialog ignores keys for its first moment.
  await expect
    .poll(() => terminal.type('\r') && existsSync(join(world.project, 'typed')), { interval: 300 })
    .toBe(true);
  await listedAs(world, id, { pending: [] });
  expect(['allowed', 'denied'].map((name) => existsSync(join(world.project, name)))).toEqual([
    true,
    false,
  ]);
});

test('the hook keeps the rest of the settings, and is harmless with Ropewalk down', async () => {
  const world = await startRopewalk({ script: callTool('Bash', { command: 'touch made' }) });
  const theirs = {
    hooks: {
      PermissionRequest: [{ matcher: 'Read', hooks: [{ type: 'command', command: 'true' }] }],
    },
    language: 'français',
  };
  const text = `${JSON.stringify(theirs, null, '\t')}\n`.replaceAll('\n', '\r\n');
  world.write(settingsFile(world), `\uFEFF${text}`);
  await world.json('hooks', 'install');
  expect((await world.json('hooks', 'install')).installed).toBe(true);
  const [kept, ours, ...more] = JSON.parse(world.read(settingsFile(world))).hooks.PermissionRequest;
  expect([kept, more]).toEqual([theirs.hooks.PermissionRequest[0], []]);
  expect((await (await startSession(world, 'our own')).settled()).pending).toHaveLength(1);

  await world.json('shutdown');
  const env = { ...world.env, CLAUDE_CODE_ENTRYPOINT: 'cli' };
  expect(execFileSync('sh', ['-c', ours.hooks[0].command], { env, input: '{}' }).toString()).toBe(
    '',
  );
  await world.startHub();
  await world.json('hooks', 'remove');
  expect(world.read(settingsFile(world))).toBe(text);

  world.write(settingsFile(world), '{"model": "opus",}');
  expect((await world.run(['hooks', 'install'])).stderr).toContain('was left as it is');
  expect(world.read(settingsFile(world))).toBe('{"model": "opus",}');
});

test('"Continue in terminal" hands a session over, and it can come back', async () => {
  const world = await startRopewalk();
  const session = await startSession(world, 'here', { model: 'haiku' });
  const { pid } = await session.settled();
  const { command } = await world.json('terminal', session.id);
  expect(isRunning(pid)).toBe(false);

  const terminal = runInTerminal(world, `${command} there`);
  await session.sees('Echo: there');
  expect(world.model.requests.at(-1)).toMatchObject({
    prompts: ['here', 'there'],
    model: expect.stringContaining('haiku'),
  });
  await listedAs(world, session.id, { readOnly: expect.stringContaining('a terminal') });
  await terminal.close();
  await listedAs(world, session.id, { readOnly: null });
  await session.ask('back');
  expect(world.model.requests.at(-1).prompts).toEqual(['here', 'there', 'back']);
  expect(session.texts('user')).toEqual(['here', 'there', 'back']);
});

test("the desktop app's conversations are on the board while its gates hold", async () => {
  const world = await testWorld();
  const opener = world.write('../bin/xdg-open', '#!/bin/sh\necho "$1" >> "$HOME/opened"\n');
  chmodSync(opener, 0o755);
  world.env.PATH = `${join(opener, '..')}:${world.env.PATH}`;
  const app = desktopApp(world);
  const tab = app.codeTab({}, { title: 'Named in the app' });
  const longAgo = Date.now() - 13 * 3600_000;
  const silent = app.codeTab({ at: longAgo }, { lastActivityAt: longAgo });
  const cloud = app.localAgent({}, 'cloud');
  await world.startHub();
  await listedAs(world, tab.id, {
    title: 'Named in the app',
    origin: 'desktop',
    desktop: 'link',
    live: false,
  });

  app.launch();
  const agent = app.localAgent({ turns: [['Sort my files', 'Sorted']] });
  const remote = app.codeTab({ cwd: '/srv/far' }, { sshConfig: { sshHost: 'far' } });
  rmSync(remote.transcript.path);
  await listedAs(world, tab.id, {
    live: true,
    derived: true,
    state: 'done',
    readOnly: expect.any(String),
  });
  await listedAs(world, agent.id, { live: true, desktop: 'raise', cwd: world.project });
  await listedAs(world, remote.id, { live: true, desktop: 'raise', remote: true, label: 'far' });
  for (const { id } of [silent, cloud]) await listedAs(world, id, { live: false });

  agent.transcript.at = Date.now();
  agent.transcript.prompt('More');
  await listedAs(world, agent.id, { state: 'working', derived: true });
  agent.transcript.answer('More sorted');
  await listedAs(world, agent.id, { state: 'done' });
  await world.api.sessions.markSeen({ id: agent.id });
  await listedAs(world, agent.id, { state: 'idle', live: true });
  await (await followSession(world, (await world.json('fork', agent.id)).id)).ask('Here');
  expect(world.model.requests[0].prompts).toEqual(['Sort my files', 'More', 'Here']);

  for (const { id } of [tab, agent, remote]) await world.json('app', id);
  expect(world.read('../opened')).toBe(
    `claude://code/continue?session=${tab.linkId}\nclaude://\nclaude://\n`,
  );

  tab.update({ isArchived: true });
  await listedAs(world, tab.id, { live: false, archived: true, readOnly: null });
  rmSync(agent.ownFolder, { recursive: true });
  await expect
    .poll(async () => (await world.json('ls', '--all')).some(({ id }) => id === agent.id))
    .toBe(false);
  silent.update({ lastActivityAt: Date.now() });
  await listedAs(world, silent.id, { live: true });
  app.quit();
  await listedAs(world, silent.id, { live: false });
});
