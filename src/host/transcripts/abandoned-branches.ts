// A rewind is recorded after the branch that it abandons, so reading forward must first look ahead.
import { stat } from 'node:fs/promises';
import { Turns } from '../../node/turns.ts';
import { isPrompt, toEntry } from './entry.ts';
import { ForwardForks, TOOL_RESULT } from './forks.ts';
import { linesForward } from './lines.ts';
import { endOfWindow } from './window.ts';

/** Byte offsets: of the first abandoned prompt, and of the prompt that was sent after the rewind. */
interface Range {
  start: number;
  end: number;
}

const USER_TYPE = Buffer.from('"user"');

/** The abandoned branches of one transcript. Each part of the file is scanned once. */
export class AbandonedBranches {
  readonly #path: string;
  readonly #mutex = new Turns();
  /** The start of each range, by its end. */
  readonly #starts = new Map<number, number>();
  #scanned: Range | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  async isAbandoned(offset: number): Promise<boolean> {
    return (await this.#listRanges(offset)).some(({ start }) => start <= offset);
  }

  /** A window of about `entries` from `offset`, with neither bound on an abandoned branch. */
  async findWindow(offset: number, entries: number) {
    const ranges = await this.#listRanges(offset);
    const start = ranges.find((range) => range.start <= offset)?.end ?? offset;
    let end = await endOfWindow(this.#path, start, entries);
    for (const range of ranges) {
      // The window is read backward, and skips a branch only if it includes the prompt after it.
      if (end !== undefined && range.start <= end && end <= range.end) {
        end = await endOfWindow(this.#path, range.end, 1);
      }
    }
    return { start, end };
  }

  /** Those that end after `offset`, in order. */
  async #listRanges(offset: number): Promise<Range[]> {
    await this.#mutex.take(() => this.#scanFrom(offset));
    const ranges: Range[] = [];
    let limit = Infinity;
    for (const [end, start] of [...this.#starts].sort(([a], [b]) => b - a)) {
      // A rewind that lies on an abandoned branch has no effect.
      if (end <= offset || end >= limit) continue;
      ranges.push({ start, end });
      limit = start;
    }
    return ranges.reverse();
  }

  async #scanFrom(offset: number): Promise<void> {
    const { size } = await stat(this.#path);
    if (offset > size) return;
    if (!this.#scanned || size < this.#scanned.end) {
      this.#starts.clear();
      this.#scanned = { start: offset, end: offset };
    }
    const { start, end } = this.#scanned;
    if (offset < start) await this.#scanRange(offset, start);
    this.#scanned = { start: Math.min(offset, start), end: await this.#scanRange(end, size) };
  }

  /** Returns the end of the last complete line. */
  async #scanRange(from: number, until: number): Promise<number> {
    const forks = new ForwardForks(this.#path);
    let position = from;
    for await (const lines of linesForward(this.#path, from)) {
      for (const line of lines) {
        const { bytes, offset } = line;
        if (offset >= until) return position;
        const mayBePrompt = bytes.includes(USER_TYPE) && !bytes.includes(TOOL_RESULT);
        const entry = mayBePrompt && toEntry(this.#path, line);
        const start = entry && isPrompt(entry) ? await forks.findAbandonedStart(entry) : offset;
        if (start < offset) this.#starts.set(offset, start);
        forks.recordLine(bytes);
        if (line.complete) position = offset + bytes.length + 1;
      }
    }
    return position;
  }
}
