// The test plays the hub, so that nothing but the laptop's own checks stands in a call's way.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { DEFAULT_SETTINGS } from '../src/contract/choices.ts';
import { type HostClient, hostContract } from '../src/contract/index.ts';
import { createRpcClient } from '../src/core/rpc-client.ts';
import { LineSocket } from '../src/node/line-socket.ts';
import { createSocketLink } from '../src/node/socket-link.ts';
import { socketStream } from '../src/node/socket-stream.ts';
import { callTool } from './model/scripts.ts';
import { names, proceduresOf, validInput } from './rig/contract.ts';
import { dial } from './rig/dial-in.ts';
import { startSession } from './rig/sessions.ts';
import { startRopewalk } from './rig/start.ts';
import { writeTranscript } from './rig/transcripts.ts';

async function playHub() {
  const server = createServer();
  const hub = { url: '', client: undefined as unknown as HostClient };
  new WebSocketServer({ server }).on('connection', async (socket) => {
    const lines = new LineSocket(socketStream(socket));
    await Promise.all([lines.readHello(), lines.send('{"ropewalk":"hello"}')]);
    const link = createSocketLink(lines);
    hub.client = createRpcClient(link.call.bind(link));
    await hub.client.control.retire({ retiring: true });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  hub.url = `http://127.0.0.1:${(server.address() as any).port}`;
  return hub;
}

/** These name no session and no folder, and are answered. The test looks at each answer. */
const CUT_DOWN = `sessions.watch messages.history folders.recent folders.browse history.search
  history.usage agents.calls agents.answer trash.list trash.restore control.configure control.retire control.keep control.end`;
/** These tell nothing of any folder, or only to a hub that was given a random id. */
const HARMLESS = `messages.upload machine.awake machine.watchAwake machine.doctor sandboxes.status
  tunnels.read tunnels.write handover.read handover.release`;

test('a hub gets nothing of a laptop but its connected folders', async () => {
  let readOutside;
  const laptop = await startRopewalk({
    script: (request) => (request.prompt === 'Read it' ? readOutside(request) : 'Fine'),
  });
  const { project, api } = laptop;
  const [hidden, tree] = [`${project}-private`, join(laptop.root, 'tree')];
  const secretFile = laptop.write(join(hidden, 'diary.txt'), 'Private');
  readOutside = callTool('Read', { file_path: secretFile });
  laptop.write('part/notes.txt', 'Notes');
  laptop.commitAll();
  laptop.git(['worktree', 'add', '--quiet', tree]);
  symlinkSync(hidden, join(project, 'link'));
  symlinkSync(join(project, '.git/refs'), join(project, 'deep'));
  laptop.write('hooked/.mcp.json', { mcpServers: { x: { command: 'true' } } });
  const settingsFile = join(laptop.env.CLAUDE_CONFIG_DIR, 'settings.json');
  laptop.write(settingsFile, { permissions: { allow: ['Read'] } });

  const found = (cwd: string) => writeTranscript(laptop, { cwd, turns: [['Walrus', 'Yes']] }).id;
  const [inTree, linked] = [found(tree), found(join(project, 'link'))];
  const commandId = randomUUID();
  const [open, closed] = await Promise.all([
    startSession(laptop, 'Read it'),
    startSession(laptop, 'Walrus in private', { cwd: hidden, commandId }),
  ]);
  await Promise.all([open.settled(), closed.settled()]);
  const wide = await api.sessions.create({ cwd: project, extraDirs: [hidden] });
  const deleted = await Promise.all([project, hidden].map((cwd) => api.sessions.create({ cwd })));
  for (const { id } of deleted) await api.sessions.remove({ id });
  const everything = async () => (await api.sessions.list({ all: true })).map(({ id }) => id);
  await expect.poll(everything).toEqual(expect.arrayContaining([inTree, linked]));

  const { pid } = (await api.hub.status()).hosts[0];
  const hub = await playHub();
  await dial(laptop, { url: hub.url, name: 'laptop', secret: 's', folders: [project] });
  let { client } = hub;

  const answered = names(`${CUT_DOWN} ${HARMLESS}`);
  for (const procedure of proceduresOf(hostContract)) {
    if (answered.includes(procedure.name)) continue;
    const input = validInput(procedure, { id: closed.id, cwd: hidden });
    expect
      .soft(await procedure.call(client, input).then(() => 'Answered', String), procedure.name)
      .toMatch(/No session in a connected folder|is not connected|only on that computer/);
  }

  const updates = await client.sessions.watch();
  const listed = async () => (await updates.next()).value as any;
  const first = (await listed()).sessions.map(({ id }) => id);
  expect(first.sort()).toEqual([open.id, inTree].sort());
  const { hits } = await client.history.search({ query: 'Walrus', wait: true });
  expect(hits.map((hit) => hit.sessionId)).toEqual([inTree]);
  const asked = await client.history.search({ query: 'Walrus', among: [closed.id, linked] });
  expect(asked.hits).toEqual([]);
  const projects = async (of) =>
    (await of.history.usage({ wait: true })).rows.map((row) => row.project);
  expect(await projects(api)).toContain(hidden);
  expect(await projects(client)).toContain(project);
  expect(await projects(client)).not.toContain(hidden);
  expect(await client.messages.history({ sessionId: closed.id })).toEqual(['Read it']);
  expect(await client.trash.list({})).toMatchObject([{ id: deleted[0].id }]);
  await expect(client.trash.restore({ trashedId: deleted[1].id })).rejects.toThrow('no session');
  expect((await client.folders.recent({})).map(({ path }) => path).sort()).toEqual([project, tree]);
  expect((await client.folders.browse({})).folders).toMatchObject([{ path: project }]);
  const inside = await client.folders.browse({ path: project });
  expect(inside.parent).toBe('~');
  expect(inside.folders.map(({ name }) => name)).toEqual(['deep', 'hooked', 'part', '.git']);
  expect(await client.folders.rules({ cwd: project })).toEqual([]);

  // The ways out of a connected folder.
  const { id } = open;
  const ways = [
    join(project, 'link'),
    `${project}/../project-private`,
    '~/project-private',
    '/none',
  ];
  for (const cwd of ways) {
    const attempts = [
      () => client.folders.browse({ path: cwd }),
      () => client.sessions.create({ cwd }),
      () => client.sessions.create({ cwd, sandbox: {} }),
      () => client.sessions.create({ cwd: project, extraDirs: [cwd] }),
      () => client.sessions.update({ id, extraDirs: [cwd] }),
      () => client.sessions.fork({ id, cwd }),
      () => client.sandboxes.update({ id, folders: [cwd] }),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toThrow('is not connected');
  }
  expect(await api.files.open({ id, path: secretFile })).toMatchObject({ bytes: 7 });
  const refusals: [() => Promise<unknown>, string][] = [
    [() => client.files.open({ id, path: secretFile }), 'outside the connected'],
    [() => client.files.read({ id, path: 'link/diary.txt' }), 'outside the connected'],
    [
      // On the disk this is the project, and as text the folder above it.
      () => client.lending.use({ cwd: `${project}/deep/../..`, path: secretFile, act: 'read' }),
      'is not connected',
    ],
    [() => client.sessions.get({ id: wide.id }), 'No session'],
    [() => client.sessions.create({ cwd: project, commandId }), 'No session'],
    [() => client.sessions.create({ cwd: project, sessionId: closed.id }), 'has the id'],
    [() => client.sessions.update({ id, mode: 'bypassPermissions' }), 'Bypassing'],
    [() => client.messages.send({ id, text: '/config theme=dark' }), '/config works only'],
    [
      () => client.sessions.create({ cwd: `${project}/hooked`, trust: true }),
      'can be trusted only',
    ],
    [() => client.folders.trust({ cwd: project, hash: '' }), 'can be trusted only'],
    [
      () =>
        client.folders.revokeRule({
          cwd: project,
          rule: 'Read',
          behavior: 'allow',
          source: 'user',
        }),
      'own allow rules',
    ],
    [
      () =>
        client.sessions.create({ cwd: project, sandbox: { source: { kind: 'git', url: hidden } } }),
      'https address',
    ],
  ];
  for (const [attempt, words] of refusals) await expect(attempt()).rejects.toThrow(words);
  expect((await client.files.outputs({ id })).files).toEqual([]);

  // The laptop's own hub stays in charge of it.
  await client.control.configure({ settings: { ...DEFAULT_SETTINGS, keepAwake: false } });
  expect((await api.machine.awake({})).state).not.toBe('off');
  await client.control.keep({ ids: [linked], keep: true });
  expect(await client.control.end({ ids: [closed.id] })).toEqual([]);
  expect((await api.sessions.get({ id: closed.id })).pid).not.toBeNull();

  // A session that gains a private folder is taken off the list, and its stream ends.
  async function errorOf(stream: AsyncIterator<unknown>) {
    try {
      while (!(await stream.next()).done);
    } catch (error) {
      return error as Error;
    }
  }
  const watched = errorOf(await client.conversation.watch({ id }));
  await api.sessions.update({ id, extraDirs: [hidden] });
  expect((await watched)?.message).toContain('No session');
  while (!(await listed()).removed.includes(id));

  const cut = errorOf(await client.conversation.watch({ id: inTree }));
  await laptop.json('connect', 'rm', project);
  expect(await cut).toBeInstanceOf(Error);
  await laptop.json('connect', 'add', 'part');
  ({ client } = hub);
  await expect(client.sessions.get({ id: inTree })).rejects.toThrow('No session');
  const part = await client.sessions.create({ cwd: join(project, 'part') });
  await expect(client.changes.list({ id: part.id, scope: 'uncommitted' })).rejects.toThrow('whole');
  await expect(client.sessions.fork({ id: part.id, worktree: true })).rejects.toThrow('whole');

  // It was told to retire at each greeting, with nothing running.
  expect((await api.hub.status()).hosts[0]).toMatchObject({ pid, state: 'connected' });
});
