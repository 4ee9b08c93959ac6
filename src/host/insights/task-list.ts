import type { Task } from '../../contract/insights.ts';
import { notFound } from '../../node/errors.ts';
import type { ClaudeEvent } from '../claude/translate.ts';

type TaskEvent = Extract<ClaudeEvent, { type: 'background' | 'task' }>;

const KEPT = 100;

/** A session's background shells and subagents, running and lately ended. */
export class TaskList {
  /** Also those in the foreground, any of which can be sent to the background. */
  readonly #tasks = new Map<string, Task>();
  readonly #inBackground = new Set<string>();
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Newest first. */
  get all(): Task[] {
    return [...this.#inBackground].flatMap((id) => this.#tasks.get(id) ?? []).reverse();
  }

  get(id: string): Task {
    const task = this.#tasks.get(id);
    if (!task) throw notFound(`This session has no background task ${id}.`);
    return task;
  }

  apply(event: TaskEvent): void {
    if (event.type === 'task') this.#change(event.id, event.change);
    else {
      for (const { id, description } of event.tasks) {
        this.#inBackground.add(id);
        this.#change(id, { description, status: 'running' });
      }
    }
    this.#onChange();
  }

  /** The process is gone, and its tasks with it. */
  stopAll(): void {
    for (const { id, status } of this.#tasks.values()) {
      if (status === 'running') this.#change(id, { status: 'stopped' });
    }
    this.#onChange();
  }

  #change(id: string, change: Partial<Task>): void {
    // A progress report can arrive after its task has ended and been removed.
    if (change.progress && !this.#tasks.has(id)) return;
    const fresh = { kind: 'other', description: '', itemId: null, status: 'running' } as const;
    const old = this.#tasks.get(id) ?? { ...fresh, id, startedAt: Date.now(), endedAt: null };
    const task = { ...old, ...change };
    task.endedAt = task.status === 'running' ? null : (old.endedAt ?? Date.now());
    this.#tasks.set(id, task);
    if (task.endedAt === null) return;
    if (!this.#inBackground.has(id)) this.#tasks.delete(id);
    for (const ended of this.all.filter((each) => each.endedAt !== null).slice(KEPT)) {
      this.#tasks.delete(ended.id);
      this.#inBackground.delete(ended.id);
    }
  }
}
