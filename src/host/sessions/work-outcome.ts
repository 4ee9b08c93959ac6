// How a session's last work ended. The session row and a child's report both take it from here.
import type { Turn } from '../../contract/items.ts';
import type { Outcome, PendingRequest } from '../../contract/requests.ts';
import type { WorkOutcome } from '../../contract/sessions.ts';
import { oneLine } from '../../core/format.ts';
import { isGoalFailed } from '../../core/goal/rules.ts';
import { describeRequest } from '../../core/notice-wording.ts';
import type { SessionRecord } from './record.ts';

const MAX_FAILURE_CHARACTERS = 600;
const MAX_TIMED_OUT_APPROVALS = 20;

/** Derived from the goal, so that it follows every resume, clear and rewind. */
function getGoalFailure({ goal }: SessionRecord): string | undefined {
  if (!goal || goal.isPast || !isGoalFailed(goal)) return undefined;
  const summary = goal.status === 'impossible' ? 'was judged impossible' : 'is not met';
  return oneLine(`The goal ${summary}. ${goal.reason ?? ''}`, MAX_FAILURE_CHARACTERS);
}

function getApprovalFailure({ timedOutApprovals }: SessionRecord): string | undefined {
  const request = timedOutApprovals?.[0];
  return request && `An approval timed out, so the tool did not run: ${request}`;
}

/** Why the last work failed, or null if it did not. */
export const getFailure = (record: SessionRecord): string | null =>
  record.failure ?? getGoalFailure(record) ?? getApprovalFailure(record) ?? null;

/** A timed-out approval fails the work, unless the same request is repeated and allowed. */
export function recordApprovalOutcome(
  record: SessionRecord,
  request: PendingRequest,
  outcome: Outcome,
): void {
  if (outcome !== 'timed-out' && outcome !== 'allowed') return;
  const description = oneLine(describeRequest(request), 200);
  const requests = (record.timedOutApprovals ?? []).filter((other) => other !== description);
  if (outcome === 'timed-out') requests.push(description);
  record.timedOutApprovals = requests[0] ? requests.slice(0, MAX_TIMED_OUT_APPROVALS) : undefined;
}

/** For a session in which nothing runs. Undefined if no turn of it is known to have ended. */
export function getWorkOutcome(
  record: SessionRecord,
  turnOutcome: Turn['outcome'] | undefined,
  queuedCount: number,
): WorkOutcome | undefined {
  const { goal } = record;
  if (getFailure(record) !== null) return 'failed';
  const isGoalUnmet = goal && !goal.isPast && goal.status !== 'met';
  if (isGoalUnmet || queuedCount > 0) return 'stopped';
  return turnOutcome && (turnOutcome === 'completed' ? 'done' : 'stopped');
}
