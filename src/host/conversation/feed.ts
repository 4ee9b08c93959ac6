import { randomBytes } from 'node:crypto';
import type { Change, ConversationUpdate, Snapshot } from '../../contract/conversation.ts';
import { Wakeup } from '../../node/wakeup.ts';

/** Text reads as smoothly at 25 steps a second as at 60, for less than half of a page's work. */
const STEP_MS = 40;
/** Lines at a time are more than anyone reads, and each step then scrolls and paints the view. */
const FLOOD = { charactersPerMs: 4, stepMs: 160 };
const KEPT_BATCHES = 256;

/** Adds a change to a batch, merged with an earlier one where a reader could not tell. */
function coalesce(batch: Change[], change: Change): void {
  const last = batch.at(-1);
  if (change.op === 'append' && last?.op === 'append' && last.id === change.id) {
    batch[batch.length - 1] = { ...last, text: last.text + change.text };
    return;
  }
  if (change.op === 'session' || change.op === 'queue' || change.op === 'plan') {
    const older = batch.findIndex((each) => each.op === change.op);
    if (older >= 0) batch.splice(older, 1);
  }
  batch.push(change);
}

/**
 * A conversation's changes, numbered. Growing text goes out in steps; all else, the first word and the
 * end among it, at once. Readers share one short history; one that falls behind it gets a
 * snapshot, and nothing is kept for it.
 */
export class Feed {
  readers = 0;
  readonly #wakeup = new Wakeup();
  #epoch = '';
  #sequence = 0;
  #history: Change[][] = [];
  #open: Change[] = [];
  #step: NodeJS.Timeout | undefined;
  #stepMs = STEP_MS;
  #soon: NodeJS.Immediate | undefined;

  constructor() {
    this.restart();
  }

  /** The conversation was read anew, so every reader needs a snapshot. */
  restart(): void {
    this.#epoch = randomBytes(6).toString('hex');
    this.#history = [];
    this.#open = [];
    this.#wakeup.notify();
  }

  /** One that `canWait` goes along with the next, so that it does not cost a redraw of its own. */
  push(change: Change, canWait = false): void {
    coalesce(this.#open, change);
    if (change.op === 'append' && this.#step) return;
    if (canWait) {
      this.#step ??= setTimeout(() => this.#flush(), STEP_MS);
      return;
    }
    this.#soon ??= setImmediate(() => this.#flush());
  }

  async *read(
    after: string | undefined,
    snapshot: () => Snapshot,
    signal: AbortSignal | undefined,
  ): AsyncGenerator<ConversationUpdate> {
    let position = after;
    while (!signal?.aborted) {
      if (position === this.#position) {
        await this.#wakeup.next(signal);
        continue;
      }
      const changes = this.#changesAfter(position);
      // A snapshot holds what is still unsent, so that must be numbered before it.
      const whole = changes ? undefined : snapshot();
      if (whole) this.#flush();
      position = this.#position;
      yield changes ? { position, changes } : { position, snapshot: whole, changes: [] };
    }
  }

  get #position(): string {
    return `${this.#epoch}:${this.#sequence}`;
  }

  #changesAfter(position: string | undefined): Change[] | undefined {
    const [epoch, sequence] = position?.split(':') ?? [];
    const behind = this.#sequence - Number(sequence);
    if (epoch !== this.#epoch || !(behind > 0 && behind <= this.#history.length)) return undefined;
    const changes: Change[] = [];
    for (const change of this.#history.slice(-behind).flat()) coalesce(changes, change);
    return changes;
  }

  #flush(): void {
    clearImmediate(this.#soon);
    clearTimeout(this.#step);
    this.#soon = undefined;
    this.#step = undefined;
    if (this.#open.length === 0) return;
    this.#history.push(this.#open);
    if (this.#history.length > KEPT_BATCHES) this.#history.shift();
    const flood = FLOOD.charactersPerMs * this.#stepMs;
    const isFlood = this.#open.some((each) => each.op === 'append' && each.text.length > flood);
    this.#stepMs = isFlood ? FLOOD.stepMs : STEP_MS;
    this.#open = [];
    this.#sequence++;
    this.#step = setTimeout(() => this.#flush(), this.#stepMs);
    this.#wakeup.notify();
  }
}
