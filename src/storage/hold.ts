// A restored or salvaged database may be behind what really happened. So nothing in it may start
// by itself, and what is known to have run is marked so.
import { loadRecords, ownedIds, saveRecord } from '../host/sessions/record.ts';
import { hasReceived } from '../host/transcripts/find-item.ts';
import { locateTranscript, projectsFolder } from '../host/transcripts/locate.ts';
import { timesOf } from '../hub/schedules/calendar.ts';
import type { StoredTask } from '../hub/schedules/tasks.ts';
import type { Database } from '../node/database.ts';

const WAITING = `SELECT id, session_id AS sessionId, kind FROM messages
                 WHERE state IN ('queued', 'steering')`;

type Waiting = { id: string; sessionId: string; kind: string };

export interface Held {
  heldMessages: number;
  pausedGoals: number;
}

/** `kept` is the folder of kept transcripts that goes with the database. */
export async function holdSessions(db: Database, kept: string, reason: string): Promise<Held> {
  const records = new Map(loadRecords(db).map((record) => [record.id, record]));
  const held = { heldMessages: 0, pausedGoals: 0 };
  for (const { id, sessionId, kind } of db.all<Waiting>(WAITING)) {
    const record = records.get(sessionId);
    const transcripts = (record ? ownedIds(record) : [sessionId]).flatMap((claudeId) =>
      [projectsFolder(), kept].flatMap((root) => locateTranscript(claudeId, '', root) ?? []),
    );
    const hasRun = await Promise.all(transcripts.map((path) => hasReceived(path, id)));
    const state = hasRun.includes(true) ? 'delivered' : 'queued';
    db.run('UPDATE messages SET state = ? WHERE id = ?', state, id);
    if (state === 'delivered' || kind !== 'prompt' || !record) continue;
    record.held = true;
    held.heldMessages++;
  }
  db.transaction(() => {
    for (const record of records.values()) {
      if (record.goal?.status === 'active') {
        Object.assign(record.goal, { status: 'paused', cause: 'user', reason, runningSince: null });
        held.pausedGoals++;
      }
      if (record.continuesAt) record.continuesAt = null;
      saveRecord(db, record);
    }
  });
  return held;
}

/** Times that have passed are not caught up on, since their runs may have been made. */
export function holdSchedules(db: Database, reason: string): void {
  const now = Date.now();
  for (const { json } of db.all<{ json: string }>('SELECT json FROM schedules')) {
    const task = JSON.parse(json) as StoredTask;
    if (task.nextRunAt === null || task.nextRunAt > now) continue;
    const planned = { ...task, nextRunAt: timesOf(task)(now), plannedAt: now };
    db.run('UPDATE schedules SET json = ? WHERE id = ?', JSON.stringify(planned), task.id);
  }
  db.run(
    `UPDATE schedule_runs SET status = 'skipped', reason = ?, text = NULL
     WHERE status IN ('waiting', 'starting')`,
    reason,
  );
}

/** No brief or report is delivered, and what waits for another machine waits for the user too. */
export function holdMail(db: Database, reason: string): void {
  db.run('UPDATE family_mail SET text = NULL');
  db.run(
    `UPDATE assignments SET json = json_set(json,
       '$.owes', json('false'), '$.isActive', json('false'), '$.isStopping', json('false'),
       '$.isCapped', json('false'), '$.told', NULL,
       '$.report', json_object('outcome', 'stopped', 'text', ?1, 'at', ?2)), report = ?1
     WHERE json ->> 'owes' OR json ->> 'isActive'`,
    reason,
    Date.now(),
  );
  db.run("UPDATE waiting_letters SET json = json_set(json, '$.problem', ?)", reason);
  db.run('DELETE FROM agent_approvals');
}
