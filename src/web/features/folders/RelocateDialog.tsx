import { plural } from '../../../core/format.ts';
import { api, requireConnection } from '../../hub.ts';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { FormDialog } from '../../ui/prompts.tsx';
import { toast } from '../../ui/toast.ts';
import { InputField } from '../schedules/fields.tsx';
import { noteFilesChanged } from '../workspace/version.ts';
import { FolderField } from './FolderField.tsx';
import { withTrust } from './trust.ts';

interface Props {
  host: string;
  missingDirectory: string;
  onRelocated: () => void;
  close: Close;
}

function RelocateDialog({ host, missingDirectory, onRelocated, close }: Props) {
  const draft = useFormDraft(`relocate ${host} ${missingDirectory}`, {
    from: missingDirectory,
    to: '',
  });
  const { from, to } = draft.values;

  async function submit(): Promise<void> {
    requireConnection();
    const relocation = await withTrust(() => api.folders.relocate({ host, from, to }), host);
    onRelocated();
    noteFilesChanged();
    toast(`Pointed ${plural(relocation.sessionIds.length, 'session')} at ${relocation.to}`);
  }

  return (
    <FormDialog
      title="Where is the folder now?"
      description="Every session, project, scheduled task and worktree in the old path follows. No file is moved."
      size="md"
      submitLabel="Use this folder"
      draft={draft}
      progress="Updating…"
      {...{ submit, close }}
    >
      <div className="flex">
        <InputField
          label="Old path"
          required
          value={from}
          onChange={(value) => draft.change({ from: value })}
        />
      </div>
      <FolderField
        label="New path"
        host={host}
        value={to}
        onChange={(value) => draft.change({ to: value })}
      />
    </FormDialog>
  );
}

export async function showRelocate(host: string, missingDirectory: string): Promise<boolean> {
  let isRelocated = false;
  const onRelocated = () => (isRelocated = true);
  await showDialog((close) => (
    <RelocateDialog {...{ host, missingDirectory, onRelocated, close }} />
  ));
  return isRelocated;
}
