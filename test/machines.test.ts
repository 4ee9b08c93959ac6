import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { shellWord } from '../src/core/shell-word.ts';
import { runsCommands } from './rig/bash.ts';
import { pairPhone } from './rig/devices.ts';
import { listedAs, runInTerminal } from './rig/history.ts';
import { isRunning } from './rig/sessions.ts';
import { giveSsh, makeKey } from './rig/sshd.ts';
import { testMachine, testWorld } from './rig/start.ts';
import { writeTranscript } from './rig/transcripts.ts';
import type { World } from './rig/world.ts';

const statusOf = async (world: World) => (await world.api.hub.status()).hosts[1];

/** The same programs under another build's name. */
function nextBuild(world: World) {
  const dist = dirname(world.cliPath);
  const next = `${dist}-next`;
  onTestFinished(() => rmSync(next, { recursive: true, force: true }));
  cpSync(dist, next, { recursive: true, filter: (path) => path !== join(dist, 'web') });
  const build = readFileSync(join(dist, 'build.txt'), 'utf8');
  for (const name of readdirSync(next).filter((each) => /\.(js|txt)$/.test(each))) {
    const file = join(next, name);
    writeFileSync(file, readFileSync(file, 'utf8').replaceAll(build, 'next'));
  }
  return join(next, 'cli.js');
}

test('a machine is added once its key is known, shares its history, and outlives its link', async () => {
  const world = await testWorld();
  const machine = await testMachine(world, 'build', { script: runsCommands });
  const { far, address } = machine;
  const at = Date.now() - 60_000;
  const said = (where: World, text: string, later: number) =>
    writeTranscript(where, { turns: [[text, 'Yes']], at: at + later });
  const [first, second] = [said(far, 'walnut one', 0), said(world, 'walnut two', 1000)];
  const third = said(far, 'walnut three', 2000);
  cpSync(second.path, join(dirname(first.path), `${second.id}.jsonl`));
  const sshFile = giveSsh(world);
  world.write(sshFile('lax.conf'), 'StrictHostKeyChecking no\n');
  await world.startHub();
  const { api } = world;
  const add = (to = address, name = 'build') => api.hosts.add({ name, address: to });

  await expect(add('ssh://-oProxyCommand=x')).rejects.toThrow('is not an address');
  await expect(add(address, 'Local')).rejects.toThrow('already');
  await expect(add()).rejects.toThrow('not known yet. Run `ssh build`');
  machine.know(makeKey(world, join(world.root, 'other-key')));
  await expect(add()).rejects.toThrow('host key has changed');
  machine.know();
  const authorized = join(far.root, 'authorized_keys');
  far.write(authorized, '');
  await expect(add()).rejects.toThrow('refused your ssh key');
  far.write(authorized, world.read(sshFile('key.pub')));

  machine.cutAfter(500_000);
  await expect(add()).rejects.toThrow('was not added');
  await expect.poll(() => readdirSync(join(machine.installations()[0], 'programs'))).toEqual([]);
  expect((await api.hub.status()).hosts).toHaveLength(1);
  machine.restore();

  // On a terminal, ssh itself asks about the key.
  world.write(sshFile('known_hosts'), '');
  const words = [process.execPath, world.cliPath, 'host', 'add', 'build', address];
  const terminal = runInTerminal(world, words.map(shellWord).join(' '));
  await expect.poll(terminal.screen).toContain('(yes/no');
  terminal.type('yes\n');
  await expect.poll(terminal.screen, { timeout: 50_000 }).toContain('build is connected');
  await listedAs(world, first.id, { host: 'build', state: 'idle' });
  await listedAs(world, third.id, { host: 'build' });
  await listedAs(world, second.id, { host: 'local' });

  const found: string[] = [];
  let before: string | undefined;
  do {
    const page = await api.history.search({ query: 'walnut', wait: true, limit: 1, before });
    found.push(...page.hits.map(({ sessionId }) => sessionId));
    before = page.next ?? undefined;
  } while (before);
  expect(found).toEqual([third.id, second.id, first.id]);
  const { rows } = await api.history.usage({ wait: true });
  const ours = rows.filter(({ project }) => project === world.project);
  expect(ours.map(({ host }) => host)).toEqual([undefined, 'build']);
  expect(rows).toContainEqual(expect.objectContaining({ project: far.project, host: 'build' }));

  await api.sessions.remove({ id: first.id });
  expect(await api.trash.list({})).toMatchObject([{ id: first.id, host: 'build' }]);
  expect(await api.trash.restore({ trashedId: first.id })).toMatchObject({ host: 'build' });
  await api.sessions.remove({ id: second.id });
  await listedAs(world, second.id, { host: 'build' });

  // Work goes on through a silent cut, a shutdown and an upgrade.
  const { pid } = await statusOf(world);
  const text = '$ echo "$ROPEWALK_HOME" > home.txt';
  const flags = ['--host', 'build', '--cwd', '~/project', '--mode', 'default'];
  const { id, cwd } = await world.json('new', text, ...flags);
  expect(cwd).toBe(far.project);
  const [request] = (await api.sessions.wait({ id })).session.pending;
  const fromInside = await world.run(['new', 'Hello'], { env: { ROPEWALK_SESSION: id } });
  expect(fromInside.stderr).toContain('cannot start or drive one on another machine');
  const notices = () => api.notifications.list();
  await expect.poll(notices).toMatchObject([{ kind: 'needs-you', open: true }]);

  machine.cutInSilence();
  const searching = api.history.search({ query: 'echo' });
  const upgraded = nextBuild(world);

  // A phone hears of a machine only along with one of its sessions.
  const phone = await pairPhone(world);
  const statuses = await phone.hub.watch();
  const knownHosts = async () => ((await statuses.next()).value as any).hosts;
  expect(await knownHosts()).toMatchObject([{ name: 'local' }]);
  expect(await phone.history.search({ query: 'echo' })).toMatchObject({ missing: [] });
  const upload = { host: 'build', name: 'x', mediaType: 'text/plain', base64: '' };
  await expect(phone.messages.upload(upload)).rejects.toThrow('no host named');
  await listedAs(world, id, { state: 'unreachable', pending: [], live: true });
  await api.sessions.file({ ids: [id], remoteControl: true });
  await expect
    .poll(knownHosts)
    .toMatchObject([{}, { name: 'build', address: null, problem: null }]);
  await expect(phone.sessions.interrupt({ id })).rejects.toThrow('Its machine cannot be reached');

  expect((await world.run(['trash'])).stderr).toContain('Left out, with no answer: build');
  expect(await searching).toMatchObject({ hits: [], missing: ['build'] });
  const settling = api.requests.settle({ id, requestId: request.id, answer: { type: 'allow' } });
  await expect(settling).rejects.toThrow('"build" cannot be reached');
  await expect(api.sessions.file({ ids: [id], archived: true })).rejects.toThrow('"build"');
  expect(await api.sessions.wait({ id, timeoutSeconds: 0 })).toMatchObject({ timedOut: true });

  expect((await world.run(['shutdown'])).stdout).toContain('Work goes on at: build');
  world.cliPath = upgraded;
  await world.startHub();
  expect(await api.sessions.list({})).toMatchObject([
    { id, state: 'unreachable', live: true },
    ...[third, second, first].map((old) => ({ id: old.id, state: 'unreachable', live: false })),
  ]);
  expect((await statusOf(world)).lastSeenAt).toEqual(expect.any(Number));

  machine.restore();
  const retry = () => api.hosts.retry({ name: 'build' });
  await expect.poll(retry, { timeout: 50_000 }).toMatchObject({ state: 'retiring', pid });
  await listedAs(world, id, { state: 'needs-you', pending: [{ id: request.id }] });
  const programs = () => readdirSync(join(machine.installations()[0], 'programs'));
  expect(programs()).toHaveLength(2);
  await api.requests.settle({ id, requestId: request.id, answer: { type: 'allow' } });
  await expect.poll(retry, { timeout: 50_000 }).toMatchObject({ state: 'connected' });
  expect(programs()).toEqual([expect.stringMatching(/^next-/)]);
  expect(far.read('home.txt').trim()).toBe(far.env.ROPEWALK_HOME);
  const kinds = async () => (await notices()).map(({ kind }) => kind).sort();
  await expect.poll(kinds).toEqual(['done', 'needs-you']);

  const successor = (await statusOf(world)).pid!;
  await world.json('shutdown', '--everywhere');
  await expect.poll(() => isRunning(successor)).toBe(false);
}, 180_000);
