import { CircleDashed, CircleSlash, CircleX, Clock, type LucideIcon } from 'lucide-react';
import type { Run } from '../../../contract/schedules.ts';
import { describeStatus, getRunStatus } from '../../../core/schedule-words.ts';
import { cx } from '../../ui/cx.ts';
import { StateShape, StateWord } from '../sessions/state.tsx';
import { useSession, useSessions } from '../sessions/store.ts';

const SHAPES: Record<Run['status'], LucideIcon> = {
  waiting: Clock,
  starting: Clock,
  started: CircleDashed,
  skipped: CircleSlash,
  failed: CircleX,
};

const LINE = 'flex shrink-0 items-center gap-1.5';

export function SessionState({ id }: { id: string }) {
  const session = useSession(id);
  const isListed = useSessions((list) => list.isComplete && list.history.listed);
  if (!session) {
    return (
      <span className={cx(LINE, 'text-muted')}>
        <CircleDashed aria-hidden size={14} />
        {isListed ? 'No session' : 'Started'}
      </span>
    );
  }
  return (
    <span className={LINE}>
      <StateShape session={session} status={getRunStatus(session)} />
      <StateWord session={session} status={getRunStatus(session)} />
    </span>
  );
}

/** A run's progress or outcome, or else why it has no session. */
export function RunState({ run }: { run: Run }) {
  if (run.sessionId !== null) return <SessionState id={run.sessionId} />;
  const Shape = SHAPES[run.status];
  return (
    <span className={cx(LINE, run.status === 'failed' ? 'text-danger' : 'text-muted')}>
      <Shape aria-hidden size={14} />
      {describeStatus(run)}
    </span>
  );
}
