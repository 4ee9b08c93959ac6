import { isDeepStrictEqual } from 'node:util';

/** Lets readers sleep until something changes. */
export class Wakeup {
  readonly #sleepers = new Set<() => void>();

  /** Resolves at the next `notify`, or when `signal` aborts. */
  next(signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (signal?.aborted) return resolve();
      const wake = () => {
        this.#sleepers.delete(wake);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      this.#sleepers.add(wake);
      signal?.addEventListener('abort', wake);
    });
  }

  /** Resolves once `holds` does, which is asked now and after each `notify`, or `signal` aborts. */
  async until(holds: () => unknown, signal?: AbortSignal): Promise<void> {
    while (!holds() && !signal?.aborted) await this.next(signal);
  }

  /** What `read` gives now, and again after each `notify`. */
  async *follow<Value>(read: () => Value, signal?: AbortSignal): AsyncGenerator<Value> {
    while (!signal?.aborted) {
      const changed = this.next(signal);
      yield read();
      await changed;
    }
  }

  /** The same, without what equals the value before it. */
  async *changes<Value>(read: () => Value | Promise<Value>, signal?: AbortSignal) {
    let last: Value | undefined;
    for await (const now of this.follow(read, signal)) {
      if (!isDeepStrictEqual(now, last)) yield now;
      last = now;
    }
  }

  notify(): void {
    for (const wake of this.#sleepers) wake();
  }
}
