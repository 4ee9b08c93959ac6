import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import { Mask } from '../../core/mod-safety/mask.ts';
import { Paragraphs } from '../../core/mod-safety/paragraphs.ts';
import type { Swap } from '../../core/mod-safety/reports.ts';
import { stringsIn } from '../../core/mod-safety/swaps.ts';
import { decodeRecord } from '../../core/timeline/decode.ts';
import type { ToolResult } from '../../core/timeline/events.ts';
import type { TranscriptRecord } from '../../core/timeline/record.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import type { ClaudeEvent } from '../claude/translate.ts';
import { pagesBackward } from '../conversation/reading.ts';
import type { SessionParts } from '../sessions/parts.ts';
import { listExchanges } from '../side-chats/exchanges.ts';
import { sideFolderOf } from '../transcripts/locate.ts';
import { hide, masked } from './hidden-text.ts';
import { Screen } from './screen.ts';

type Delta = Extract<ClaudeEvent, { type: 'delta' }>;

export const WITHHELD =
  '\n\n[The rest of this output is not shown, since a mod may hide parts of it.]';

const endsBlock = (event: ClaudeEvent) =>
  event.type === 'model-call' ||
  (event.type === 'record' && event.record.type === 'assistant' && !event.parentId);

/** Holds back what a process says until its mods have had the chance to hide parts of it. */
export class Screening {
  readonly screen: Screen;
  /** A mod may rewrite an answer once it is whole. */
  holdsAnswers = false;
  /** Calls whose results a mod has rewritten. The file of a long output has the original. */
  readonly rewritten = new Set<string>();
  hasEnded = false;
  readonly #parts: SessionParts;
  readonly #onFull: () => void;
  readonly #prompts: string[] = [];
  readonly #unscreened = new Paragraphs();
  readonly #unmasked = new Paragraphs();
  /** Asked anew for each answer. */
  #drawsAnswers: boolean | undefined;
  #isLookingBack = false;

  constructor(parts: SessionParts, process: ClaudeProcess, onFull: () => void) {
    this.#parts = parts;
    this.#onFull = onFull;
    void process.ended.then(() => (this.hasEnded = true));
    this.screen = new Screen(process.mods, (swaps) => this.learn(swaps));
  }

  notePrompt(text: string): void {
    this.#prompts.push(text);
  }

  learn(swaps: Swap[]): void {
    const { services, record, conversation } = this.#parts;
    const added = hide(services.db, record, swaps);
    if (added.length === 0) return;
    record.title = masked(services.db, record, record.title);
    this.#parts.save();
    this.#parts.changed();
    // What readers have already is sent again, and masked on its way.
    const mask = new Mask(added);
    for (const item of conversation.latest().items) {
      const texts = stringsIn([item.text, item.tool]);
      if (texts.some((text) => mask.text(text) !== text))
        conversation.feed.push({ op: 'put', item });
    }
    if (record.hiddenTexts === LIMITS.hiddenTexts) this.#onFull();
  }

  /** Returns what can be shown now. */
  async pass(event: ClaudeEvent): Promise<ClaudeEvent | undefined> {
    for (const text of this.#prompts.splice(0)) await this.screen.prompt(text);
    if (event.type === 'delta') return this.#stream(event);
    if (event.type === 'model-call') this.#drawsAnswers = undefined;
    if (event.type === 'record') await this.#record(event);
    if (event.type === 'task-report') await this.screen.answer(event.summary);
    if (event.type === 'result' && event.command) {
      await this.screen.commandOutput(event.command, event.text);
    }
    return event;
  }

  /** Keeps text that is already hidden from being split between deltas, also with no mod about. */
  gather(event: ClaudeEvent): ClaudeEvent | undefined {
    if (endsBlock(event)) {
      this.#unscreened.drop();
      this.#unmasked.drop();
    }
    if (event.type !== 'delta' || !this.#parts.record.hiddenTexts) return event;
    const text = this.#unmasked.add(event.text);
    return text ? { ...event, text } : undefined;
  }

  /** Shows the mods what was said before they came. `mods` names them, so that it is done once. */
  async lookBack(mods: () => string): Promise<void> {
    const { record, conversation } = this.#parts;
    if (this.#isLookingBack) return;
    this.#isLookingBack = true;
    try {
      while (record.screenedBy !== mods()) {
        const by = mods();
        const { screen } = this;
        const drawn = await Promise.all([screen.answer(''), screen.prompt(''), screen.printed('')]);
        let room: number = drawn.includes(true) ? LIMITS.screenedItems : 0;
        for await (const items of pagesBackward(conversation)) {
          for (const item of items.toReversed()) if (room-- > 0) await screen.item(item);
          if (room <= 0) break;
        }
        if (drawn.includes(true)) await this.#screenUnlistedTexts();
        if (this.hasEnded) return;
        record.screenedBy = by;
      }
    } finally {
      this.#isLookingBack = false;
    }
  }

  /** Queued messages and side chats, which are not items of the conversation. */
  async #screenUnlistedTexts(): Promise<void> {
    const { services, record, queue } = this.#parts;
    for (const { text } of queue.prompts) await this.screen.prompt(text);
    for (const { question, text } of listExchanges(services.db, record.id)) {
      await Promise.all([this.screen.prompt(question), this.screen.answer(text)]);
    }
  }

  async #stream(delta: Delta): Promise<Delta | undefined> {
    if (this.holdsAnswers) return undefined;
    this.#drawsAnswers ??= await this.screen.answer('');
    if (!this.#drawsAnswers) return delta;
    const text = this.#unscreened.add(delta.text);
    if (!text) return undefined;
    await this.screen.answer(text);
    return { ...delta, text };
  }

  async #record({ record }: Extract<ClaudeEvent, { type: 'record' }>): Promise<void> {
    for (const event of decodeRecord(record, '')) {
      if (event.type === 'item') await this.screen.item(event.item);
      if (event.type === 'result') await this.#result(event, record);
    }
  }

  async #result(result: ToolResult, { toolUseResult }: TranscriptRecord): Promise<void> {
    const { conversation } = this.#parts;
    const { toolId, status, output } = result;
    const tool = conversation.get(toolId)?.tool;
    const shown = status === 'ok' ? toolUseResult : output;
    const isDrawn = await (tool && shown
      ? this.screen.result(tool.name, tool.input, shown)
      : this.screen.printed(output));
    const saved = toolUseResult?.persistedOutputPath;
    const isRewritten = this.rewritten.delete(toolId) || this.holdsAnswers;
    if (typeof saved !== 'string' || !(isDrawn || isRewritten)) return;
    const whole = isRewritten ? undefined : await this.#savedOutput(saved).catch(() => undefined);
    if (whole === undefined) {
      conversation.record(result);
      return conversation.journal.writeOutput(toolId, output + WITHHELD);
    }
    await this.screen.longOutput(whole);
  }

  async #savedOutput(name: string): Promise<string | undefined> {
    const transcript = this.#parts.conversation.stored.transcript();
    if (!transcript) return undefined;
    const file = join(sideFolderOf(transcript), 'tool-results', basename(name));
    return (await stat(file)).size > LIMITS.screenedOutputBytes
      ? undefined
      : readFile(file, 'utf8');
  }
}
