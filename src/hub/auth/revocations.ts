// A second record of each revoked credential, outside the database. A repair, a restore or a
// truncated write-ahead log can bring back an old row, which must not let anyone in again.
import { appendFileSync } from 'node:fs';
import type { Database } from '../../node/database.ts';
import { readText } from '../../node/files.ts';
import { sha256 } from '../../node/identity.ts';
import { logFailure } from '../../node/log.ts';
import { paths } from '../../node/paths.ts';

/** `expression` identifies a row's credential, and starts with a column so that `old.` can prefix it. */
const GRANTS = [
  { table: 'devices', expression: 'token_hash', revokeSql: 'DELETE FROM devices' },
  {
    table: 'hosts',
    expression: "data ->> 'secretHash'",
    revokeSql: "UPDATE hosts SET data = json_set(data, '$.secretHash', '')",
  },
  {
    table: 'schedules',
    expression: "json ->> 'tokenHash'",
    revokeSql: "UPDATE schedules SET json = json_set(json, '$.tokenHash', NULL)",
  },
  {
    table: 'schedules',
    expression: "json ->> '$.webhook.secret'",
    revokeSql: "UPDATE schedules SET json = json_set(json, '$.webhook', NULL)",
  },
  {
    table: 'telegram',
    expression: "setup ->> 'chat'",
    revokeSql: "UPDATE telegram SET setup = json_set(setup, '$.chat', NULL)",
  },
];

function recordRevocation(credential: string): void {
  try {
    // The leading newline keeps this entry apart from one that a crash has truncated.
    appendFileSync(paths.revocations, `\n${sha256(credential)}`, { mode: 0o600, flush: true });
  } catch (error) {
    // The revocation in the database must still succeed.
    logFailure(`Appending to ${paths.revocations}`)(error);
  }
}

function applyRevocations(db: Database): void {
  const hashes = new Set(readText(paths.revocations)?.split('\n'));
  for (const { table, expression, revokeSql } of hashes.size > 0 ? GRANTS : []) {
    const rows = db.all<{ value: string | null }>(`SELECT ${expression} AS value FROM ${table}`);
    for (const { value } of rows) {
      if (value && hashes.has(sha256(value))) db.run(`${revokeSql} WHERE ${expression} = ?`, value);
    }
  }
}

/** Applies the recorded revocations, then records new ones by trigger, so that no caller can omit it. */
export function trackRevocations(db: Database): void {
  applyRevocations(db);
  db.defineProcedure('record_revocation', recordRevocation);
  // Without it, a row that `INSERT OR REPLACE` deletes fires no trigger.
  db.run('PRAGMA recursive_triggers = ON');
  for (const [index, { table, expression }] of GRANTS.entries()) {
    const conditions = { DELETE: 'TRUE', UPDATE: `old.${expression} IS NOT new.${expression}` };
    for (const [event, condition] of Object.entries(conditions)) {
      db.run(
        `CREATE TEMP TRIGGER revocation_${index}_${event} AFTER ${event} ON main.${table}
         WHEN old.${expression} != '' AND ${condition}
         BEGIN SELECT record_revocation(old.${expression}); END`,
      );
    }
  }
}
