import { expect, test } from 'vitest';
import { Database, IN_MEMORY } from './database.ts';
import { DiskFull } from './disk.ts';

test('on a full disk a transaction is undone, and what has happened waits in order', () => {
  const db = new Database(IN_MEMORY, ['CREATE TABLE notes (text TEXT)']);
  const add = (text: string) => db.run('INSERT INTO notes VALUES (?)', text.repeat(9000));
  const stored = () =>
    db.all<{ text: string }>('SELECT text FROM notes').map(({ text }) => text[0]);
  db.get('PRAGMA max_page_count = 2');

  let isUndone = false;
  const refused = () => {
    db.onRollback(() => (isUndone = true));
    add('x');
  };
  expect(() => db.transaction(refused)).toThrow(DiskFull);
  expect(isUndone).toBe(true);

  db.eventually(() => add('a'));
  db.eventually(() => add('b'));
  // It would fit, but must not overtake them.
  expect(() => db.run("INSERT INTO notes VALUES ('y')")).toThrow(DiskFull);
  expect([db.isBehind, stored()]).toEqual([true, []]);

  db.get('PRAGMA max_page_count = 100');
  add('c');
  expect([db.isBehind, stored()]).toEqual([false, ['a', 'b', 'c']]);
});

test('run returns the changed row count after an insert with a rowid above 2^53', () => {
  const database = new Database(':memory:', ['CREATE TABLE t (n)']);
  expect(database.run('INSERT INTO t (rowid, n) VALUES (1 << 60, 7)')).toBe(1);
  expect(database.get('SELECT n FROM t')).toEqual({ n: 7 });
  expect(database.run('DELETE FROM t')).toBe(1);
});
