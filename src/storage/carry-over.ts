// What a restore takes from the state that it replaces, attached as `present`: what has run since
// the backup, and who may get in.
import type { Database } from '../node/database.ts';

/** Or a device that was revoked since the backup would be let in again. */
const ACCESS_TABLES = [
  'access',
  'devices',
  'notifier',
  'push_subscriptions',
  'telegram',
  'telegram_cards',
];

const RUN_COLUMNS = 'id, schedule_id, at, cause, due_at, event, status, reason, count, session_id';
const MESSAGE_COLUMNS = 'id, session_id, kind, state, attachments, text, sender';
const OF_A_TASK = 'schedule_id IN (SELECT id FROM main.schedules)';

const SAME_HUB = [
  ...ACCESS_TABLES.flatMap((table) => [
    `DELETE FROM main.${table}`,
    `INSERT INTO main.${table} SELECT * FROM present.${table}`,
  ]),
  "DELETE FROM main.hosts WHERE kind != 'ssh' AND name NOT IN (SELECT name FROM present.hosts)",
  `UPDATE main.hosts AS old SET data = new.data FROM present.hosts AS new
   WHERE new.name = old.name AND new.kind = old.kind AND old.kind != 'ssh'`,
  `UPDATE main.schedules AS old SET json = json_set(old.json,
     '$.tokenHash', new.json -> 'tokenHash', '$.webhook', new.json -> 'webhook')
   FROM present.schedules AS new WHERE new.id = old.id`,
  `INSERT INTO main.schedule_runs (${RUN_COLUMNS})
   SELECT ${RUN_COLUMNS} FROM present.schedule_runs WHERE ${OF_A_TASK} ORDER BY position
   ON CONFLICT (id) DO UPDATE
   SET status = excluded.status, reason = excluded.reason, session_id = excluded.session_id`,
  `INSERT OR IGNORE INTO main.trigger_keys SELECT * FROM present.trigger_keys WHERE ${OF_A_TASK}`,
  'DELETE FROM main.waiting_letters WHERE id NOT IN (SELECT id FROM present.waiting_letters)',
];

/** Returns whether the backup is of this very hub. */
export function carryOverHub(db: Database): boolean {
  const isSame = db.get('SELECT 1 FROM main.hub JOIN present.hub USING (id)') !== undefined;
  db.transaction(() => {
    // Open pages and scripts know it by its port.
    db.run('INSERT OR REPLACE INTO main.listener SELECT * FROM present.listener');
    for (const sql of isSame ? SAME_HUB : []) db.run(sql);
  });
  return isSame;
}

export function carryOverHost(db: Database, keepsSandboxKeys: boolean): void {
  db.transaction(() => {
    if (keepsSandboxKeys) {
      db.run('INSERT OR REPLACE INTO main.sandbox_keys SELECT * FROM present.sandbox_keys');
    }
    // Also those that came after the backup, so that sending one again stays a no-op.
    db.run(
      `INSERT INTO main.messages (${MESSAGE_COLUMNS})
       SELECT ${MESSAGE_COLUMNS} FROM present.messages
       WHERE state IN ('delivered', 'cancelled') ORDER BY position
       ON CONFLICT (id) DO UPDATE SET state = excluded.state WHERE state != excluded.state`,
    );
    // A turn that the backup caught running did not die there.
    db.run(
      `UPDATE main.sessions AS old SET record = json_set(old.record,
         '$.busy', new.record -> 'busy', '$.failure', new.record -> 'failure')
       FROM present.sessions AS new WHERE new.id = old.id AND old.record ->> 'busy'`,
    );
    db.run('DELETE FROM main.trash WHERE id IN (SELECT id FROM present.sessions)');
    db.run('INSERT OR IGNORE INTO main.processes SELECT * FROM present.processes');
  });
}
