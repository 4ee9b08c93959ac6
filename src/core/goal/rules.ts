// When a goal ends or pauses.
import type { Goal } from '../../contract/goals.ts';
import type { Round } from '../../contract/items.ts';
import { formatCost, formatDuration, plural } from '../format.ts';

export const STALLED_ROUNDS = 5;
const UNJUDGED_ROUNDS = 3;

type Figures = Omit<Goal, 'checking'>;

export interface Pause {
  cause: NonNullable<Goal['cause']>;
  reason: string;
}

/** Rounds in a row, the last one included. */
export interface Streaks {
  stalled: number;
  unjudged: number;
}

export const isOpen = (goal: Figures | null | undefined): boolean =>
  goal?.status === 'active' || goal?.status === 'paused';

/** It stopped short of its condition, and not at the user's request. */
export const isGoalFailed = ({ status, cause }: Figures): boolean =>
  status === 'impossible' || (status === 'paused' && cause !== 'user');

export const timeWorked = ({ workMs, runningSince }: Figures, now: number): number =>
  workMs + (runningSince === null ? 0 : Math.max(0, now - runningSince));

export function capReached(goal: Figures, now: number): Pause | undefined {
  const { maxCostUsd = Infinity, maxTurns = Infinity, maxSeconds = Infinity } = goal;
  const pause = (cause: Pause['cause'], cap: string) => ({
    cause,
    reason: `It reached its cap of ${cap}.`,
  });
  if (goal.costUsd >= maxCostUsd) return pause('cost', formatCost(maxCostUsd));
  if (goal.turns >= maxTurns) return pause('turns', plural(maxTurns, 'turn'));
  const isOverTime = timeWorked(goal, now) >= maxSeconds * 1000;
  return isOverTime ? pause('time', formatDuration(maxSeconds * 1000)) : undefined;
}

/** Why no further round may start. */
export function pauseDue(goal: Figures, streaks: Streaks, now: number): Pause | undefined {
  const cap = capReached(goal, now);
  if (cap) return cap;
  if (streaks.unjudged >= UNJUDGED_ROUNDS) {
    const reason = `Claude Code's evaluator gave no verdict ${UNJUDGED_ROUNDS} turns in a row.`;
    return { cause: 'error', reason };
  }
  if (streaks.stalled < STALLED_ROUNDS) return undefined;
  const reason = `No progress: ${STALLED_ROUNDS} turns in a row changed no file and tried nothing new.`;
  return { cause: 'no-progress', reason };
}

/** A goal with a check is met only when both agree on the same round. */
export function endingOf(goal: Figures, round: Round): 'met' | 'impossible' | undefined {
  if (round.verdict === 'impossible') return 'impossible';
  const checkAgrees = !isCheckRequired(goal, round) || round.check?.passed === true;
  return round.verdict === 'met' && checkAgrees ? 'met' : undefined;
}

/** A goal's check can be added or removed between rounds. */
export function isCheckRequired(goal: Pick<Figures, 'check'>, round: Round): boolean {
  return round.hadCheck ?? goal.check !== undefined;
}
