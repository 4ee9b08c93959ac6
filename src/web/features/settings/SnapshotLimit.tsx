import { useId } from 'react';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { fieldClass } from '../../ui/field.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { RestoredDraftNotice } from '../../ui/RestoredDraftNotice.tsx';
import { toast } from '../../ui/toast.ts';
import { useAnswer } from '../../ui/use-answer.ts';
import { useChange } from '../../ui/use-change.ts';

const askSettings = () => api.hub.settings();

export function SnapshotLimit({ onSaved }: { onSaved: () => void }) {
  const id = useId();
  const { value: settings, ...reading } = useAnswer(askSettings);
  const draft = useFormDraft('snapshot limit', {
    typed: String(settings?.snapshotMegabytes ?? ''),
  });
  const { typed } = draft.values;
  const { change, error } = useChange();

  async function save(): Promise<void> {
    await api.hub.configure({ snapshotMegabytes: Number(typed) });
    draft.discard();
    toast(`Snapshots may take ${Number(typed)} MB`);
    reading.reload();
    onSaved();
  }

  return (
    <form
      className="flex flex-col gap-1.5"
      onSubmit={(event) => {
        event.preventDefault();
        change(save);
      }}
    >
      <label htmlFor={id} className="font-medium">
        Disk for snapshots, in MB
      </label>
      <div className="flex gap-2">
        <input
          id={id}
          aria-describedby={`${id}-help`}
          type="number"
          required
          min={1}
          step="any"
          className={fieldClass}
          value={typed}
          onChange={({ target }) => draft.change({ typed: target.value })}
        />
        <Button
          type="submit"
          aria-label="Save the limit"
          className="h-auto!"
          disabled={!settings || Number(typed) === settings?.snapshotMegabytes}
        >
          Save
        </Button>
      </div>
      <p id={`${id}-help`} className="text-xs text-muted">
        A rewind restores files from snapshots. Past this limit the oldest are dropped, and files
        can no longer go back that far.
      </p>
      <RestoredDraftNotice draft={draft} />
      <Failure>{error ?? reading.error}</Failure>
    </form>
  );
}
