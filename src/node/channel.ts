// Many byte streams over one, each at its reader's pace. Only the outer end can open one.
import { connect, createServer, type ServerHttp2Stream } from 'node:http2';
import { Duplex } from 'node:stream';
import { messageOf } from '../core/format.ts';

/** With the default of 64 kB, a large copy would wait for a round trip at every step. */
const settings = { initialWindowSize: 1024 * 1024 };
const SESSION_WINDOW_BYTES = 16 * settings.initialWindowSize;
/** In MB. What waits to be sent counts, and past it streams are refused. */
const options = { settings, maxSessionMemory: 1024 };
const LOST = 'The connection to the sandbox was lost.';
const READ_SILENCE_MS = 60_000;
const MAX_ERROR_CHARACTERS = 2000;

/** Its stream is ended for it once it has settled, so pipe into it with `{ end: false }`. */
export type Handler<Params = never> = (params: Params, stream: Duplex) => Promise<unknown>;

export interface Call {
  stream: Duplex;
  /** What the handler returned, unchecked; a few kB at most. It comes once `stream` has been read. */
  result: Promise<unknown>;
}

const encode = (value: unknown) => Buffer.from(JSON.stringify(value)).toString('base64');
const decode = (text: unknown): unknown =>
  JSON.parse(Buffer.from(String(text), 'base64').toString());

/**
 * Wraps `stream` so that EOF and errors become a plain close. Both ends need it: after EOF, Node
 * shuts down the write side and HTTP/2 still writes its GOAWAY frame, which throws an uncaught
 * ERR_INTERNAL_ASSERTION, or blocks forever if the peer does not read.
 */
function createCloseOnlyStream(stream: Duplex): Duplex {
  const link = new Duplex({
    read: () => stream.resume(),
    writev(parts, done) {
      const bytes = Buffer.concat(parts.map(({ chunk }) => chunk as Buffer));
      // Not at once: HTTP/2 aborts the process if an answer comes while it is still writing.
      process.nextTick(() => stream.write(bytes, () => done()));
    },
  });
  stream.on('data', (part: Buffer) => link.push(part) || stream.pause());
  for (const event of ['end', 'error', 'close']) stream.on(event, () => link.destroy());
  link.once('close', () => stream.destroy());
  return link;
}

export class Channel {
  readonly closed: Promise<void>;
  readonly #link: Duplex;
  readonly #session;

  constructor(stream: Duplex) {
    this.#link = createCloseOnlyStream(stream);
    this.#session = connect('http://guest', { createConnection: () => this.#link, ...options });
    this.#session.once('connect', () => this.#session.setLocalWindowSize(SESSION_WINDOW_BYTES));
    this.#session.on('error', () => this.close());
    this.closed = new Promise((resolve) => this.#session.once('close', resolve));
  }

  get isOpen(): boolean {
    return !this.#link.destroyed && !this.#session.destroyed && !this.#session.closed;
  }

  /** `params` can be up to 40 kB of JSON. Throws if the channel is closed. */
  open(name: string, params: unknown = {}): Call {
    if (!this.isOpen) throw new Error(LOST);
    const stream = this.#session.request({
      ':method': 'POST',
      ':path': `/${name}`,
      params: encode(params),
    });
    const result = new Promise((resolve, reject) => {
      stream.on('error', () => stream.destroy());
      stream.once('close', () => reject(new Error(LOST)));
      stream.once('trailers', (trailers) => resolve(trailers.outcome));
    }).then((outcome) => {
      const { value, error } = decode(outcome) as { value?: unknown; error?: string };
      if (error !== undefined) throw new Error(error);
      return value;
    });
    // Not every caller wants it. And once the handler is done, nobody reads what is still sent.
    result.catch(() => {});
    stream.once('end', () => setImmediate(() => stream.destroy()));
    return { stream, result };
  }

  /** All that a handler writes. Rejects if that is more than `maxBytes`, or if it falls silent. */
  async read(name: string, params: unknown, maxBytes: number): Promise<Buffer> {
    const { stream, result } = this.open(name, params);
    const parts: Buffer[] = [];
    let bytes = 0;
    const silence = setTimeout(() => stream.destroy(), READ_SILENCE_MS);
    stream.once('close', () => clearTimeout(silence));
    stream.end().on('data', (part: Buffer) => {
      silence.refresh();
      bytes += part.length;
      if (bytes > maxBytes) stream.destroy();
      else parts.push(part);
    });
    await Promise.all([result, new Promise((done) => stream.once('close', done))]);
    if (bytes > maxBytes) throw new Error('The sandbox sent more than was asked for.');
    return Buffer.concat(parts);
  }

  /** For a handler that answers with its result alone. */
  async call(name: string, params?: unknown, content?: Buffer): Promise<unknown> {
    const { stream, result } = this.open(name, params);
    stream.end(content).resume();
    return result;
  }

  close(): void {
    this.#link.destroy();
  }
}

async function answer(stream: ServerHttp2Stream, work: () => Promise<unknown>): Promise<void> {
  stream.on('error', () => stream.destroy());
  if (stream.closed) return;
  stream.respond({}, { waitForTrailers: true });
  const outcome = await work().then(
    (value) => ({ value }),
    (error: unknown) => ({ error: messageOf(error).slice(-MAX_ERROR_CHARACTERS) }),
  );
  if (stream.closed) return;
  stream.once('wantTrailers', () => stream.sendTrailers({ outcome: encode(outcome) }));
  stream.end().resume();
}

/** Resolves when the outer end has gone. */
export function serveChannel(connection: Duplex, handlers: Record<string, Handler>): Promise<void> {
  const server = createServer(options);
  server.on('stream', (stream: ServerHttp2Stream, headers) => {
    void answer(stream, async () => {
      const handler = handlers[headers[':path']?.slice(1) ?? ''];
      if (!handler) throw new Error(`The guest has no ${headers[':path']}.`);
      return handler(decode(headers.params) as never, stream);
    });
  });
  return new Promise((resolve) => {
    server.once('session', (session) => {
      session.setLocalWindowSize(SESSION_WINDOW_BYTES);
      session.once('close', resolve);
    });
    server.emit('connection', createCloseOnlyStream(connection));
  });
}
