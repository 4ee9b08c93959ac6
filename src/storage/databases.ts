import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { messageOf } from '../core/format.ts';
import { HOST_MIGRATIONS } from '../host/migrations.ts';
import { HUB_MIGRATIONS } from '../hub/migrations.ts';
import { Damaged, explained, getResultCode, SQLITE } from '../node/database.ts';
import { hasRoom } from '../node/disk.ts';
import { isReleased } from '../node/lock.ts';
import { paths } from '../node/paths.ts';
import { assertOpenable } from '../node/state-database.ts';

export interface StateDatabase {
  /** Its path within a state folder. */
  name: string;
  path: string;
  lock: string;
  migrations: string[];
}

export const HUB: StateDatabase = {
  name: 'private/hub.db',
  path: paths.hubDatabase,
  lock: paths.hubLock,
  migrations: HUB_MIGRATIONS,
};

export const HOST: StateDatabase = {
  name: 'private/host.db',
  path: paths.hostDatabase,
  lock: paths.hostLock,
  migrations: HOST_MIGRATIONS,
};

export const DATABASES = [HUB, HOST];

/** In whichever table. A flipped byte there is damage that SQLite cannot see. */
export const JSON_COLUMNS = new Set(
  `attachments author call card data entries entry files item json record revision sender settings
   setup use value`.split(/\s+/),
);

export const COLUMNS_SQL = `SELECT tables.name AS "table", columns.* FROM sqlite_schema AS tables,
  pragma_table_info(tables.name) AS columns WHERE tables.type = 'table' ORDER BY 1, cid`;

export type Column = {
  table: string;
  name: string;
  type: string;
  notnull: number;
  dflt_value: string | null;
  pk: number;
};

export const filesOf = ({ name }: StateDatabase): string[] => [name, `${name}-wal`, `${name}-shm`];

export const exists = ({ path }: StateDatabase): boolean =>
  existsSync(path) || existsSync(`${path}-wal`);

/** It changes nothing, so it is safe beside a running hub, and on a damaged file. */
export const openToRead = (path: string): DatabaseSync =>
  new DatabaseSync(path, { readOnly: true, timeout: 5000 });

export function reading<Result>(path: string, read: (db: DatabaseSync) => Result): Result {
  const db = openToRead(path);
  try {
    return read(db);
  } catch (error) {
    const isUnreadable = getResultCode(error) === SQLITE.IOERR && hasRoom(dirname(path));
    throw isUnreadable ? new Damaged(path, messageOf(error)) : explained(error, path);
  } finally {
    db.close();
  }
}

export const formatOf = (path: string): number =>
  reading(path, (db) => db.prepare('PRAGMA user_version').get()?.user_version as number);

/** Reads all of `db`. `path` is the file that an error names. */
export function assertIntegrity(db: DatabaseSync, path: string): void {
  const verdict = db.prepare('PRAGMA integrity_check(1)').get()?.integrity_check as string;
  if (verdict !== 'ok') throw new Damaged(path, verdict.split('\n').at(-1) ?? verdict);
  for (const { table, name } of db.prepare(COLUMNS_SQL).all() as Column[]) {
    if (!JSON_COLUMNS.has(name)) continue;
    const invalid = db.prepare(`SELECT 1 FROM "${table}" WHERE NOT json_valid("${name}")`).get();
    if (invalid) throw new Damaged(path, `a record in ${table} cannot be read`);
  }
}

export const assertSound = (path: string): void => reading(path, (db) => assertIntegrity(db, path));

/** The log of one that is in use changes as it is read, and was checked when it was opened. */
export function assertReadable({ path, lock }: StateDatabase): void {
  if (isReleased(lock, 0)) assertOpenable(path);
}

export function damageIn(database: StateDatabase): Damaged | undefined {
  if (!exists(database)) return undefined;
  try {
    assertReadable(database);
    assertSound(database.path);
    return undefined;
  } catch (error) {
    if (error instanceof Damaged) return error;
    throw error;
  }
}
