import type { Settings } from '../../../contract/system.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import type { Close } from '../../ui/dialogs.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useFormDraft } from '../../ui/form-draft.ts';
import { RestoredDraftNotice } from '../../ui/RestoredDraftNotice.tsx';
import { setTheme, THEMES, type Theme, useTheme } from '../../ui/theme.ts';
import { useChange } from '../../ui/use-change.ts';
import { DurationField } from './DurationField.tsx';
import { Segments } from './Segments.tsx';

function ThemeField(props: { value: Theme; onChange: (theme: Theme) => void }) {
  return (
    <div>
      <p className="mb-1.5 font-medium">Theme</p>
      <Segments label="Theme" options={THEMES} {...props} />
    </div>
  );
}

export const ThemeOnly = () => <ThemeField value={useTheme()} onChange={setTheme} />;

export function General({ saved, close }: { saved: Settings; close: Close }) {
  const draft = useFormDraft('general settings', { ...saved, theme: useTheme() });
  const { theme } = draft.values;
  const { change, error } = useChange();

  function discardAndClose(): void {
    close();
    draft.discard();
  }

  async function save(): Promise<void> {
    const { theme: _, ...changes } = draft.changes;
    await api.hub.configure(changes);
    setTheme(theme);
    discardAndClose();
  }

  const duration = (key: 'approvalTimeoutSeconds' | 'idleTimeoutSeconds') => ({
    initial: draft.values[key],
    onChange: (seconds: number) => draft.change({ [key]: seconds }),
  });

  return (
    <form
      key={draft.discardCount}
      className="flex flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        change(save);
      }}
    >
      <DurationField
        label="Approval timeout"
        help="A permission request with no answer is denied after this long. Questions and plans wait. 0 is never."
        {...duration('approvalTimeoutSeconds')}
      />
      <DurationField
        label="Idle timeout"
        help="An idle session frees its memory after this long, and resumes with your next message. 0 is never."
        {...duration('idleTimeoutSeconds')}
      />
      <ThemeField value={theme} onChange={(chosen) => draft.change({ theme: chosen })} />
      <Failure>{error}</Failure>
      <div className="flex flex-wrap justify-end gap-2 pt-1">
        <RestoredDraftNotice draft={draft} />
        <Button variant="ghost" onClick={discardAndClose}>
          Cancel
        </Button>
        <Button variant="primary" type="submit">
          Save
        </Button>
      </div>
    </form>
  );
}
