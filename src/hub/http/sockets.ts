import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { StandardHandler } from '@orpc/server/standard';
import { type WebSocket as NodeWebSocket, WebSocketServer } from 'ws';
import { LIMITS } from '../../contract/limits.ts';
import {
  DIAL_PATH,
  SOCKET_PATH,
  SOCKET_PROTOCOL,
  TOKEN_PROTOCOL_PREFIX,
} from '../../contract/wire.ts';
import { logFailure } from '../../node/log.ts';
import { RpcPeer } from '../../node/rpc-peer.ts';
import type { CallContext } from '../auth/caller.ts';
import { foreignReason } from '../auth/origin.ts';
import type { Hub } from '../hub.ts';
import { admit, createCallContext } from './admit.ts';

const MAX_BUFFERED_BYTES = 256 * 1024;

function serve(
  socket: NodeWebSocket,
  stream: Duplex,
  handler: StandardHandler<CallContext>,
  context: CallContext,
): void {
  const isChoked = () => socket.bufferedAmount > LIMITS.requestBytes;
  const sendLine = (message: string) =>
    new Promise<void>((resolve) => {
      socket.send(message, () => {
        if (socket.isPaused && !isChoked()) socket.resume();
        resolve();
      });
      if (socket.bufferedAmount < MAX_BUFFERED_BYTES) resolve();
      // A client that asks and never reads would have all of its answers kept.
      else if (isChoked()) socket.pause();
    });
  const peer = new RpcPeer(handler, context, sendLine);
  socket.on('message', (data: Buffer) => {
    // What was read ahead must not run once the connection has been cut.
    if (stream.destroyed) return;
    peer.receive(data.toString()).catch(logFailure("A client's call"));
  });
  socket.on('error', logFailure("A client's socket"));
  socket.on('close', () => peer.close());
}

/** Returns the listener for an HTTP server's `upgrade` event. */
export function acceptSockets(hub: Hub, handler: StandardHandler<CallContext>) {
  const server = new WebSocketServer({
    noServer: true,
    // Each call is passed on before the next is read, or a Stop could overtake its message.
    allowSynchronousEvents: false,
    maxPayload: LIMITS.requestBytes,
    handleProtocols: () => SOCKET_PROTOCOL,
  });
  return (request: IncomingMessage, stream: Duplex, head: Buffer): void => {
    const refuse = (status: string) => {
      stream.on('error', () => stream.destroy());
      const answer = `HTTP/1.1 ${status}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n`;
      stream.end(answer, () => stream.destroy());
    };
    const token = request.headers['sec-websocket-protocol']
      ?.split(/,\s*/)
      .find((protocol) => protocol.startsWith(TOKEN_PROTOCOL_PREFIX))
      ?.slice(TOKEN_PROTOCOL_PREFIX.length);
    if (foreignReason(request, hub.access.url)) return refuse('403 Forbidden');
    if (request.url === DIAL_PATH) {
      return hub.dialIns.answer(request, stream, head) ? undefined : refuse('401 Unauthorized');
    }
    const caller = admit(hub, token, request, stream);
    if (!caller) return refuse('401 Unauthorized');
    if (request.url !== SOCKET_PATH) return refuse('404 Not Found');
    const context = createCallContext(caller, request);
    server.handleUpgrade(request, stream, head, (socket) =>
      serve(socket, stream, handler, context),
    );
  };
}
