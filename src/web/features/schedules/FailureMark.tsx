import { CircleX } from 'lucide-react';
import { useFailedTasks } from './use-failed-tasks.ts';

/** A run that could not start has no session, so nothing else in the sidebar would show it. */
export function FailureMark() {
  const tasks = useFailedTasks();
  if (tasks.length === 0) return null;
  const reasons = tasks.map(({ name, failure }) => `${name}: ${failure}`).join('\n');
  return (
    <span title={reasons} className="ml-auto flex items-center gap-1 text-xs text-danger">
      <CircleX aria-hidden size={13} />
      {tasks.length} could not start
    </span>
  );
}
