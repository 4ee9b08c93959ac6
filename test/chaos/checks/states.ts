import { isUnfinished } from '../../../src/core/timeline/make-item.ts';
import type { Evidence, Loaded } from '../evidence.ts';
import { blowsOn, fatesIn } from './fates.ts';

/** What the model and /proc say that it does. Nothing is at work unless the run holds it up. */
function trueStates(evidence: Evidence, id: string, pid: number | null): string[] {
  if (evidence.paused.has(id)) return ['working'];
  const atRest = ['done', 'idle', 'failed', 'background'];
  const unanswered = Object.entries(evidence.heard).findLast(
    ([token, { call }]) =>
      call?.pid === pid && !evidence.verdicts.some((each) => each.token === token),
  );
  if (!unanswered) return atRest;
  const mayBeStopped = blowsOn(evidence, id, unanswered[1].call.at - 5000).length > 0;
  const asking = evidence.isStandstill ? ['needs-you'] : [];
  return mayBeStopped ? [...asking, ...atRest] : asking;
}

function* problemsOf(evidence: Evidence, session: Loaded) {
  const { row, items, queue } = session;
  const { id, state } = row;
  const claude = evidence.processes.find((each) => each.role === 'claude' && each.sessionId === id);
  const pid = claude?.pid ?? null;
  if (row.pid !== pid) yield `names the process ${row.pid}, but has ${pid}`;
  const truth = trueStates(evidence, id, pid);
  if (!truth.includes(state))
    yield `is ${state}, but should be ${truth.join(' or ') || 'answered'}`;
  if (row.readOnly) yield `takes no message: ${row.readOnly}`;
  if (row.queued !== queue.length) yield `counts ${row.queued} queued, but lists ${queue.length}`;
  if ((state === 'needs-you') !== row.pending.length > 0)
    yield `is ${state}, with ${row.pending.length} requests`;
  if (state === 'working' || state === 'needs-you') return;

  if (queue.some(({ status }) => status !== 'held'))
    yield `is ${state}, with a message about to run`;
  if (items.some((item) => item.live || isUnfinished(item)))
    yield `is ${state}, with an item still running`;
  const hasOpenChild = evidence.loaded.some(
    ({ row: child }) =>
      child.parentId === id && (child.family || ['working', 'needs-you'].includes(child.state)),
  );
  if (
    hasOpenChild
      ? state === 'done' || state === 'idle'
      : state === 'background' && !evidence.isStandstill
  ) {
    yield `is ${state}, with ${hasOpenChild ? 'a' : 'no'} child at work`;
  }
  const last = fatesIn({ loaded: [session] }).findLast(({ outcome }) => outcome !== 'queued');
  const endsInError =
    items.findLast(({ kind }) => kind === 'user' || kind === 'error')?.kind === 'error';
  const wasStopped = last?.items.at(-1).notice === 'interrupted';
  if (state === 'failed' ? !endsInError && !wasStopped : endsInError) {
    yield `is ${state}, but its conversation ${endsInError ? 'ends' : 'does not end'} in an error`;
  }
  if (state === 'failed' && last?.outcome === 'answered' && queue.length === 0) {
    yield 'is failed, but every message was answered';
  }
}

export function* checkStates(evidence: Evidence) {
  for (const session of evidence.loaded) {
    const { title, id } = session.row;
    for (const problem of problemsOf(evidence, session)) yield [`${title} (${id})`, problem];
  }
}
