import type { Duplex } from 'node:stream';
import { DONE } from '../../contract/fields.ts';
import { notFound } from '../../node/errors.ts';
import { Wakeup } from '../../node/wakeup.ts';

/** Connections to dev servers. Nothing is read from one until the hub asks, so none can flood. */
export class Tunnels {
  readonly #open = new Map<string, { socket: Duplex; chunks: AsyncIterator<Buffer> }>();

  /** Keeps the socket until the hub lets go of the returned stream, or goes away. */
  hold(tunnelId: string, socket: Duplex, signal?: AbortSignal): AsyncGenerator<typeof DONE> {
    this.#open.set(tunnelId, { socket, chunks: socket[Symbol.asyncIterator]() });
    const closed = new Wakeup().next(signal).then(() => {
      this.#open.delete(tunnelId);
      socket.destroy();
    });
    return (async function* () {
      yield DONE;
      await closed;
    })();
  }

  async read(tunnelId: string): Promise<string | null> {
    const next = await this.#get(tunnelId).chunks.next().catch(broken);
    return next.done ? null : next.value.toString('base64');
  }

  /** A server can stop reading and still answer, so only `read` tells that the connection broke. */
  write(tunnelId: string, data: string): Promise<void> {
    const { socket } = this.#get(tunnelId);
    return new Promise((resolve) => socket.write(data, 'base64', () => resolve()));
  }

  #get(tunnelId: string) {
    return this.#open.get(tunnelId) ?? broken();
  }
}

function broken(): never {
  throw notFound('The connection to the dev server was closed.');
}
