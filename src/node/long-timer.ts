/** `setTimeout` stands still while the machine sleeps, and overflows after 24 days. */
const CHECK_EVERY_MS = 60_000;

/** Fires at a time on the clock, however far off. */
export class LongTimer {
  #timeout: NodeJS.Timeout | undefined;

  /** Replaces the earlier setting. Null is never. */
  set(at: number | null, fire: () => void): void {
    this.clear();
    if (at === null) return;
    const check = () => (Date.now() >= at ? fire() : this.set(at, fire));
    this.#timeout = setTimeout(check, Math.max(0, Math.min(at - Date.now(), CHECK_EVERY_MS)));
  }

  clear(): void {
    clearTimeout(this.#timeout);
  }
}
