import { CircleX } from 'lucide-react';
import { useCallback, useState } from 'react';
import type { Run, Schedule } from '../../../contract/schedules.ts';
import { formatCost, formatDuration } from '../../../core/format.ts';
import { describeCause, formatTime } from '../../../core/schedule-words.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { Notice } from '../../ui/Notice.tsx';
import { RouteLink } from '../../ui/RouteLink.tsx';
import { useSession } from '../sessions/store.ts';
import { useRenewedAnswer } from '../usage/use-renewed-answer.ts';
import { RunState } from './RunState.tsx';

const FIRST_ROWS = 6;
const ROW = 'grid grid-cols-[1fr_auto] gap-x-3 gap-y-0.5 px-3 py-2 touch:py-3';

function Row({ run, timeZone }: { run: Run; timeZone: string }) {
  const session = useSession(run.sessionId ?? undefined);
  const { workMs = 0, costUsd = 0 } = session?.usage ?? {};
  const spent = workMs > 0 && `${formatDuration(workMs)} · ${formatCost(costUsd)}`;
  const goal = session?.goal && `Goal ${session.goal.status}`;
  const wait = run.status === 'waiting' && 'It starts when the task is free.';
  const remark = run.reason ?? session?.failure ?? [wait, goal, spent].filter(Boolean).join(' · ');
  const content = (
    <>
      <span className="flex min-w-0 flex-wrap gap-x-3">
        <span className="tabular-nums">{formatTime(run.at, timeZone)}</span>
        <span className="text-muted wrap-anywhere">{describeCause(run, timeZone)}</span>
      </span>
      <RunState run={run} />
      <span className="col-span-2 text-xs text-muted wrap-anywhere empty:hidden">{remark}</span>
    </>
  );
  if (!session) return <div className={ROW}>{content}</div>;
  return (
    <RouteLink
      to={{ sessionId: session.id }}
      className={cx(ROW, '-outline-offset-2 hover:bg-hover')}
    >
      {content}
    </RouteLink>
  );
}

export function RunHistory({ task }: { task: Schedule }) {
  const [showsAll, setShowsAll] = useState(false);
  const ask = useCallback(() => api.schedules.runs({ schedule: task.id }), [task.id]);
  // The hub sends the tasks anew whenever a run changes.
  const { value: runs, error, reload } = useRenewedAnswer(ask, task);
  if (error !== undefined) {
    const button = <Button onClick={reload}>Try again</Button>;
    return (
      <Notice tone="danger" icon={CircleX} title="The runs could not be read" button={button}>
        {error}
      </Notice>
    );
  }
  if (!runs) return <p className="text-muted">Loading…</p>;
  const { lastRun } = task;
  if (!lastRun) {
    return (
      <p className="text-muted">None yet. Run it now, to see what it will ask you to allow.</p>
    );
  }
  // The newest comes with the task, so it shows at once.
  const all = [lastRun, ...runs.filter(({ id }) => id !== lastRun.id)];
  const shown = showsAll ? all : all.slice(0, FIRST_ROWS);
  return (
    <>
      <ul className="divide-y divide-line overflow-hidden rounded-lg border border-line">
        {shown.map((run) => (
          <li key={run.id}>
            <Row run={run} timeZone={task.timeZone} />
          </li>
        ))}
      </ul>
      {shown.length < all.length && (
        <Button variant="ghost" size="sm" onClick={() => setShowsAll(true)}>
          Show all {all.length}
        </Button>
      )}
    </>
  );
}
