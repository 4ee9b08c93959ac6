import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { World } from '../rig/world.ts';
import type { Ledger } from './ledger.ts';

const ACKNOWLEDGEMENT = '{"json":{"messageId":';

/** One client's way to the hub. */
export async function startProxy(world: World, { moments }: Ledger) {
  const sockets = new Set<Socket>();
  const silenced = new WeakSet<Socket>();
  let isStalled = false;

  function pass(from: Socket, to: Socket) {
    sockets.add(from);
    if (isStalled) from.pause();
    from.on('error', () => {});
    from.on('data', (chunk) => {
      if (silenced.has(from)) return;
      // A fault that waits for this moment also takes the acknowledgement with it.
      if (chunk.includes(ACKNOWLEDGEMENT) && moments.emit('unacknowledged')) from.destroy();
      else to.write(chunk);
    });
    from.on('close', () => {
      sockets.delete(from);
      if (!silenced.has(from)) to.destroySoon();
    });
  }

  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({
      port: Number(new URL(world.url).port),
      host: '127.0.0.1',
      noDelay: true,
    });
    pass(near, far);
    pass(far, near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const proxy = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    get isStalled() {
      return isStalled;
    },
    /** This and the next two return whether there was a connection to hit. */
    cut() {
      const isHit = sockets.size > 0;
      for (const socket of sockets) socket.destroy();
      return isHit;
    },
    /** Nothing passes either way for that long, and nothing is lost. */
    stall(ms: number) {
      if (isStalled || sockets.size === 0) return false;
      isStalled = true;
      for (const socket of sockets) socket.pause();
      setTimeout(() => {
        isStalled = false;
        for (const socket of sockets) socket.resume();
      }, ms);
      return true;
    },
    /** The open connections die with no word to either end. */
    silence() {
      const open = [...sockets].filter((socket) => !silenced.has(socket));
      for (const socket of open) silenced.add(socket);
      return open.length > 0;
    },
    close() {
      server.close();
      proxy.cut();
    },
  };
  return proxy;
}
