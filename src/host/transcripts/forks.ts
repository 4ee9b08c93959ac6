import type { TranscriptRecord } from '../../core/timeline/record.ts';
import { type Entry, isPrompt, toEntry } from './entry.ts';
import { findLastRecord, linesBackward, linesForward } from './lines.ts';

/** Searching for each parent takes quadratic time if most are far back or missing. */
const SEARCH_BUDGET = { timesTheFile: 10, minBytes: 1024 * 1024 };

/** Where each record and each prompt of a transcript is. Built in one pass, and only as far as needed. */
class RecordIndex {
  readonly #path: string;
  /** By uuid, ascending. `promptCount` is the number of prompts up to and including the record. */
  readonly #records = new Map<string, { offset: number; promptCount: number }[]>();
  readonly #promptOffsets: number[] = [];
  #end = 0;

  constructor(path: string) {
    this.#path = path;
  }

  /** The offset of the first prompt after the record `uuid`, or `end` if none lies before that. */
  async findPromptAfter(uuid: string, end: number): Promise<number> {
    if (this.#end < end) await this.#extendTo(end);
    const record = this.#records.get(uuid)?.findLast(({ offset }) => offset < end);
    return Math.min((record && this.#promptOffsets[record.promptCount]) ?? end, end);
  }

  async #extendTo(end: number): Promise<void> {
    for await (const lines of linesForward(this.#path, this.#end)) {
      for (const line of lines.filter(({ complete }) => complete)) {
        const entry = toEntry(this.#path, line);
        const { record, offset } = entry;
        if (isPrompt(entry)) this.#promptOffsets.push(offset);
        const position = { offset, promptCount: this.#promptOffsets.length };
        if (record.uuid) this.#records.getOrInsert(record.uuid, []).push(position);
        this.#end = offset + line.bytes.length + 1;
      }
      if (this.#end >= end) return;
    }
  }
}

/** Finds the branches that rewinds left behind, for one pass through a transcript. */
export class Forks {
  readonly #path: string;
  #bytesKnown = SEARCH_BUDGET.minBytes;
  #bytesSearched = 0;
  #index: RecordIndex | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  /**
   * A prompt whose parent lies before another prompt was sent after a rewind: from that other
   * prompt on, the file holds an abandoned branch. Returns where to go on reading backward. Forks at
   * other records are parallel tool calls, and all of their sides count.
   */
  async startOfAbandoned({ record: { parentUuid }, offset }: Entry): Promise<number> {
    this.#bytesKnown = Math.max(this.#bytesKnown, offset);
    if (this.#bytesSearched > this.#bytesKnown * SEARCH_BUDGET.timesTheFile) {
      this.#index ??= new RecordIndex(this.#path);
    }
    if (this.#index) return this.#index.findPromptAfter(String(parentUuid), offset);
    const isParent = (record: TranscriptRecord) => record.uuid === parentUuid;
    const parent = await findLastRecord(this.#path, `"${parentUuid}"`, isParent, offset);
    this.#bytesSearched += offset - (parent?.offset ?? 0);
    let start = offset;
    if (!parent) return start;
    for await (const line of linesBackward(this.#path, offset)) {
      if (line.offset <= parent.offset) break;
      if (isPrompt(toEntry(this.#path, line))) start = line.offset;
    }
    return start;
  }
}

/** Most of a transcript's bytes are tool output, which a forward pass does not parse. */
export const TOOL_RESULT = Buffer.from('"type":"tool_result"');
const IN_CHAIN = Buffer.from('"parentUuid"');

/** Finds abandoned branches while reading forward, with no search for a prompt that continues the chain. */
export class ForwardForks {
  readonly #forks: Forks;
  #previous: Buffer | undefined;

  constructor(path: string) {
    this.#forks = new Forks(path);
  }

  /** Call after each line. */
  recordLine(bytes: Buffer): void {
    if (bytes.includes(IN_CHAIN)) this.#previous = bytes;
  }

  /** Where the branch that `prompt` abandons starts; its own offset if there is none. */
  async findAbandonedStart(prompt: Entry): Promise<number> {
    const { parentUuid } = prompt.record;
    const isContinuation = !parentUuid || this.#previous?.includes(`"uuid":"${parentUuid}"`);
    return isContinuation ? prompt.offset : this.#forks.startOfAbandoned(prompt);
  }
}
