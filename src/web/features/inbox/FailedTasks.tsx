import { CircleX } from 'lucide-react';
import type { FailedTask } from '../../../contract/schedules.ts';
import { FAILED_TASKS_HEADING } from '../../../core/inbox.ts';
import { RouteLink } from '../../ui/RouteLink.tsx';
import { FailureReason, Heading, LIST_CLASSES, ROW_CLASSES } from './Group.tsx';

export function FailedTasks({ tasks }: { tasks: FailedTask[] }) {
  if (tasks.length === 0) return null;
  return (
    <section aria-label={FAILED_TASKS_HEADING}>
      <Heading name={FAILED_TASKS_HEADING} count={tasks.length} />
      <ul className={LIST_CLASSES}>
        {tasks.map(({ id, name, failure }) => (
          <li key={id}>
            <RouteLink to={{ page: 'schedules', taskId: id }} className={ROW_CLASSES}>
              <span className="flex items-center gap-2 text-sm">
                <CircleX aria-hidden size={14} className="shrink-0 text-danger" />
                <span className="flex-1 truncate">{name}</span>
                <span className="shrink-0 text-xs text-muted">Scheduled task</span>
              </span>
              <FailureReason text={failure} />
            </RouteLink>
          </li>
        ))}
      </ul>
    </section>
  );
}
