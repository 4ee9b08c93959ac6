import { randomUUID } from 'node:crypto';
import { LIMITS } from '../../contract/limits.ts';
import type { Run } from '../../contract/schedules.ts';
import type { Database } from '../../node/database.ts';
import type { Wakeup } from '../../node/wakeup.ts';

export interface NewRun extends Pick<Run, 'cause'>, Partial<Pick<Run, 'id' | 'dueAt' | 'event'>> {
  /** What a trigger sent, ready for the prompt. It is kept only until the run starts. */
  text?: string;
}

const COLUMNS = `id, at, cause, due_at AS dueAt, event, status, reason, count,
                 session_id AS sessionId`;
const IS_OPEN = "status IN ('waiting', 'starting')";

export const isTriggered = ({ cause }: Pick<Run, 'cause'>) => cause === 'api' || cause === 'github';
export const isOpen = ({ status }: Run) => status === 'waiting' || status === 'starting';

/** Every task's runs. A run's id is also the id of the command that creates its session. */
export class Runs {
  readonly #db: Database;
  readonly #changed: Wakeup;

  constructor(db: Database, changed: Wakeup) {
    this.#db = db;
    this.#changed = changed;
  }

  get(id: string): Run | undefined {
    return this.#select('id = ?', id)[0];
  }

  /** Newest first. */
  of(taskId: string, limit = -1): Run[] {
    return this.#select('schedule_id = ? ORDER BY position DESC LIMIT ?', taskId, limit);
  }

  /** Those that have yet to start, oldest first. */
  open(taskId: string): Run[] {
    return this.#select(`schedule_id = ? AND ${IS_OPEN} ORDER BY position`, taskId);
  }

  /** Why the last run that was tried could not start, or null if it started. */
  getStartFailure(taskId: string): string | null {
    const where = `schedule_id = ? AND status IN ('started', 'failed')
                   ORDER BY at DESC, position DESC LIMIT 1`;
    const [run] = this.#select(where, taskId);
    return run?.status === 'failed' ? run.reason : null;
  }

  hasStarted(taskId: string, dueAt: number): boolean {
    const where = "schedule_id = ? AND due_at = ? AND status != 'skipped'";
    return this.#select(where, taskId, dueAt).length > 0;
  }

  /** When triggers started the task within a stretch of time, oldest first. */
  triggeredStarts(taskId: string, from: number, to: number): number[] {
    const where = `schedule_id = ? AND cause IN ('api', 'github') AND status IN ('started', 'failed')
                   AND at > ? AND at <= ? ORDER BY at`;
    return this.#select(where, taskId, from, to).map(({ at }) => at);
  }

  textOf(id: string): string | null {
    const sql = 'SELECT text FROM schedule_runs WHERE id = ?';
    return this.#db.get<{ text: string | null }>(sql, id)?.text ?? null;
  }

  /** Records a run as waiting, and returns its id. */
  add(taskId: string, { id = randomUUID(), cause, dueAt, event, text }: NewRun): string {
    this.#db.transaction(() => {
      this.#db.run(
        `INSERT INTO schedule_runs (id, schedule_id, at, cause, due_at, event, text, status)
         VALUES (?, ?, ?, ?, ?, ?, ?, 'waiting')`,
        id,
        taskId,
        Date.now(),
        cause,
        dueAt ?? null,
        event ?? null,
        text ?? null,
      );
      this.#db.run(
        `DELETE FROM schedule_runs WHERE NOT ${IS_OPEN} AND position IN
         (SELECT position FROM schedule_runs WHERE schedule_id = ? ORDER BY position DESC
          LIMIT -1 OFFSET ?)`,
        taskId,
        LIMITS.scheduleRuns,
      );
    });
    this.#changed.notify();
    return id;
  }

  /** Records a run that is not made. */
  addSkipped(taskId: string, run: NewRun, reason: string): void {
    this.#db.transaction(() => this.skip(taskId, this.add(taskId, run), reason));
  }

  /** It takes in a like skip just before it, so that a long overlap leaves the history readable. */
  skip(taskId: string, id: string, reason: string): void {
    this.#db.transaction(() => {
      const [last, before] = this.of(taskId, 2);
      const isAlike =
        last?.id === id &&
        before?.reason === reason &&
        before.cause === last.cause &&
        before.event === last.event;
      if (isAlike) this.#db.run('DELETE FROM schedule_runs WHERE id = ?', before.id);
      this.#drop(id, 'skipped', reason, isAlike ? before.count + 1 : 1);
    });
  }

  fail(id: string, reason: string): void {
    this.#db.transaction(() => this.#drop(id, 'failed', reason, 1));
  }

  /** From here on its session may exist, so only asking for it again can tell. */
  markStarting(id: string): void {
    this.#update(id, "status = 'starting', at = ?", Date.now());
  }

  markStarted(id: string, sessionId: string): void {
    this.#update(id, "status = 'started', text = NULL, session_id = ?", sessionId);
  }

  /** The earlier trigger that had one of these keys. */
  recall(taskId: string, keys: string[]): { runId: string; digest: string } | undefined {
    const sql = `SELECT run_id AS runId, digest FROM trigger_keys
                 WHERE schedule_id = ? AND key IN (SELECT value FROM json_each(?))`;
    return this.#db.get(sql, taskId, JSON.stringify(keys));
  }

  /** Keys outlast the run history, so that an old delivery is still known as a repeat. */
  addTriggered(taskId: string, run: NewRun, keys: string[], digest: string): string {
    return this.#db.transaction(() => {
      const id = this.add(taskId, run);
      for (const key of keys) {
        this.#db.run('INSERT INTO trigger_keys VALUES (?, ?, ?, ?)', taskId, key, id, digest);
      }
      this.#db.run(
        `DELETE FROM trigger_keys WHERE rowid IN
         (SELECT rowid FROM trigger_keys WHERE schedule_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)`,
        taskId,
        // A delivery from GitHub has two.
        2 * LIMITS.rememberedTriggers,
      );
      return id;
    });
  }

  #drop(id: string, status: Run['status'], reason: string, count: number): void {
    this.#update(id, 'status = ?, reason = ?, count = ?, text = NULL', status, reason, count);
    // What never ran may be sent again.
    this.#db.run('DELETE FROM trigger_keys WHERE run_id = ?', id);
  }

  #update(id: string, assignments: string, ...values: (string | number)[]): void {
    this.#db.run(`UPDATE schedule_runs SET ${assignments} WHERE id = ?`, ...values, id);
    this.#changed.notify();
  }

  #select(where: string, ...values: (string | number)[]): Run[] {
    return this.#db.all<Run>(`SELECT ${COLUMNS} FROM schedule_runs WHERE ${where}`, ...values);
  }
}
