import { useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import { LOCAL_HOST } from '../../../contract/choices.ts';
import type { Schedule, Task } from '../../../contract/schedules.ts';
import type { Catalog } from '../../../contract/sessions.ts';
import { getLocalTimeZone } from '../../../core/time-zones.ts';
import { api, requireConnection } from '../../hub.ts';
import { navigate } from '../../route.ts';
import { cx } from '../../ui/cx.ts';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { fieldClass } from '../../ui/field.ts';
import { getChangedFields, useFormDraft } from '../../ui/form-draft.ts';
import { confirmOverwrite, FormDialog } from '../../ui/prompts.tsx';
import { FolderField } from '../folders/FolderField.tsx';
import { withTrust } from '../folders/trust.ts';
import { draftOf, EMPTY_GOAL, type GoalDraft, goalOf } from '../goal/draft.ts';
import { GoalFields } from '../goal/GoalFields.tsx';
import { listEfforts } from '../header/models.ts';
import { getEffortOptions, MODE_DESCRIPTIONS, MODE_LABELS } from '../header/modes.ts';
import { MachineField } from '../machines/MachineField.tsx';
import { SwitchRow } from '../settings/SwitchRow.tsx';
import { Field, InputField, SelectField } from './fields.tsx';
import { ProjectField } from './ProjectField.tsx';
import { TimingFields } from './TimingFields.tsx';

const UNCHOSEN = 'As in your settings';

const LEFT_TO_PROJECT = {
  host: undefined,
  cwd: undefined,
  model: null,
  effort: null,
  mode: null,
  worktree: false,
  goal: null,
};

interface Draft extends Omit<Task, 'goal'> {
  /** Of the task, or of the command that makes it. */
  id: string;
  goal: GoalDraft | null;
}

interface FieldsProps {
  draft: Draft;
  change: (change: Partial<Draft>) => void;
}

function ChoiceFields({ draft: { host, cwd, model, effort, mode }, change }: FieldsProps) {
  const [catalog, setCatalog] = useState<Catalog>();
  const models = Object.fromEntries(catalog?.models.map((m) => [m.value, m.label]) ?? []);
  const efforts = getEffortOptions(listEfforts(catalog, model ?? undefined), effort);
  // Only when they are wanted, as it starts Claude Code. Without them, a name can still be typed.
  const listModels = () => api.sessions.prepare({ host, cwd }).then(setCatalog, () => {});
  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex flex-wrap gap-3">
        <SelectField
          label="Permission mode"
          options={{ '': UNCHOSEN, ...MODE_LABELS }}
          value={mode ?? ''}
          onChange={(chosen) => change({ mode: chosen || null })}
        />
        <InputField
          label="Model"
          placeholder={UNCHOSEN}
          value={model ?? ''}
          suggestions={models}
          onFocus={() => void listModels()}
          onChange={(typed) => change({ model: typed.trim() || null })}
        />
        <SelectField
          label="Effort"
          options={{ '': UNCHOSEN, ...efforts }}
          onFocus={() => void listModels()}
          value={effort ?? ''}
          onChange={(chosen) => change({ effort: chosen || null })}
        />
      </div>
      <p className="text-xs text-muted">
        {mode && `${MODE_DESCRIPTIONS[mode]}. `}A run that asks waits for you, and later times are
        skipped until it is over.
      </p>
    </div>
  );
}

function SessionFields({ draft, change }: FieldsProps) {
  // Comes back when the switch is turned on again.
  const [lastGoal, setLastGoal] = useState(EMPTY_GOAL);
  if (draft.goal && draft.goal !== lastGoal) setLastGoal(draft.goal);
  return (
    <>
      <MachineField value={draft.host} onChange={(host) => change({ host, cwd: '' })} />
      <FolderField
        label="Folder"
        host={draft.host}
        value={draft.cwd}
        onChange={(cwd) => change({ cwd })}
      />
      <ChoiceFields draft={draft} change={change} />
      <SwitchRow
        label="A new worktree for each run"
        checked={draft.worktree}
        onToggle={() => change({ worktree: !draft.worktree })}
      />
      <SwitchRow
        label="Work towards a goal"
        checked={draft.goal !== null}
        onToggle={() => change({ goal: draft.goal ? null : lastGoal })}
      />
      {draft.goal && <GoalFields draft={draft.goal} onChange={(goal) => change({ goal })} />}
    </>
  );
}

const toDraft = (task: Schedule): Draft => ({ ...task, goal: task.goal && draftOf(task.goal) });

function toTask({ id: _, goal, ...fields }: Draft) {
  return fields.project
    ? { ...fields, ...LEFT_TO_PROJECT }
    : { ...fields, goal: (goal && goalOf(goal)) ?? null };
}

function TaskDialog({ initial, isNew, close }: { initial: Draft; isNew: boolean; close: Close }) {
  const { id } = initial;
  const form = useFormDraft(isNew ? 'new task' : `task ${id}`, initial);
  const { values: draft, change } = form;

  async function save(): Promise<void> {
    requireConnection();
    const task = toTask(draft);
    if (!isNew && form.conflictsWith(toDraft(await api.schedules.get({ schedule: id })))) {
      await confirmOverwrite('The same part of this task');
    }
    const send = () =>
      isNew
        ? api.schedules.create({ ...task, commandId: id })
        : api.schedules.update({ ...getChangedFields(toTask(initial), task), schedule: id });
    await withTrust(() => untilAnswered(send), draft.host);
    navigate({ page: 'schedules', taskId: id });
  }

  const instructions = (fieldId: string) => (
    <textarea
      id={fieldId}
      required
      placeholder="Look through yesterday's commits, and report anything that needs a second look."
      className={cx(fieldClass, 'field-sizing-content max-h-64 min-h-20')}
      value={draft.prompt}
      onChange={({ target }) => change({ prompt: target.value })}
    />
  );
  const title = isNew ? 'New task' : 'Edit task';
  return (
    <FormDialog
      title={title}
      size="wide"
      submitLabel="Save"
      draft={form}
      submit={save}
      close={close}
    >
      <div className="flex">
        <InputField
          label="Name"
          required
          value={draft.name}
          onChange={(name) => change({ name })}
        />
      </div>
      <div className="flex">
        <Field label="Instructions" control={instructions} />
      </div>
      <TimingFields when={draft.when} timeZone={draft.timeZone} onChange={change} />
      <ProjectField value={draft.project} onChange={(project) => change({ project })} />
      {!draft.project && <SessionFields draft={draft} change={change} />}
    </FormDialog>
  );
}

async function newDraft(): Promise<Draft> {
  const [latest] = await untilAnswered(() => api.folders.recent({}));
  return {
    id: crypto.randomUUID(),
    name: '',
    prompt: '',
    when: { kind: 'daily', time: '09:00' },
    timeZone: getLocalTimeZone(),
    host: LOCAL_HOST,
    cwd: latest?.path ?? '',
    model: null,
    effort: null,
    mode: null,
    worktree: false,
    goal: null,
  };
}

export async function showTaskForm(task: Schedule | undefined): Promise<void> {
  const initial = task ? toDraft(task) : await newDraft();
  await showDialog((close) => <TaskDialog initial={initial} isNew={!task} close={close} />);
}
