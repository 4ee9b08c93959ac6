import { LIMITS } from '../contract/limits.ts';

/**
 * The ids of queued messages that have an editor open. A lease expires unless it is renewed, so a
 * client that disappears cannot block a queue.
 */
export class EditLeases {
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #onChange: (messageId: string) => void;

  constructor(onChange: (messageId: string) => void) {
    this.#onChange = onChange;
  }

  has(messageId: string): boolean {
    return this.#timers.has(messageId);
  }

  /** Also renews a lease. */
  acquire(messageId: string): void {
    if (this.#timers.get(messageId)?.refresh()) return;
    const timer = setTimeout(() => this.release(messageId), LIMITS.editLeaseSeconds * 1000);
    this.#timers.set(messageId, timer.unref());
    this.#onChange(messageId);
  }

  release(messageId: string): void {
    clearTimeout(this.#timers.get(messageId));
    if (this.#timers.delete(messageId)) this.#onChange(messageId);
  }
}
