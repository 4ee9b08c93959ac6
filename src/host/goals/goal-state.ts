// A goal's changes of status. Each is committed at once, and told in the conversation.
import type { Round } from '../../contract/items.ts';
import { parseGoalCommand } from '../../core/goal/command.ts';
import { endingOf, isOpen, type Pause, timeWorked } from '../../core/goal/rules.ts';
import { CHECK_UNFINISHED, checkWords } from '../../core/goal/words.ts';
import { noticeItem } from '../../core/timeline/make-item.ts';
import type { Message } from '../sessions/message-queue.ts';
import type { SessionParts } from '../sessions/parts.ts';
import { type GoalRecord, roundItemId } from './record.ts';

export const STOPPED: Pause = { cause: 'user', reason: 'Its work was stopped.' };

export function stopClock(goal: GoalRecord, now: number): void {
  Object.assign(goal, { workMs: timeWorked(goal, now), runningSince: null });
}

/** The message that opens the goal, while it waits in the queue. */
export function queuedOpening({ record, queue }: SessionParts): Message | undefined {
  return queue.prompts.find(({ id }) => id === record.goal?.messageId);
}

/** A queued `/goal` goes with its goal. A task stays, as a message like any other. */
export function withdrawOpening(parts: SessionParts): void {
  const opening = queuedOpening(parts);
  const { goal } = parts.record;
  if (!opening || !goal) return;
  if (parseGoalCommand(opening.text)) parts.queue.setState(opening.id, 'cancelled');
  goal.messageId = undefined;
}

function change(parts: SessionParts, goal: GoalRecord, to: Partial<GoalRecord>, news: string) {
  parts.services.db.eventually(() => {
    withdrawOpening(parts);
    stopClock(goal, Date.now());
    Object.assign(goal, to);
    parts.conversation.note(news);
    parts.save();
  });
  parts.changed();
}

export function pauseGoal(parts: SessionParts, pause: Pause): void {
  const { record } = parts;
  if (record.goal?.status !== 'active') return;
  // An error that the conversation shows already is not repeated.
  const news = record.failure === pause.reason ? '' : pause.reason;
  if (pause.cause === 'error') record.failure ??= pause.reason;
  if (pause.cause !== 'user') Object.assign(record, { unread: true, lastActivityAt: Date.now() });
  change(parts, record.goal, { status: 'paused', ...pause }, `Goal paused. ${news}`.trim());
}

export function resumeGoal(parts: SessionParts, goal: GoalRecord): void {
  Object.assign(parts.record, { failure: null, held: false, lastActivityAt: Date.now() });
  parts.record.timedOutApprovals = undefined;
  change(
    parts,
    goal,
    { status: 'active', cause: null, reason: null, isPast: false },
    'Goal resumed.',
  );
}

export function clearGoal(parts: SessionParts, reason: string | null): void {
  const { goal } = parts.record;
  if (!goal || !isOpen(goal)) return;
  const cleared = { status: 'cleared', cause: null, reason, endedAt: Date.now() } as const;
  change(parts, goal, cleared, `Goal cleared: ${goal.condition}`);
}

const HEADINGS = { met: 'Goal met.', impossible: 'Goal judged impossible.' };

function reasonOf({ verdict, reason, check }: Round, isEnding: boolean): string {
  if (isEnding || check?.passed) return reason;
  if (verdict !== 'met') return check ? `${reason} ${checkWords(check)}` : reason;
  return `The evaluator found it met. ${check ? checkWords(check) : CHECK_UNFINISHED}`;
}

/** Counts a round, and ends the goal if the round does. */
export function addRound(
  parts: SessionParts,
  goal: GoalRecord,
  result: Omit<Round, 'number' | 'at'>,
): void {
  const { record, conversation, services } = parts;
  const now = Date.now();
  const round = { ...result, number: ++goal.turns, at: now, hadCheck: goal.check !== undefined };
  const ending = endingOf(goal, round);
  const reason = reasonOf(round, ending !== undefined);
  const text = `${ending ? HEADINGS[ending] : 'Goal not met yet.'} ${reason}`;
  if (goal.status === 'active') goal.reason = reason;
  if (ending) {
    stopClock(goal, now);
    Object.assign(goal, { status: ending, cause: null, reason, endedAt: now });
    // The verdict on the whole work supersedes a tool call that did not run.
    Object.assign(record, { unread: true, lastActivityAt: now, timedOutApprovals: undefined });
  }
  services.db.eventually(() => {
    const item = { ...noticeItem(roundItemId(goal, round.number), now, 'info', text), round };
    conversation.record({ type: 'item', item });
    parts.save();
  });
  parts.changed();
}
