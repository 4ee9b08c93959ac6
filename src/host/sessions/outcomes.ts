import type { Outcome } from '../../contract/requests.ts';
import { DAY_MS } from '../../core/format.ts';
import type { Database } from '../../node/database.ts';
import { log } from '../../node/log.ts';

const KEPT_MS = 30 * DAY_MS;

/** How requests ended, for a device that showed one and was not there to see it end. */
export class Outcomes {
  readonly #db: Database;
  readonly #pending = new Set<string>();

  constructor(db: Database) {
    this.#db = db;
  }

  get(requestId: string): Outcome {
    if (this.#pending.has(requestId)) return 'pending';
    const sql = 'SELECT outcome FROM request_outcomes WHERE id = ?';
    return this.#db.get<{ outcome: Outcome }>(sql, requestId)?.outcome ?? 'unknown';
  }

  /** `unanswered` is stored as soon as it is asked, so that it holds if this host is killed. */
  note(requestId: string, outcome: Outcome, unanswered: Outcome = 'withdrawn'): void {
    if (outcome === 'pending') this.#pending.add(requestId);
    else this.#pending.delete(requestId);
    const stored = outcome === 'pending' || outcome === 'withdrawn' ? unanswered : outcome;
    try {
      this.#db.eventually(() => {
        const now = Date.now();
        this.#db.run('DELETE FROM request_outcomes WHERE at < ?', now - KEPT_MS);
        const sql = 'INSERT OR REPLACE INTO request_outcomes VALUES (?, ?, ?)';
        this.#db.run(sql, requestId, stored, now);
      });
    } catch (error) {
      // A damaged database must not keep a request from being asked or answered.
      log('Noting how a request ended failed:', error);
    }
  }
}
