import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool } from './model/scripts.ts';
import { PLATFORMS, startOnPlatform } from './rig/platforms.ts';
import { isRunning, pidIn, startSession } from './rig/sessions.ts';
import { testWorld } from './rig/start.ts';

test.for([...PLATFORMS, 'seatbelt'] as const)(
  'processes without a readable mark are stopped (%s)',
  async (platform) => {
    const world = await startOnPlatform(platform);
    const { api } = world;
    const server = join(import.meta.dirname, 'fixtures/dev-server.mjs');
    const script = `env -i PORT=$PORT "${process.execPath}" "${server}" & echo $! > server.pid; wait`;
    world.write('.claude/launch.json', {
      configurations: [{ name: 'app', runtimeExecutable: 'sh', runtimeArgs: ['-c', script] }],
    });
    const { id } = await api.sessions.create({ cwd: world.project });

    await api.messages.shell({ id, command: 'echo $$ > root.pid; exec env -i sleep 600' });
    const rootPid = await pidIn(world, 'root.pid');
    await api.sessions.interrupt({ id });
    await api.sessions.wait({ id });
    expect(isRunning(rootPid)).toBe(false);

    await world.json('dev', 'start', id);
    const serverPid = await pidIn(world, 'server.pid');
    expect(isRunning(serverPid)).toBe(true);
    await api.previews.stop({ id, name: 'app' });
    expect(isRunning(serverPid)).toBe(false);

    const command = 'env -i nohup sleep 600 > /dev/null 2>&1 & echo $! > orphan.pid';
    await api.messages.shell({ id, command });
    const orphanPid = await pidIn(world, 'orphan.pid');
    await api.sessions.wait({ id });
    expect(isRunning(orphanPid)).toBe(true);
    await api.sessions.end({ id });
    expect(isRunning(orphanPid)).toBe(false);
  },
);

test('on macOS, an orphan with a hidden environment is found by the mark of its child', async () => {
  const command = `nohup sh -c 'echo $$ > parent.pid; node child.cjs; sleep 600' > /dev/null 2>&1 &`;
  const world = await startOnPlatform('macos', { script: callTool('Bash', { command }) });
  world.write(
    'child.cjs',
    "require('fs').writeFileSync('child.pid', process.pid + '\\n'); setInterval(() => {}, 1000);",
  );
  const session = await startSession(world, 'go');
  await session.answer();
  const pids = [await pidIn(world, 'parent.pid'), await pidIn(world, 'child.pid')];
  await session.settled();
  expect(pids.filter(isRunning)).toEqual(pids);
  await world.api.sessions.end({ id: session.id });
  expect(pids.filter(isRunning)).toEqual([]);
});

test('a repository supplies no program through relative entries of PATH', async () => {
  const world = await testWorld();
  world.write('notes.txt', 'first');
  world.commitAll();
  const logPath = join(world.root, 'programs-run.log');
  for (const name of ['git', 'gh', 'sh', 'bash', 'node', 'bin/git']) {
    chmodSync(world.write(name, `#!/bin/sh\necho "$0 $*" >> ${logPath}\nexit 1\n`), 0o755);
  }
  world.env.PATH = `.:bin::${world.env.PATH}`;
  await world.startHub();
  const session = await startSession(world, 'Hello');
  expect((await session.settled()).state).toBe('done');
  expect((await world.run(['changes', session.id, '--scope', 'uncommitted'])).stdout).toContain(
    'bin/git',
  );
  expect(existsSync(logPath) ? world.read(logPath) : '').toBe('');
});
