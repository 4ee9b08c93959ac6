import { useState } from 'react';
import type { Task } from '../../../contract/insights.ts';
import type { Session } from '../../../contract/sessions.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useInsights } from '../context/insights.ts';
import type { ToolPaneProps } from '../layout/pane-kinds.ts';
import { AgentSteps } from './AgentSteps.tsx';
import { ShellOutput } from './ShellOutput.tsx';
import { TaskRow } from './TaskRow.tsx';

const REMARK = 'm-auto max-w-xs p-6 text-center text-sm text-muted';

function Detail({ session, task }: { session: Session; task: Task }) {
  if (task.kind === 'shell') return <ShellOutput sessionId={session.id} task={task} />;
  if (task.kind === 'agent' && task.itemId !== null) {
    return <AgentSteps session={session} task={task} callId={task.itemId} />;
  }
  return <p className={REMARK}>This kind of task shows no output.</p>;
}

function Tasks({ session, params, setParams, tasks }: ToolPaneProps & { tasks: Task[] }) {
  // Chosen once, so that a task that starts later does not replace what is being read.
  const [firstShown] = useState(() => tasks.find(({ status }) => status === 'running') ?? tasks[0]);
  const withId = (id: string | undefined) => tasks.find((task) => task.id === id);
  const shown = withId(params.task) ?? withId(firstShown?.id) ?? tasks[0];
  return (
    <>
      <ul
        aria-label="Tasks"
        className="max-h-2/5 shrink-0 overflow-y-auto border-b border-line p-1.5"
      >
        {tasks.map((task) => (
          <TaskRow
            key={task.id}
            session={session}
            task={task}
            isShown={task === shown}
            onShow={() => setParams({ task: task.id })}
          />
        ))}
      </ul>
      {shown && <Detail key={shown.id} session={session} task={shown} />}
    </>
  );
}

export default function TasksPane(props: ToolPaneProps) {
  const { value, error } = useInsights(props.session.id);
  if (value?.tasks.length) return <Tasks {...props} tasks={value.tasks} />;
  const none =
    props.session.readOnly === null
      ? 'No background tasks. Commands and subagents that Claude leaves running show up here.'
      : 'The background tasks of a read-only session are not known here.';
  return (
    <div className={REMARK}>
      {error === undefined ? <p>{value ? none : 'Loading…'}</p> : <Failure>{error}</Failure>}
    </div>
  );
}
