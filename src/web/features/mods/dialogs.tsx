import { useCallback, useState } from 'react';
import type { Mod, ModFile } from '../../../contract/mods.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { Failure } from '../../ui/Failure.tsx';
import { fieldClass } from '../../ui/field.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { askChoice, confirmOverwrite, FormDialog } from '../../ui/prompts.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { Waiting } from '../../ui/Waiting.tsx';
import { FolderField } from '../folders/FolderField.tsx';
import { Source } from './Source.tsx';

export interface OnMod {
  host: string;
  mod: Mod;
}

function EditDialog(props: OnMod & { file: ModFile; hash: string; close: Close }) {
  const { host, mod, file, hash, close } = props;
  const draft = useFormDraft(`mod file ${host} ${mod.name} ${file.path}`, {
    text: file.text ?? '',
  });
  const { text } = draft.values;

  async function submit(): Promise<void> {
    // `hash` covers changes since the dialog opened; a restored draft can be older than that.
    if (draft.conflictsWith({ text: file.text ?? '' })) await confirmOverwrite(file.path);
    await api.mods.edit({ host, name: mod.name, hash, path: file.path, text });
  }

  return (
    <FormDialog
      title={`Edit ${mod.name}`}
      description="This changes the installed copy, not the place that it came from."
      size="wide"
      submitLabel="Save and reload"
      draft={draft}
      progress="Checking…"
      submit={submit}
      close={close}
    >
      <textarea
        aria-label={file.path}
        rows={18}
        autoCapitalize="off"
        spellCheck={false}
        className={cx(fieldClass, 'font-mono text-xs leading-5')}
        value={text}
        onChange={({ target }) => draft.change({ text: target.value })}
      />
    </FormDialog>
  );
}

function SourceDialog({ host, mod, close }: OnMod & { close: Close }) {
  const { name } = mod;
  const source = useAnswer(useCallback(() => api.mods.source({ host, name }), [host, name]));
  const { files, hash = '' } = source.value ?? {};
  const edit = (file: ModFile) =>
    showDialog((done) => <EditDialog {...{ host, mod, file, hash }} close={done} />).then(
      source.reload,
    );
  const editButton = (file: ModFile) =>
    file.text !== null && (
      <div className="flex justify-end px-2 pb-2">
        <Button size="sm" aria-label={`Edit ${file.path}`} onClick={() => void edit(file)}>
          Edit
        </Button>
      </div>
    );
  return (
    <Dialog title={name} description={mod.origin} size="wide" onClose={close}>
      {files && (
        <Source files={files} footer={mod.keeper === 'ropewalk' ? editButton : undefined} />
      )}
      {!files && !source.error && <Waiting>Reading…</Waiting>}
      <Failure>{source.error}</Failure>
    </Dialog>
  );
}

function ProjectDialog({ host, mod, close }: OnMod & { close: Close }) {
  const [cwd, setCwd] = useState('');
  const state = mod.everywhere ? 'off' : 'on';
  return (
    <FormDialog
      title={`Switch ${mod.name} ${state} for a project`}
      description="That covers the project's folders and its worktrees."
      submitLabel={`Switch ${state}`}
      submit={() => api.mods.switch({ host, name: mod.name, on: !mod.everywhere, cwd })}
      close={close}
    >
      <FolderField label="Project" host={host} value={cwd} onChange={setCwd} />
    </FormDialog>
  );
}

export const showSource = (on: OnMod) =>
  showDialog((close) => <SourceDialog {...on} close={close} />);

export const chooseProject = (on: OnMod) =>
  showDialog((close) => <ProjectDialog {...on} close={close} />);

export async function removeMod({ host, mod }: OnMod): Promise<void> {
  const isSure = await askChoice({
    title: `Remove ${mod.name}?`,
    description: "It leaves the running sessions, and Ropewalk's copy is deleted with any edits.",
    options: [{ answer: true, label: 'Remove', variant: 'danger' }],
  });
  if (isSure) await api.mods.remove({ host, name: mod.name });
}
