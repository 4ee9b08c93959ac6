import { useState } from 'react';
import type { SandboxStatus } from '../../../contract/sandboxes.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { useFormDraft } from '../../ui/form-draft.ts';
import { confirmOverwrite } from '../../ui/prompts.tsx';
import { RestoredDraftNotice } from '../../ui/RestoredDraftNotice.tsx';
import { toast } from '../../ui/toast.ts';
import { useChange } from '../../ui/use-change.ts';
import { InputField } from '../schedules/fields.tsx';
import { DurationField } from '../settings/DurationField.tsx';
import { EngineChoices, ReachFields } from './fields.tsx';
import { sitesIn } from './words.ts';

const NUMBERS = [
  { key: 'cpus', label: 'CPUs', min: 0.1, step: 'any' },
  { key: 'memoryMegabytes', label: 'Memory in MB', min: 256, step: 1 },
  { key: 'processes', label: 'Processes', min: 64, step: 1 },
] as const;

const IMAGE = [
  { key: 'image', label: 'Image', placeholder: 'Built from the Containerfile' },
  { key: 'runtimeClass', label: 'Runtime class', placeholder: 'Such as kata or runsc' },
] as const;

const NAMES = {
  runtime: [],
  container: [
    ...IMAGE,
    { key: 'containerProgram', label: 'Program', placeholder: 'podman, else docker' },
  ],
  kubernetes: [
    ...IMAGE,
    { key: 'kubeContext', label: 'Context', placeholder: "kubectl's current one" },
    { key: 'kubeNamespace', label: 'Namespace', required: true },
  ],
} as const;

const toValues = (settings: SandboxStatus['settings']) => ({
  ...settings,
  sites: settings.sites.join('\n'),
});

interface Props {
  host: string;
  status: SandboxStatus;
  onSaved: () => void;
}

export function DefaultsForm({ host, status, onSaved }: Props) {
  // The answer to a save, which is newer than `status` until that is reloaded.
  const [lastSave, setLastSave] = useState<Pick<SandboxStatus, 'settings'> & { status: unknown }>();
  const { settings } = lastSave?.status === status ? lastSave : status;
  const form = useFormDraft(`sandbox defaults ${host}`, toValues(settings));
  const draft = form.values;
  const { change, error } = useChange();

  async function save(): Promise<void> {
    const { sites, ...changes } = form.changes;
    const latest = sites === undefined ? { settings } : await api.sandboxes.status({ host });
    if (form.conflictsWith(toValues(latest.settings))) await confirmOverwrite('The same setting');
    const input = { ...changes, host, sites: sites === undefined ? undefined : sitesIn(sites) };
    setLastSave({ status, settings: await api.sandboxes.configure(input) });
    form.discard();
    toast('Saved for new sandboxes');
    onSaved();
  }

  return (
    <form
      key={form.discardCount}
      aria-label="New sandboxes"
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        change(save);
      }}
    >
      <h3 className="-mb-2 font-medium">New sandboxes</h3>
      <EngineChoices
        engines={status.engines}
        chosen={draft.engine}
        onChange={(engine) => form.change({ engine })}
      />
      <div className="flex flex-wrap gap-3 empty:hidden">
        {NAMES[draft.engine].map(({ key, ...field }) => (
          <InputField
            key={key}
            {...field}
            autoCapitalize="off"
            value={draft[key] ?? ''}
            onChange={(typed) => form.change({ [key]: typed || null })}
          />
        ))}
      </div>
      <div className="flex flex-wrap gap-x-3 gap-y-1.5">
        {NUMBERS.map(({ key, ...field }) => (
          <InputField
            key={key}
            {...field}
            type="number"
            required
            defaultValue={draft[key]}
            onChange={(typed) => form.change({ [key]: Number(typed) })}
          />
        ))}
        <p className="w-full text-xs text-muted">
          Limits for each sandbox, where the engine has them.
        </p>
      </div>
      <DurationField
        label="Reclaim an idle sandbox after"
        help="Its work is saved first, and a message reopens it. 0 is never."
        initial={draft.idleSeconds}
        onChange={(idleSeconds) => form.change({ idleSeconds })}
      />
      <ReachFields
        draft={draft}
        onChange={({ sites, presets }) => form.change({ sites, presets })}
      />
      <Failure>{error}</Failure>
      <div className="flex flex-wrap justify-end">
        <RestoredDraftNotice draft={form} />
        <Button variant="primary" type="submit">
          Save
        </Button>
      </div>
    </form>
  );
}
