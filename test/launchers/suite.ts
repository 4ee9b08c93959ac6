// What a session must do wherever it runs. It acts only through the API and the scripted model,
// since the session's folder may be out of the test's reach.
import { join } from 'node:path';
import { expect } from 'vitest';
import { untilAnswered } from '../../src/client/retry.ts';
import { gate, pausedText } from '../model/scripts.ts';
import type { Script } from '../model/server.ts';
import { runsCommands } from '../rig/bash.ts';
import { type FollowedSession, startSession } from '../rig/sessions.ts';
import type { World } from '../rig/world.ts';

export interface Setting {
  /** With its hub running. */
  world: World;
  /** The folder to furnish, which the session starts in or from; by default the world's project. */
  project?: string;
  /** Added to the input of `sessions.create`. */
  input?: object;
  /** By default the hub is killed and started again. */
  link?: { cut(): unknown; restore(): unknown };
  filesAreViewOnly?: boolean;
}

const LONG_PROMPT = 'Take your time';
const SERVER = `require('node:http')
  .createServer((request, response) => response.end('Served ' + request.url))
  .listen(process.env.PORT, '127.0.0.1');
`;

const base64 = (text: string) => Buffer.from(text).toString('base64');

function furnish(world: World, project: string) {
  world.write(join(project, 'notes.txt'), 'First line\n');
  world.write(join(project, 'server.cjs'), SERVER);
  world.write(join(project, '.claude/launch.json'), {
    configurations: [{ name: 'app', program: 'server.cjs' }],
  });
  world.commitAll(project);
}

async function fileText({ api }: World, id: string, path: string) {
  return Buffer.from((await api.files.open({ id, path })).base64!, 'base64').toString();
}

async function conversation(session: FollowedSession) {
  await session.sees('Echo: Hello');
  expect(await session.settled()).toMatchObject({ state: 'done', pending: [] });
  expect(session.texts('user')).toEqual(['Hello']);
}

async function approval(session: FollowedSession) {
  const command = 'echo Second line >> notes.txt';
  await session.send(`$ ${command}`);
  expect(await session.answer()).toMatchObject({ tool: 'Bash', input: { command } });
  await session.sees('Ran it');
  await session.settled();
  expect(session.ofKind('tool').map(({ tool }) => tool?.status)).toEqual(['ok']);
}

async function changes({ api }: World, id: string) {
  const { files } = await api.changes.list({ id, scope: 'session' });
  expect(files).toMatchObject([{ path: 'notes.txt', added: 1, removed: 0 }]);
  const [before, after] = [files[0].before?.blob, files[0].after?.blob];
  const { text } = await api.changes.hunks({ id, scope: 'session', before, after });
  expect(text).toContain('+Second line');
}

async function workspaceFiles(world: World, id: string, areViewOnly: boolean) {
  const { files } = world.api;
  expect((await files.list({ id, path: '.' })).entries?.files).toContain('notes.txt');
  const path = 'notes.txt';
  const { version, readOnly } = await files.open({ id, path });
  expect(readOnly !== null).toBe(areViewOnly);
  const before = await fileText(world, id, path);
  expect(before).toBe('First line\nSecond line\n');
  const saving = files.save({ id, path, base64: base64('Edited\n'), replaces: version });
  const [{ status }] = await Promise.allSettled([saving]);
  expect(status).toBe(areViewOnly ? 'rejected' : 'fulfilled');
  expect(await fileText(world, id, path)).toBe(areViewOnly ? before : 'Edited\n');
}

/** Returns a check that the same shell still answers. */
async function terminal(world: World, id: string) {
  const { terminalId } = await world.api.terminals.open({ id });
  async function expectOutput(command: string, output: string) {
    await world.api.terminals.write({ id, terminalId, data: `${command}\r` });
    const screen = async () => (await world.api.terminals.read({ id, terminalId })).data;
    await expect.poll(screen).toContain(output);
  }
  await expectOutput('kept=42; echo "found:$(ls notes.*)"', 'found:notes.txt');
  return () => expectOutput('echo "kept:$kept"', 'kept:42');
}

async function preview({ api }: World, id: string) {
  await api.previews.start({ id, name: 'app' });
  const server = async () => (await api.previews.list({ id })).servers[0];
  await expect.poll(server).toMatchObject({ state: 'running' });
  const { url } = await api.previews.open({ id, name: 'app' });
  const { search } = new URL(url);
  expect(await (await fetch(new URL(`/page${search}`, url))).text()).toBe(`Served /page${search}`);
  // Only a server with a port of its own on the hub's machine is open to its other users.
  const { host, sandbox } = await api.sessions.get({ id });
  expect((await fetch(new URL('/page', url))).status).toBe(
    host === 'local' && !sandbox ? 200 : 403,
  );
}

/** The body of a test. `setUp` must give the world's model the script. */
export async function expectBehaviour(setUp: (script: Script) => Promise<Setting>) {
  const [pause, wentOn] = [gate(), gate()];
  const setting = await setUp((request) => {
    if (request.prompt === LONG_PROMPT) return [{ text: pausedText('Before', pause, ' after') }];
    if (request.prompt === 'And then') wentOn.open();
    return runsCommands(request);
  });
  const { world, project = world.project, input, filesAreViewOnly = false } = setting;
  const link = setting.link ?? { cut: () => world.killHub(), restore: () => world.startHub() };
  furnish(world, project);
  const session = await startSession(world, 'Hello', { cwd: project, mode: 'default', ...input });
  const { id } = session;

  await conversation(session);
  await approval(session);
  await changes(world, id);
  await workspaceFiles(world, id, filesAreViewOnly);
  const [expectSameShell] = await Promise.all([terminal(world, id), preview(world, id)]);

  // With the link cut, a turn ends and the queued one starts.
  await session.send(LONG_PROMPT);
  await session.sees('Before');
  await session.send('And then');
  await link.cut();
  pause.open();
  await wentOn.opened;
  await link.restore();
  await session.sees('Echo: And then');
  await session.settled();
  expect(session.texts('assistant').slice(-2)).toEqual(['Before after', 'Echo: And then']);
  expect(session.texts('user').slice(-2)).toEqual([LONG_PROMPT, 'And then']);
  const rows = () => untilAnswered(() => world.api.sessions.list({}));
  await expect.poll(rows).toContainEqual(expect.objectContaining({ id, state: 'done' }));
  await expectSameShell();
  return session;
}
