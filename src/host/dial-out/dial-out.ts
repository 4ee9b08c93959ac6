import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../core/format.ts';
import { type Connection, type DialState, readConnection } from '../../node/connection.ts';
import { log } from '../../node/log.ts';
import { importBundle } from '../../node/paths.ts';
import { Wakeup } from '../../node/wakeup.ts';

type Dialer = typeof import('./dialer-main.ts');
/** Serves a hub until the stream closes. Calls `onListed` once that hub has the list. */
type Serve = (stream: Duplex, folders: string[], onListed: () => void) => Promise<void>;

const MAX_RETRY_MS = 10_000;
const ANSWER_PATIENCE_MS = 12_000;

/** Keeps this computer connected to the hub that it was paired with, if any. */
export class DialOut {
  readonly #serve: Serve;
  readonly #changed = new Wakeup();
  #connection: Connection | undefined;
  #state: DialState = { isConnected: false, problem: null };
  #calls: AbortController | undefined;

  constructor(serve: Serve) {
    this.#serve = serve;
  }

  /**
   * Takes up the stored connection, and answers once it stands or has failed. Any change hangs up
   * first, which ends every stream and call that the old folders allowed.
   */
  async refresh(): Promise<DialState> {
    const connection = readConnection();
    if (this.#state.isConnected && isDeepStrictEqual(connection, this.#connection)) {
      return this.#state;
    }
    this.#calls?.abort();
    this.#calls = new AbortController();
    this.#connection = connection;
    this.#tell({ isConnected: false, problem: null });
    if (!connection) return this.#state;

    void this.#stayConnected(connection, this.#calls.signal);
    const isDecided = () => !this.#connection || this.#state.isConnected || this.#state.problem;
    await this.#changed.until(isDecided, AbortSignal.timeout(ANSWER_PATIENCE_MS));
    return this.#state;
  }

  async #stayConnected(connection: Connection, signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; failures++) {
      let problem = 'The connection was lost.';
      try {
        const { dial } = await importBundle<Dialer>('dialer');
        if (signal.aborted) return;
        await this.#serve(await dial(connection, signal), connection.folders, () => {
          failures = 0;
          if (!signal.aborted) this.#tell({ isConnected: true, problem: null });
        });
      } catch (error) {
        // One for several addresses has no words of its own.
        problem = messageOf(error instanceof AggregateError ? error.errors[0] : error);
      }
      if (signal.aborted) return;
      if (problem !== this.#state.problem) log(`Dialling ${connection.url}: ${problem}`);
      this.#tell({ isConnected: false, problem });
      // Unevenly, so that a hub's computers do not all come back in the same instant.
      await sleep(Math.min(100 * 2 ** failures, MAX_RETRY_MS) * (0.5 + Math.random() / 2));
    }
  }

  #tell(state: DialState): void {
    this.#state = state;
    this.#changed.notify();
  }
}
