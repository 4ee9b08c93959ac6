import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { HistoryProgress, Session, SessionsUpdate } from '../contract/sessions.ts';
import { Wakeup } from './wakeup.ts';

/** A screenful comes first, so that it shows at once however long the list is. */
const FIRST_BATCH = 60;
const BATCH = 300;
/** Between the parts of a long listing, so that what the user does meanwhile is not held up. */
export const BREATHER_MS = 15;

const isWanted = (session: Session) =>
  Number(session.live || session.pinned || session.sectionId !== null);

/** Sessions by id, for any number of watchers. A slow one gets only the latest of each session. */
export class SessionList {
  readonly changed = new Wakeup();
  readonly #sessions = new Map<string, Session>();
  readonly #watchers = new Set<Set<string>>();
  #history: HistoryProgress = { listed: false, indexed: 0 };

  get history(): HistoryProgress {
    return this.#history;
  }

  set history(progress: HistoryProgress) {
    if (isDeepStrictEqual(progress, this.#history)) return;
    this.#history = progress;
    this.changed.notify();
  }

  get(id: string): Session | undefined {
    return this.#sessions.get(id);
  }

  all(): Session[] {
    return [...this.#sessions.values()];
  }

  put(session: Session): void {
    if (isDeepStrictEqual(session, this.get(session.id))) return;
    this.#sessions.set(session.id, session);
    this.#touch(session.id);
  }

  remove(id: string): void {
    if (this.#sessions.delete(id)) this.#touch(id);
  }

  /** Or until it has `enough`: the newest are listed first. */
  async untilListed(enough = Infinity): Promise<void> {
    while (!this.#history.listed && this.#sessions.size < enough) await this.changed.next();
  }

  /** Changes within `pauseMs` of the last update are sent together. */
  async *watch(signal: AbortSignal | undefined, pauseMs = 0): AsyncGenerator<SessionsUpdate> {
    const stale = new Set<string>();
    this.#watchers.add(stale);
    const backlog = this.all()
      .sort((a, b) => isWanted(b) - isWanted(a) || b.lastActivityAt - a.lastActivityAt)
      .map((session) => session.id);
    let told: HistoryProgress | undefined;
    try {
      for (let reset = true; !signal?.aborted; reset = false) {
        const isListing = reset || backlog.length > 0;
        if (!isListing && stale.size === 0 && told === this.#history) {
          await this.changed.next(signal);
          // One command makes several changes in a row.
          await setImmediate();
          continue;
        }
        const ids = [...stale].slice(0, BATCH);
        for (const id of ids) stale.delete(id);
        ids.push(...backlog.splice(0, reset ? FIRST_BATCH : BATCH));
        const isBehind = backlog.length > 0 || stale.size > 0;
        const isListed = told?.listed === true || !isBehind;
        told = isListed ? this.#history : { ...this.#history, listed: false };
        yield {
          reset,
          complete: isListing && backlog.length === 0,
          sessions: ids.flatMap((id) => this.get(id) ?? []),
          removed: ids.filter((id) => !this.get(id)),
          history: told,
        };
        // The first screenful gets the whole pause, in which it is drawn.
        const restMs = isBehind ? Math.max(reset ? pauseMs : 0, BREATHER_MS) : pauseMs;
        if (restMs > 0) await sleep(restMs);
      }
    } finally {
      this.#watchers.delete(stale);
    }
  }

  #touch(id: string): void {
    for (const stale of this.#watchers) stale.add(id);
    this.changed.notify();
  }
}

/**
 * A list's updates for a reader who sees only the sessions that `seen` picks. One that it may no
 * longer see is removed. An update about the others alone is not sent, as it would tell of them.
 */
export async function* onlyThose(
  updates: AsyncIterable<SessionsUpdate>,
  seen: (sessions: Session[]) => Session[],
): AsyncGenerator<SessionsUpdate> {
  const shown = new Set<string>();
  let history: HistoryProgress | undefined;
  for await (const update of updates) {
    const sessions = seen(update.sessions);
    const hidden = update.sessions.flatMap((each) => (sessions.includes(each) ? [] : each.id));
    const removed = [...update.removed, ...hidden].filter((id) => shown.delete(id));
    for (const { id } of sessions) shown.add(id);
    const isNews =
      sessions.length + removed.length > 0 || !isDeepStrictEqual(history, update.history);
    history = update.history;
    if (isNews || update.complete) yield { ...update, sessions, removed };
  }
}
