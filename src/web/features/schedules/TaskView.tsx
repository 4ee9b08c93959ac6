import { Pause, Pencil, Play, Trash2, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Schedule } from '../../../contract/schedules.ts';
import { describeTiming, formatTime } from '../../../core/schedule-words.ts';
import { attempt } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { modelName } from '../header/models.ts';
import { EFFORT_LABELS, MODE_LABELS } from '../header/modes.ts';
import { isRemote } from '../machines/names.ts';
import { useCommands } from '../palette/commands.ts';
import { deleteTask, editTask, runNow, togglePause } from './actions.ts';
import { useProjectNames } from './ProjectField.tsx';
import { RunHistory } from './RunHistory.tsx';
import { Triggers } from './Triggers.tsx';

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-2">
      <h3 className="text-xs font-medium text-muted">{title}</h3>
      {children}
    </section>
  );
}

function nextRunOf({ paused, nextRunAt, timeZone, when }: Schedule): string | null {
  if (paused) return 'None while it is paused';
  if (nextRunAt !== null) return formatTime(nextRunAt, timeZone);
  return when.kind === 'manual' ? null : 'None: its time has passed';
}

function Facts({ task }: { task: Schedule }) {
  const { model, effort, mode, goal } = task;
  const project = useProjectNames()[task.project ?? ''];
  const facts = {
    Repeats: describeTiming(task),
    'Next run': nextRunOf(task),
    Machine: isRemote(task.host) && task.host,
    'Posts into': project,
    Folder: !task.project && (task.worktree ? `A new worktree of ${task.cwd}` : task.cwd),
    Permissions: !task.project && (mode ? MODE_LABELS[mode] : 'As in your settings'),
    Model: model && modelName(model),
    Effort: effort && EFFORT_LABELS[effort],
    Goal: goal?.condition,
    Check: goal?.check,
  };
  return (
    <dl className="grid grid-cols-[6rem_1fr] gap-x-3 gap-y-1.5">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function TaskView({ task }: { task: Schedule }) {
  const actions = [
    { id: 'run', title: 'Run now', icon: Zap, run: () => runNow(task) },
    {
      id: 'pause',
      title: task.paused ? 'Resume' : 'Pause',
      icon: task.paused ? Play : Pause,
      run: () => togglePause(task),
    },
    { id: 'edit', title: 'Edit', icon: Pencil, run: () => editTask(task) },
  ];
  const remove = { id: 'delete', title: 'Delete', danger: true, run: () => deleteTask(task) };
  useCommands(
    [...actions, remove].map((action) => ({
      ...action,
      id: `task-${action.id}`,
      title: `${action.title}: ${task.name}`,
      group: 'Scheduled tasks',
    })),
  );

  return (
    <div className="mx-auto flex max-w-reading flex-col gap-6 p-4 @3xl:p-6">
      <div className="flex flex-wrap items-center gap-2">
        <h2 className="grow basis-56 text-lg font-semibold wrap-anywhere">{task.name}</h2>
        <div className="flex gap-2">
          {actions.map(({ id, title, icon: Icon, run }) => (
            <Button
              key={id}
              size="sm"
              variant={id === 'run' ? 'primary' : 'secondary'}
              onClick={() => attempt(run)}
            >
              <Icon aria-hidden size={13} />
              {title}
            </Button>
          ))}
          <IconButton label="Delete task" icon={Trash2} onClick={() => attempt(remove.run)} />
        </div>
      </div>
      <Facts task={task} />
      <Section title="Instructions">
        <div className="rounded-lg bg-sunken px-3 py-2.5">
          <p className="line-clamp-8 whitespace-pre-wrap wrap-anywhere">{task.prompt}</p>
        </div>
      </Section>
      <Section title="Runs">
        <RunHistory task={task} />
      </Section>
      <Section title="Triggers">
        <Triggers task={task} />
      </Section>
    </div>
  );
}
