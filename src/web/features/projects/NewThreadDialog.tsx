import { useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import type { ProjectView } from '../../../contract/projects.ts';
import { oneLine } from '../../../core/format.ts';
import { api, requireConnection } from '../../hub.ts';
import { cx } from '../../ui/cx.ts';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { fieldClass } from '../../ui/field.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { FormDialog } from '../../ui/prompts.tsx';
import { toast } from '../../ui/toast.ts';
import { withTrust } from '../folders/trust.ts';
import { Field } from '../schedules/fields.tsx';
import { viewHere } from '../sessions/ways-out.ts';

function NewThreadDialog({ project, close }: { project: ProjectView; close: Close }) {
  const draft = useFormDraft(`new thread ${project.id}`, { text: '' });
  const { text } = draft.values;
  const [commandId] = useState(() => crypto.randomUUID());

  async function submit(): Promise<void> {
    requireConnection();
    const start = () => api.projects.startThread({ project: project.id, commandId, text });
    const { id, title, state } = await withTrust(() => untilAnswered(start), project.host);
    if (state === 'queued') toast(`Queued “${oneLine(title, 60)}”`);
    else toast(`Started “${oneLine(title, 60)}”`, { title: 'Open', run: () => viewHere(id) });
  }

  const control = (id: string) => (
    <textarea
      id={id}
      required
      className={cx(fieldClass, 'field-sizing-content max-h-64 min-h-24')}
      value={text}
      onChange={({ target }) => draft.change({ text: target.value })}
    />
  );
  return (
    <FormDialog
      title="New thread"
      description="It starts with the project’s instructions and memory, and reports to its conversation."
      size="md"
      submitLabel="Start thread"
      draft={draft}
      progress="Starting…"
      {...{ submit, close }}
    >
      <div className="flex">
        <Field label="Task" control={control} />
      </div>
    </FormDialog>
  );
}

export const showNewThread = (project: ProjectView) =>
  showDialog((close) => <NewThreadDialog project={project} close={close} />);
