// A goal in words, the same in the conversation, the card and the CLI.
import type { Goal } from '../../contract/goals.ts';
import type { Round } from '../../contract/items.ts';
import { formatCost, formatDuration } from '../format.ts';
import { isCheckRequired, timeWorked } from './rules.ts';

export const STATUS_WORDS: Record<Goal['status'], string> = {
  active: 'Active',
  met: 'Met',
  impossible: 'Judged impossible',
  paused: 'Paused',
  cleared: 'Cleared',
};

export const VERDICT_WORDS: Record<Round['verdict'], string> = {
  met: 'Judged met',
  'not-met': 'Not met',
  impossible: 'Impossible',
  none: 'No verdict',
};

export function checkWords({ passed, ending }: NonNullable<Round['check']>): string {
  return passed ? 'The check passed.' : `The check failed: ${ending}.`;
}

export const CHECK_UNFINISHED = 'The check did not finish.';

/** The round had a verdict, and then its check was stopped or never started. */
export const isCheckUnfinished = (goal: Goal, round: Round): boolean =>
  isCheckRequired(goal, round) && !round.check && ['met', 'not-met'].includes(round.verdict);

export function figuresOf(goal: Goal, now: number): { name: string; used: string; cap?: string }[] {
  const { maxTurns, maxSeconds, maxCostUsd } = goal;
  const shown = (cap: number | undefined, format: (value: number) => string) =>
    cap === undefined ? undefined : format(cap);
  return [
    { name: 'Turns', used: String(goal.turns), cap: shown(maxTurns, String) },
    {
      name: 'Time',
      used: formatDuration(timeWorked(goal, now)),
      cap: shown(maxSeconds, (seconds) => formatDuration(seconds * 1000)),
    },
    { name: 'Spend', used: formatCost(goal.costUsd), cap: shown(maxCostUsd, formatCost) },
  ];
}

export function describeGoal(goal: Goal | null, now: number): string {
  if (!goal) return 'No goal is set.';
  const figures = figuresOf(goal, now).map(
    ({ name, used, cap }) => `${name} ${used}${cap ? ` of ${cap}` : ''}`,
  );
  return [
    `Goal: ${goal.condition}`,
    goal.check && `Check: ${goal.check}`,
    [STATUS_WORDS[goal.status], goal.reason].filter(Boolean).join('. '),
    figures.join(' · '),
  ]
    .filter(Boolean)
    .join('\n');
}
