import { useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import { LOCAL_HOST } from '../../../contract/choices.ts';
import type { NewProject } from '../../../contract/projects.ts';
import { api, requireConnection } from '../../hub.ts';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { FormDialog } from '../../ui/prompts.tsx';
import { requireMachine } from '../connection/status.ts';
import { FolderField } from '../folders/FolderField.tsx';
import { withTrust } from '../folders/trust.ts';
import { MachineField } from '../machines/MachineField.tsx';
import { InputField } from '../schedules/fields.tsx';
import { learnSessions } from '../sessions/store.ts';
import { viewHere } from '../sessions/ways-out.ts';
import { InstructionsField, ModelFields, SandboxSwitch, useModels } from './fields.tsx';
import { openBeside } from './overview.ts';

type Draft = NewProject & Required<Pick<NewProject, 'host' | 'instructions' | 'sandbox'>>;

async function create(draft: Draft): Promise<string> {
  requireConnection();
  requireMachine(draft.host);
  const make = () => untilAnswered(() => api.projects.create(draft));
  const { sessionId } = await withTrust(make, draft.host);
  learnSessions([await untilAnswered(() => api.sessions.get({ id: sessionId }))]);
  return sessionId;
}

function NewProjectDialog({ initial, close }: { initial: Draft; close: Close }) {
  const form = useFormDraft('new project', initial);
  const { values: draft, change } = form;
  // Not the folder as it is being typed: each asking starts Claude Code.
  const [folder, setFolder] = useState({ host: draft.host, cwd: draft.cwd });
  const { value: catalog } = useModels(folder);

  async function submit(): Promise<void> {
    // What the form shows is what the project gets.
    const { model = catalog?.defaults.model, effort = catalog?.defaults.effort } = draft;
    const sessionId = await create({ ...draft, model, effort });
    viewHere(sessionId);
    openBeside(sessionId);
  }

  const { host, cwd, name, instructions, sandbox } = draft;
  return (
    <FormDialog
      title="New project"
      description="One lasting conversation, in which Claude starts a thread for each task."
      size="md"
      submitLabel="Create project"
      draft={form}
      progress="Making the project…"
      {...{ submit, close }}
    >
      <div className="flex">
        <InputField label="Name" required value={name} onChange={(to) => change({ name: to })} />
      </div>
      <MachineField value={host} onChange={(to) => change({ host: to, cwd: '' })} />
      <div onBlur={() => setFolder({ host, cwd })}>
        <FolderField
          label="Folder"
          host={host}
          value={cwd}
          onChange={(to) => change({ cwd: to })}
        />
      </div>
      <InstructionsField value={instructions} onChange={(to) => change({ instructions: to })} />
      <ModelFields catalog={catalog} chosen={draft} onChange={change} />
      <SandboxSwitch host={host} isOn={sandbox} onToggle={() => change({ sandbox: !sandbox })} />
    </FormDialog>
  );
}

async function newDraft(): Promise<Draft> {
  const [latest] = await untilAnswered(() => api.folders.recent({}));
  return {
    commandId: crypto.randomUUID(),
    name: '',
    host: LOCAL_HOST,
    cwd: latest?.path ?? '',
    instructions: '',
    sandbox: true,
  };
}

export async function showNewProject(): Promise<void> {
  const initial = await newDraft();
  await showDialog((close) => <NewProjectDialog initial={initial} close={close} />);
}
