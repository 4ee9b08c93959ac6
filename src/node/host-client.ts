import type { Duplex } from 'node:stream';
import type { HostClient } from '../contract/index.ts';
import { createRpcClient } from '../core/rpc-client.ts';
import { VERSION } from './build.ts';
import { type Hello, LineSocket } from './line-socket.ts';
import { createSocketLink } from './socket-link.ts';

export interface Greeted {
  client: HostClient;
  socket: LineSocket;
  hello: Hello;
}

/** Greets the host at the far end of a stream. `explain` words the failure of any later call. */
export async function greetHost(
  stream: Duplex,
  proof: Pick<Hello, 'identity' | 'secret'>,
  explain: (error: unknown, isOpen: boolean) => unknown,
  keepAlive = false,
): Promise<Greeted> {
  const socket = new LineSocket(stream);
  const greeting: Hello = { ropewalk: 'hello', version: VERSION, pid: process.pid, ...proof };
  const answer = socket.readHello();
  void socket.send(JSON.stringify(greeting));
  if (keepAlive) socket.keepAlive();
  const hello = await answer;
  if (!hello || typeof hello.pid !== 'number') {
    socket.close();
    throw new Error('It did not answer the greeting.');
  }
  const link = createSocketLink(socket);
  const client = createRpcClient<HostClient>((path, input, options) =>
    link.call(path, input, options).catch((error: unknown) => {
      throw explain(error, socket.isOpen);
    }),
  );
  return { client, socket, hello };
}
