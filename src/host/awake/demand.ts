import type { Session } from '../../contract/sessions.ts';

/** Work that is over sooner starts no process. */
export const DELAY_MS = 2000;
/** Bridges the gap between one turn and the next. */
export const LINGER_MS = 2000;
/** A phone cannot answer a sleeping computer, but a forgotten request must not drain a battery. */
export const WAITING_MS = 3600 * 1000;

/** A usage limit that resets within this long is waited for awake. */
const RESET_MS = 6 * 3600 * 1000;

export interface Verdict {
  /** There is work now. */
  isBusy: boolean;
  shouldHold: boolean;
  /** When the verdict changes if nothing else does; Infinity if never. */
  reviewAt: number;
}

/** Decides, from the sessions that run here, when the computer is to be kept awake. */
export class Demand {
  #askedAt = new Map<string, number>();
  #busySince: number | undefined;
  #idleSince: number | undefined;
  #shouldHold = false;

  review(
    sessions: Pick<Session, 'state' | 'pending' | 'continuesAt' | 'timers'>[],
    now: number,
  ): Verdict {
    const requests = sessions.flatMap(({ pending }) => pending);
    this.#askedAt = new Map(requests.map(({ id }) => [id, this.#askedAt.get(id) ?? now]));
    const isWorking = sessions.some(
      ({ state, continuesAt, timers }) =>
        state === 'working' ||
        // A failed session's timers fire too.
        (state === 'failed' && timers !== undefined) ||
        (state === 'background' && (continuesAt ?? now) <= now + RESET_MS),
    );
    const busyUntil = isWorking ? Infinity : Math.max(...this.#askedAt.values()) + WAITING_MS;
    const isBusy = now < busyUntil;

    this.#busySince = isBusy ? (this.#busySince ?? now) : undefined;
    this.#idleSince = isBusy ? undefined : (this.#idleSince ?? now);
    const turnsAt = isBusy
      ? (this.#busySince ?? now) + DELAY_MS
      : (this.#idleSince ?? now) + LINGER_MS;
    if (now >= turnsAt) this.#shouldHold = isBusy;

    const steadyUntil = isBusy ? busyUntil : Infinity;
    const reviewAt = this.#shouldHold === isBusy ? steadyUntil : turnsAt;
    return { isBusy, shouldHold: this.#shouldHold, reviewAt };
  }
}
