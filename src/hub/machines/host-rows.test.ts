import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Database } from '../../node/database.ts';
import { SessionList } from '../../node/session-list.ts';
import { HUB_MIGRATIONS } from '../migrations.ts';
import { HostRows } from './host-rows.ts';
import { StoredRows } from './stored-rows.ts';

const fill = (names: string, value: unknown) =>
  Object.fromEntries(names.split(' ').map((name) => [name, value]));

const claim = (fields: object) => ({
  ...fill('claudeSessionId title label project cwd model', 'x'),
  ...fill('archived pinned derived live remote', false),
  ...fill('branch parentId sectionId readOnly desktop goal actualModel', null),
  ...fill('failure activity pid turnStartedAt', null),
  ...fill('extraDirs pending background', []),
  ...fill('queued lastActivityAt', 0),
  usage: fill('tokens costUsd workMs', 0),
  host: 'local',
  effort: 'low',
  mode: 'default',
  origin: 'terminal',
  state: 'idle',
  ...fields,
});

test('a host speaks only for its own sessions', () => {
  const list: any = new SessionList();
  const [local, far] = ['local', 'far'].map(
    (name) => new HostRows(name, list, undefined, () => {}),
  );
  const tell = (rows: HostRows, fields: object) => rows.put(rows.parse(claim(fields))!);
  const [ours, child, early, shared] = Array.from({ length: 4 }, () => randomUUID());

  tell(local, { id: ours });
  tell(far, { id: ours, state: 'needs-you', origin: 'ropewalk' });
  far.markUnreachable();
  far.remove(ours);
  expect(list.get(ours)).toMatchObject({ host: 'local', state: 'idle' });
  expect(far.parse(claim({ id: ours.slice(0, 8) }))).toBeUndefined();
  expect(far.parse(claim({ id: child, state: 'dancing' }))).toBeUndefined();

  tell(far, { id: child, parentId: ours });
  expect(list.get(child)).toMatchObject({ host: 'far', parentId: null });

  tell(far, { id: early });
  tell(far, { id: shared, origin: 'ropewalk' });
  for (const id of [early, shared]) tell(local, { id });
  expect([early, shared].map((id) => list.get(id).host)).toEqual(['local', 'far']);
});

test("a copy does not take the original's place when the hub starts again", () => {
  const folder = mkdtempSync(join(tmpdir(), 'ropewalk-rows-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const db = new Database(join(folder, 'hub.db'), HUB_MIGRATIONS);
  db.run("INSERT INTO hosts (name, kind, data) VALUES ('a', 'ssh', '{}'), ('b', 'ssh', '{}')");
  const start = (list: any) =>
    ['a', 'b'].map((name) => new HostRows(name, list, new StoredRows(db, name), () => {}));
  const id = randomUUID();
  for (const rows of start(new SessionList()).reverse()) {
    rows.put(rows.parse(claim({ id }))!);
    rows.markUnreachable();
  }
  const list = new SessionList();
  start(list);
  expect(list.get(id)).toMatchObject({ host: 'b', state: 'unreachable' });
});
