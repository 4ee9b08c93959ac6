import type { Duplex } from 'node:stream';
import type { StandardHandler } from '@orpc/server/standard';
import { BUILD, VERSION } from '../node/build.ts';
import { nameTheCause } from '../node/errors.ts';
import { isSameSecret, localIdentity } from '../node/identity.ts';
import { type Hello, type LineEvent, LineSocket } from '../node/line-socket.ts';
import { logFailure } from '../node/log.ts';
import { rpcHandler } from '../node/rpc-handler.ts';
import { RpcPeer } from '../node/rpc-peer.ts';
import type { HookCall } from './claude/asks.ts';
import { DialOut } from './dial-out/dial-out.ts';
import { gate } from './dial-out/gate.ts';
import { Offer } from './dial-out/offer.ts';
import type { Host } from './host.ts';
import { hostRouter } from './router.ts';

async function serveCalls(
  socket: LineSocket,
  stream: Duplex,
  handler: StandardHandler<object>,
  identity: string,
) {
  const hello: Hello = {
    ropewalk: 'hello',
    version: VERSION,
    build: BUILD,
    identity,
    pid: process.pid,
  };
  const peer = new RpcPeer(handler, {}, (line) => socket.send(line));
  socket.addEventListener('message', (event) => {
    // Each in a tick of its own, so that none overtakes an earlier one that takes more steps.
    setImmediate(() => {
      // What was read ahead must not run once the connection has been cut.
      if (stream.destroyed) return;
      peer.receive((event as LineEvent).data).catch(logFailure("A hub's call"));
    });
  });
  await socket.send(JSON.stringify(hello));
  await socket.closed;
  peer.close();
}

/** The hub that this computer dials gets the same procedures, behind the gate. */
function dialOutFor(host: Host, router: ReturnType<typeof hostRouter>): DialOut {
  return new DialOut(async (stream, folders, onListed) => {
    const gated = rpcHandler(router, {
      clientInterceptors: [
        nameTheCause,
        (call) => {
          // A hub says this once it has the first of the list.
          if (call.path.join('.') === 'control.retire') onListed();
          return call.next();
        },
        gate(new Offer(host, folders)),
      ],
    });
    const socket = new LineSocket(stream);
    socket.keepAlive();
    // No identity: it is a hash of this computer's keys, among other things.
    if (await socket.readHello()) await serveCalls(socket, stream, gated, '');
    socket.close();
  });
}

/**
 * Returns the function that serves the contract to a hub at the far end of any byte stream. With
 * `dials`, it also serves the hub that this computer was paired with.
 */
export function streamServer(host: Host, secret: string, { dials = false } = {}) {
  const router = hostRouter(host);
  const handler = rpcHandler(router, { clientInterceptors: [nameTheCause] });
  const identity = localIdentity();
  const dialOut = dials ? dialOutFor(host, router) : undefined;
  dialOut?.refresh().catch(logFailure('Dialling the hub'));

  let hubs = 0;
  async function serveHub(socket: LineSocket, stream: Duplex): Promise<void> {
    hubs++;
    await serveCalls(socket, stream, handler, identity);
    if (--hubs === 0) host.noteNoHub();
  }

  return async (stream: Duplex): Promise<void> => {
    const socket = new LineSocket(stream);
    const greeting = await socket.readHello();
    if (!isSameSecret(greeting?.secret, secret)) return socket.close();
    if (!greeting?.hook && !greeting?.dial) return serveHub(socket, stream);
    const output = greeting.dial
      ? await dialOut?.refresh()
      : await host.surroundings.requests.ask(greeting.hook as HookCall, socket.closed);
    if (output) await socket.send(JSON.stringify(output));
    return socket.end();
  };
}
