import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Connector, ContextUse, Insights } from '../../contract/insights.ts';
import { badRequest } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { Turns } from '../../node/turns.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import { getCompleteLines } from '../mod-safety/output-screener.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { TaskList } from './task-list.ts';

/** Measuring takes Claude Code's time, so it waits until a burst of changes is over. */
const MEASURE_AFTER_MS = 300;
/** Claude Code tells of neither a connector that gets ready nor a task that prints. */
const LOOK_AGAIN_MS = 500;

/** What a session's process says of its context, connectors and background tasks. */
export class SessionInsights {
  readonly changed = new Wakeup();
  readonly tasks = new TaskList(() => this.changed.notify());
  watchers = 0;
  readonly #session: SessionRunner;
  readonly #turns = new Turns();
  #connectors: { of: ClaudeProcess; list: Connector[] } | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(session: SessionRunner) {
    this.#session = session;
  }

  get current(): Insights {
    const { slot, services, record } = this.#session;
    const sql = 'SELECT use FROM contexts WHERE session_id = ?';
    const stored = services.db.get<{ use: string }>(sql, record.id);
    const context = stored ? (JSON.parse(stored.use) as ContextUse) : null;
    if (context) {
      context.outdated = !slot.run && this.#session.view().lastActivityAt > context.measuredAt;
    }
    const isCurrent = this.#connectors?.of === slot.run?.process;
    const connectors = (isCurrent && this.#connectors?.list) || null;
    return { context, connectors, tasks: this.tasks.all };
  }

  /** The context or the connectors may be different now. */
  noteChange(afterMs = MEASURE_AFTER_MS): void {
    this.changed.notify();
    if (this.#timer) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      const { run } = this.#session.slot;
      this.measure().catch((error: unknown) => {
        if (run === this.#session.slot.run) logFailure('Measuring the context')(error);
      });
    }, afterMs).unref();
  }

  /** Asks the process, if there is one. */
  measure(): Promise<Insights> {
    return this.#turns.take(async () => {
      const { slot, services, record } = this.#session;
      const process = slot.run?.process;
      if (!process) return this.current;
      const list = await process.connectors();
      const context = await process.contextUse(list);
      const sql = 'INSERT OR REPLACE INTO contexts VALUES (?, ?)';
      services.db.eventually(() => services.db.run(sql, record.id, JSON.stringify(context)));
      this.#connectors = { of: process, list };
      const isConnecting = list.some((connector) => connector.status === 'pending');
      if (isConnecting) this.noteChange(LOOK_AGAIN_MS);
      this.changed.notify();
      return this.current;
    });
  }

  async *watch(signal: AbortSignal | undefined): AsyncGenerator<Insights> {
    this.watchers++;
    if (this.#session.slot.run) this.noteChange();
    try {
      yield* this.changed.changes(() => this.current, signal);
    } finally {
      this.watchers--;
    }
  }

  async *taskOutput(id: string, signal: AbortSignal | undefined) {
    if (this.tasks.get(id).kind === 'agent') {
      throw badRequest("A subagent's steps are in the conversation, under its call.");
    }
    for (let last: string | undefined; !signal?.aborted; await sleep(LOOK_AGAIN_MS)) {
      const isOver = this.tasks.get(id).status !== 'running';
      const tail = await this.#session.slot.run?.process.unlisted.taskOutput(id);
      const text = (tail && (await this.#screenTail(tail, isOver))) ?? last ?? '';
      if (text !== last) yield { text, isCut: tail?.truncated ?? false };
      last = text;
      if (isOver) return;
    }
  }

  /** Undefined if the process ended before its mods had seen the text. */
  async #screenTail(tail: { output: string; truncated: boolean }, isOver: boolean) {
    const { redactor, record } = this.#session;
    const { screening } = redactor;
    const text = stripVTControlCharacters(tail.output);
    if (!screening && !record.hiddenTexts) return text;
    // A truncated first line could start inside a secret.
    const fromLineStart = text.slice(tail.truncated ? text.indexOf('\n') + 1 : 0);
    const lines = isOver ? fromLineStart : getCompleteLines(fromLineStart);
    await screening?.screen.longOutput(lines);
    return screening?.hasEnded ? undefined : lines;
  }
}
