import { randomUUID } from 'node:crypto';
import type { Goal, GoalInput } from '../../contract/goals.ts';
import type { Item, Round } from '../../contract/items.ts';
import { isOpen } from '../../core/goal/rules.ts';
import type { Journal } from '../conversation/journal.ts';

export interface GoalRecord extends Omit<Goal, 'checking'> {
  /** The message that opens work on it: `/goal` as typed, or the task. */
  messageId?: string;
  /** When Claude first got it. */
  startedAt?: number;
  endedAt?: number;
}

export function newGoal(input: GoalInput, messageId?: string): GoalRecord {
  return {
    ...input,
    id: randomUUID(),
    messageId,
    status: 'active',
    reason: null,
    cause: null,
    turns: 0,
    costUsd: 0,
    workMs: 0,
    runningSince: null,
  };
}

export function goalView(record: GoalRecord | null | undefined, checking: boolean): Goal | null {
  if (!record) return null;
  const { messageId, startedAt, endedAt, ...goal } = record;
  return { ...goal, checking };
}

/** Rounds are items of the journal, so they are forked, rewound and deleted with the rest. */
export const roundItemId = (goal: GoalRecord, number: number | ''): string =>
  `${goal.id}.${number}`;

export function lastRounds(journal: Journal, goal: GoalRecord, count: number): Round[] {
  return journal.lastWithPrefix(roundItemId(goal, ''), count).flatMap(({ round }) => round ?? []);
}

/**
 * The goal of a fork or a rewind, whose conversation is `journal` and ends before `firstDropped`.
 * Neither starts work by itself, so a goal that was not over at that point is paused.
 */
export function goalAsOf(
  goal: GoalRecord | null | undefined,
  journal: Journal,
  firstDropped: Item | undefined,
  reason: string,
): GoalRecord | null {
  const cutAt = firstDropped?.at ?? Infinity;
  if (!goal || (goal.startedAt ?? Infinity) > cutAt) return null;
  if (firstDropped && firstDropped.id === goal.messageId) return null;
  if (!isOpen(goal) && (goal.endedAt ?? 0) <= cutAt) return { ...goal, isPast: true };
  const turns = lastRounds(journal, goal, 1)[0]?.number ?? 0;
  const paused = { status: 'paused', cause: 'user', reason, endedAt: undefined } as const;
  return { ...goal, ...paused, turns, runningSince: null };
}
