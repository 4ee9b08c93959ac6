import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { platform } from '../src/node/platform/index.ts';
import type { ProcessEntry } from '../src/node/platform/types.ts';
import { runsCommands } from './rig/bash.ts';
import { ownPodman, TEST_IMAGE } from './rig/image.ts';
import { newInSandbox, untilSandbox } from './rig/sandbox.ts';
import { followSession, isRunning } from './rig/sessions.ts';
import { testWorld } from './rig/start.ts';
import type { World } from './rig/world.ts';

const SECRET = 'a-secret-of-the-host';
const LOOK_AROUND = readFileSync(join(import.meta.dirname, 'fixtures/look-around.mjs'));

function engineWorld() {
  const env = { DEPLOY_TOKEN: SECRET, ftp_proxy: `http://user:${SECRET}@127.0.0.1:0` };
  return testWorld({ script: runsCommands, env });
}

const hostPid = async ({ api }: World) => (await api.hub.status()).hosts[0].pid!;

async function startInSandbox(world: World) {
  const session = await followSession(world, (await newInSandbox(world, undefined)).id);
  /** As Claude's Bash. */
  async function bash(command: string) {
    await session.ask(`$ ${command}`);
    const { results } = world.model.requests.findLast(({ prompt }) => prompt === `$ ${command}`)!;
    expect(results).toMatchObject([{ isError: false }]);
    return results[0].text;
  }
  return { id: session.id, bash };
}

/** Puts things on the machine, and in the project the means to look for them. */
async function layOut(world: World, otherSandbox: string) {
  const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const { HOME, ROPEWALK_HOME, TMPDIR, CLAUDE_CONFIG_DIR } = world.env;
  const files = {
    home: world.write(join(HOME, 'diary.txt'), SECRET),
    project: world.write('notes.txt', 'The original'),
    settings: world.write(join(CLAUDE_CONFIG_DIR, 'settings.json'), {}),
    temporary: world.write(join(TMPDIR, 'draft.txt'), SECRET),
    token: join(ROPEWALK_HOME, 'private/token'),
    checkout: import.meta.filename,
    otherSandbox,
  };
  const addresses = {
    socket: join(ROPEWALK_HOME, 'private/host.sock'),
    hub: Number(new URL(world.url).port),
    server: (server.address() as AddressInfo).port,
  };
  world.write('targets.json', { files, addresses, secret: SECRET, hostPid: await hostPid(world) });
  world.write('look.mjs', LOOK_AROUND);
  const options = { cwd: world.project, env: world.env };
  const { stdout } = await promisify(execFile)(process.execPath, ['look.mjs'], options);
  const all = [...Object.keys({ ...files, ...addresses }), 'variable', 'process'];
  expect(JSON.parse(stdout)).toEqual(all);
}

/** Of a process's descendants, as the machine numbers them. */
function descendants(ancestor: number, table: ProcessEntry[]): number[] {
  const children = table.filter(({ parent }) => parent === ancestor);
  return children.flatMap(({ pid }) => [pid, ...descendants(pid, table)]);
}

interface EngineUnderTest {
  /** The sessions that have a sandbox. */
  boxes: () => string[];
  /** A sandbox's root, on the machine. */
  folderOf(id: string): string;
  /** The process that all of a sandbox's descend from. */
  ancestor(): number | Promise<number>;
}

async function expectConfinement(world: World, engine: EngineUnderTest) {
  const { api } = world;
  const other = await newInSandbox(world, undefined);
  await untilSandbox(world, other.id, 'running');
  await layOut(world, world.write(join(engine.folderOf(other.id), 'work/theirs.txt'), SECRET));
  const { id, bash } = await startInSandbox(world);
  expect(await bash('node look.mjs')).toBe('[]');
  await api.sessions.end({ id: other.id });
  await expect.poll(engine.boxes).toEqual([id]);

  const ordinaryWork = `set -e; ls -A; git init -q; git config user.name A; git config user.email a@b
    mkdir .claude; touch .claude/settings.json .mcp.json .git/hooks/x /tmp/x; git add .
    git commit -qm Done; git log --format=%s; echo Changed > notes.txt`;
  expect(await bash(`(${ordinaryWork})`)).toBe('look.mjs\nnotes.txt\ntargets.json\nDone');
  expect(world.read('notes.txt')).toBe('The original');

  const powers = `grep -E '^(CapBnd|NoNewPrivs|Seccomp):' /proc/self/status | cut -f2
    for path in /usr /usr/bin /etc /proc/sys/kernel/core_pattern "$ROPEWALK_CLAUDE"; do
      if [ -w "$path" ]; then echo "$path is writable"; fi
    done`;
  expect(await bash(powers)).toBe('0000000000000000\n1\n2');
  return { id, bash };
}

async function expectNothingOutlivesTheHost(world: World, engine: EngineUnderTest, { id, bash }) {
  await bash(`(setsid env -i /bin/sh -c "trap '' TERM; exec sleep 600" > /dev/null 2>&1 &)`);
  const inside = descendants(await engine.ancestor(), await platform.processTable.list());
  expect(inside.length).toBeGreaterThanOrEqual(3);
  const host = await hostPid(world);
  await world.killHub();
  process.kill(host, 'SIGKILL');
  await expect.poll(() => inside.filter(isRunning)).toEqual([]);

  // Its files do last, until the next host has saved them.
  expect(world.read(join(engine.folderOf(id), 'work/project/notes.txt'))).toBe('Changed\n');
  await world.startHub();
  await expect.poll(engine.boxes).toEqual([]);
}

test('the runtime engine confines, and clears up after itself', async () => {
  const world = await engineWorld();
  const boxes = join(world.env.ROPEWALK_HOME, 'sandboxes');
  const engine = {
    boxes: () => readdirSync(boxes),
    folderOf: (id: string) => join(boxes, id, 'root'),
    ancestor: () => hostPid(world),
  };
  const bwrap = world.write(join(world.root, 'bin/bwrap'), '#!/bin/sh\necho Not here >&2; exit 1');
  chmodSync(bwrap, 0o755);
  world.env.PATH = `${dirname(bwrap)}:${world.env.PATH}`;
  await world.startHub();
  await expect(newInSandbox(world, '$ touch ran')).rejects.toThrow(/Not here.*user namespaces/);
  expect(await world.api.sessions.list({})).toEqual([]);
  rmSync(bwrap);

  mkdirSync(engine.folderOf('a-stray'), { recursive: true });
  await world.api.sandboxes.configure({ processes: 900 });
  const session = await expectConfinement(world, engine);

  const listen = `python3 -c 'import socket, sys; socket.socket(socket.AF_UNIX).bind(sys.argv[1])'`;
  expect(await session.bash(`${listen} "$TMPDIR/${'x'.repeat(70)}" && echo bound`)).toBe('bound');

  const vsock = `python3 -c 'import socket; socket.socket(socket.AF_VSOCK)' 2>&1 | tail -1`;
  const traps = `ln -s ${world.project} link; mkdir -p shut/in; touch shut/in/file; chmod 0 shut/in shut`;
  expect(await session.bash(`ulimit -u; ${vsock}; ${traps}`)).toMatch(/^900\n.*not implemented$/);
  await expectNothingOutlivesTheHost(world, engine, session);
  expect(world.read('notes.txt')).toBe('The original');
});

test('the container engine confines, limits, and clears up after itself', async () => {
  const world = await engineWorld();
  const { podman, makeImage, volumes } = ownPodman(world);
  await world.startHub();
  const { api } = world;
  const refusal = () => newInSandbox(world, '$ touch ran').catch(({ message }) => message);

  await api.sandboxes.configure({ engine: 'container', containerProgram: 'no-such-engine' });
  expect(await refusal()).toContain('no-such-engine, which is not installed');
  await api.sandboxes.configure({ containerProgram: null });
  const [, folder] = /is missing. Build it: \S*podman build .* (\S+)$/.exec(await refusal()) ?? [];
  expect(readdirSync(folder)).toEqual(['Containerfile', 'package.json']);
  expect(await api.sessions.list({})).toEqual([]);

  makeImage();
  await api.sandboxes.configure({ image: TEST_IMAGE, runtimeClass: 'no-such-runtime' });
  const failed = await followSession(world, (await newInSandbox(world, '$ touch ran')).id);
  expect((await failed.settled()).failure).toContain('no-such-runtime');
  expect(world.model.requests).toEqual([]);
  expect(existsSync(join(world.project, 'ran'))).toBe(false);

  const limits = { cpus: 1.5, memoryMegabytes: 2000, processes: 900 };
  await api.sandboxes.configure({ ...limits, runtimeClass: null });
  const owner = world.read(join(world.env.ROPEWALK_HOME, 'private/sandbox-owner'));
  const prefix = `ropewalk-${owner.slice(0, 8)}-`;
  const engine = {
    boxes: () => readdirSync(volumes).flatMap((name) => name.split(prefix)[1] ?? []),
    folderOf: (id: string) => join(volumes, prefix + id, '_data'),
    ancestor: () => Number(podman(['ps', '--format={{.Pid}}'])),
  };
  const session = await expectConfinement(world, engine);

  // By the names of either version of control groups.
  const files = `cpu.max cpu/cpu.cfs_quota_us memory.max memory/memory.limit_in_bytes pids.max pids/pids.max`;
  const read = `(cd /sys/fs/cgroup; cat ${files} 2> /dev/null | cut -d' ' -f1; id -u)`;
  expect(await session.bash(read)).toBe(`150000\n${2000 * 2 ** 20}\n900\n1000`);

  const anothers = `ropewalk-other-${randomUUID()}`;
  podman(['volume', 'create', `--label=ropewalk.owner=${owner}`, `${prefix}a-stray`]);
  podman(['volume', 'create', '--label=ropewalk.owner=other', anothers]);
  await expectNothingOutlivesTheHost(world, engine, session);
  expect(podman(['ps', '--all', '--quiet'])).toBe('');
  expect(podman(['volume', 'ls', '--quiet'])).toBe(anothers);
});
