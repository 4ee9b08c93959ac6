import type { AnyRouter } from '@orpc/server';
import type { LineEvent, LineSocket } from '../../src/node/line-socket.ts';
import { rpcHandler } from '../../src/node/rpc-handler.ts';
import { RpcPeer } from '../../src/node/rpc-peer.ts';

/** Answers calls on `socket` as a host does, until it closes. */
export function serveRouter(router: AnyRouter, socket: LineSocket): void {
  const peer = new RpcPeer(rpcHandler(router), {}, (line) => socket.send(line));
  socket.addEventListener('message', (event) => void peer.receive((event as LineEvent).data));
  void socket.closed.then(() => peer.close());
}
