// Commands that meet a process as it starts, dies, or is overtaken by another.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { findClaude } from '../src/host/claude/executable.ts';
import { callTool } from './model/scripts.ts';
import { listedAs } from './rig/history.ts';
import { isRunning, pidIn, startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk } from './rig/start.ts';

const prompts = (world) => world.model.requests.map((request) => request.prompt);

/** The prompt `tool` calls it; any other is answered. */
const onRequest = (tool, input) => (request) =>
  request.prompt === 'tool' ? callTool(tool, input)(request) : 'Fine';

async function runTool(world) {
  const session = await startSession(world, 'tool');
  if ((await session.settled()).pending[0]) await session.answer();
  await session.settled();
  return session;
}

test('a message sent while a session ends runs, and one sent while it is deleted is refused', async () => {
  const world = await borrowRopewalk();
  const session = await startSession(world, 'one');
  await session.settled();
  await Promise.all([world.api.sessions.end({ id: session.id }), session.send('two')]);
  expect((await session.settled()).state).toBe('done');

  await world.api.sessions.end({ id: session.id });
  // Sent together, so that Stop comes while Claude Code is still starting.
  await Promise.all([session.send('regretted'), world.api.sessions.interrupt({ id: session.id })]);
  await session.ask('three');
  expect(prompts(world)).toEqual(['one', 'two', 'three']);
  expect(session.texts('user')).toEqual(['one', 'two', 'regretted', 'three']);

  const removing = world.api.sessions.remove({ id: session.id });
  await expect(session.send('late')).rejects.toThrow('being deleted');
  await removing;
  expect(await world.json('ls', '--all')).toEqual([]);
});

test("a message sent while a dead claude's children are being ended resumes it", async () => {
  const command = "trap '' TERM; echo $$ > shell.pid; sleep 600";
  const world = await borrowRopewalk({
    script: onRequest('Bash', { command, run_in_background: true }),
  });
  const session = await runTool(world);
  const shell = await pidIn(world, 'shell.pid');
  process.kill(session.view.session.pid, 'SIGKILL');
  const { failure } = (await session.until((view) => view.session.state === 'failed')).session;
  expect(failure).toContain('Background work stopped');
  await session.send('again');
  await world.model.asked(({ prompt }) => prompt === 'again');
  expect(isRunning(shell)).toBe(false);
});

test('turns made elsewhere are never talked over by a process that missed them', async () => {
  const world = await borrowRopewalk({
    script: onRequest('Bash', { command: 'sleep 600', run_in_background: true }),
  });
  const session = await runTool(world);
  const { path } = await findClaude(world.env, world.env.HOME);
  const options = { cwd: world.project, env: world.env };
  const outside = promisify(execFile)(path, ['-p', '--resume', session.id, 'elsewhere'], options);
  outside.child.stdin.end();
  await outside;
  await world.json('search', 'elsewhere');

  await session.send('back');
  await session.sees('went on elsewhere');
  await world.json('end', session.id);
  await session.ask('and on');
  expect(world.model.requests.at(-1).prompts).toEqual(
    expect.arrayContaining(['elsewhere', 'back', 'and on']),
  );
  expect(session.texts('user')).toEqual(['tool', 'elsewhere', 'back', 'and on']);
});

test('neither "Always allow" nor a folder taken away leaves a process with more than is shown', async () => {
  const world = await borrowRopewalk({ script: callTool('Bash', { command: 'touch made' }) });
  const extra = join(world.root, 'extra');
  mkdirSync(extra);
  const session = await startSession(world, 'go', { extraDirs: [extra] });
  await session.settled();
  await expect(world.api.sessions.update({ id: session.id, extraDirs: [] })).rejects.toThrow(
    'no work runs',
  );

  const hooks = { PostToolUse: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] };
  world.write('.claude/settings.json', { hooks });
  await expect(session.answer({ type: 'allow', always: true })).rejects.toThrow('needs your trust');
  await session.answer();
  await session.settled();
  expect(['made', 'hooked'].map((name) => existsSync(join(world.project, name)))).toEqual([
    true,
    false,
  ]);
});

test("the user's own settings need no trust, though their folder is a symlink", async () => {
  const world = await startRopewalk();
  world.write('../dotfiles/settings.json', { permissions: { allow: ['Bash(ls)'] } });
  rmSync(world.env.CLAUDE_CONFIG_DIR, { recursive: true });
  symlinkSync(join(world.env.HOME, 'dotfiles'), join(world.env.HOME, '.claude'));
  expect((await world.json('trust')).trusted).toBe(true);
});

test('a session follows Claude into a worktree; it and its fork are each deleted whole', async () => {
  const world = await borrowRopewalk({ script: onRequest('EnterWorktree', { name: 'side' }) });
  world.commitAll();
  const session = await startSession(world, 'first');
  await session.settled();
  await session.ask('/clear');
  await session.ask('second');
  const fork = await world.json('fork', session.id);
  await world.json('search', 'second');
  if ((await session.ask('tool')).pending[0]) await session.answer();
  expect(await session.settled()).toMatchObject({
    label: 'project · side',
    project: world.project,
  });
  await world.json('end', session.id);
  expect((await session.ask('resumed there')).state).toBe('done');
  expect(world.model.requests.at(-1).prompts).toContain('second');

  await world.json('rm', session.id);
  expect((await world.run(['rm', session.id])).stderr).toContain('No session');
  await world.json('trash', 'empty');
  await world.json('shutdown');
  await world.startHub();
  expect((await world.json('ls', '--all')).map(({ id }) => id)).toEqual([fork.id]);
  expect((await world.json('show', fork.id)).items[0].text).toBe('first');

  await world.api.messages.shell({ id: fork.id, command: 'sleep 600 & echo $! > own.pid' });
  const orphan = await pidIn(world, 'own.pid');
  await listedAs(world, fork.id, { state: 'idle' });
  await world.json('archive', fork.id);
  expect(isRunning(orphan)).toBe(false);
});
