import type { Schedule } from '../../../contract/schedules.ts';
import { describeTriggers } from '../../../core/schedule-words.ts';
import { cx } from '../../ui/cx.ts';
import { RouteLink } from '../../ui/RouteLink.tsx';
import { RunState, SessionState } from './RunState.tsx';

/** Behind a skipped or waiting run, the one that holds it up says more. */
function Latest({ task: { lastRun, lastSessionId } }: { task: Schedule }) {
  if (!lastRun) return null;
  const isHeldUp = lastRun.status === 'skipped' || lastRun.status === 'waiting';
  return isHeldUp && lastSessionId ? (
    <SessionState id={lastSessionId} />
  ) : (
    <RunState run={lastRun} />
  );
}

export function TaskList({ tasks, shownId }: { tasks: Schedule[]; shownId?: string }) {
  return (
    <ul aria-label="Tasks" className="flex flex-col gap-0.5">
      {tasks.map((task) => {
        const to = { page: 'schedules', taskId: task.id } as const;
        return (
          <li key={task.id}>
            <RouteLink
              to={to}
              aria-current={task.id === shownId ? 'true' : undefined}
              className={cx(
                'flex flex-col gap-0.5 rounded-md px-2.5 py-2 touch:py-3',
                'hover:bg-hover @3xl:aria-[current]:bg-hover',
              )}
            >
              <span className="truncate font-medium">{task.name}</span>
              <span className="flex items-center justify-between gap-2 text-xs">
                <span className="truncate text-muted">
                  {task.paused ? 'Paused' : describeTriggers(task)}
                </span>
                <Latest task={task} />
              </span>
            </RouteLink>
          </li>
        );
      })}
    </ul>
  );
}
