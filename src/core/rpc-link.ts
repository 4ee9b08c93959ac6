// oRPC's own link speaks another format, and queues a stream's events without limit. A host can be
// under an agent's control and a reader can stall, so this one bounds the unread events.
import { AsyncIteratorClass, ORPCError, RPCSerializer } from '@orpc/client';
import type { ErrorJson } from '../contract/error-statuses.ts';
import {
  type ClientMessage,
  type Envelope,
  type EventMessage,
  MESSAGE_TYPE,
  type ResponseMessage,
  type ServerMessage,
  STREAM_HEADERS,
} from '../contract/rpc-messages.ts';

/** The memory cost of a queued event beyond its line, in characters. */
const EVENT_OVERHEAD = 200;

interface Call {
  id: string;
  response: PromiseWithResolvers<unknown>;
  isStreaming: boolean;
  events: { payload: EventMessage['p']; size: number }[];
  /** The size of all queued events but the first, so that one event of any size gets through. */
  unreadCharacters: number;
  failure?: { reason: unknown };
  wakeReader?: () => void;
  removeAbortListener: () => void;
}

const serializer = new RPCSerializer();

const createAbortError = (message: string) => new DOMException(message, 'AbortError');

function parseError(body: Envelope | undefined, status?: number): Error {
  const { code, message, data } = (body?.json ?? {}) as Partial<ErrorJson>;
  if (typeof code === 'string' && typeof message === 'string') {
    return new ORPCError(code, { message, data });
  }
  // The response for an unknown procedure has no error body.
  return new ORPCError(status === 404 ? 'NOT_FOUND' : 'INTERNAL_SERVER_ERROR');
}

/** The calling end of an RPC socket. Its owner passes on each message, and the socket's close. */
export class RpcLink {
  readonly #sendLine: (line: string) => void;
  readonly #maxUnreadCharacters: number;
  readonly #calls = new Map<string, Call>();
  #callCount = 0;
  #unreadCharacters = 0;
  #isClosed = false;

  /** Past `maxUnreadCharacters` over all streams, the one with the largest backlog fails. */
  constructor(sendLine: (line: string) => void, maxUnreadCharacters = Number.POSITIVE_INFINITY) {
    this.#sendLine = sendLine;
    this.#maxUnreadCharacters = maxUnreadCharacters;
  }

  async call(path: readonly string[], input: unknown, { signal }: { signal?: AbortSignal } = {}) {
    signal?.throwIfAborted();
    if (this.#isClosed) throw createAbortError('The connection is closed.');
    const id = (++this.#callCount).toString(36);
    this.#send({ i: id, p: { u: `/${path.join('/')}`, b: serializer.serialize(input) ?? {} } });
    const abort = () => this.#cancel(call, signal?.reason);
    const call: Call = {
      id,
      response: Promise.withResolvers(),
      isStreaming: false,
      events: [],
      unreadCharacters: 0,
      removeAbortListener: () => signal?.removeEventListener('abort', abort),
    };
    signal?.addEventListener('abort', abort);
    this.#calls.set(id, call);
    return call.response.promise;
  }

  /** Throws if `line` is not a server message. */
  receive(line: string): void {
    const message = JSON.parse(line) as ServerMessage;
    if (message.t !== MESSAGE_TYPE.cancel && !message.p) {
      throw new TypeError('The RPC message has no payload.');
    }
    const call = this.#calls.get(message.i);
    if (!call) return;
    // An event before the response, or a second response, has no reader and is dropped.
    if (message.t === MESSAGE_TYPE.cancel) {
      this.#fail(call, new ORPCError('INTERNAL_SERVER_ERROR'));
    } else if (message.t === MESSAGE_TYPE.event) {
      if (call.isStreaming) this.#queueEvent(call, message.p, line.length + EVENT_OVERHEAD);
    } else if (!call.isStreaming) this.#handleResponse(call, message.p);
  }

  close(): void {
    this.#isClosed = true;
    const reason = createAbortError('The connection is closed.');
    for (const call of this.#calls.values()) this.#fail(call, reason);
  }

  #handleResponse(call: Call, { s: status = 200, h: headers, b: body }: ResponseMessage['p']) {
    if (status >= 400) return this.#fail(call, parseError(body, status));
    call.isStreaming = headers?.['content-type'] === STREAM_HEADERS['content-type'];
    if (call.isStreaming) {
      const cancel = async () => this.#cancel(call, createAbortError('The stream is closed.'));
      return call.response.resolve(new AsyncIteratorClass(() => this.#readEvent(call), cancel));
    }
    this.#release(call);
    call.response.resolve(body?.json);
  }

  #queueEvent(call: Call, payload: EventMessage['p'], size: number): void {
    if (call.events.push({ payload, size }) === 1) return call.wakeReader?.();
    this.#addUnread(call, size);
    if (this.#unreadCharacters <= this.#maxUnreadCharacters) return;
    const slowest = [...this.#calls.values()].reduce((a, b) =>
      a.unreadCharacters > b.unreadCharacters ? a : b,
    );
    const message = 'The stream was cut, as its reader fell too far behind.';
    this.#cancel(slowest, new ORPCError('SERVICE_UNAVAILABLE', { message }));
  }

  async #readEvent(call: Call): Promise<IteratorResult<unknown>> {
    for (;;) {
      if (call.failure) throw call.failure.reason;
      const payload = call.events.shift()?.payload;
      if (!payload) {
        await new Promise<void>((resolve) => (call.wakeReader = resolve));
        continue;
      }
      this.#addUnread(call, -(call.events[0]?.size ?? 0));
      if (payload.e === 'message') return { done: false, value: payload.d?.json };
      this.#release(call);
      if (payload.e === 'done') return { done: true, value: payload.d?.json };
      throw parseError(payload.d);
    }
  }

  #addUnread(call: Call, characters: number): void {
    call.unreadCharacters += characters;
    this.#unreadCharacters += characters;
  }

  #cancel(call: Call, reason: unknown): void {
    if (!this.#calls.has(call.id)) return;
    this.#fail(call, reason);
    this.#send({ i: call.id, t: MESSAGE_TYPE.cancel });
  }

  #fail(call: Call, reason: unknown): void {
    this.#release(call);
    call.failure = { reason };
    call.response.reject(reason);
    call.wakeReader?.();
  }

  #release(call: Call): void {
    this.#calls.delete(call.id);
    this.#addUnread(call, -call.unreadCharacters);
    call.events = [];
    call.removeAbortListener();
  }

  #send(message: ClientMessage): void {
    this.#sendLine(JSON.stringify(message));
  }
}
