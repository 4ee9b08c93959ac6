import { randomUUID } from 'node:crypto';
import type { Item } from '../../contract/items.ts';
import { LIMITS } from '../../contract/limits.ts';
import { asSteps, decodeRecord } from '../../core/timeline/decode.ts';
import type { ToolResult } from '../../core/timeline/events.ts';
import { isSubagent, isUnfinished } from '../../core/timeline/make-item.ts';
import { HALTED } from '../../core/timeline/timeline.ts';
import type { ClaudeEvent } from '../claude/translate.ts';
import type { BulkyParts } from '../conversation/bulky-parts.ts';
import type { Conversation } from '../conversation/conversation.ts';
import type { ToolActivity } from './tool-activity.ts';

type EventOf<Type> = Extract<ClaudeEvent, { type: Type }>;

const isModelsOwn = ({ kind }: Item) =>
  kind === 'assistant' || kind === 'thinking' || kind === 'tool';

/** Puts what Claude Code says into the conversation, and decides what the journal must keep. */
export class Transcriber {
  readonly #conversation: Conversation;
  readonly #bulky: BulkyParts;
  readonly #tools: ToolActivity;
  readonly #denied = new Set<string>();
  readonly #inBackground = new Set<string>();

  constructor(conversation: Conversation, bulky: BulkyParts, tools: ToolActivity) {
    this.#conversation = conversation;
    this.#bulky = bulky;
    this.#tools = tools;
  }

  delta({ kind, text }: EventOf<'delta'>): void {
    this.#conversation.show({ type: 'delta', id: randomUUID(), kind, text, at: Date.now() });
  }

  /** `stopping`: the user has asked for the turn to stop. */
  record({ record, parentId, replaces }: EventOf<'record'>, stopping: boolean): void {
    if (replaces.length > 0) this.#conversation.record({ type: 'retract', ids: replaces });
    const events = decodeRecord(record, randomUUID());
    for (const event of parentId ? asSteps(events, parentId) : events) {
      if (event.type === 'result') {
        if (isBulky(event)) this.#bulky.remember(record);
        this.#tools.endCall(event.toolId);
        this.#result(event, stopping);
      } else if (event.type === 'item' && !isModelsOwn(event.item)) {
        this.#conversation.record(event);
      } else {
        this.#conversation.show(event);
      }
    }
  }

  taskReport({ toolId, ok, summary }: EventOf<'task-report'>): void {
    const call = this.#conversation.get(toolId);
    // A call in the foreground is about to get a result of its own.
    if (!call || (isUnfinished(call) && !this.#inBackground.has(toolId))) return;
    this.#conversation.record({ type: 'report', toolId, ok, output: summary });
    if (isSubagent(call)) this.#conversation.journal.writeOutput(toolId, summary);
    const text = isSubagent(call)
      ? `The subagent "${call.text}" ${ok ? 'finished' : 'stopped'}`
      : summary;
    this.#conversation.note(text);
  }

  add(item: Item): void {
    this.#conversation.record({ type: 'item', item });
  }

  /** Older versions of Claude Code report a denial as any other failure. */
  noteDenied(toolId: string): void {
    this.#denied.add(toolId);
  }

  #result(result: ToolResult, stopping: boolean): void {
    if (result.status === 'running') this.#inBackground.add(result.toolId);
    if (result.status === 'ok' || result.status === 'running') {
      return this.#conversation.show(result);
    }
    const isDenied = this.#denied.delete(result.toolId) || result.status === 'denied';
    // Claude Code words an interruption as a refusal, though the tool may have been running.
    const verdict = stopping
      ? ({ status: 'failed', output: HALTED } as const)
      : ({ status: 'denied' } as const);
    this.#conversation.record(isDenied ? { ...result, ...verdict } : result);
  }
}

function isBulky({ output, fullLength, images }: ToolResult): boolean {
  return images !== undefined || (fullLength ?? output.length) > LIMITS.outputPreviewCharacters;
}
