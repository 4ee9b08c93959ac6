import { CalendarClock, CalendarX, ChevronLeft, CircleX, Plus } from 'lucide-react';
import { api } from '../../hub.ts';
import { navigate, useRoute } from '../../route.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { Notice } from '../../ui/Notice.tsx';
import { sharedWatch } from '../../ui/shared-watch.ts';
import { PageHeader } from '../header/PageHeader.tsx';
import { useCommands } from '../palette/commands.ts';
import { editTask } from './actions.ts';
import { TaskList } from './TaskList.tsx';
import { TaskView } from './TaskView.tsx';

const useTasks = sharedWatch((_, signal) => api.schedules.watch(undefined, { signal }));

const NEW_TASK = { id: 'new-task', title: 'New scheduled task…', run: () => editTask() };

function NoTasks({ isLoading, error }: { isLoading: boolean; error: string | undefined }) {
  if (error !== undefined) {
    const button = <Button onClick={() => location.reload()}>Reload</Button>;
    return (
      <Notice tone="danger" icon={CircleX} title="The tasks could not be read" button={button}>
        {error}
      </Notice>
    );
  }
  if (isLoading) return <p className="text-muted">Loading…</p>;
  return (
    <Notice tone="plain" icon={CalendarClock} title="No scheduled tasks yet">
      A task starts a session by itself: at set times, on an API call, or when something happens on
      GitHub. Make the first with New task.
    </Notice>
  );
}

function TaskNotFound() {
  return (
    <div className="mx-auto max-w-reading p-4 @3xl:p-6">
      <Notice tone="plain" icon={CalendarX} title="This task does not exist">
        It was deleted, or the link is wrong.
      </Notice>
    </div>
  );
}

function Tasks() {
  const { value: tasks, error } = useTasks('');
  const taskId = useRoute((route) => route.taskId);
  if (!tasks?.[0]) {
    return (
      <div className="mx-auto w-full max-w-reading p-4 md:p-6">
        <NoTasks isLoading={!tasks} error={error} />
      </div>
    );
  }
  const shown = taskId ? tasks.find(({ id }) => id === taskId) : tasks[0];
  // With no room for both, the list gives way to the task that was chosen from it.
  return (
    <div className="flex min-h-0 flex-1">
      <div
        className={cx(
          'w-full overflow-y-auto border-line p-2 @3xl:w-72 @3xl:shrink-0 @3xl:border-r',
          taskId && '@max-3xl:hidden',
        )}
      >
        <TaskList tasks={tasks} shownId={shown?.id} />
      </div>
      <div className={cx('relative min-w-0 flex-1 overflow-y-auto', !taskId && '@max-3xl:hidden')}>
        <Button
          variant="ghost"
          className="mt-2 ml-1 @3xl:hidden"
          onClick={() => navigate({ page: 'schedules' })}
        >
          <ChevronLeft aria-hidden size={15} />
          All tasks
        </Button>
        {shown ? <TaskView key={shown.id} task={shown} /> : <TaskNotFound />}
      </div>
    </div>
  );
}

export default function SchedulesPage() {
  useCommands([{ ...NEW_TASK, group: 'Scheduled tasks' }]);
  return (
    <>
      <PageHeader title="Scheduled tasks">
        <Button size="sm" onClick={() => attempt(NEW_TASK.run)}>
          <Plus aria-hidden size={14} />
          New task
        </Button>
      </PageHeader>
      <div className="@container flex min-h-0 flex-1 flex-col text-sm">
        <Tasks />
      </div>
    </>
  );
}
