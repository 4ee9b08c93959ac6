import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import WebSocket from 'ws';
import { Database, openPrivately } from '../src/node/database.ts';
import { PAGE_BYTES } from '../src/node/write-ahead-log.ts';
import { assertSound, HOST, reading } from '../src/storage/databases.ts';
import { startSession } from './rig/sessions.ts';
import { startRopewalk } from './rig/start.ts';

/** Overwrites the first page of a table or an index. */
function spoil(path: string, name: string) {
  const sql = 'SELECT rootpage FROM sqlite_schema WHERE name = ?';
  const { rootpage } = reading(path, (db) => db.prepare(sql).get(name));
  const start = (rootpage - 1) * PAGE_BYTES;
  writeFileSync(path, readFileSync(path).fill('?', start, start + PAGE_BYTES));
}

test('a repair that loses the latest writes revives no revoked credential', async () => {
  const world = await startRopewalk();
  const { api } = world;
  const pairDevice = async () => {
    const { code, deviceId } = await api.devices.pair({});
    await fetch(`${world.url}/sign-in`, { method: 'POST', body: JSON.stringify({ code }) });
    return deviceId;
  };
  const [retainedId, revokedId] = [await pairDevice(), await pairDevice()];
  const pairComputer = async (name: string) => {
    const body = JSON.stringify({ code: (await api.hosts.pair({ name })).code });
    return (await (await fetch(`${world.url}/dial`, { method: 'POST', body })).json()).secret;
  };
  const secrets = await Promise.all(['retained', 'removed', 'paired-again'].map(pairComputer));
  const schedule = 'Nightly';
  const when = { kind: 'cron', expression: '0 3 1 7 *' } as const;
  await api.schedules.create({ name: schedule, prompt: 'Check', cwd: world.project, when });
  await api.schedules.issueToken({ schedule });
  await api.schedules.setWebhook({ schedule });
  const path = join(world.env.ROPEWALK_HOME, 'private/hub.db');
  const beforeRevocation = reading(path, (db) => db.serialize());
  await api.devices.revoke({ deviceId: revokedId });
  await world.json('host', 'rm', 'removed');
  await pairComputer('paired-again');
  await api.schedules.revokeToken({ schedule });
  await api.schedules.setWebhook({ schedule, newSecret: true });
  await world.stopHub();

  rmSync(`${path}-wal`, { force: true });
  writeFileSync(path, beforeRevocation);
  spoil(path, 'layouts');
  expect((await world.json('repair')).databases).toHaveLength(1);
  await world.startHub();
  expect((await api.devices.list()).map(({ id }) => id)).toEqual([retainedId]);
  expect(await api.schedules.get({ schedule })).toMatchObject({ api: null, github: null });
  const canDialIn = async (secret: string) => {
    const headers = { authorization: `Bearer ${secret}` };
    const socket = new WebSocket(`${world.url.replace('http', 'ws')}/dial`, { headers });
    const isOpen = await once(socket, 'open').then(Boolean, () => false);
    socket.terminate();
    return isOpen;
  };
  expect(await Promise.all(secrets.map(canDialIn))).toEqual([true, false, false]);
}, 120_000);

test('a killed hub keeps what it acknowledged; damaged databases are named, kept and repaired', async () => {
  const world = await startRopewalk();
  const { api } = world;
  const inPrivate = (name: string) => join(world.env.ROPEWALK_HOME, 'private', name);
  const session = await startSession(world, 'Once only');
  const { id } = session;
  await session.settled();

  const { pid } = await api.hub.status();
  const hubIsGone = once(connect(Number(new URL(world.url).port), '127.0.0.1').resume(), 'close');
  const acknowledged: string[] = [];
  for (const name of Array.from({ length: 30 }, (_, index) => `Section ${index}`)) {
    const body = JSON.stringify({ name });
    const headers = { authorization: `Bearer ${world.token}`, 'content-type': 'application/json' };
    fetch(`${world.url}/api/sections`, { method: 'POST', headers, body }).then(
      ({ ok }) => ok && acknowledged.push(name) === 5 && process.kill(pid, 'SIGKILL'),
      () => {},
    );
  }
  await hubIsGone.catch(() => {});
  await world.startHub();
  const sections = await api.sections.list();
  expect(sections.map(({ name }) => name)).toEqual(expect.arrayContaining(acknowledged));
  await world.stopHub();
  assertSound(inPrivate('hub.db'));

  // As if the write that marked the message had been lost.
  const db = new Database(inPrivate('host.db'), HOST.migrations);
  db.run("UPDATE messages SET state = 'queued'");
  db.flush().close();
  spoil(inPrivate('host.db'), 'processes');
  const hubBytes = readFileSync(inPrivate('hub.db')).fill('?', 0, 100);
  writeFileSync(inPrivate('hub.db'), hubBytes);
  for (const name of ['hub.lock', 'host.lock', 'hub.json', 'host.json', 'connection.json']) {
    writeFileSync(inPrivate(name), 'garbage '.repeat(100));
  }
  writeFileSync(inPrivate('token'), world.token.slice(0, 2));

  expect(await world.run(['serve', '--no-open'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/hub\.db is damaged.*`ropewalk repair`/),
  });
  const checks = JSON.parse((await world.run(['doctor', '--json'])).stdout);
  const failed = checks.filter(({ status }) => status === 'error').map(({ name }) => name);
  expect(failed).toEqual(['hub.db', 'host.db', 'connection.json']);
  const { databases, replaced } = await world.json('repair');
  expect(databases).toMatchObject([{ incomplete: [] }, { incomplete: ['processes'] }]);
  expect(readFileSync(join(replaced, 'private/hub.db')).equals(hubBytes)).toBe(true);

  await world.startHub();
  expect(world.token).toHaveLength(43);
  expect(await world.json('section', 'ls')).toMatchObject(sections);
  const shown = await world.json('show', id);
  expect(shown.session).toMatchObject({ state: 'done', queued: 0 });
  expect(shown.items.map(({ kind }) => kind)).toEqual(['user', 'assistant', 'turn']);
  const hits = await world.json('search', 'only');
  await world.stopHub();

  // Damage that shows only in the middle of a query, in both caches and in a database.
  const cache = (name: string) =>
    inPrivate(
      `cache/${readdirSync(inPrivate('cache')).find((each) => each.startsWith(name) && each.endsWith('.db'))}`,
    );
  for (const [name, table] of [
    ['search', 'documents'],
    ['transcripts', 'transcripts'],
  ]) {
    const path = cache(name);
    const db = openPrivately(path);
    db.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    db.close();
    spoil(path, table);
  }
  spoil(inPrivate('host.db'), 'journal');
  await world.startHub();
  expect(await world.json('search', 'only')).toEqual(hits);
  expect((await world.run(['show', id])).stderr).toMatch(/host\.db is damaged.*`ropewalk repair`/);
  const told = JSON.parse((await world.run(['doctor', '--json'])).stdout).map(({ name }) => name);
  expect(told).toEqual(
    expect.arrayContaining(['Cache of search', 'Cache of transcripts', 'Records']),
  );

  // A repair that is cut off between two renames leaves nothing to start on, until it is finished.
  rmSync(inPrivate('replaced'), { recursive: true });
  writeFileSync(inPrivate('replaced'), 'in the way');
  expect((await world.run(['repair'])).code).toBe(1);
  expect((await world.run(['serve', '--no-open'])).stderr).toContain('`ropewalk repair` finishes');
  rmSync(inPrivate('replaced'));
  await world.json('repair');
  await world.startHub();
  // The transcript still has the conversation.
  expect((await world.json('show', id)).items).toMatchObject(
    shown.items.slice(0, 2).map(({ id, text }) => ({ id, text })),
  );
  expect(world.model.requests.filter(({ prompt }) => prompt === 'Once only')).toHaveLength(1);
}, 120_000);
