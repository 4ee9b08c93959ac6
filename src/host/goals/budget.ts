import { capReached } from '../../core/goal/rules.ts';
import { logFailure } from '../../node/log.ts';
import { LongTimer } from '../../node/long-timer.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { pauseGoal, stopClock } from './goal-state.ts';
import type { GoalRecord } from './record.ts';

/** Counts a goal's time and spend, and stops work at a cap in the middle of a round. */
export class Budget {
  readonly #session: SessionRunner;
  readonly #timer = new LongTimer();
  /** Claude Code's running total, as last heard. */
  #totalUsd = 0;

  constructor(session: SessionRunner) {
    const { goal, lastActivityAt } = session.record;
    this.#session = session;
    // The time since the last host died is not work.
    if (goal) stopClock(goal, lastActivityAt);
  }

  rebase(totalUsd: number): void {
    this.#totalUsd = totalUsd;
  }

  /** `goal` is what Claude works on, if anything. */
  noteTotal(totalUsd: number, goal: GoalRecord | undefined): void {
    if (totalUsd <= this.#totalUsd) return;
    if (goal) goal.costUsd += totalUsd - this.#totalUsd;
    this.#totalUsd = totalUsd;
  }

  /** Subagents' spend is heard of only by asking. */
  async refresh(goal: GoalRecord): Promise<void> {
    if (goal.maxCostUsd === undefined) return;
    const total = await this.#session.slot.run?.process.unlisted.runningCost();
    if (total !== undefined) this.noteTotal(total, goal);
  }

  /** `running` is the goal whose time counts now, if any. */
  keepTime(running: GoalRecord | undefined): void {
    const { goal } = this.#session.record;
    if (running) running.runningSince ??= Date.now();
    else if (goal) stopClock(goal, Date.now());
    const { maxSeconds, workMs = 0, runningSince } = running ?? {};
    const deadline = maxSeconds && runningSince ? runningSince + maxSeconds * 1000 - workMs : null;
    this.#timer.set(deadline, () => this.enforce());
  }

  enforce(): void {
    const { record } = this.#session;
    const cap = record.goal?.status === 'active' && capReached(record.goal, Date.now());
    if (!cap) return;
    pauseGoal(this.#session, cap);
    this.stopBackground();
    this.stopTurn();
  }

  stopBackground(): void {
    const { slot } = this.#session;
    for (const { id } of slot.run?.background ?? []) void slot.stopTask(id);
  }

  stopTurn(): void {
    const { slot } = this.#session;
    if (!slot.run?.stopping) slot.stopTurn().catch(logFailure('Stopping at a cap'));
  }
}
