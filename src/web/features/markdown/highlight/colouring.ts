import type { Parts } from '../../../../core/markdown/blocks.ts';
import type { Language } from './languages.ts';
import type { ColourReply, Span, WorkerRequest } from './protocol.ts';

export interface ColouredLine {
  text: string;
  spans: Span[];
}

let worker: Worker | undefined;
let lastBlock = 0;
const awaited = new Map<number, (reply: ColourReply) => void>();

const byLines = new WeakMap<Parts<string>, Colouring>();

/** The colouring that has been asked for these very lines, if it still goes on. */
export function colouringOf(parts: Parts<string>, language: Language | undefined) {
  const found = byLines.get(parts);
  return found && found.language === language && !found.isStopped ? found : undefined;
}

function send(request: WorkerRequest): void {
  if (!worker) {
    worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    worker.addEventListener('message', ({ data }: MessageEvent<ColourReply>) =>
      awaited.get(data.block)?.(data),
    );
  }
  worker.postMessage(request);
}

/** A line that still grows would be read again with every delta. */
function withoutLastLine(parts: Parts<string>): Parts<string> {
  const last = parts.at(-1);
  return last ? parts.with(-1, last.slice(0, -1)) : parts;
}

/** Keeps the worker busy with a block's first part that is not yet coloured, one request at a time. */
export class Colouring {
  /** Without one, nothing is coloured. */
  readonly language: Language | undefined;
  /** The lines coloured so far. */
  colours: Parts<ColouredLine> = [];
  readonly #block = ++lastBlock;
  #wanted: Parts<string> = [];
  /** The parts that `colours` was made for. */
  readonly #done: Parts<string> = [];
  #state: 'idle' | 'asking' | 'failed' | 'stopped' = 'idle';
  #onColours: (() => void) | undefined;
  #onCaughtUp: (() => void) | undefined;

  constructor(language: Language | undefined) {
    this.language = language;
  }

  get isBehind(): boolean {
    return this.#state === 'asking';
  }

  get isStopped(): boolean {
    return this.#state === 'stopped';
  }

  get isShown(): boolean {
    return this.#onColours !== undefined;
  }

  /** For the one block that draws it. It stops when that is gone. */
  readonly show = (onColours: () => void) => {
    this.#onColours = onColours;
    return () => this.stop();
  };

  /** Only the latest caller is told. */
  async caughtUp(): Promise<void> {
    if (this.isBehind) await new Promise<void>((resolve) => (this.#onCaughtUp = resolve));
  }

  want(parts: Parts<string>, live: boolean): void {
    byLines.set(parts, this);
    this.#wanted = live ? withoutLastLine(parts) : parts;
    if (this.#state === 'idle') this.#askNext();
  }

  stop(): void {
    this.#state = 'stopped';
    if (awaited.delete(this.#block)) send({ forget: this.#block });
  }

  #askNext(): void {
    this.#state = 'idle';
    const { language } = this;
    if (!language) return;
    let from = 0;
    for (const [index, part] of this.#wanted.entries()) {
      const known = this.colours[index] ?? [];
      const isDone = part === this.#done[index];
      const same = isDone ? -1 : part.findIndex((text, i) => text !== known[i]?.text);
      if (same !== -1) return this.#ask(language, index, part, known.slice(0, same), from + same);
      this.#done[index] = part;
      from += part.length;
    }
    this.#onCaughtUp?.();
  }

  #ask(
    language: Language,
    index: number,
    part: string[],
    kept: ColouredLine[],
    from: number,
  ): void {
    const texts = part.slice(kept.length);
    this.#state = 'asking';
    awaited.set(this.#block, ({ lines }) => {
      // Without a grammar, the code stays readable as it is.
      if (!lines) {
        this.#state = 'failed';
        return;
      }
      const fresh = texts.map((text, i) => ({ text, spans: lines[i] ?? [] }));
      this.colours = [...this.colours.slice(0, index), [...kept, ...fresh]];
      this.#done.length = index;
      this.#askNext();
      this.#onColours?.();
    });
    send({ block: this.#block, language, from, lines: texts });
  }
}
