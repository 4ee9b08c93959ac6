import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import WebSocket from 'ws';
import { callTool, gate, pausedText } from './model/scripts.ts';
import {
  PLATFORMS,
  startOnPlatform,
  type TestPlatform,
  waitUntilSampled,
} from './rig/platforms.ts';
import { expectSameAfterRestart, isRunning, pidIn, startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { testWorld } from './rig/start.ts';

const STUBBORN = "trap '' TERM; echo $$ > shell.pid; sleep 600";

const prompts = (world) => world.model.requests.map((request) => request.prompt);
const hostPid = async (world) => (await world.api.hub.status()).hosts[0].pid;
const expectGone = (pids) => expect.poll(() => pids.filter(isRunning)).toEqual([]);

function slowScript(rest) {
  return ({ prompt }) =>
    prompt === 'slow' ? [{ text: pausedText('Half', rest, ' and the rest') }] : `Echo: ${prompt}`;
}

/** A session in the middle of a command that ignores SIGTERM, with an MCP server running. */
async function stubbornSession(platform: TestPlatform = 'linux') {
  const world = await startOnPlatform(platform, {
    script: (request) =>
      request.prompt === 'hang' ? callTool('Bash', { command: STUBBORN })(request) : 'Back again',
  });
  const server = join(import.meta.dirname, 'fixtures/lingering-server.mjs');
  const args = [server, join(world.project, 'server.pid')];
  const mcpServers = { lingering: { command: process.execPath, args } };
  world.write(join(world.env.CLAUDE_CONFIG_DIR, '.claude.json'), { mcpServers });
  const session = await startSession(world, 'hang');
  await session.answer();
  const [shell, mcp] = [await pidIn(world, 'shell.pid'), await pidIn(world, 'server.pid')];
  await waitUntilSampled(world, [shell]);
  return { world, session, shell, all: [session.view.session.pid, shell, mcp] };
}

test('the hub is killed mid-answer with three queued: the work goes on, each runs once', async () => {
  const rest = gate();
  const world = await borrowRopewalk({ script: slowScript(rest) });
  const session = await startSession(world, 'slow');
  await session.sees('Half');
  for (const text of ['a', 'b', 'c']) await session.send(text);
  await world.killHub();
  expect((await world.run(['ls'])).stderr).toContain('not running');

  rest.open();
  await world.model.asked(({ prompt }) => prompt === 'c');
  await world.startHub();
  await session.settled();
  expect(prompts(world)).toEqual(['slow', 'a', 'b', 'c']);
  expect(session.texts('assistant')).toEqual([
    'Half and the rest',
    'Echo: a',
    'Echo: b',
    'Echo: c',
  ]);
  await expectSameAfterRestart(world, session);
});

test('a pending approval outlives the hub, and `restart` keeps the turn', async () => {
  const world = await borrowRopewalk({ script: callTool('Bash', { command: 'touch made' }) });
  const session = await startSession(world, 'go');
  const before = await session.settled();
  await world.killHub();
  await world.startHub();
  await world.json('restart');
  expect(await world.json('wait', session.id)).toMatchObject({
    pid: before.pid,
    pending: before.pending,
  });
  await world.json('approve', session.id);
  expect((await session.settled()).state).toBe('done');
  expect(existsSync(join(world.project, 'made'))).toBe(true);
});

test('claude is killed mid-answer: what was shown stays, and the next message resumes', async () => {
  const world = await borrowRopewalk({ script: slowScript(gate()) });
  const session = await startSession(world, 'earlier');
  await session.settled();
  await session.ask('/cost');
  await world.api.sessions.end({ id: session.id });
  await session.send('slow');
  await session.sees('Half');
  await session.send('queued');
  process.kill(session.view.session.pid, 'SIGKILL');

  const { session: failed, queue } = await session.until((view) => view.session.state === 'failed');
  expect(failed).toMatchObject({
    pid: null,
    failure: expect.stringMatching(/Claude Code.*SIGKILL/),
  });
  expect(queue).toMatchObject([{ text: 'queued', status: 'held' }]);
  expect(session.texts('assistant')).toEqual(['Echo: earlier', 'Half']);
  expect((await session.ask('go on')).state).toBe('done');
  expect(prompts(world)).toEqual(['earlier', 'slow', 'queued', 'go on']);
  expect(world.model.requests.at(-1).prompts[0]).toBe('earlier');
  expect(session.ofKind('turn').at(-1).turn.costUsd).toBeCloseTo(0.0064, 6);
  await expectSameAfterRestart(world, session);
});

test.for(PLATFORMS)(
  'claude is killed under a command: nothing is left, and the state is true at once (%s)',
  async (platform) => {
    const { world, session, all } = await stubbornSession(platform);
    process.kill(all[0], 'SIGKILL');
    await session.until((view) => view.session.state === 'failed');
    await expectGone(all);
    expect(session.ofKind('tool')[0].tool.status).toBe('failed');
    expect((await session.ask('again')).state).toBe('done');
    await expectSameAfterRestart(world, session);
  },
);

test('the host is killed: nothing is left, the session says so, and it resumes', async () => {
  const { world, session, all } = await stubbornSession();
  await session.send('queued');
  process.kill(await hostPid(world), 'SIGKILL');
  const { session: failed } = await session.until((view) => view.session.state === 'failed');
  expect(failed.failure).toContain('host process stopped');
  expect(all.filter(isRunning)).toEqual([]);
  expect(session.ofKind('tool')[0].tool.status).toBe('failed');

  expect((await session.ask('again')).state).toBe('done');
  expect(prompts(world)).toEqual(['hang', 'queued', 'again']);
  expect(session.texts('user')).toEqual(prompts(world));
  await expectSameAfterRestart(world, session);
});

test.for(PLATFORMS)(
  'with the hub dead too, the watchdog alone ends everything (%s)',
  async (platform) => {
    const { world, all } = await stubbornSession(platform);
    const host = await hostPid(world);
    await world.killHub();
    process.kill(host, 'SIGKILL');
    await expectGone(all);
    expect(await world.json('shutdown')).toEqual({ wasRunning: false });
  },
);

test('Stop stops a command that ignores SIGTERM', async () => {
  const { world, session, shell } = await stubbornSession();
  expect((await world.json('interrupt', session.id)).state).toBe('idle');
  await expectGone([shell]);
  expect(session.ofKind('tool')[0].tool).toMatchObject({
    status: 'failed',
    output: expect.stringMatching(/Stopped/),
  });
});

test('Stop stops a claude that no longer answers', async () => {
  const world = await borrowRopewalk({
    script: callTool('Bash', { command: 'sleep 600', run_in_background: true }),
  });
  const withTask = await startSession(world, 'task');
  if ((await withTask.settled()).pending[0]) await withTask.answer();
  const { background, ...before } = await withTask.settled();
  world.model.script = slowScript(gate());
  const session = await startSession(world, 'slow');
  const pids = [(await session.sees('Half')).session.pid, before.pid];
  for (const pid of pids) process.kill(pid, 'SIGSTOP');
  const [stopped] = await Promise.all([
    world.json('interrupt', session.id),
    world.api.insights.stopTask({ id: withTask.id, taskId: background[0].id }),
  ]);
  expect(stopped).toMatchObject({ state: 'idle', pid: null });
  expect(pids.filter(isRunning)).toEqual([]);
  await withTask.sees('did not answer');
});

test.for([
  ['`end`', (world, id) => world.json('end', id)],
  ['archiving', (world, id) => world.api.sessions.file({ ids: [id], archived: true })],
  ['`shutdown`', (world) => world.json('shutdown')],
  ['`shutdown` with no hub', (world) => world.killHub().then(() => world.json('shutdown'))],
])('%s returns with no process left', async ([, stop]: any) => {
  const { world, session, all } = await stubbornSession();
  await world.api.messages.shell({ id: session.id, command: 'sleep 600 & echo $! > own.pid' });
  all.push(await pidIn(world, 'own.pid'));
  await stop(world, session.id);
  expect(all.filter(isRunning)).toEqual([]);
});

test('SIGINT stops all work, and a second hub on the same state is refused', async () => {
  const world = await testWorld({ script: slowScript(gate()) });
  const hub = await world.startHub();
  const second = await world.run(['serve', '--port', '0', '--no-open']);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('running already') });

  const session = await startSession(world, 'slow');
  const pids = [(await session.sees('Half')).session.pid, await hostPid(world)];
  hub.kill('SIGINT');
  expect(await once(hub, 'exit')).toEqual([0, null]);
  await expectGone(pids);
});

test('an idle process is wound down and resumes unnoticed, but never one with work', async () => {
  const inputs = {
    task: ['Bash', { command: 'sleep 600', run_in_background: true }],
    orphan: ['Bash', { command: '(setsid sleep 600 > /dev/null 2>&1 &)' }],
    agent: ['Agent', { description: 'Think', prompt: 'think' }],
    timer: ['CronCreate', { cron: '0 0 1 7 *', prompt: 'wake up' }],
  };
  const world = await borrowRopewalk({
    script: (request) => {
      if (request.kind === 'subagent') return gate().opened.then(() => 'Never');
      const [tool, input] = inputs[request.prompt] ?? [];
      return tool ? callTool(tool, input)(request) : 'Fine';
    },
  });
  const busy = [];
  for (const prompt of Object.keys(inputs)) {
    const session = await startSession(world, prompt);
    if ((await session.settled()).pending[0]) await session.answer();
    busy.push(await session.settled());
    expect(session.ofKind('tool')[0].tool.status).toBe(prompt === 'agent' ? 'running' : 'ok');
  }
  const idle = await startSession(world, 'one');
  const { pid } = await idle.settled();
  await world.api.hub.configure({ idleTimeoutSeconds: 0.05 });
  await expectGone([pid]);

  await idle.ask('two');
  await idle.until((view) => view.session.pid === null);
  expect(world.model.requests.at(-1).prompts).toEqual(['one', 'two']);
  expect(idle.view.items.map(({ kind }) => kind).join()).toBe(
    'user,assistant,turn,user,assistant,turn',
  );
  expect(busy.map((session) => isRunning(session.pid))).toEqual([true, true, true, true]);
  expect((await world.json('interrupt', busy[0].id)).background).toEqual([]);
});

test('a host of another build finishes its turn, then gives way with its queue intact', async () => {
  const world = await testWorld({
    script: (request) =>
      request.prompt === 'go' ? callTool('Bash', { command: 'touch made' })(request) : 'Later',
  });
  // An older install, which the upgrade then removes.
  const [current, older] = [world.cliPath, join(world.root, 'older')];
  cpSync(dirname(current), join(older, 'dist'), { recursive: true });
  symlinkSync(join(import.meta.dirname, '../node_modules'), join(older, 'node_modules'));
  world.write(join(older, 'package.json'), { type: 'module' });
  world.cliPath = join(older, 'dist/cli.js');
  Object.assign(world.env, { ANTHROPIC_CUSTOM_HEADERS: 'x-generation: 1' });
  await world.startHub();
  const session = await startSession(world, 'go');
  await session.settled();
  await session.send('queued');
  const oldHost = await hostPid(world);

  rmSync(join(older, 'dist'), { recursive: true });
  world.cliPath = current;
  Object.assign(world.env, { ANTHROPIC_CUSTOM_HEADERS: 'x-generation: 2' });
  expect((await world.json('restart')).hosts).toMatchObject([
    { name: 'local', state: 'retiring', pid: oldHost },
  ]);
  await world.json('approve', session.id);
  expect((await world.json('wait', session.id)).state).toBe('done');
  expect(prompts(world)).toEqual(['go', 'go', 'queued']);
  const [host] = (await world.json('status')).hosts;
  expect(host.state).toBe('connected');
  expect(host.pid).not.toBe(oldHost);
  await expectGone([oldHost]);
});

test('a client that stops reading holds nobody up, and streaming writes little', async () => {
  const start = gate();
  const line = `${'word '.repeat(200)}\n`;
  async function* longText() {
    yield 'Start\n';
    await start.opened;
    for (let count = 0; count < 8000; count++) yield line;
  }
  const world = await borrowRopewalk({ script: () => [{ text: longText() }] });
  const session = await startSession(world, 'long');
  await session.sees('Start');

  const stalled = new WebSocket(`${world.url}/ws`, ['ropewalk', `token.${world.token}`]);
  await once(stalled, 'open');
  stalled.send(
    JSON.stringify({ i: '1', p: { u: '/conversation/watch', b: { json: { id: session.id } } } }),
  );
  await once(stalled, 'message');
  stalled.pause();
  const database = join(world.env.ROPEWALK_HOME, 'private/host.db-wal');
  const sizeBefore = readFileSync(database).length;

  start.open();
  await session.settled();
  expect(session.texts('assistant')[0]).toHaveLength(6 + 8000 * line.length);
  expect(readFileSync(database).length - sizeBefore).toBeLessThan(200_000);

  const caughtUp = new Promise((resolve) =>
    stalled.on('message', (data: Buffer) => data.includes('"state":"done"') && resolve(true)),
  );
  stalled.resume();
  await caughtUp;
  stalled.close();
});
