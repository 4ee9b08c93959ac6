import type { NotificationKind } from '../contract/choices.ts';
import { LIMITS } from '../contract/limits.ts';
import type { Notice } from '../contract/notifications.ts';
import type { PendingRequest } from '../contract/requests.ts';
import type { Session } from '../contract/sessions.ts';
import { oneLine, textOr } from './format.ts';
import { questionsOf } from './questions.ts';

export type Draft = Omit<Notice, 'seq'>;

// Even with every character escaped, these leave room in a push for the list of open ones.
const TITLE_CHARACTERS = 80;
const LABEL_CHARACTERS = 40;
const NEWS_CHARACTERS = 180;

const TEST_LIFE_MS = 60_000;

export function describeRequest({ kind, tool, input, reason }: PendingRequest): string {
  if (tool.startsWith('mcp__ropewalk__') && reason) return reason;
  if (kind === 'plan') return 'a plan is ready';
  if (kind === 'elicitation') return textOr(input.message) ?? `${tool} asks for input`;
  if (kind === 'question') return questionsOf(input)[0]?.text || 'a question';
  const subject = textOr(input.command) ?? textOr(input.file_path) ?? textOr(input.url);
  return subject ? `allow ${tool}? ${subject}` : `allow ${tool}?`;
}

/** A bare "Done" would pass a goal that was given up for one that was met. */
export function describeEnd(goal: Session['goal']): string {
  if (goal?.isPast) return 'Done';
  if (goal?.status === 'met') return 'Done. The goal is met';
  if (goal?.status !== 'paused' && goal?.status !== 'impossible') return 'Done';
  return `The goal is ${goal.status}. ${goal.reason ?? ''}`;
}

function describe(
  kind: NotificationKind,
  { pending: [request], activity, failure, goal }: Session,
) {
  if (kind === 'done') return describeEnd(goal);
  if (kind === 'failed') return failure ? `Failed: ${failure}` : 'Failed';
  return request ? `Needs you: ${describeRequest(request)}` : (activity ?? 'Needs you');
}

export function draftNotice(kind: NotificationKind, session: Session, now: number): Draft {
  const news = oneLine(describe(kind, session), NEWS_CHARACTERS);
  const deniedAt = session.pending[0]?.expiresAt ?? Infinity;
  return {
    id: crypto.randomUUID(),
    kind,
    sessionId: session.id,
    title: oneLine(session.title, TITLE_CHARACTERS),
    body: `${news}\n${oneLine(session.label, LABEL_CHARACTERS)}`,
    at: now,
    expiresAt: Math.min(now + LIMITS.pushHours * 3600_000, deniedAt),
    open: true,
  };
}

export const draftFailedRun = (task: string, reason: string, now: number): Draft => ({
  id: crypto.randomUUID(),
  kind: 'failed',
  sessionId: null,
  title: oneLine(task, TITLE_CHARACTERS),
  body: oneLine(`The scheduled run could not start. ${reason}`, NEWS_CHARACTERS),
  at: now,
  expiresAt: now + LIMITS.pushHours * 3600_000,
  open: true,
});

export const draftTest = (now: number): Draft => ({
  id: crypto.randomUUID(),
  kind: 'test',
  sessionId: null,
  title: 'Ropewalk',
  body: 'Notifications work on this device.',
  at: now,
  expiresAt: now + TEST_LIFE_MS,
  open: false,
});
