import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, symlinkSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { isRunning } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';

const program = join(import.meta.dirname, 'fixtures/dev-server.mjs');

/** Unlike `fetch`, it sends any path and any header as given. */
async function ask(url: string, path: string, headers = {}) {
  const [response] = await once(get(url, { path, headers, agent: false }), 'response');
  return response;
}
const body = async (url: string, path = '/') => text(await ask(url, path));
const status = async (url: string, path: string, headers = {}) =>
  (await ask(url, path, headers)).resume().statusCode;

async function startStranger(port = 0) {
  const server = createServer((_, response) => response.end('Somebody else'));
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as any).port as number;
}

test('dev servers show their true state, and a preview reaches only its own', async () => {
  const world = await borrowRopewalk();
  const taken = await startStranger();
  const configurations = [
    { name: 'app', program, port: taken, env: { GREETING: 'Hello' } },
    { name: 'own port', program, args: ['0'], env: { GREETING: 'Elsewhere' } },
    { name: 'fixed', program, port: taken, autoPort: false },
    { name: 'broken', runtimeExecutable: 'sh', runtimeArgs: ['-c', 'echo Oh no >&2; exit 4'] },
    { name: 'missing', runtimeExecutable: 'no-such-program' },
    { name: 'attached', url: `http://localhost:${taken}/start` },
    { name: 'hub', url: world.url },
  ];
  world.write('.claude/launch.json', { configurations });
  const { id } = await world.api.sessions.create({ cwd: world.project });
  const { previews } = world.api;
  const server = async (name) =>
    (await previews.list({ id })).servers.find((s) => s.name === name)!;
  async function start(name: string) {
    await previews.start({ id, name });
    await expect.poll(async () => (await server(name)).state).not.toBe('starting');
    return server(name);
  }
  const urlOf = async (name) => (await previews.open({ id, name })).url;
  const logOf = async (name) => (await previews.logs({ id, name })).text;
  async function pidOf(name: string) {
    await expect.poll(() => logOf(name)).toMatch(/^pid \d+ /);
    return Number((await logOf(name)).split(' ')[1]);
  }

  const stale = previews.start({ id, name: 'app', command: 'what was shown earlier' });
  await expect(stale).rejects.toThrow('.claude/launch.json has changed');
  const { url, port } = await world.json('dev', 'start', id);
  expect(port).not.toBe(taken);
  expect(await body(url)).toBe('<h1>Hello stranger</h1>');
  expect((await world.run(['dev', 'logs', id])).stdout).toMatch(/^pid \d+ at/);
  expect((await world.run(['dev', 'ls', id])).stdout).toContain(url);

  const socket = { connection: 'upgrade', upgrade: 'websocket' };
  const [, upgraded] = await once(get(url, { headers: socket }), 'upgrade');
  upgraded.end();
  await expect.poll(() => logOf('app')).toContain('A socket was closed');
  for (const foreign of [{ host: 'rebound.example' }, { origin: 'https://other.example' }]) {
    expect(await status(url, '/', foreign)).toBe(403);
    expect(await status(url, '/', { ...foreign, ...socket })).toBe(403);
  }
  expect(await body(url, `http://127.0.0.1:${taken}/`)).toBe('<h1>Hello stranger</h1>');

  const upload = randomBytes(3_000_000);
  const echo = await fetch(`${url}echo`, { method: 'POST', body: upload });
  expect(upload.equals(Buffer.from(await echo.arrayBuffer()))).toBe(true);

  // An endless response that nobody reads comes to a halt in the server.
  const unread = await ask(url, '/flood');
  const amounts: string[] = [];
  await expect
    .poll(async () => amounts.unshift(await body(url, '/flooded')) > 5 && amounts[0] === amounts[5])
    .toBe(true);
  expect(Number(amounts[0])).toBeLessThan(64 * 2 ** 20);
  unread.destroy();

  await body(url, '/close');
  await startStranger(port);
  expect(await status(url, '/')).toBe(502);
  expect(await server('app')).toMatchObject({ state: 'starting', port: null });
  const pid = await pidOf('app');
  expect(await world.json('dev', 'stop', id)).toEqual({ stopped: ['app'] });
  expect(isRunning(pid)).toBe(false);

  expect((await start('own port')).state).toBe('running');
  const elsewhere = await urlOf('own port');
  expect(elsewhere).not.toBe(url);
  expect(await body(elsewhere)).toBe('<h1>Elsewhere stranger</h1>');
  expect(await status(elsewhere, '/crash')).toBe(502);
  await expect.poll(() => server('own port')).toMatchObject({ state: 'failed', exitCode: 3 });

  expect((await start('fixed')).problem).toContain(`Port ${taken} is in use`);
  expect((await start('missing')).problem).toContain('"no-such-program" was not found');
  expect(await world.run(['dev', 'start', id, 'broken'])).toMatchObject({
    code: 1,
    stdout: "sh -c 'echo Oh no >&2; exit 4'\n",
    stderr: 'Oh no\nIt exited with code 4.\n',
  });
  await start('attached');
  expect(await urlOf('attached')).toMatch(/\/start$/);
  expect(await body(await urlOf('attached'))).toBe('Somebody else');
  await start('hub');
  await expect(urlOf('hub')).rejects.toThrow('Ropewalk itself');

  await start('app');
  const again = await pidOf('app');
  await world.api.sessions.end({ id });
  expect(isRunning(again)).toBe(false);
  expect((await server('app')).state).toBe('stopped');

  rmSync(join(world.project, '.claude/launch.json'));
  world.write('index.html', 'Home');
  world.write('é é/index.html', 'Accents');
  symlinkSync(world.write('.env', 'secret'), join(world.project, 'hidden.txt'));
  symlinkSync(world.write('../outside.txt', 'secret'), join(world.project, 'out.txt'));
  expect(await start('static')).toMatchObject({ state: 'running', port: null });
  const site = await urlOf('static');
  const { search } = new URL(site);
  expect(await (await fetch(site)).text()).toBe('Home');
  for (const path of ['/', '/index.html', '/?ropewalk-key=wrong', '/.ropewalk/changes']) {
    expect(await status(site, path), path).toBe(403);
  }
  const { headers } = await ask(site, `/${search}`, { 'sec-fetch-mode': 'navigate' });
  expect(headers.location).toBe(new URL('/', site).href);
  const cookieHeaders = { cookie: headers['set-cookie'][0].split(';')[0] };
  const accented = await fetch(new URL('/é é', site), { headers: cookieHeaders });
  expect(await accented.text()).toBe('Accents');
  const large = randomBytes(3_000_000);
  world.write('large.bin', large);
  const download = await fetch(new URL(`/large.bin${search}`, site));
  expect(large.equals(Buffer.from(await download.arrayBuffer()))).toBe(true);
  for (const path of ['/.env', '/%2eenv', '/hidden.txt', '/out.txt', '/..%2foutside.txt', '/%00']) {
    expect(await status(site, path, cookieHeaders), path).toBe(404);
  }
  expect(await status(site, `/${search}`, { host: 'rebound.example' })).toBe(403);
});
