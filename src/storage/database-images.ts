// Copies of the databases for a backup. They exist only in memory, so that no credential reaches
// the destination disk unencrypted, and a killed backup leaves none behind.
import { DatabaseSync } from 'node:sqlite';
import { LIMITS } from '../contract/limits.ts';
import { formatBytes } from '../core/format.ts';
import type { SessionRecord } from '../host/sessions/record.ts';
import { explained } from '../node/database.ts';
import { type Credential, listDatabaseCredentials, removeCredentials } from './credentials.ts';
import {
  assertIntegrity,
  assertReadable,
  DATABASES,
  exists,
  HOST,
  openToRead,
  type StateDatabase,
} from './databases.ts';

/** The header's write and read versions: 2 means WAL, which an in-memory database cannot open. */
const JOURNAL_VERSION_RANGE = [18, 20] as const;

export interface DatabaseImage {
  /** The path within a state directory. */
  name: string;
  content: Uint8Array;
  sessionRecords: SessionRecord[];
  omittedCredentials: Credential[];
}

function assertWithinLimit(source: DatabaseSync, path: string): void {
  const sql = 'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size';
  if (Number(source.prepare(sql).get()?.bytes) <= LIMITS.backupDatabaseBytes) return;
  const limit = formatBytes(LIMITS.backupDatabaseBytes);
  throw new Error(`${path} is larger than ${limit}, the limit for a database in a backup.`);
}

function createImage(
  source: DatabaseSync,
  database: StateDatabase,
  includesCredentials: boolean,
): DatabaseImage {
  assertWithinLimit(source, database.path);
  using copy = new DatabaseSync(':memory:');
  copy.deserialize(source.serialize().fill(1, ...JOURNAL_VERSION_RANGE));
  assertIntegrity(copy, database.path);
  const omittedCredentials = includesCredentials ? [] : listDatabaseCredentials(copy, database);
  if (!includesCredentials) removeCredentials(copy, database);
  // Drops the free pages, which still hold deleted keys and messages.
  copy.exec('PRAGMA temp_store = MEMORY; VACUUM');
  const rows = database === HOST ? copy.prepare('SELECT record FROM sessions').all() : [];
  const sessionRecords = rows.map((row) => JSON.parse(row.record as string) as SessionRecord);
  return { name: database.name, content: copy.serialize(), sessionRecords, omittedCredentials };
}

/** Both as of one instant, since each holds work that the other has yet to take. */
export function createDatabaseImages(includesCredentials: boolean): DatabaseImage[] {
  for (const database of DATABASES) assertReadable(database);
  using connections = new DisposableStack();
  const sources = DATABASES.filter(exists).map((database) => ({
    database,
    db: connections.use(openToRead(database.path)),
  }));
  const mapSources = <Result>(work: (db: DatabaseSync, database: StateDatabase) => Result) =>
    sources.map(({ db, database }) => {
      try {
        return work(db, database);
      } catch (error) {
        throw explained(error, database.path);
      }
    });
  // A connection's first read is slow, so it comes before the one that starts the transaction.
  mapSources((db) => db.exec('SELECT 1 FROM sqlite_schema'));
  mapSources((db) => db.exec('BEGIN; SELECT 1 FROM sqlite_schema'));
  return mapSources((db, database) => createImage(db, database, includesCredentials));
}
