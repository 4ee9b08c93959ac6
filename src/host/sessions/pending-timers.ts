import type { Timer } from '../../contract/sessions.ts';
import { MAX_TIMERS } from '../claude/timers.ts';

const TIMER_TOOLS = new Set(['CronCreate', 'CronDelete', 'ScheduleWakeup']);

/**
 * The timers of one `claude` process. Its Stop hook lists them, but does not run in a turn that is
 * interrupted or fails. After such a turn only their count can be requested.
 */
export class PendingTimers {
  list: Timer[] = [];
  readonly #fetchCount: () => Promise<number | undefined>;
  #hasUsedTool = false;
  #isListedInTurn = false;

  constructor(fetchCount: () => Promise<number | undefined>) {
    this.#fetchCount = fetchCount;
  }

  recordToolCall(tool: string): void {
    if (!TIMER_TOOLS.has(tool)) return;
    this.#hasUsedTool = true;
    this.#isListedInTurn = false;
  }

  recordList(timers: Timer[] | undefined): void {
    if (!timers) return;
    this.list = timers;
    this.#isListedInTurn = true;
  }

  async refreshAfterTurn(): Promise<void> {
    const mayBeStale = !this.#isListedInTurn && (this.#hasUsedTool || this.list.length > 0);
    this.#hasUsedTool = false;
    this.#isListedInTurn = false;
    if (!mayBeStale) return;
    const previous = this.list;
    const count = await this.#fetchCount();
    // The next turn's Stop hook may have listed them meanwhile.
    if (count === undefined || this.list !== previous) return;
    const hasFired = ({ nextFireAt }: Timer) => (nextFireAt ?? Infinity) <= Date.now();
    const known = previous
      .filter((timer) => timer.recurring || !hasFired(timer))
      .map((timer) => (hasFired(timer) ? { ...timer, nextFireAt: null } : timer));
    this.list = Array.from(
      { length: Math.min(count, MAX_TIMERS) },
      (_, index) =>
        known[index] ?? { id: `unknown-${index}`, prompt: '', recurring: false, nextFireAt: null },
    );
  }
}
