// Opening hub.db and host.db. Unlike a cache, one that is damaged is never touched.

import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { Damaged, Database } from './database.ts';
import { spendReserve } from './disk.ts';
import { logFailure } from './log.ts';
import { paths } from './paths.ts';
import { isLogDamaged } from './write-ahead-log.ts';

const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size;

/** What SQLite would take for a new or an older database. Only for one that nothing has open. */
export function assertOpenable(path: string): void {
  const log = `${path}-wal`;
  if (sizeOf(path) === 0) throw new Damaged(path, 'it is empty');
  if (!sizeOf(log)) return;
  if (!existsSync(path)) throw new Damaged(path, 'only its write-ahead log is there');
  if (isLogDamaged(readFileSync(log))) throw new Damaged(path, 'its write-ahead log has a gap');
}

export function assertNoSwap(): void {
  if (!existsSync(paths.incoming)) return;
  throw new Error('A restore or a repair was cut off. `ropewalk repair` finishes it.');
}

function flushAtExit(db: Database): void {
  try {
    if (db.isBehind) spendReserve(true);
    if (!db.damage) db.flush();
  } catch (error) {
    logFailure('The last writes')(error);
  }
}

/** For the process that holds the database's lock. */
export function openState(path: string, migrations: string[]): Database {
  assertNoSwap();
  assertOpenable(path);
  spendReserve(true);
  const isNew = !existsSync(path);
  try {
    const db = new Database(path, migrations);
    process.once('exit', () => flushAtExit(db));
    return db;
  } catch (error) {
    if (isNew && sizeOf(path) === 0) rmSync(path);
    throw error;
  }
}

/** Hub and host read their records as they start. One that is no JSON is damage that SQLite cannot see. */
export const startFailure = (error: unknown, path: string): unknown =>
  error instanceof SyntaxError && error.message.includes('JSON')
    ? new Damaged(path, 'a record cannot be read')
    : error;
