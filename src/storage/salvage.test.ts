import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { loadStoredDatabase } from '../../test/rig/stored-state.ts';
import { Damaged, Database } from '../node/database.ts';
import { assertOpenable } from '../node/state-database.ts';
import { PAGE_BYTES } from '../node/write-ahead-log.ts';
import { assertSound, HOST, HUB, reading } from './databases.ts';
import { salvage } from './salvage.ts';

const folder = mkdtempSync(join(tmpdir(), 'ropewalk-'));
afterAll(() => rmSync(folder, { recursive: true }));
let made = 0;
const newPath = () => join(folder, `${++made}.db`);

const rowsOf = (path: string) =>
  reading(path, (db) =>
    db
      .prepare("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")
      .all()
      .map((row) => String(row.name))
      .flatMap((name) => {
        const rows = db.prepare(`SELECT * FROM ${name} ORDER BY rowid`).all();
        return rows.map((row) => `${name} ${JSON.stringify(row)}`);
      }),
  );

function stored(name: 'hub' | 'host') {
  const path = newPath();
  loadStoredDatabase(name, path);
  return path;
}

function salvaged(bytes: Buffer, { migrations } = HOST) {
  const [damaged, target] = [newPath(), newPath()];
  writeFileSync(damaged, bytes);
  const { incomplete } = salvage(damaged, target, migrations);
  assertSound(target);
  expect(readFileSync(damaged).equals(bytes)).toBe(true);
  return { incomplete, rows: rowsOf(target) };
}

test('every row of every table is read, also with no header, and none that was deleted', () => {
  for (const [path, database] of [
    [stored('hub'), HUB],
    [stored('host'), HOST],
  ] as const) {
    const db = new Database(path, database.migrations);
    const table = database === HUB ? 'lent_folders' : 'trust';
    // Around the lengths at which a row spills into further pages.
    for (const length of [4050, 4055, 4056, 4057, 4060, 8100, 8700, 100_000]) {
      db.run(`INSERT INTO ${table} VALUES ('a', ?)`, 'x'.repeat(length));
      db.run(`INSERT INTO ${table} VALUES ('b', ?)`, 'é'.repeat(length));
    }
    db.run(`DELETE FROM ${table} WHERE rowid % 3 = 0`);
    db.flush().close();
    const whole = { incomplete: [], rows: rowsOf(path) };
    expect(salvaged(readFileSync(path), database)).toEqual(whole);
    expect(salvaged(readFileSync(path).fill('?', 0, 100), database)).toEqual(whole);
    // The first page is the root of the schema.
    expect(salvaged(readFileSync(path).fill('?', 0, PAGE_BYTES), database)).toEqual(whole);
  }
});

test('a damaged page costs only the rows that lie on it, and says where', async () => {
  const path = stored('host');
  const all = rowsOf(path);
  const sql = "SELECT pageno, name, pagetype, ncell FROM dbstat WHERE name != 'sqlite_schema'";
  const pages = reading(path, (db) => db.prepare(sql).all());
  const garbage = fc.uint8Array({ minLength: 1, maxLength: 64 });
  await fc.assert(
    fc.property(fc.constantFrom(...pages), garbage, ({ pageno, name, pagetype, ncell }, bytes) => {
      const damaged = readFileSync(path).fill(
        bytes,
        (pageno - 1) * PAGE_BYTES,
        pageno * PAGE_BYTES,
      );
      const { rows, incomplete } = salvaged(damaged);
      const lost = all.filter((row) => !rows.includes(row));
      expect(all).toEqual(expect.arrayContaining(rows));
      expect(lost.length).toBeLessThanOrEqual({ leaf: ncell, overflow: 1, internal: 0 }[pagetype]);
      expect(lost.length === 0 || incomplete.includes(name)).toBe(true);
    }),
    {
      numRuns: 12,
      examples: [[pages.find(({ pagetype }) => pagetype === 'internal'), Uint8Array.of(0)]],
    },
  );
});

test('a gap in the write-ahead log is told from a torn end, and what follows it is saved', () => {
  const [path, copy, target] = [stored('host'), newPath(), newPath()];
  const db = new Database(path, HOST.migrations);
  db.run('DELETE FROM mods_off');
  for (const name of ['a', 'b', 'c']) db.run("INSERT INTO contexts VALUES (?, '{}')", name);
  cpSync(path, copy);
  const log = () => readFileSync(`${path}-wal`);
  const withLog = (bytes: Buffer) => () => {
    writeFileSync(`${copy}-wal`, bytes);
    assertOpenable(copy);
  };
  expect(withLog(log())).not.toThrow();
  expect(withLog(log().subarray(0, -1000))).not.toThrow();
  expect(withLog(log().fill('?', log().length - 5000, log().length - 4900))).not.toThrow();
  expect(withLog(log().fill('?', 0, 20))).toThrow(Damaged);
  expect(withLog(log().fill('?', 1000, 1100))).toThrow('its write-ahead log has a gap');
  salvage(copy, target, HOST.migrations);
  expect(rowsOf(target)).toContain('contexts {"session_id":"c","use":"{}"}');
  db.close();
});
