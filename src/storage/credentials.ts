// The reusable secrets in the state, which only an encrypted backup may hold.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { HOST, HUB, reading, type StateDatabase } from './databases.ts';

export type CredentialKind =
  'token' | 'hub-connection' | 'telegram' | 'push' | 'webhook' | 'sandbox-key';

/** `name` is the task of a webhook or the name of a sandbox key, and otherwise null. */
export interface Credential {
  kind: CredentialKind;
  name: string | null;
}

/** By path within a state directory. */
export const CREDENTIAL_FILES = new Map<string, CredentialKind>([
  ['private/token', 'token'],
  ['private/connection.json', 'hub-connection'],
  ['private/telegram-token', 'telegram'],
]);

interface CredentialTable {
  database: StateDatabase;
  table: string;
  removeSql: string;
  /** `sql` selects `name` for each credential that the user would have to set up again. */
  listing?: { kind: CredentialKind; sql: string };
}

const CREDENTIAL_TABLES: CredentialTable[] = [
  { database: HUB, table: 'notifier', removeSql: 'UPDATE notifier SET push_key = NULL' },
  {
    database: HUB,
    table: 'push_subscriptions',
    removeSql: 'DELETE FROM push_subscriptions',
    listing: { kind: 'push', sql: 'SELECT DISTINCT NULL AS name FROM push_subscriptions' },
  },
  // Without the bot's token, its settings would only make the hub report a connection error.
  {
    database: HUB,
    table: 'telegram',
    removeSql: 'DELETE FROM telegram; DELETE FROM telegram_cards',
  },
  {
    database: HUB,
    table: 'schedules',
    removeSql: "UPDATE schedules SET json = json_set(json, '$.webhook', NULL)",
    listing: {
      kind: 'webhook',
      sql: "SELECT json ->> 'name' AS name FROM schedules WHERE json ->> 'webhook' IS NOT NULL",
    },
  },
  {
    database: HOST,
    table: 'sandbox_keys',
    removeSql: 'DELETE FROM sandbox_keys',
    listing: { kind: 'sandbox-key', sql: 'SELECT name FROM sandbox_keys' },
  },
];

/** A database in an older format lacks some of the tables. */
const findTables = (db: DatabaseSync, database: StateDatabase) =>
  CREDENTIAL_TABLES.filter(
    (entry) =>
      entry.database === database &&
      db.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?').get(entry.table),
  );

export const listDatabaseCredentials = (db: DatabaseSync, database: StateDatabase): Credential[] =>
  findTables(db, database).flatMap(({ listing }) => {
    if (!listing) return [];
    const rows = db.prepare(listing.sql).all() as Pick<Credential, 'name'>[];
    return rows.map(({ name }) => ({ kind: listing.kind, name }));
  });

export const listFileCredentials = (stateDirectory: string): Credential[] =>
  [...CREDENTIAL_FILES]
    .filter(([path]) => existsSync(join(stateDirectory, path)))
    .map(([, kind]) => ({ kind, name: null }));

/** The deleted values stay in free pages until the caller runs `VACUUM`. */
export function removeCredentials(db: DatabaseSync, database: StateDatabase): void {
  for (const { removeSql } of findTables(db, database)) db.exec(removeSql);
}

/** Those of `expected` that the state in `stateDirectory` lacks. */
export function findMissingCredentials(
  expected: Credential[],
  stateDirectory: string,
): Credential[] {
  const present = [
    ...listFileCredentials(stateDirectory),
    ...[HUB, HOST].flatMap((database) =>
      reading(join(stateDirectory, database.name), (db) => listDatabaseCredentials(db, database)),
    ),
  ];
  return expected.filter(
    ({ kind, name }) => !present.some((other) => other.kind === kind && other.name === name),
  );
}
