import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { Change, Page } from '../../contract/conversation.ts';
import type { Item, Todo } from '../../contract/items.ts';
import { forgetOldest, ITEM_CURSOR } from '../../core/forget-oldest.ts';
import type { TimelineEvent } from '../../core/timeline/events.ts';
import { noticeItem } from '../../core/timeline/make-item.ts';
import { Timeline } from '../../core/timeline/timeline.ts';
import type { Database } from '../../node/database.ts';
import { notFound } from '../../node/errors.ts';
import { Feed } from './feed.ts';
import { footprintOf } from './footprint.ts';
import { Journal } from './journal.ts';
import { continues, lastPage } from './paging.ts';
import {
  type ConversationSource,
  type Machine,
  StoredConversation,
} from './stored-conversation.ts';

/** The end of one session's conversation in memory, kept in step with its journal and readers. */
export class Conversation {
  readonly feed = new Feed();
  readonly journal: Journal;
  readonly stored: StoredConversation;
  readonly #source: ConversationSource & { plan: Todo[] };
  readonly #db: Database;
  #timeline = new Timeline();
  #before: string | null = null;
  /** The transcript's size when it was last read; undefined before the first time. */
  #readSize: number | undefined;
  #reading: Promise<void> | undefined;
  /** The next item is the first of its transcript. */
  #opensSegment = false;
  /** A streaming item that journal entries follow. */
  #followedDraft: string | undefined;

  constructor(
    db: Database,
    sessionId: string,
    source: ConversationSource & { plan: Todo[] },
    machine: Machine,
  ) {
    this.#db = db;
    this.#source = source;
    this.journal = new Journal(db, sessionId);
    this.stored = new StoredConversation(source, this.journal, machine);
  }

  get isLoaded(): boolean {
    return this.#readSize !== undefined && !this.#reading;
  }

  get plan(): Todo[] {
    return this.#timeline.plan;
  }

  get(id: string): Item | undefined {
    return this.#timeline.get(id);
  }

  get lastItem(): Item | undefined {
    return this.#timeline.items.findLast((item) => item.parentId === undefined);
  }

  /** Since the context was last cleared. */
  get hasPrompt(): boolean {
    const telling = (item: Item) => item.kind === 'user' || item.notice === 'cleared';
    return this.#timeline.items.findLast(telling)?.kind === 'user';
  }

  hasErrorSince(at: number): boolean {
    return this.#timeline.items.some((item) => item.kind === 'error' && item.at >= at);
  }

  /** Reads the disk unless the memory is current. Not while a process adds to it. */
  async load(): Promise<void> {
    await this.#reading;
    if (this.isLoaded && this.#db.isBehind) return;
    if (this.#readSize !== this.#transcriptSize()) this.#reading ??= this.#read();
    await this.#reading;
  }

  /** Other transcripts have taken the place of those that the memory was read from. */
  async reload(): Promise<void> {
    await this.#reading;
    this.#timeline = new Timeline();
    this.#readSize = undefined;
    await this.load();
  }

  /** More than the transcript's size may have changed. */
  markStale(): void {
    if (this.#readSize !== undefined) this.#readSize = -1;
  }

  /** For what the transcript will tell the same way. */
  show(event: TimelineEvent): void {
    this.#publish(this.#timeline.apply(event));
  }

  /** For what only the journal can bring back. */
  record(event: TimelineEvent): void {
    if (event.type === 'item' && !this.get(event.item.id)) {
      this.#db.onRollback(() => this.show({ type: 'retract', ids: [event.item.id] }));
    }
    const changes = this.#timeline.apply(event);
    this.#publish(changes);
    this.#db.eventually(() => {
      for (const change of changes) if (change.op === 'remove') this.journal.remove(change.id);
      this.#journalItems(changes.flatMap((change) => (change.op === 'put' ? [change.item] : [])));
    });
  }

  footprint(): number {
    return footprintOf(this.journal, this.#timeline.items);
  }

  /** Records a line of Ropewalk's own. */
  note(text: string, kind: Item['notice'] = 'info'): void {
    this.record({ type: 'item', item: noticeItem(randomUUID(), Date.now(), kind, text) });
  }

  startSegment(): void {
    this.#opensSegment = true;
  }

  /**
   * Claude Code writes its transcript late, so its death can lose what was shown since `since`.
   * That goes to the journal, and a reload shows what the stream showed.
   */
  async keepUnwritten(since: number): Promise<void> {
    const written = new Map<string, Item>();
    let cursor: string | null | undefined;
    while (cursor !== null) {
      const page = await this.stored.page(cursor);
      for (const item of page.items) written.set(item.id, item);
      cursor = page.items.some((item) => item.at < since) ? null : page.before;
    }
    const isUnwritten = (item: Item) =>
      item.at >= since && !isDeepStrictEqual(item, written.get(item.id));
    this.#journalItems(this.#timeline.items.filter(isUnwritten));
  }

  /** The process that wrote the transcript is gone, and the memory has all that it wrote. */
  markCurrent(): void {
    this.#readSize = this.#transcriptSize();
  }

  latest(): Page {
    return lastPage(this.#timeline.items, this.#before);
  }

  async earlier(cursor: string): Promise<Page> {
    if (!cursor.startsWith(ITEM_CURSOR)) return this.#refreshed(await this.stored.page(cursor));
    const id = cursor.slice(ITEM_CURSOR.length);
    const first = this.#timeline.items[0]?.id;
    if (this.get(id) && id !== first) return lastPage(this.#timeline.items, this.#before, id);
    for (let next: string | null | undefined; next !== null;) {
      const page = await this.stored.page(next);
      if (page.items.some((item) => item.id === id)) return lastPage(page.items, page.before, id);
      next = page.before;
    }
    throw notFound(`The conversation has no item ${id}.`);
  }

  /** Call between turns. */
  trim(): void {
    const whole = { items: [...this.#timeline.items], before: this.#before };
    const { items, before } = forgetOldest(whole);
    if (items === whole.items) return;
    const kept = new Set(items);
    this.#timeline.forget((item) => !kept.has(item));
    this.#before = before;
  }

  #refreshed({ items, before }: Page): Page {
    return { items: items.map((item) => this.get(item.id) ?? item), before };
  }

  #transcriptSize(): number {
    const path = this.stored.transcript();
    return (path && statSync(path, { throwIfNoEntry: false })?.size) || 0;
  }

  async #read(): Promise<void> {
    try {
      this.#readSize = this.#transcriptSize();
      const { items, before, plan: planInPage } = await this.stored.page();
      const plan = this.#source.plan.length > 0 ? this.#source.plan : planInPage;
      if (continues(this.#timeline.items, items)) return this.#catchUp(items, plan);
      this.#timeline = new Timeline(items, plan);
      this.#before = before;
      this.feed.restart();
    } catch (error) {
      this.#readSize = undefined;
      throw error;
    } finally {
      this.#reading = undefined;
    }
  }

  /** As changes, so that readers keep their place and the pages that they have loaded. */
  #catchUp(items: Item[], plan: Todo[]): void {
    const changed = items.filter((item) => !isDeepStrictEqual(item, this.get(item.id)));
    for (const item of changed) this.show({ type: 'replace', item });
    if (plan.length > 0 && !isDeepStrictEqual(plan, this.plan)) {
      this.#timeline.plan = plan;
      this.feed.push({ op: 'plan', plan });
    }
    this.trim();
  }

  #publish(changes: Change[]): void {
    for (const change of changes) {
      this.feed.push(change);
      if (change.op === 'plan') this.#source.plan = change.plan;
      if (change.op === 'settle' && change.id === this.#followedDraft) {
        this.#db.eventually(() => this.journal.follow(change.id, change.as));
      }
    }
  }

  /** In one pass and one commit, since a process that dies can leave any number. */
  #journalItems(items: Item[]): void {
    if (items.length === 0) return;
    const previous = this.#timeline.predecessors(items);
    this.#db.eventually(() => {
      for (const item of items) this.#journalItem(item, previous.get(item.id));
    });
  }

  #journalItem(item: Item, previous: Item | undefined): void {
    if (previous?.live) this.#followedDraft = previous.id;
    const after = this.#opensSegment ? null : (previous?.id ?? item.parentId ?? null);
    this.#opensSegment = false;
    this.journal.write(this.stored.lastSegment, item, after);
  }
}
