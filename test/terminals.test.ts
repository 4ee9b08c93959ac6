import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { untilAnswered } from '../src/client/retry.ts';
import {
  PLATFORMS,
  startOnPlatform,
  type TestPlatform,
  waitUntilSampled,
} from './rig/platforms.ts';
import { isRunning, pidIn } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk } from './rig/start.ts';
import type { World } from './rig/world.ts';

async function openTerminal(world: World, id: string) {
  const { terminalId } = await untilAnswered(() => world.api.terminals.open({ id }));
  const ref = { id, terminalId };
  const terminal = {
    ref,
    type: (data: string, once?: any) => world.api.terminals.write({ ...ref, data, once }),
    screen: async () => (await world.api.terminals.read(ref)).data,
    shows: (text: string | RegExp) => expect.poll(terminal.screen).toMatch(text),
    /** Leaves a process that survives both a hang-up and its parent, and returns all the pids. */
    async startStubborn(platform: TestPlatform) {
      const name = randomUUID();
      // macOS has no `setsid` command.
      const detach = platform === 'linux' ? 'setsid nohup' : 'nohup';
      await terminal.type(
        `echo $$ > ${name}.a; (${detach} sleep 600 >/dev/null & echo $! > ${name}.b); ` +
          `sh -c 'echo $$ > ${name}.c; exec sleep 600'\r`,
      );
      return Promise.all(['a', 'b', 'c'].map((each) => pidIn(world, `${name}.${each}`)));
    },
  };
  return terminal;
}

const hostOf = async (world: World) => (await world.api.hub.status()).hosts[0];

test('a terminal is a login shell that takes input once, answers queries, and bears a flood', async () => {
  const world = await borrowRopewalk();
  world.write(`${world.env.HOME}/.bash_profile`, 'export FROM_PROFILE=yes\n');
  const { id } = await world.api.sessions.create({ cwd: world.project });
  const terminal = await openTerminal(world, id);
  const { api } = world;

  await api.terminals.resize({ ...terminal.ref, cols: 120, rows: 30, background: '#141517' });
  await terminal.type('echo "$FROM_PROFILE [$ROPEWALK_SESSION] $(stty size) $PWD é"\r');
  await terminal.shows(`yes [] 30 120 ${world.project} é`);

  const writer = randomUUID();
  for (const sequence of [0, 0, 1, 0, 1]) {
    await terminal.type(`echo ${sequence} >> typed\r`, { writer, sequence });
  }
  // Nobody is looking, and the program still gets its answer.
  await terminal.type(`printf '\\e]11;?\\a'; read -rsd '\\' c; echo "\${c:5:18}" >> typed\r`);
  await expect.poll(() => world.read('typed')).toBe('0\n1\nrgb:1414/1515/1717\n');

  await terminal.type('yes\r');
  for (const after of [undefined, 0]) {
    const read = () => api.terminals.read({ ...terminal.ref, after });
    const onlyTheScreen = ({ position, data }: any) => position === undefined && data.length < 1000;
    await expect.poll(() => read().then(onlyTheScreen)).toBe(true);
  }
  await expect.poll(() => api.terminals.list({ id })).toMatchObject([{ title: 'yes' }]);
  const refusal = api.terminals.close({ ...terminal.ref, ifIdle: true });
  await expect(refusal).rejects.toThrow('still running');
  await terminal.type('\x03');
  await expect.poll(() => api.terminals.list({ id })).toMatchObject([{ title: 'bash' }]);
  await terminal.type('seq 100000; exit 7\r');
  await terminal.shows(/\n96000\r\n[^]*\n100000\r\n/);
  await expect.poll(() => api.terminals.list({ id })).toMatchObject([{ exitCode: 7 }]);

  await api.terminals.close({ ...terminal.ref, ifIdle: true });
  await (await openTerminal(world, id)).type('exit\r');
  await expect.poll(() => api.terminals.list({ id })).toEqual([]);
  await expect(terminal.type('x')).rejects.toThrow('That terminal is closed.');
});

test.for(PLATFORMS)(
  'nothing of a terminal outlives it, its session or its host (%s)',
  async (platform) => {
    const world = await startOnPlatform(platform);
    const { id } = await world.api.sessions.create({ cwd: world.project, text: 'Hello' });
    await world.api.sessions.wait({ id });
    const endings = {
      close: ({ ref }) => world.api.terminals.close(ref),
      end: () => world.api.sessions.end({ id }),
      archive: () => world.api.sessions.file({ ids: [id], archived: true }),
      async kill(_, pids) {
        await waitUntilSampled(world, pids);
        process.kill((await hostOf(world)).pid!, 'SIGKILL');
        await expect.poll(() => pids.filter(isRunning)).toEqual([]);
      },
      shutdown: () => world.json('shutdown'),
    };
    for (const [name, end] of Object.entries(endings)) {
      const terminal = await openTerminal(world, id);
      const pids = await terminal.startStubborn(platform);
      expect(pids.filter(isRunning), name).toEqual(pids);
      await end(terminal, pids);
      expect(pids.filter(isRunning), name).toEqual([]);
    }
  },
);

test('on macOS, a pipeline outlives its first command, and `restart` outlives its terminal', async () => {
  const world = await startOnPlatform('macos');
  const { id } = await world.api.sessions.create({ cwd: world.project, text: 'Hello' });
  const terminal = await openTerminal(world, id);
  world.write('file', 'The only line\n');
  const listTerminals = () => world.api.terminals.list({ id });
  await terminal.type(`sh -c 'echo Ready; read line'; cat file | less\r`);
  await expect.poll(listTerminals).toMatchObject([{ title: 'sh' }]);
  await terminal.type('\r');
  await expect.poll(listTerminals).toMatchObject([{ title: 'bash' }]);
  await terminal.shows('(END)');
  const closing = world.api.terminals.close({ ...terminal.ref, ifIdle: true });
  await expect(closing).rejects.toThrow('still running');
  await terminal.type('q');

  // The CLI stays the new hub's parent until a sample has included both.
  const keepAlive = world.write(
    'keep-alive.cjs',
    'process.exit = () => {}; setInterval(() => {}, 1000);',
  );
  const oldHubPid = (await world.api.hub.status()).pid;
  await terminal.type(
    `sh -c 'echo $$ > cli.pid; exec node -r ${keepAlive} ${world.cliPath} restart'\r`,
  );
  const cliPid = await pidIn(world, 'cli.pid');
  const getHubPid = async () => (await untilAnswered(() => world.api.hub.status())).pid;
  await expect.poll(getHubPid).not.toBe(oldHubPid);
  const hubPid = await getHubPid();
  await untilAnswered(() => terminal.type('\x1a'));
  await terminal.shows('Stopped');
  await terminal.type('sleep 600 & echo $! > later.pid\r');
  await waitUntilSampled(world, [cliPid, await pidIn(world, 'later.pid')]);
  process.kill(cliPid, 'SIGKILL');
  await expect.poll(() => isRunning(cliPid)).toBe(false);
  await world.api.terminals.close(terminal.ref);
  expect(isRunning(hubPid)).toBe(true);
});

test('a command keeps an outdated host, and an idle shell with a helper does not', async () => {
  const world = await startRopewalk();
  world.write(`${world.env.HOME}/.bash_profile`, 'sleep 600 & echo $! > helper\n');
  const { id } = await world.api.sessions.create({ cwd: world.project, text: 'Hello' });
  await world.api.sessions.wait({ id });
  const terminal = await openTerminal(world, id);
  const helper = await pidIn(world, 'helper');
  await terminal.type(`sh -c 'echo $$ > command; exec sleep 600'\r`);
  const command = await pidIn(world, 'command');
  const { pid } = await hostOf(world);

  await world.killHub();
  Object.assign(world.env, { ANTHROPIC_CHANGED: '1' });
  await world.startHub();
  // A turn starts only once a retiring host has decided to stay.
  await untilAnswered(() => world.api.messages.send({ id, text: 'Still there?' }));
  await world.api.sessions.wait({ id });
  expect(await hostOf(world)).toMatchObject({ state: 'retiring', pid });
  expect(isRunning(command)).toBe(true);

  await terminal.type('\x03');
  await expect.poll(() => isRunning(command)).toBe(false);
  await world.api.sessions.update({ id, title: 'A change makes it look again' }).catch(() => {});
  await expect.poll(async () => (await hostOf(world)).state).toBe('connected');
  expect([pid!, helper].filter(isRunning)).toEqual([]);
});
