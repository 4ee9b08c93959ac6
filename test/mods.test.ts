import { spawn } from 'node:child_process';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import { connect } from '../src/client/connection.ts';
import { byName } from '../src/core/format.ts';
import { asking, use, usesTools } from './rig/agent-tools.ts';
import { writeMod } from './rig/mods.ts';
import { startSession } from './rig/sessions.ts';
import { startRopewalk, testWorld } from './rig/start.ts';

/** It marks every prompt, so the model's echo tells which mods a session has. */
const marking = (mark: string) => `export function register(on) {
  on('prompt.submit', ($, e, next) =>
    next(e.text.startsWith('use ') ? e : { ...e, text: e.text + ' [${mark}]' }));
}
`;

const filesOf = (name: string, mark = name) => ({
  '.claude-plugin/plugin.json': `\uFEFF{\r\n"name": "${name}", "description": "Café"\r\n}\r\n`,
  'hooks/hooks.json': '\uFEFF{"modules": ["./register.ts"]}\r\n',
  'hooks/register.ts': marking(mark),
});

function folderWith(world, path: string, files: object) {
  const folder = join(world.root, path);
  for (const [file, text] of Object.entries(files)) world.write(join(folder, file), text);
  return folder;
}

async function marksIn(session) {
  const id = await session.send('Which');
  const since = ({ items }) => items.slice(items.findIndex((each) => each.id === id) >>> 0);
  const view = await session.until((now) => since(now).some(({ kind }) => kind === 'turn'));
  const { text } = since(view).find(({ kind }) => kind === 'assistant');
  return [...text.matchAll(/\[(\w+)\]/g)].map(([, mark]) => mark).sort(byName);
}

test('mods are installed as shown, and switched and removed in running sessions', async () => {
  const world = await startRopewalk({ script: usesTools, env: { IS_SANDBOX: '1' } });
  const { mods } = world.api;
  const add = async (from: string, more = {}) => {
    const { review } = await mods.review({ from, ...more });
    return mods.install({ hash: review.hash, ...more });
  };
  world.commitAll();
  const session = await startSession(world, undefined, { mode: 'bypassPermissions' });
  expect(await marksIn(session)).toEqual([]);
  const { pid } = session.view.session;

  const knot = folderWith(world, 'knot $(x)', filesOf('knot'));
  const unasked = await world.run(['mod', 'add', knot]);
  expect(unasked).toMatchObject({ code: 1, stdout: expect.stringContaining('not sandboxed') });
  expect(unasked.stdout).toContain(marking('knot'));
  const { review } = await mods.review({ from: knot });
  world.write(join(knot, 'hooks/register.ts'), marking('swapped'));
  await mods.install({ hash: review.hash });
  expect(await marksIn(session)).toEqual(['knot']);
  expect((await mods.review({ from: knot })).review.discardsEdits).toBe(false);

  symlinkSync(join(world.env.ROPEWALK_HOME, 'private/token'), join(knot, 'token'));
  await expect(add(knot)).rejects.toThrow('token is a link out of the mod');
  const broken = folderWith(world, 'broken', { ...filesOf('broken'), 'hooks/register.ts': '((' });
  await expect(add(broken)).rejects.toThrow('hooks/register.ts does not parse');

  // A marketplace in git, whose entry leads to another repository.
  const hitch = folderWith(world, 'hitch', filesOf('hitch'));
  const plugins = [{ name: 'hitch', source: { source: 'url', url: `file://${hitch}` } }];
  const shop = folderWith(world, 'shop', { '.claude-plugin/marketplace.json': { plugins } });
  for (const folder of [hitch, shop]) world.commitAll(folder);
  const from = `file://${shop}#main`;
  expect((await mods.review({ from })).offers).toMatchObject([{ name: 'hitch' }]);
  await add(from, { plugin: 'hitch', cwd: shop });
  expect(await marksIn(session)).toEqual(['knot']);
  const worktree = join(world.root, 'worktree');
  world.git(['worktree', 'add', '--quiet', worktree]);
  writeMod(world, 'own', marking('own'));
  await mods.switch({ name: 'hitch', on: true, cwd: worktree });
  await mods.switch({ name: 'knot', on: false });
  expect(await marksIn(session)).toEqual(['hitch', 'own']);
  expect(await world.json('mod', 'ls')).toMatchObject([
    { name: 'hitch', everywhere: false, exceptions: [shop, world.project] },
    { name: 'knot', everywhere: false, description: 'Café' },
    { name: 'own@skills-dir', keeper: 'claude-code', everywhere: true },
  ]);

  await mods.switchSession({ id: session.id, on: false });
  expect(await marksIn(session)).toEqual([]);
  await mods.switchSession({ id: session.id, on: true });
  await mods.remove({ name: 'hitch' });
  expect(existsSync(join(world.env.ROPEWALK_HOME, 'private/mods/hitch'))).toBe(false);
  await mods.switch({ name: 'knot', on: true });
  expect(await marksIn(session)).toEqual(['knot', 'own']);
  expect(await marksIn(await startSession(world, undefined, { mods: false }))).toEqual([]);

  // Bypassing permissions does not skip the request, and a phone cannot grant it.
  expect(await use(session, 'read_mod_guide', { search: 'seven_day' })).toMatch(/^\d+: .*seven/m);
  await use(session, 'write_mod', { name: 'knot', files: { 'hooks/register.ts': marking('new') } });
  expect(await marksIn(session)).toEqual(['knot', 'own']);
  // An edit after the draft was made, which installing the draft discards.
  const { hash } = await mods.source({ name: 'knot' });
  await mods.edit({ name: 'knot', hash, path: 'hooks/register.ts', text: marking('edited') });
  await session.send(asking('install_mod', { name: 'knot' }));
  const [request] = (await session.until((view) => view.session.pending[0])).session.pending;
  expect(request).toMatchObject({ rules: [], input: { changed: ['hooks/register.ts'] } });
  expect(request.reason).toContain('edits are lost');
  await world.json('remote', 'on', session.id);
  const body = JSON.stringify({ code: (await world.json('pair')).code });
  const { token } = await (await fetch(`${world.url}/sign-in`, { method: 'POST', body })).json();
  const phone = connect({ url: world.url, token, WebSocket: WebSocket as any });
  onTestFinished(() => phone.close());
  const approval = { id: session.id, requestId: request.id, answer: { type: 'allow' } } as const;
  await expect(phone.api.requests.settle(approval)).rejects.toThrow('Only the owner');
  await session.answer();
  await session.sees('knot is installed, and loaded');
  await session.settled();
  expect(await marksIn(session)).toEqual(['new', 'own']);
  expect(session.view.session.pid).toBe(pid);
  const { commands } = await world.api.sessions.prepare({ cwd: world.project });
  expect(commands.map(({ name }) => name)).not.toContain('plugin-authoring');

  const drafts = join(world.env.ROPEWALK_HOME, 'private/cache/mod-drafts', session.id);
  await world.api.sessions.remove({ id: session.id });
  expect(existsSync(drafts)).toBe(true);
  await world.api.trash.empty({});
  expect(existsSync(drafts)).toBe(false);
}, 180_000);

test("an administrator's settings decide which sources are installed and loaded", async () => {
  const world = await testWorld();
  const [allowed, other] = ['allowed', 'other'].map((name) =>
    folderWith(world, name, filesOf(name)),
  );
  const administer = (settings) =>
    world.write(`${world.root}/policy/managed-settings.json`, settings);
  administer({ strictKnownMarketplaces: [{ source: 'directory', path: allowed }] });
  // Only Ropewalk sees this /etc.
  const etc = ['passwd', 'hosts'].flatMap((name) => ['--ro-bind', `/etc/${name}`, `/etc/${name}`]);
  const policy = ['--ro-bind', `${world.root}/policy`, '/etc/claude-code'];
  const serve = [process.execPath, world.cliPath, 'serve', '--port', '0', '--no-open'];
  const mounts = ['--dev-bind', '/', '/', '--tmpfs', '/etc', ...etc, ...policy];
  const hub = spawn('bwrap', [...mounts, ...serve], { env: world.env });
  for await (const line of createInterface(hub.stdout)) if (line.includes('#token=')) break;
  hub.stdout.resume();

  for (const source of [other, 'example:usage-line']) {
    await expect(world.json('mod', 'add', source, '--yes')).rejects.toThrow('do not allow this');
  }
  await world.json('mod', 'add', allowed, '--yes');

  // With this setting, Claude Code does not start at all if it is given a mod.
  administer({ disableSideloadFlags: true });
  const { id } = await world.json('new', 'Which');
  await world.json('wait', id);
  const { stdout } = await world.run(['show', id]);
  expect(stdout).toMatch(/No mod is loaded.*disableSideloadFlags/);
  expect(stdout).toMatch(/Echo: Which$/m);
}, 180_000);
