import type { Change } from '../../contract/conversation.ts';
import type { Item, Todo } from '../../contract/items.ts';
import { LIMITS } from '../../contract/limits.ts';
import { cut } from '../format.ts';
import type { TimelineEvent, ToolResult } from './events.ts';
import { isSubagent, isUnfinished, SHELL_TOOL } from './make-item.ts';
import { planAfter } from './plan.ts';

export const HALTED = 'Stopped before it finished.';

/**
 * The one reducer behind every conversation, live or read from disk. It does no I/O and reads no
 * clock. `apply` returns the changes that bring a client's copy to the same state.
 */
export class Timeline {
  plan: Todo[];
  #items: Item[] = [];
  #indexes = new Map<string, number>();
  #draft: Item | undefined;
  #shellId: string | undefined;

  constructor(items: Item[] = [], plan: Todo[] = []) {
    this.plan = plan;
    this.#setItems([...items]);
  }

  get items(): readonly Item[] {
    return this.#items;
  }

  get(id: string): Item | undefined {
    return this.#items[this.#indexes.get(id) ?? -1];
  }

  /** By the id of each of these: the item before it that has the same parent, if any. */
  predecessors(items: Item[]): Map<string, Item> {
    const found = new Map<string, Item>();
    const unseen = new Set(items.map(({ id }) => id));
    /** By parent, the id whose predecessor comes next. */
    const waiting = new Map<string | undefined, string>();
    this.#items.findLast((item) => {
      const follower = waiting.get(item.parentId);
      if (follower !== undefined) found.set(follower, item);
      if (unseen.delete(item.id)) waiting.set(item.parentId, item.id);
      else waiting.delete(item.parentId);
      return unseen.size + waiting.size === 0;
    });
    return found;
  }

  /** Forgets items without telling clients, which keep their own copies. */
  forget(unwanted: (item: Item) => boolean): void {
    this.#setItems(this.#items.filter((item) => !unwanted(item)));
  }

  apply(event: TimelineEvent): Change[] {
    switch (event.type) {
      case 'item':
        return this.#add(event.item);
      case 'replace':
        return [this.#put(event.item)];
      case 'result':
        return this.#finishTool(event);
      case 'report': {
        const { toolId, ok, output } = event;
        const item = this.get(toolId);
        // A background command's call ended when it was started, and keeps that result.
        if (!item || !(isSubagent(item) || isUnfinished(item))) return [];
        return this.#finishTool({ type: 'result', toolId, status: ok ? 'ok' : 'failed', output });
      }
      case 'progress': {
        const item = this.get(event.toolId);
        if (!item?.tool || !isUnfinished(item) || item.tool.status === event.status) return [];
        return [this.#put({ ...item, tool: { ...item.tool, status: event.status } })];
      }
      case 'shell-output':
        return this.#finishTool({
          type: 'result',
          toolId: this.#shellId ?? '',
          status: 'ok',
          output: event.output,
        });
      case 'delta':
        return this.#stream(event);
      case 'restart':
        return this.#draft ? this.#remove([this.#draft.id]) : [];
      case 'plan':
        this.plan = event.plan;
        return [{ op: 'plan', plan: event.plan }];
      case 'retract':
        return this.#remove(event.ids);
      case 'halt':
        return this.#halt(event.shells);
    }
  }

  #setItems(items: Item[]): void {
    this.#items = items;
    this.#indexes = new Map(items.map((item, index) => [item.id, index]));
  }

  #put(item: Item): Change {
    const index = this.#indexes.get(item.id) ?? this.#items.length;
    this.#items[index] = item;
    this.#indexes.set(item.id, index);
    return { op: 'put', item };
  }

  #remove(ids: string[]): Change[] {
    const known = new Set(ids.filter((id) => this.#indexes.has(id)));
    if (this.#draft && known.has(this.#draft.id)) this.#draft = undefined;
    this.forget((item) => known.has(item.id));
    return [...known].map((id) => ({ op: 'remove', id }));
  }

  #stream({ id, kind, text, at }: Extract<TimelineEvent, { type: 'delta' }>): Change[] {
    const draft = this.#draft;
    if (draft?.kind === kind) {
      this.#draft = { ...draft, text: draft.text + text };
      this.#put(this.#draft);
      return [{ op: 'append', id: draft.id, text }];
    }
    // Blank blocks never become items, so they must not start one.
    if (text.trim() === '') return [];
    const voided = this.apply({ type: 'restart' });
    this.#draft = { id, kind, text, at, live: true };
    return [...voided, this.#put(this.#draft)];
  }

  #add(item: Item): Change[] {
    if (this.#indexes.has(item.id)) return [];
    if (item.tool?.name === SHELL_TOOL) this.#shellId = item.id;
    const draft = this.#draft;
    if (draft?.kind !== item.kind || item.parentId !== undefined) return [this.#put(item)];

    this.#draft = undefined;
    this.#indexes.set(item.id, this.#indexes.get(draft.id) ?? this.#items.length);
    this.#indexes.delete(draft.id);
    const put = this.#put(item);
    const settle: Change = { op: 'settle', id: draft.id, as: item.id, at: item.at };
    return draft.text === item.text ? [settle] : [settle, put];
  }

  #finishTool(result: ToolResult): Change[] {
    const item = this.get(result.toolId);
    if (!item?.tool) return [];
    // A quick subagent can report before the note that it was launched.
    if (result.status === 'running' && !isUnfinished(item)) return [];
    const tool = {
      ...item.tool,
      status: result.status,
      output: cut(result.output, LIMITS.outputPreviewCharacters),
      outputLength: result.fullLength ?? result.output.length,
      ...(result.hunks && { hunks: result.hunks }),
    };
    const put = this.#put({ ...item, tool, ...(result.images && { attachments: result.images }) });
    const plan = result.status === 'ok' ? planAfter(this.plan, tool, result.taskId) : this.plan;
    if (plan === this.plan) return [put];
    return [put, ...this.apply({ type: 'plan', plan })];
  }

  #halt(shells: boolean): Change[] {
    const changes = this.#items
      .filter((item) => isUnfinished(item) && (shells || item.tool?.name !== SHELL_TOOL))
      .flatMap(({ id }) =>
        this.#finishTool({ type: 'result', toolId: id, status: 'failed', output: HALTED }),
      );
    if (!this.#draft) return changes;
    const { live: _, ...partial } = this.#draft;
    this.#draft = undefined;
    return [...changes, this.#put(partial)];
  }
}
