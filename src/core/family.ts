// What the page and the CLI both say of a family.
import type { Child, Family, Report } from '../contract/families.ts';
import type { Session } from '../contract/sessions.ts';
import { formatCost } from './format.ts';
import { getWorkStatus } from './session-state.ts';

export const PARALLEL_NOTE = 'Parallel work uses your plan’s limits faster.';

/** Also one that the user has set to work again, which owes no report. */
export const isAtWork = ({ isOpen, state }: Child) =>
  isOpen || state === 'working' || state === 'needs-you';

/** The hub can stop a child between turns, which only the report records. */
export function getChildOutcome(session: Session | undefined, report: Report | null) {
  const isStoppedSince =
    report?.outcome === 'stopped' && report.at >= (session?.lastActivityAt ?? 0);
  return isStoppedSince ? report.outcome : (session?.outcome ?? report?.outcome);
}

/** The outcome in place of read or unread. */
export const getChildStatus = ({ state, outcome }: Child) =>
  state === 'queued' || state === 'gone' ? state : getWorkStatus(state, outcome);

function wordFor(child: Child): string {
  const { state } = child;
  if (state === 'needs-you') return 'waiting on you';
  if (state === 'queued' || state === 'unreachable' || state === 'failed') return state;
  if (state === 'working' || state === 'background') return 'working';
  return child.isOpen ? 'waiting' : (child.outcome ?? 'stopped');
}

const WORDS = [
  'waiting on you',
  'working',
  'waiting',
  'queued',
  'unreachable',
  'failed',
  'stopped',
  'done',
];

/** As in "2 working", the most pressing first. */
export function tally(children: Child[]): string[] {
  const counts = Map.groupBy(children, wordFor);
  return WORDS.flatMap((word) => (counts.has(word) ? `${counts.get(word)?.length} ${word}` : []));
}

export function describeCap({ spentUsd, spendCapUsd, held }: Family): string {
  if (spendCapUsd === null) return 'There is no spend cap.';
  const spent = `${formatCost(spentUsd)} spent towards a cap of ${formatCost(spendCapUsd)}.`;
  return held === 'spend-cap' ? `${spent} Nothing more starts until it is raised.` : spent;
}

/** Each after its parent, with its depth. One whose parent is not among them is at the top. */
export function inTreeOrder<Member extends { id: string; parentId: string | null }>(
  members: Member[],
): { member: Member; depth: number }[] {
  const ids = new Set<string | null>(members.map(({ id }) => id));
  const under = Map.groupBy(members, ({ parentId }) => (ids.has(parentId) ? parentId : null));
  const walk = (id: string | null, depth: number): { member: Member; depth: number }[] =>
    (under.get(id) ?? []).flatMap((member) => [{ member, depth }, ...walk(member.id, depth + 1)]);
  return walk(null, 0);
}
