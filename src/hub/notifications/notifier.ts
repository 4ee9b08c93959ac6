import { isDeepStrictEqual } from 'node:util';
import { LIMITS } from '../../contract/limits.ts';
import { DAY_MS } from '../../core/format.ts';
import { draftNotice } from '../../core/notice-wording.ts';
import type { Database } from '../../node/database.ts';
import { logFailure } from '../../node/log.ts';
import type { SessionList } from '../../node/session-list.ts';
import { decide, type Memory, NO_MEMORY } from './decide.ts';
import type { Notices } from './notices.ts';

/** After a restart, pages get this long to come back and say what they are looking at. */
const RECONNECT_MS = 1500;
/** Keeps the writes for a busy session few, and out of the way of its first words. */
const GATHER_MS = 100;
const RETRY_MS = 10_000;

interface Look {
  sessionIds: string[];
  touchedAt: number;
}

/** Follows the session list, and carries out what `decide` says. */
export class Notifier {
  readonly #db: Database;
  readonly #sessions: SessionList;
  readonly #notices: Notices;
  readonly #memories = new Map<string, Memory>();
  readonly #looks = new Set<Look>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #firstStartAt: number;
  readonly #quietUntil: number;

  constructor(db: Database, sessions: SessionList, notices: Notices) {
    this.#db = db;
    this.#sessions = sessions;
    this.#notices = notices;
    const now = Date.now();
    const first = db.get<{ at: number }>('SELECT first_start_at AS at FROM notifier');
    if (!first) db.run('INSERT INTO notifier (id, first_start_at) VALUES (1, ?)', now);
    this.#firstStartAt = first?.at ?? now;
    this.#quietUntil = first ? now + RECONNECT_MS : now;
    const sql = 'SELECT session_id AS id, json FROM notice_memory';
    for (const { id, json } of db.all<{ id: string; json: string }>(sql)) {
      this.#memories.set(id, JSON.parse(json) as Memory);
    }
  }

  async run(): Promise<void> {
    let isSwept = false;
    for await (const update of this.#sessions.watch(undefined, GATHER_MS)) {
      this.#review([...update.sessions.map(({ id }) => id), ...update.removed]);
      if (isSwept || !update.history.listed) continue;
      // For sessions that went while the hub was down, and memories that have grown old.
      this.#review([...this.#memories.keys()]);
      isSwept = true;
    }
  }

  /** Someone has these sessions in front of them, until the result is called. */
  look(sessionIds: string[], idleMs: number): () => void {
    const look = { sessionIds, touchedAt: Date.now() - idleMs };
    this.#looks.add(look);
    this.#review(sessionIds);
    return () => {
      this.#looks.delete(look);
      this.#review(sessionIds);
    };
  }

  #review(ids: string[]): void {
    for (const id of ids) {
      clearTimeout(this.#timers.get(id));
      this.#timers.delete(id);
      let dueAt: number | undefined;
      try {
        dueAt = this.#decide(id);
      } catch (error) {
        logFailure('Noting a notification')(error);
        dueAt = Date.now() + RETRY_MS;
      }
      if (dueAt === undefined) continue;
      this.#timers.set(id, setTimeout(() => this.#review([id]), dueAt - Date.now()).unref());
    }
  }

  /** Returns when to decide again. */
  #decide(id: string): number | undefined {
    const now = Date.now();
    const horizon = Math.max(this.#firstStartAt, now - LIMITS.notificationDays * DAY_MS);
    const before = this.#memories.get(id) ?? NO_MEMORY;
    const session = this.#sessions.get(id);
    if (!session) {
      // Its memory stays, as it may come back from the trash.
      if (!this.#sessions.history.listed) return undefined;
      this.#commit(id, { ...before, occasion: null }, horizon, () => this.#notices.close(id));
      return undefined;
    }

    // What was told stays open, and what happens meanwhile is judged once its host is back.
    if (session.state === 'unreachable') return undefined;

    const touches = [...this.#looks].flatMap((look) =>
      look.sessionIds.includes(id) ? look.touchedAt : [],
    );
    const touchedAt = touches.length > 0 ? Math.max(...touches) : undefined;
    const { memory, tell, close, dueAt } = decide(before, session, { now, horizon, touchedAt });
    if (tell && now < this.#quietUntil) return this.#quietUntil;
    this.#commit(id, memory, horizon, () => {
      if (close) this.#notices.close(id);
      if (tell) this.#notices.add(draftNotice(tell, session, now));
    });
    // Its Remote Control switch may have changed who can see the open one.
    if (memory.occasion?.stage === 'told') this.#notices.changed.notify();
    return dueAt;
  }

  /** One transaction, so that a crash can neither lose a notification nor repeat it. */
  #commit(id: string, memory: Memory, horizon: number, act: () => void): void {
    const kept = memory.occasion !== null || memory.through > horizon ? memory : undefined;
    if (isDeepStrictEqual(kept, this.#memories.get(id))) return;
    this.#db.transaction(() => {
      this.#db.run('DELETE FROM notice_memory WHERE session_id = ?', id);
      if (kept) this.#db.run('INSERT INTO notice_memory VALUES (?, ?)', id, JSON.stringify(kept));
      act();
    });
    if (kept) this.#memories.set(id, kept);
    else this.#memories.delete(id);
  }
}
