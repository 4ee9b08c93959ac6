import type { SessionState } from '../../contract/choices.ts';
import type { Page, Stretch } from '../../contract/conversation.ts';
import type { Item, Todo } from '../../contract/items.ts';
import { isSubagent, isUnfinished, SHELL_TOOL } from '../../core/timeline/make-item.ts';
import {
  mergeJournal,
  straysIn,
  type TranscriptWindow,
} from '../../core/timeline/merge-journal.ts';
import { Timeline } from '../../core/timeline/timeline.ts';
import { badRequest, notFound } from '../../node/errors.ts';
import { OUR_ENTRYPOINT } from '../claude/environment.ts';
import { AbandonedBranches } from '../transcripts/abandoned-branches.ts';
import { offsetOfItem } from '../transcripts/find-item.ts';
import { type EventFilter, itemIdsBefore, readItems } from '../transcripts/read-items.ts';
import { timeAt } from '../transcripts/window.ts';
import type { Journal } from './journal.ts';

export interface ConversationSource {
  cwd: string;
  /** One per transcript, oldest first. */
  claudeIds: string[];
  /** From when the journal has all but the model's own output. */
  journalSince: number;
}

export interface StoredPage extends Page {
  plan: Todo[];
}

/** What a conversation needs to know of the machine. */
export interface Machine {
  locate(claudeId: string): string | undefined;
  /** Its state while something other than Ropewalk is in the middle of a turn in it. */
  workElsewhere(): SessionState | undefined;
}

const STRETCH_ENTRIES = 80;

/** A cursor is "segment:offset", or "segment:" for a transcript's end. */
function parseCursor(cursor: string): { segment: number; offset: number | undefined } {
  const [, segment, offset] = /^(\d+):(\d*)$/.exec(cursor) ?? [];
  if (segment === undefined) throw badRequest(`"${cursor}" is not a cursor from a page.`);
  return { segment: Number(segment), offset: offset ? Number(offset) : undefined };
}

/** While Ropewalk runs a session it journals these, so the transcript's versions would double. */
function isJournalledKind({ kind, text, tool }: Item): boolean {
  if (kind === 'user') return text.startsWith('/');
  return kind === 'notice' || kind === 'error' || tool?.name === SHELL_TOOL;
}

/** A conversation as it is on disk: its transcripts with the journal merged in, page by page. */
export class StoredConversation {
  readonly #source: ConversationSource;
  readonly #journal: Journal;
  readonly #machine: Machine;
  /** By transcript path. */
  readonly #branches = new Map<string, AbandonedBranches>();

  constructor(source: ConversationSource, journal: Journal, machine: Machine) {
    this.#machine = machine;
    this.#source = source;
    this.#journal = journal;
  }

  get lastSegment(): number {
    return this.#source.claudeIds.length - 1;
  }

  transcript(segment = this.lastSegment): string | undefined {
    const claudeId = this.#source.claudeIds[segment];
    return claudeId === undefined ? undefined : this.#machine.locate(claudeId);
  }

  /** Newest first. */
  transcripts(): string[] {
    return this.#source.claudeIds.flatMap((_, index) => this.transcript(index) ?? []).reverse();
  }

  /** The page that ends at `cursor`. */
  async page(cursor = `${this.lastSegment}:`): Promise<StoredPage> {
    const { segment, offset } = parseCursor(cursor);
    return this.#read(segment, offset, undefined);
  }

  /** The stretch that starts at `cursor`. */
  async stretchFrom(cursor: string): Promise<Stretch> {
    const { segment, offset = 0 } = parseCursor(cursor);
    const path = this.transcript(segment);
    const { start, end } = path
      ? await this.#getBranches(path).findWindow(offset, STRETCH_ENTRIES)
      : { start: offset, end: undefined };
    const { items, before } = await this.#read(segment, end, start);
    const nextSegment = segment < this.lastSegment ? `${segment + 1}:0` : null;
    return { items, before, after: end === undefined ? nextSegment : `${segment}:${end}` };
  }

  async stretchAround(itemId: string): Promise<Stretch> {
    for (let segment = this.lastSegment; segment >= 0; segment--) {
      const path = this.transcript(segment);
      const anchors = new Map(this.#journal.places(segment).map(({ id, after }) => [id, after]));
      // An item that only the journal has is found by the one that it follows.
      for (let id: string | null | undefined = itemId; id !== undefined; id = anchors.get(id)) {
        if (id === null) return this.stretchFrom(`${segment}:0`);
        const offset = path === undefined ? undefined : await offsetOfItem(path, id);
        if (!path || offset === undefined) continue;
        if (id === itemId && (await this.#getBranches(path).isAbandoned(offset))) break;
        return this.stretchFrom(`${segment}:${offset}`);
      }
    }
    throw notFound(`The conversation has no item ${itemId}.`);
  }

  #getBranches(path: string): AbandonedBranches {
    return this.#branches.getOrInsertComputed(path, () => new AbandonedBranches(path));
  }

  async #read(segment: number, end?: number, backTo?: number): Promise<StoredPage> {
    const path = this.transcript(segment);
    const journalled = this.#journal.places(segment);
    const keep = this.#filter(new Set(journalled.map((place) => place.id)));
    const { timeline, start, inBackground } = path
      ? await readItems(path, end, keep, backTo)
      : { timeline: new Timeline(), start: 0, inBackground: [] };
    const reachesEnd = end === undefined;
    const work = reachesEnd && segment === this.lastSegment && this.#machine.workElsewhere();
    // Its report can be on a later page, so all that is known is that it started.
    for (const toolId of work ? [] : inBackground) {
      timeline.apply({
        type: 'result',
        toolId,
        status: 'ok',
        output: 'Started in the background.',
      });
    }
    const from = path && start > 0 ? await timeAt(path, start) : -Infinity;
    const until = path && !reachesEnd ? await timeAt(path, end) : Infinity;
    const window: TranscriptWindow = { items: [...timeline.items], from, until };
    // A busy host notes the end of a turn after Claude Code has begun the next, on the next page.
    if (path && start > 0 && straysIn(window, journalled).length > 0) {
      window.earlierIds = await itemIdsBefore(path, start);
    }
    // As they are now: a rewind may have dropped some while the transcript was being read.
    const places = this.#journal.places(segment);
    const merged = new Timeline(mergeJournal(window, places, (id) => this.#journal.read(id)));
    // With no process behind them, calls that the transcript leaves open were stopped.
    if (!work) merged.apply({ type: 'halt', shells: true });
    if (work === 'needs-you') {
      // The transcript does not say which call waits, but they are asked about in order.
      const call = merged.items.find((item) => isUnfinished(item) && !isSubagent(item));
      if (call) merged.apply({ type: 'progress', toolId: call.id, status: 'waiting' });
    }

    const earlierSegment = segment > 0 ? `${segment - 1}:` : null;
    const before = start > 0 ? `${segment}:${start}` : earlierSegment;
    return { items: [...merged.items], before, plan: timeline.plan };
  }

  #filter(journalled: Set<string>): EventFilter {
    return ({ record, events }) =>
      events.filter((event) => {
        if (record.entrypoint !== OUR_ENTRYPOINT || event.type !== 'item') return true;
        const { item } = event;
        if (item.at < this.#source.journalSince || journalled.has(item.id)) return true;
        return !isJournalledKind(item);
      });
  }
}
