import { LIMITS } from '../contract/limits.ts';
import { RpcLink } from '../core/rpc-link.ts';
import type { LineEvent, LineSocket } from './line-socket.ts';

/** A link to the host at the other end of `socket`. A malformed message closes the socket. */
export function createSocketLink(socket: LineSocket): RpcLink {
  const link = new RpcLink((line) => void socket.send(line), LIMITS.unreadCharacters);
  socket.addEventListener('message', (event) => {
    try {
      link.receive((event as LineEvent).data);
    } catch {
      socket.close();
    }
  });
  void socket.closed.then(() => link.close());
  return link;
}
