import { ORPCError } from '@orpc/client';
import type { Api } from '../contract/index.ts';
import {
  type HubProofKey,
  SOCKET_PATH,
  SOCKET_PROTOCOL,
  TOKEN_PROTOCOL_PREFIX,
} from '../contract/wire.ts';
import { createRpcClient } from '../core/rpc-client.ts';
import { HubVerifier } from './hub-verifier.ts';
import { Line } from './line.ts';
import { backOff } from './retry.ts';

/** `refused`: the hub does not accept the token, and no more attempts are made. */
export type ConnectionState = 'connecting' | 'open' | 'lost' | 'refused';

export interface ConnectionOptions {
  /** The hub's origin, such as `http://127.0.0.1:7673`. */
  url: string;
  token: string;
  WebSocket: new (url: string, protocols: string[]) => WebSocket;
  onState?: (state: ConnectionState) => void;
  /** An open connection is late with an answer, or has given one after all. */
  onDoubt?: (isDoubted: boolean) => void;
}

export interface Connection {
  /** A call made while the hub is away waits for it; one in flight fails as transient. */
  api: Api;
  /** Asks the hub for a sign of life now, and connects anew if none comes. */
  check: () => void;
  /** For a later `HubVerifier`. Undefined over https. */
  getProofKey: () => Promise<HubProofKey | undefined>;
  close(): void;
}

const ASKING_WHY_MS = 5000;

const lostError = () =>
  new ORPCError('SERVICE_UNAVAILABLE', { message: 'The connection to Ropewalk was lost' });

/** One WebSocket to the hub, opened again whenever it drops. */
export function connect(options: ConnectionOptions): Connection {
  const { url, token, WebSocket, onState, onDoubt = () => {} } = options;
  let line: Line;
  const waiting: (() => void)[] = [];
  let closed = false;
  const verifier = new HubVerifier(url);

  function onOpen(): void {
    for (const wake of waiting.splice(0)) wake();
    onState?.('open');
  }

  // A failed upgrade does not tell a browser why, so ask over HTTP.
  const isRefused = () =>
    fetch(`${url}/api/status`, {
      headers: { authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(ASKING_WHY_MS),
    }).then(
      (response) => response.status === 401,
      () => false,
    );

  async function stayConnected(): Promise<void> {
    const address = url.replace(/^http/, 'ws') + SOCKET_PATH;
    const protocols = [SOCKET_PROTOCOL, TOKEN_PROTOCOL_PREFIX + token];
    onState?.('connecting');
    for (let failures = 0; ; failures++) {
      void verifier.pinHub();
      line = new Line(new WebSocket(address, protocols), onOpen, onDoubt);
      await line.ended;
      if (closed) return;
      if (line.link) failures = 0;
      else if ((await verifier.isPinnedHubListening()) && (await isRefused())) {
        return onState?.('refused');
      }
      onState?.('lost');
      await backOff(failures);
      while (!closed && !(await verifier.isPinnedHubListening())) await backOff(++failures);
      if (closed) return;
    }
  }
  void stayConnected();

  const api = createRpcClient<Api>(async (path, input, callOptions) => {
    while (!line.link || !line.isOpen) await new Promise<void>((wake) => waiting.push(wake));
    const current = line;
    try {
      return await line.link.call(path, input, callOptions);
    } catch (error) {
      throw current.isOpen || error instanceof ORPCError ? error : lostError();
    }
  });

  return {
    api,
    check: () => line.check(),
    getProofKey: () => verifier.pinHub(),
    close() {
      closed = true;
      line.end();
    },
  };
}
