import type { Context } from '@orpc/server';
import type { StandardHandler } from '@orpc/server/standard';
import { createStandardPeerRequestHandler } from '@orpc/server/standard-peer';
import {
  type ClientPeerSendMessage,
  isClientPeerSendMessage,
  ServerPeer,
  type ServerPeerSendMessage,
} from '@standard-server/peer';
import { type ErrorJson, toErrorBody } from '../contract/error-statuses.ts';
import {
  type ClientMessage,
  type Envelope,
  MESSAGE_TYPE,
  type ServerMessage,
  STREAM_HEADERS,
} from '../contract/rpc-messages.ts';

function decodeMessage(line: string): ClientPeerSendMessage {
  const message = JSON.parse(line) as ClientMessage;
  const decoded: ClientPeerSendMessage =
    message.t === MESSAGE_TYPE.cancel
      ? { id: message.i, kind: 'cancel' }
      : { id: message.i, kind: 'request', json: { url: message.p.u, body: message.p.b } };
  if (isClientPeerSendMessage(decoded)) return decoded;
  throw new TypeError('The RPC request has no valid procedure path.');
}

/** The response for an unknown procedure has plain text in place of an error. */
const encodeError = (body: Envelope): Envelope =>
  body.json ? { json: toErrorBody(body.json as ErrorJson) } : body;

function encodeMessage(message: ServerPeerSendMessage): ServerMessage {
  const i = message.id;
  if (message.kind === 'response') {
    const { status, headers } = message.json;
    const body = (message.json.body ?? {}) as Envelope;
    if (headers?.['standard-server'] === 'event-stream') return { i, p: { h: STREAM_HEADERS } };
    return { i, p: status ? { s: status, b: encodeError(body) } : { b: body } };
  }
  if (message.kind === 'event-stream') {
    const { event = 'message' } = message.json;
    const data = (message.json.data ?? {}) as Envelope;
    const e = event === 'close' ? 'done' : event;
    return { i, t: MESSAGE_TYPE.event, p: { e, d: e === 'error' ? encodeError(data) : data } };
  }
  return { i, t: MESSAGE_TYPE.cancel };
}

/** The serving end of one RPC socket. It translates between oRPC's messages and Ropewalk's. */
export class RpcPeer<Given extends Context> {
  readonly #handleRequest: ReturnType<typeof createStandardPeerRequestHandler>;
  readonly #peer: ServerPeer;
  #isClosed = false;

  /** A stream's next event is pulled only once `sendLine` has resolved. */
  constructor(
    handler: StandardHandler<Given>,
    context: Given,
    sendLine: (line: string) => Promise<void>,
  ) {
    this.#handleRequest = createStandardPeerRequestHandler(handler, { context });
    this.#peer = new ServerPeer(async (message) =>
      sendLine(JSON.stringify(encodeMessage(message))),
    );
  }

  /** Resolves when the call has ended. Rejects if `line` is not a client message. */
  async receive(line: string): Promise<void> {
    if (this.#isClosed) return;
    await this.#peer.message(decodeMessage(line), this.#handleRequest);
  }

  /** Aborts the calls in flight. */
  close(): void {
    this.#isClosed = true;
    void this.#peer.close();
  }
}
