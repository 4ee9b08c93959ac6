import { RpcLink } from '../core/rpc-link.ts';

const OPENING_MS = 10_000;
const HEARTBEAT_MS = 15_000;
/** How long a heartbeat can go unanswered before the line is in doubt. */
const LATE_MS = 3000;
/** After a wake: doubt comes sooner than anyone can read the screen, and the end soon after. */
const WAKE = { doubtMs: 100, endMs: 3000 };

/** One WebSocket to the hub, and whether anything still comes through it. */
export class Line {
  /** Set once it has opened. */
  link: RpcLink | undefined;
  /** Resolves when it closes or is given up. A dead socket takes half a minute to close. */
  readonly ended: Promise<void>;
  readonly #socket: WebSocket;
  readonly #onDoubt: (isDoubted: boolean) => void;
  /** Those that any sign of life calls off. */
  #deadlines: ReturnType<typeof setTimeout>[] = [];
  #isOver = false;
  #isDoubted = false;
  #resolveEnded = () => {};

  constructor(socket: WebSocket, onOpen: () => void, onDoubt: (isDoubted: boolean) => void) {
    this.#socket = socket;
    this.#onDoubt = onDoubt;
    this.ended = new Promise((resolve) => {
      this.#resolveEnded = resolve;
    });
    this.#unlessHeard(OPENING_MS, () => this.end());
    // A close event always follows.
    socket.addEventListener('error', () => {});
    socket.addEventListener('close', () => this.end());
    socket.addEventListener('message', (event: MessageEvent<string>) => {
      this.#hear();
      this.link?.receive(event.data);
    });
    socket.addEventListener('open', () => {
      this.#hear();
      this.link = new RpcLink((message) => {
        if (this.isOpen) socket.send(message);
      });
      const heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS);
      void this.ended.then(() => clearInterval(heartbeat));
      onOpen();
    });
  }

  get isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN;
  }

  /** For when it may have died in silence, as in sleep. */
  check(): void {
    if (this.#isOver) return;
    this.#ping(WAKE.doubtMs);
    this.#unlessHeard(WAKE.endMs, () => this.end());
  }

  end(): void {
    if (this.#isOver) return;
    this.#isOver = true;
    for (const deadline of this.#deadlines) clearTimeout(deadline);
    this.#socket.close();
    this.link?.close();
    this.#resolveEnded();
  }

  #beat(): void {
    // An upload on a slow link holds the ping up, and is no sign of death.
    if (this.#socket.bufferedAmount > 0) return;
    this.#ping(LATE_MS);
    this.#unlessHeard(HEARTBEAT_MS, () => this.end());
  }

  #ping(doubtMs: number): void {
    if (!this.link) return;
    this.link.call(['devices', 'me'], undefined).catch(() => {});
    this.#unlessHeard(doubtMs, () => this.#setDoubted(true));
  }

  #unlessHeard(ms: number, run: () => void): void {
    this.#deadlines.push(setTimeout(run, ms));
  }

  #hear(): void {
    if (this.#isOver) return;
    for (const deadline of this.#deadlines.splice(0)) clearTimeout(deadline);
    this.#setDoubted(false);
  }

  #setDoubted(isDoubted: boolean): void {
    if (isDoubted !== this.#isDoubted) this.#onDoubt(isDoubted);
    this.#isDoubted = isDoubted;
  }
}
