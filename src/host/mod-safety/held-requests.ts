import { Wakeup } from '../../node/wakeup.ts';
import type { Ask } from '../claude/asks.ts';

/** A mod that takes longer is probably waiting for somebody itself. */
const PATIENCE_MS = 2000;

/**
 * Claude Code asks the mods and the host at the same time. A request that a mod is about to answer
 * must not flash up, or notify anyone.
 */
export class HeldRequests {
  mayBeAnswered = false;
  readonly #released = new Set<string>();
  readonly #wakeup = new Wakeup();

  release(toolId: string): void {
    if (!this.mayBeAnswered) return;
    this.#released.add(toolId);
    this.#wakeup.notify();
  }

  async hold({ kind, itemId, signal }: Ask): Promise<void> {
    if (!this.mayBeAnswered || kind !== 'permission' || !itemId) return;
    const over = new AbortController();
    const timer = setTimeout(() => over.abort(), PATIENCE_MS);
    signal.addEventListener('abort', () => over.abort());
    await this.#wakeup.until(() => this.#released.delete(itemId) || signal.aborted, over.signal);
    clearTimeout(timer);
  }
}
