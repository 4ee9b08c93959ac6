import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import { connect } from '../src/client/connection.ts';
import { callTool } from './model/scripts.ts';
import { rowsIn, use, usesTools } from './rig/agent-tools.ts';
import { ownPort } from './rig/ports.ts';
import { startSession } from './rig/sessions.ts';
import { startRopewalk } from './rig/start.ts';
import { makeCertificate, PUBLIC_NAME } from './rig/tls.ts';

const redeem = (world, code) =>
  fetch(`${world.url}/sign-in`, { method: 'POST', body: JSON.stringify({ code }) });

async function pairedDevice(world, ...options: string[]) {
  const { code, deviceId } = await world.json('pair', ...options);
  const { token } = await (await redeem(world, code.toLowerCase())).json();
  expect((await redeem(world, code)).status).toBe(401);
  const states = [];
  const onState = (state) => states.push(state);
  const connection = connect({ url: world.url, token, WebSocket: WebSocket as any, onState });
  onTestFinished(() => connection.close());
  return { api: connection.api, token, deviceId, states };
}

test("a turn that a remote device starts sees only that device's sessions", async () => {
  const world = await startRopewalk({ script: usesTools });
  const hidden = await world.api.sessions.create({ cwd: world.project, title: 'Private' });
  await world.json('config', 'set', 'remoteControlNewSessions', 'true');
  await world.api.sessions.create({ cwd: world.project, title: 'Shared' });
  const session = await startSession(world, 'Hello');
  await session.settled();
  const phone = await pairedDevice(world);
  const fromPhone = {
    ...session,
    send: async (text) => (await phone.api.messages.send({ id: session.id, text })).messageId,
  };
  const parseTitles = (text: string) => new Set(rowsIn(text).map(({ title }) => title));

  expect(parseTitles(await use(fromPhone, 'list_sessions'))).toEqual(new Set(['Shared']));
  expect(await use(fromPhone, 'read_session', { id: hidden.id })).toContain('No session that you');
  const env = { ...world.env, ROPEWALK_SESSION: session.id };
  const runInside = (...args: string[]) => world.run(args, { env });
  expect((await runInside('show', hidden.id)).stderr).toContain('No session connected to Remote');
  expect((await runInside('new', 'Read it for me')).stderr).toContain('paired as owner');
  const board = spawn(process.execPath, [world.cliPath, 'ls', '--watch', '--json'], { env });
  onTestFinished(() => void board.kill());
  await world.api.sessions.markSeen({ id: hidden.id, unread: true });
  await phone.api.messages.send({ id: session.id, text: 'Again' });
  for await (const line of createInterface(board.stdout)) {
    expect(line).not.toContain(hidden.id);
    if (JSON.parse(line).some(({ state }) => state === 'done')) break;
  }
  expect(board.exitCode).toBeNull();
  await session.sees('Again');
  await session.settled();

  expect(parseTitles(await use(session, 'list_sessions'))).toEqual(new Set(['Private', 'Shared']));
  expect((await runInside('ls')).stdout).toContain('Private');
}, 120_000);

test('a remote device reaches only connected sessions, and is cut off when either ends', async () => {
  const world = await startRopewalk({ script: callTool('Bash', { command: 'touch made' }) });
  const hidden = await startSession(world, 'Private walrus');
  await hidden.settled();
  await world.json('config', 'set', 'remoteControlNewSessions', 'true');
  const shared = await startSession(world, 'Shared walrus');
  const [request] = (await shared.settled()).pending;
  const { id } = shared;
  const phone = await pairedDevice(world);
  const { api } = phone;

  expect((await api.sessions.list({ all: true })).map((each) => each.id)).toEqual([id]);
  const found = async (among?) =>
    (await api.history.search({ query: 'walrus', wait: true, among })).hits.map(
      (hit) => hit.sessionId,
    );
  await expect.poll(() => found()).toEqual([id]);
  expect(await found([hidden.id])).toEqual([]);

  await api.requests.settle({ id, requestId: request.id, answer: { type: 'allow' } });
  await shared.sees('Tool said');
  expect(world.read('made')).toBe('');
  expect((await world.json('fork', id)).remoteControl).toBe(true);
  expect((await world.json('fork', hidden.id)).remoteControl).toBe(false);

  const [list, conversation] = [await api.sessions.watch(), await api.conversation.watch({ id })];
  const drained = (async () => {
    while (!(await conversation.next()).done);
  })().catch((error) => error.message);
  await list.next();
  await world.json('remote', 'off', id);
  expect(await drained).toContain('no longer connected');
  for await (const { removed } of list) if (removed.includes(id)) break;

  const laptop = await pairedDevice(world, '--owner', '--name', '<b>Café</b>');
  expect(await laptop.api.sessions.list({ all: true })).toHaveLength(4);
  await expect(laptop.api.hub.signInCode()).rejects.toThrow('paired device');
  await world.json('restart');
  await expect
    .poll(() => world.api.devices.list())
    .toMatchObject([{ role: 'remote', connected: true }, { name: '<b>Café</b>' }]);
  const headers = { authorization: `Bearer ${phone.token}` };
  const events = (await fetch(`${world.url}/api/events`, { headers })).text().catch(() => 'cut');
  await world.json('device', 'revoke', phone.deviceId.slice(0, 8));
  expect(await events).toBe('cut');
  await expect.poll(() => phone.states.at(-1)).toBe('refused');
  const stored = ['hub.db', 'hub.db-wal'].map((name) =>
    readFileSync(join(world.env.ROPEWALK_HOME, 'private', name), 'latin1'),
  );
  expect(stored.join()).not.toContain(laptop.token);
});

test('Ropewalk serves TLS itself, takes up a renewed certificate, and refuses what cannot work', async () => {
  const world = await startRopewalk();
  const port = await ownPort();
  const url = `https://${PUBLIC_NAME}:${port}`;
  const access = ({ certFile, keyFile }, address = url) =>
    world.api.access.set({ url: address, tls: { certFile, keyFile, bind: '127.0.0.1' } });
  async function status({ ca }, extra = {}) {
    const headers = {
      host: `${PUBLIC_NAME}:${port}`,
      authorization: `Bearer ${world.token}`,
      ...extra,
    };
    const options = { host: '127.0.0.1', servername: PUBLIC_NAME, port, ca, headers, agent: false };
    const [response] = await once(https.get({ ...options, path: '/api/status' }), 'response');
    return response.resume().statusCode;
  }
  const first = makeCertificate(world);
  const other = makeCertificate(world, 'other.example');
  await expect(access(first, 'http://example.com')).rejects.toThrow('must start with https://');
  await expect(access(first, `${url}/ropewalk`)).rejects.toThrow('with no path');
  await expect(access(other)).rejects.toThrow(`is for DNS:other.example, not ${PUBLIC_NAME}`);
  await access(first);
  await expect(access({ ...first, keyFile: other.keyFile })).rejects.toThrow('cannot serve');

  await expect.poll(() => status(first)).toBe(200);
  expect(await status(first, { origin: 'https://example.com' })).toBe(403);
  expect(await status(first, { host: 'localhost' })).toBe(403);
  const renewed = makeCertificate(world);
  expect(await status(renewed)).toBe(200);
  await world.json('restart');
  await expect.poll(() => status(renewed)).toBe(200);
  expect((await world.json('pair')).url).toMatch(`${url}/#code=`);
  await world.json('access', 'off');
  await expect(status(renewed)).rejects.toThrow('ECONNREFUSED');
});
