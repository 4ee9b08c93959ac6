import { randomUUID } from 'node:crypto';
import type { Session, Timer } from '../../contract/sessions.ts';
import { formatTimerCount } from '../../core/timers.ts';
import { pauseGoal } from '../goals/goal-state.ts';
import { hasReceived } from '../transcripts/find-item.ts';
import { mendTranscript } from '../transcripts/mend.ts';
import { userItem } from './message-queue.ts';
import type { SessionParts } from './parts.ts';
import type { SessionRecord } from './record.ts';

/** Says in the conversation and the session's state what went wrong, and holds the queue. */
export function recordFailure(parts: SessionParts, text: string): void {
  Object.assign(parts.record, { failure: text, held: true, lastActivityAt: Date.now() });
  parts.changed();
  // Together, or a host that is killed in between would tell of it again, or not hold the queue.
  parts.services.db.eventually(() => {
    parts.conversation.record({
      type: 'item',
      item: { id: randomUUID(), kind: 'error', text, at: Date.now() },
    });
    parts.limit.clear();
    pauseGoal(parts, { cause: 'error', reason: text });
    parts.save();
  });
}

/** Call before the goal is paused: a message does not resume it. */
export const getResumeAdvice = ({ goal }: SessionRecord): string =>
  goal?.status === 'active'
    ? 'Resume the goal, or send a message to go on without it.'
    : 'Send a message to go on.';

export function crashText(
  record: SessionRecord,
  cause: string,
  background: Session['background'],
): string {
  const tasks = background.map((task) => task.description).join(', ');
  const lost = tasks ? ` Background work stopped with it: ${tasks}.` : '';
  return `${cause}${lost} ${getResumeAdvice(record)}`;
}

export function recordLostTimers({ conversation, record }: SessionParts, timers: Timer[]): void {
  if (timers.length === 0) return;
  // As for an interrupted turn, which is no result to read.
  record.lastTurnOutcome = 'interrupted';
  record.unread = false;
  conversation.note(`${formatTimerCount(timers)} stopped with Claude Code's process.`);
}

/** A message handed to a turn that died is queued again, unless the transcript shows it arrived. */
export async function reclaimSteering({ queue, conversation }: SessionParts): Promise<void> {
  const path = conversation.stored.transcript();
  for (const message of queue.waiting) {
    const { id, state } = message;
    if (state !== 'steering') continue;
    const arrived = path && (await hasReceived(path, id));
    queue.setState(id, arrived ? 'delivered' : 'queued');
    if (arrived) conversation.record({ type: 'item', item: userItem(message) });
  }
}

/** Only while no process writes the transcript. */
export async function mendGaps({ record, conversation }: SessionParts): Promise<void> {
  const { gapsSince } = record;
  if (gapsSince === undefined) return;
  // A rewind or a fork can go back to a transcript from before a `/clear`.
  for (const path of conversation.stored.transcripts()) await mendTranscript(path, gapsSince);
  record.gapsSince = undefined;
}
