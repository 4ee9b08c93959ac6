import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { LIMITS } from '../../../contract/limits.ts';
import type { ProjectSettings, ProjectView } from '../../../contract/projects.ts';
import { formatCost, plural } from '../../../core/format.ts';
import { api, requireConnection } from '../../hub.ts';
import { navigate } from '../../route.ts';
import { attempt } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { confirmOverwrite, FormDialog } from '../../ui/prompts.tsx';
import { onMachine } from '../machines/names.ts';
import { ExtraChoices } from '../sandbox/OptionsDialog.tsx';
import { InputField } from '../schedules/fields.tsx';
import { SwitchRow } from '../settings/SwitchRow.tsx';
import { setPaused } from './actions.ts';
import { confirmAndDeleteProject } from './delete-project.ts';
import { InstructionsField, ModelFields, SandboxSwitch, useModels } from './fields.tsx';
import { useProject } from './use-project.ts';

type Changes = Partial<ProjectSettings>;

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section aria-label={title} className="flex flex-col gap-3 border-t border-line pt-3">
      <h3 className="font-semibold">{title}</h3>
      {children}
    </section>
  );
}

/** The browser refuses what is no number in range before the form is sent. */
function LimitFields({ project, change }: { project: ProjectView; change: (to: Changes) => void }) {
  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex flex-wrap gap-3">
        <InputField
          label="Threads at once"
          type="number"
          required
          min={1}
          max={LIMITS.threadsAtOnce}
          defaultValue={project.threadsAtOnce}
          onChange={(typed) => change({ threadsAtOnce: Number(typed) })}
        />
        <InputField
          label="New threads a day"
          type="number"
          required
          min={1}
          max={LIMITS.threadsPerDay}
          defaultValue={project.threadsPerDay}
          onChange={(typed) => change({ threadsPerDay: Number(typed) })}
        />
        <InputField
          label="Spend cap in dollars"
          type="number"
          placeholder="None"
          min={0}
          max={LIMITS.goalCostUsd}
          step="any"
          defaultValue={project.spendCapUsd ?? ''}
          onChange={(typed) => change({ spendCapUsd: typed ? Number(typed) : null })}
        />
      </div>
      <p className="text-xs text-muted">
        So far it has cost {formatCost(project.costUsd)}, and{' '}
        {plural(project.startedToday, 'thread')} started in the last 24 hours.
      </p>
    </div>
  );
}

function AllowedFolders({ project: { id, folders } }: { project: ProjectView }) {
  if (folders.length === 0) return null;
  return (
    <Part title="Folders allowed for working locally">
      <ul>
        {folders.map((folder) => {
          const name = onMachine(folder.cwd, folder.host);
          return (
            <li key={name} className="flex items-center justify-between gap-2">
              <span className="min-w-0 wrap-anywhere">{name}</span>
              <IconButton
                label={`No longer allow ${name}`}
                icon={X}
                onClick={() => attempt(() => api.projects.forgetFolder({ project: id, ...folder }))}
              />
            </li>
          );
        })}
      </ul>
    </Part>
  );
}

async function remove({ id, name }: ProjectView, close: Close): Promise<void> {
  if (!(await confirmAndDeleteProject(id, name))) return;
  close();
  navigate({});
}

function SettingsDialog({ opened, close }: { opened: ProjectView; close: Close }) {
  const project = useProject(opened.id).value?.project ?? opened;
  const { id, host, cwd, paused } = project;
  const draft = useFormDraft(`project settings ${id}`, project);
  const { values: shown, change } = draft;
  const { value: catalog } = useModels(project);

  async function submit(): Promise<void> {
    requireConnection();
    if (draft.conflictsWith(project)) await confirmOverwrite('The same setting');
    await api.projects.update({ ...draft.changes, project: id });
  }

  const { skills, plugins, connectors } = shown;
  return (
    <FormDialog
      title="Project settings"
      description={`Its folder is ${onMachine(cwd, host)}. Changes hold for threads that start from now on.`}
      size="md"
      submitLabel="Save"
      draft={draft}
      {...{ submit, close }}
    >
      <div className="flex">
        <InputField
          label="Name"
          required
          value={shown.name}
          onChange={(name) => change({ name })}
        />
      </div>
      <InstructionsField
        value={shown.instructions}
        onChange={(instructions) => change({ instructions })}
      />
      <ModelFields catalog={catalog} chosen={shown} onChange={change} />
      <SandboxSwitch
        host={host}
        isOn={shown.sandbox}
        onToggle={() => change({ sandbox: !shown.sandbox })}
      />
      <Part title="What threads can use">
        <ExtraChoices
          {...{ host, cwd }}
          legends={{ skills: 'Skills', plugins: 'Plugins', connectors: 'Connectors' }}
          chosen={{ skills, plugins, connectors }}
          onChange={change}
        />
      </Part>
      <Part title="Limits">
        <LimitFields project={shown} change={change} />
        <SwitchRow
          label="Pause"
          checked={paused}
          onToggle={() => attempt(() => setPaused(project, !paused))}
        >
          <p className="text-xs">
            Takes effect at once. New threads, follow-ups and schedules wait; threads at work
            finish.
          </p>
        </SwitchRow>
      </Part>
      <AllowedFolders project={project} />
      <div className="border-t border-line pt-3">
        <Button variant="danger" onClick={() => attempt(() => remove(project, close))}>
          Delete project…
        </Button>
      </div>
    </FormDialog>
  );
}

export const showProjectSettings = (project: ProjectView) =>
  showDialog((close) => <SettingsDialog opened={project} close={close} />);
