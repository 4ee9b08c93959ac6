import type { Duplex } from 'node:stream';
import { LIMITS } from '../contract/limits.ts';

const NEWLINE = 10;
const BEAT_MS = 2000;
const MAX_SILENT_BEATS = 3;
const MAX_LINE_BYTES = 4 * LIMITS.requestBytes;

/**
 * The first line each way. Its shape never changes, so that any hub can talk to any host. The hub
 * proves itself with the secret; the host answers without one.
 */
export interface Hello {
  ropewalk: 'hello';
  version: string;
  /** Stands for the build and the environment together. */
  identity: string;
  /** The host's. */
  build?: string;
  secret?: string;
  /** From a terminal session's hook, in place of a hub: its input, which one line answers. */
  hook?: unknown;
  /** From `ropewalk connect`, in place of a hub: one line answers with a `DialState`. */
  dial?: true;
  pid: number;
}

/** One message a line over any byte stream. */
export class LineSocket extends EventTarget {
  readonly closed: Promise<void>;
  readonly #stream: Duplex;
  #parts: Buffer[] = [];
  #partBytes = 0;
  #heartbeat: NodeJS.Timeout | undefined;
  #silentBeats = 0;
  #isOpen = true;

  constructor(stream: Duplex) {
    super();
    this.#stream = stream;
    stream.on('data', (chunk: Buffer) => this.#receive(chunk));
    stream.on('error', () => stream.destroy());
    this.closed = new Promise((resolve) => {
      stream.once('close', () => {
        this.#isOpen = false;
        clearInterval(this.#heartbeat);
        resolve();
      });
    });
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Resolves once the stream has taken it, which holds a sender to the reader's pace. */
  send(message: unknown): Promise<void> {
    return new Promise((resolve) => this.#stream.write(`${String(message)}\n`, () => resolve()));
  }

  /** Resolves with undefined if the other side closes or says something else. */
  readHello(): Promise<Hello | undefined> {
    return new Promise((resolve) => {
      const read = (event: Event) => {
        try {
          const hello = JSON.parse((event as LineEvent).data) as Hello;
          resolve(hello.ropewalk === 'hello' ? hello : undefined);
        } catch {
          resolve(undefined);
        }
      };
      this.addEventListener('message', read, { once: true });
      void this.closed.then(() => resolve(undefined));
    });
  }

  /**
   * For a link that can die in silence: sends empty lines, which makes the other side do the same,
   * and closes when nothing comes. It counts beats, not time, so a stall here is not taken for one
   * there; and any byte counts, so neither is a long message on a slow link.
   */
  keepAlive(): void {
    if (this.#heartbeat || !this.isOpen) return;
    void this.send('');
    this.#heartbeat = setInterval(() => {
      if (this.#silentBeats++ < MAX_SILENT_BEATS) void this.send('');
      else this.#stream.destroy(new Error('It stopped answering.'));
    }, BEAT_MS).unref();
  }

  /** Once what was sent has gone out. */
  end(): void {
    this.#stream.end();
  }

  close(): void {
    this.#stream.destroy();
  }

  #receive(chunk: Buffer): void {
    this.#silentBeats = 0;
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const line = Buffer.concat([...this.#parts, chunk.subarray(start, end)]).toString();
      this.#parts = [];
      this.#partBytes = 0;
      start = end + 1;
      if (line === '') this.keepAlive();
      else this.dispatchEvent(new LineEvent(line));
    }
    if (start < chunk.length) this.#parts.push(chunk.subarray(start));
    this.#partBytes += chunk.length - start;
    if (this.#partBytes > MAX_LINE_BYTES) this.close();
  }
}

export class LineEvent extends Event {
  readonly data: string;

  constructor(data: string) {
    super('message');
    this.data = data;
  }
}
