import { LongTimer } from '../../node/long-timer.ts';
import type { ClaudeEvent } from '../claude/translate.ts';
import type { SessionParts } from '../sessions/parts.ts';

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 15 * 60_000;

/** Keeps `record.continuesAt`: when a session that a usage limit stopped goes on by itself. */
export class LimitWait {
  /** Set when the host shuts down, which ends the session's work but not its wait. */
  outlastsHost = false;
  readonly #parts: SessionParts;
  readonly #timer = new LongTimer();
  /** From Claude Code's last report on the plan. An ordinary 429 reports no such time. */
  #resetsAt: number | null = null;
  /** The same, as it stood when a 429 ended the turn. */
  #refusedUntil: number | null = null;
  #retryMs = FIRST_RETRY_MS;

  constructor(parts: SessionParts) {
    this.#parts = parts;
    this.#arm();
  }

  get isSet(): boolean {
    return typeof this.#parts.record.continuesAt === 'number';
  }

  get isDue(): boolean {
    return (this.#parts.record.continuesAt ?? Infinity) <= Date.now();
  }

  observe(event: ClaudeEvent): void {
    if (event.type === 'overage') this.#reportOverage(event.isInUse);
    if (event.type === 'quota') this.#resetsAt = event.blockedUntil;
    if (event.type === 'rate-limited') this.#refusedUntil = this.#resetsAt;
    if (event.type === 'waiting-for-limit') this.#set(event.resetsAt);
    if (event.type !== 'model-call') return;
    this.#refusedUntil = null;
    this.#retryMs = FIRST_RETRY_MS;
    this.clear();
  }

  /** Call when a turn has failed. True if a usage limit was why: the session then waits. */
  begin(): boolean {
    const resetsAt = this.#refusedUntil;
    this.#refusedUntil = null;
    if (resetsAt === null) return false;
    const now = Date.now();
    if (resetsAt <= now) {
      // This machine's clock is ahead of the API's.
      this.#set(now + this.#retryMs);
      this.#retryMs = Math.min(this.#retryMs * 2, LONGEST_RETRY_MS);
    } else {
      this.#set(resetsAt);
    }
    // Each would only meet the same limit.
    this.#parts.record.held = true;
    this.#parts.conversation.note('Stopped by a usage limit. It goes on by itself at the reset.');
    return true;
  }

  clear(): void {
    if (this.isSet) this.#set(null);
  }

  #reportOverage(isInUse: boolean): void {
    const { record, conversation } = this.#parts;
    if (isInUse === Boolean(record.isUsingOverage)) return;
    record.isUsingOverage = isInUse;
    conversation.note(
      isInUse
        ? 'Requests now run on extra usage, which is billed on top of your plan.'
        : 'Requests are covered by your plan again.',
    );
  }

  #set(at: number | null): void {
    this.#parts.record.continuesAt = at;
    this.#arm();
    this.#parts.changed();
  }

  #arm(): void {
    this.#timer.set(this.#parts.record.continuesAt ?? null, () => this.#parts.changed());
  }
}
