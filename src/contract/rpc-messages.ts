// The messages of an RPC socket, one JSON value each: web client to hub, and hub to host.
// The format must not change, since the other end can be of an earlier or a later release.
// It is oRPC 1's, and test/fixtures/released-rpc.jsonl pins it.

export const MESSAGE_TYPE = { event: 3, cancel: 4 } as const;

export const STREAM_HEADERS = { 'content-type': 'text/event-stream' };

/** An input, an output, a stream's value or an error body. */
export interface Envelope {
  json?: unknown;
}

/** `i` is the call's id in every message. */
export interface RequestMessage {
  i: string;
  t?: undefined;
  /** The procedure's path, as `/sessions/get`, and its input. */
  p: { u: `/${string}`; b?: unknown };
}

export interface ResponseMessage {
  i: string;
  t?: undefined;
  /** The status if it is not 200, `STREAM_HEADERS` if events follow, and the body otherwise. */
  p: { s?: number; h?: typeof STREAM_HEADERS; b?: Envelope };
}

export interface EventMessage {
  i: string;
  t: typeof MESSAGE_TYPE.event;
  p: { e: 'message' | 'error' | 'done'; d?: Envelope };
}

export interface CancelMessage {
  i: string;
  t: typeof MESSAGE_TYPE.cancel;
}

export type ClientMessage = RequestMessage | CancelMessage;
export type ServerMessage = ResponseMessage | EventMessage | CancelMessage;
