import { ORPCError } from '@orpc/client';
import { useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import type { Entry } from '../../../contract/memory.ts';
import { api } from '../../hub.ts';
import type { Close } from '../../ui/dialogs.ts';
import { fieldClass } from '../../ui/field.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { FormDialog } from '../../ui/prompts.tsx';

interface Props {
  project: string;
  entry: Entry | undefined;
  close: Close;
}

export function EntryDialog({ project, entry, close }: Props) {
  const draft = useFormDraft(`memory ${project} ${entry?.number}`, { text: entry?.text ?? '' });
  const { text } = draft.values;
  const [replaces, setReplaces] = useState(entry?.number);
  const [commandId] = useState(() => crypto.randomUUID());

  async function save(): Promise<void> {
    if (text === entry?.text && replaces !== undefined) return;
    try {
      await untilAnswered(() => api.memory.write({ project, commandId, text, replaces }));
    } catch (error) {
      if (!(error instanceof ORPCError && error.code === 'CONFLICT')) throw error;
      setReplaces(undefined);
      throw new Error('That entry was changed meanwhile. Save again to keep yours as a new one.');
    }
  }

  return (
    <FormDialog
      title={entry ? 'Edit entry' : 'Add to memory'}
      description="Threads that start from now on get it. It can use Markdown."
      size="md"
      submitLabel="Save"
      draft={draft}
      submit={save}
      close={close}
    >
      <textarea
        aria-label="Entry"
        required
        rows={7}
        className={fieldClass}
        value={text}
        onChange={(event) => draft.change({ text: event.target.value })}
      />
    </FormDialog>
  );
}
