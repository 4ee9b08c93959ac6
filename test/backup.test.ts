import { spawn, spawnSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  watch,
  writeFileSync,
} from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fileEntry, pack } from '../src/host/sandbox/work/archive.ts';
import { Database } from '../src/node/database.ts';
import { assertSound, HUB } from '../src/storage/databases.ts';
import { gate } from './model/scripts.ts';
import { startSession } from './rig/sessions.ts';
import { startRopewalk, testWorld } from './rig/start.ts';
import { describeState, loadStoredState, storedText } from './rig/stored-state.ts';

test('a running hub is backed up and restored, and nothing that ran since runs again', async () => {
  const slow = gate();
  const world = await startRopewalk({
    async script({ prompt }) {
      if (prompt === 'Slow') await slow.opened;
      if (prompt === 'Endless') await new Promise(() => {});
      return `Echo: ${prompt}`;
    },
  });
  const { api } = world;
  await api.sections.create({ name: 'Before' });
  const { code, deviceId } = await api.devices.pair({});
  await fetch(`${world.url}/sign-in`, { method: 'POST', body: JSON.stringify({ code }) });
  const session = await startSession(world, 'Slow');
  const { id } = session;
  await world.model.asked(({ prompt }) => prompt === 'Slow');
  await session.send('Queued');

  const { file, sessions } = await world.json('backup', world.root);
  expect([sessions, statSync(file).mode & 0o777]).toEqual([1, 0o600]);
  expect(readdirSync(world.root).filter((name) => name.startsWith('.'))).toEqual([]);
  slow.open();
  await session.sees('Echo: Queued');
  await api.sections.create({ name: 'After' });
  await api.devices.revoke({ deviceId });
  const messageId = await session.send('Endless');
  await world.model.asked(({ prompt }) => prompt === 'Endless');

  const refusal = async (args: string[], env = {}) => {
    const { code, stderr } = await world.run(args, { env });
    expect(code).toBe(1);
    return stderr;
  };
  const archive = async (...entries) =>
    world.write('made.backup', gzipSync(await buffer(pack(entries))));
  const manifest = (format: number) => fileEntry('ropewalk-backup.json', `{"format":${format}}`);
  const token = fileEntry('private/token', 'x');
  const bytes = readFileSync(file);
  bytes[bytes.length - 6] ^= 1;
  expect(await refusal(['restore', world.write('bent', bytes), '--yes'])).toContain('is damaged');
  expect(await refusal(['restore', await archive(manifest(2), token)])).toContain('newer Ropewalk');
  const outside = await archive(manifest(1), fileEntry('attachments/../../x', ''));
  expect(await refusal(['restore', outside])).toContain('which no backup does');
  expect(await refusal(['backup', file])).toContain('is there already');
  for (const command of ['backup', 'restore']) {
    expect(await refusal([command, file], { ROPEWALK_SESSION: id })).toContain('Only a person');
  }
  expect(await refusal(['restore', file])).toContain('This stops the work that runs in');
  expect(await api.sessions.get({ id })).toMatchObject({ state: 'working' });

  const restored = await world.json('restore', file, '--yes');
  expect(restored).toMatchObject({ restarted: true, heldMessages: 0 });
  const sections = async () => (await world.json('section', 'ls')).map(({ name }) => name);
  expect(await sections()).toEqual(['Before']);
  expect(await api.devices.list()).toEqual([]);
  assertSound(join(restored.replaced, HUB.name));
  await api.messages.send({ id, messageId, text: 'Endless' });
  await session.ask('Go on');
  const all = ['Slow', 'Queued', 'Endless', 'Go on'];
  expect(session.texts('user')).toEqual(all);
  const asked = world.model.requests.map(({ prompt }) => prompt);
  expect(asked.filter((prompt) => all.includes(prompt))).toEqual(all);

  // What was replaced can itself be restored.
  await world.json('restore', restored.replaced, '--yes');
  expect(await sections()).toEqual(['Before', 'After']);
}, 120_000);

test('a backup brings all that is stored to another machine, where nothing starts by itself', async () => {
  const [old, world] = await Promise.all([testWorld(), testWorld()]);
  loadStoredState(old);
  const db = new Database(join(old.env.ROPEWALK_HOME, HUB.name), HUB.migrations);
  db.run("UPDATE schedules SET json = json_set(json, '$.nextRunAt', ?)", Date.now() - 1000);
  db.close();
  const passphraseFile = old.write('passphrase', 'correct horse\r\n');
  const { file } = await old.json('backup', old.root, '--passphrase-file', passphraseFile);
  expect(readFileSync(file, 'latin1')).toMatch(/^age-encryption\.org\/v1\n-> scrypt /);
  for (const folder of [old.env.ROPEWALK_HOME, old.env.CLAUDE_CONFIG_DIR]) {
    rmSync(folder, { recursive: true });
  }

  expect((await world.run(['restore', file])).stderr).toContain('is encrypted');
  const restoreWith = (passphrase: string) =>
    world.run(['restore', file, '--json', '--passphrase-file', world.write('key', passphrase)]);
  expect((await restoreWith('\n')).stderr).toContain('is empty');
  expect((await restoreWith('wrong')).stderr).toContain('cannot be decrypted with this passphrase');
  expect(JSON.parse((await restoreWith('correct horse')).stdout)).toMatchObject({
    restarted: false,
    heldMessages: 1,
    missingCredentials: [],
  });
  await world.startHub();
  expect((await world.api.sandboxes.status({})).keys).toEqual(['git.example.com']);
  const state = await describeState(world);
  const expected = JSON.parse(storedText('answers.json', old.root));
  expect(state.schedule.nextRunAt).toBeGreaterThan(Date.now());
  expect(state).toMatchObject({
    ...expected,
    sessions: expected.sessions.map(({ state: _, ...session }) => session),
    schedule: { ...expected.schedule, nextRunAt: expect.any(Number) },
    outbox: [{ text: 'When you wake', status: 'refused' }],
  });
  const { id } = state.sessions.find((each) => each.sectionId);
  await world.api.trash.restore({ trashedId: state.trash[0].id });
  const [folder] = readdirSync(join(world.env.CLAUDE_CONFIG_DIR, 'projects'));
  expect(folder).toContain('project');
  const to = state.items[0].id;
  // A turn from format 3 has no record of its own changes, so its files are overlaps.
  const { overlaps } = await world.api.rewinds.preview({ id, to });
  expect(overlaps.map(({ path }) => path)).toContain('notes.txt');
  expect(world.model.requests).toEqual([]);
});

test('an unencrypted backup has no credentials, and restore lists the missing ones', async () => {
  const [source, destination] = await Promise.all([testWorld(), testWorld()]);
  loadStoredState(source);
  const getPrivatePath = (name: string) => join(source.env.ROPEWALK_HOME, 'private', name);
  source.write(getPrivatePath('token'), 'made-up-install-token');
  source.write(getPrivatePath('connection.json'), '{"secret":"made-up-connection"}');
  const db = new Database(getPrivatePath('hub.db'), HUB.migrations);
  db.run("UPDATE notifier SET push_key = 'made-up-push-key'");
  const webhook = '{"secret":"made-up-webhook","events":[],"last":null}';
  db.run("UPDATE schedules SET json = json_set(json, '$.webhook', json(?))", webhook);
  db.close();
  const machineId = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
  const getPartialName = (pid: number) => `.ropewalk-backup-${machineId}-${pid}.partial`;
  for (const pid of [spawnSync('true').pid, process.pid]) {
    source.write(join(source.root, getPartialName(pid)), '');
  }

  const { file } = await source.json('backup', source.root);
  expect(readdirSync(source.root).filter((name) => name.startsWith('.'))).toEqual([
    getPartialName(process.pid),
  ]);
  const archive = gunzipSync(readFileSync(file)).toString('latin1');
  expect(archive).toContain('Look around');
  // The second alternative is the `auth` secret of the fixture's push subscription.
  expect(archive.match(/made-up[\w-]*|bKcIjfQJMjPJGaaaofOqZQ/g)).toBeNull();

  const { stdout } = await destination.run(['restore', file]);
  expect(stdout.split('\n').filter((line) => line.startsWith('- '))).toEqual(
    ['token is new', 'connect`', 'Telegram', 'Push', '"Nightly"', 'key set git.example.com'].map(
      (text) => expect.stringContaining(text),
    ),
  );
  expect(await source.json('restore', file)).toMatchObject({ missingCredentials: [] });
}, 120_000);

test('a killed backup leaves no plaintext, and the next one deletes its partial file', async () => {
  const world = await testWorld();
  loadStoredState(world);
  // Incompressible, so that writing it outlasts the kill.
  const attachment = world.write(join(world.env.ROPEWALK_HOME, 'attachments/large/data'), '');
  writeFileSync(attachment, randomBytes(64_000_000));
  const [directory, temporary] = ['backups', 'temporary'].map((name) => join(world.root, name));
  for (const path of [directory, temporary]) mkdirSync(path);
  const args = ['backup', directory, '--passphrase-file', world.write('key', 'correct horse')];
  const env = { ...world.env, TMPDIR: temporary };
  const backup = spawn(process.execPath, [world.cliPath, ...args], { env });
  const exited = once(backup, 'exit');
  const watcher = watch(directory, (event) => event === 'change' && backup.kill('SIGKILL'));
  expect(await exited.finally(() => watcher.close())).toEqual([null, 'SIGKILL']);

  const names = readdirSync(directory);
  expect(names).toEqual([expect.stringMatching(/^\..*\.partial$/)]);
  expect(readFileSync(join(directory, names[0]), 'latin1')).toMatch(/^age-encryption\.org/);
  expect(readdirSync(temporary)).toEqual([]);
  rmSync(attachment);
  const { file } = await world.json('backup', directory);
  expect(readdirSync(directory)).toEqual([basename(file)]);
});
