import { ORPCError } from '@orpc/client';
import { type ReactNode, type SubmitEvent, useId, useState } from 'react';
import { messageOf } from '../../core/format.ts';
import { Button, type ButtonProps } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import { type Close, showDialog } from './dialogs.ts';
import { fieldClass } from './field.ts';
import { type DraftControls, useFormDraft } from './form-draft.ts';
import { RestoredDraftNotice } from './RestoredDraftNotice.tsx';
import { Waiting } from './Waiting.tsx';

interface Question<Answer> {
  title: string;
  description: string;
  options: { answer: Answer; label: string; variant?: ButtonProps['variant'] }[];
}

function ChoiceDialog<Answer>({
  options,
  close,
  ...text
}: Question<Answer> & { close: Close<Answer> }) {
  const footer = (
    <>
      <Button variant="ghost" onClick={() => close()}>
        Cancel
      </Button>
      {options.map(({ answer, label, variant }) => (
        <Button key={label} variant={variant} onClick={() => close(answer)}>
          {label}
        </Button>
      ))}
    </>
  );
  return <Dialog {...text} size="sm" onClose={close} footer={footer} />;
}

/** Resolves with the chosen answer, or with nothing on Cancel, which has the focus. */
export const askChoice = <const Answer,>(question: Question<Answer>) =>
  showDialog<Answer>((close) => <ChoiceDialog {...question} close={close} />);

/** Saves under a name, and asks first if that name is taken. */
export async function saveOrReplace<Result>(
  what: string,
  save: (replace: boolean) => Promise<Result>,
) {
  try {
    return await save(false);
  } catch (error) {
    if (!(error instanceof ORPCError && error.data === 'taken')) throw error;
    const replace = await askChoice({
      title: `Replace the saved ${what}?`,
      description: error.message,
      options: [{ answer: true, label: 'Replace', variant: 'primary' }],
    });
    if (!replace) throw error;
    return save(true);
  }
}

/** For a save that would overwrite a newer change to `subject`. Rejects unless the user agrees. */
export async function confirmOverwrite(subject: string): Promise<void> {
  const description = `${subject} was changed elsewhere while you were editing it.`;
  const isConfirmed = await askChoice({
    title: 'Overwrite the newer change?',
    description,
    options: [{ answer: true, label: 'Overwrite', variant: 'danger' }],
  });
  if (!isConfirmed) throw new Error(`${description} Nothing was saved.`);
}

interface FormProps {
  title: string;
  description?: string;
  size?: 'sm' | 'md' | 'wide';
  submitLabel: string;
  /** For a slow one: shown while `submit` runs. */
  progress?: string;
  /** If it rejects, the dialog shows why and keeps what was typed. */
  submit: () => Promise<unknown>;
  /** Discarded by Cancel and after `submit`. Closing the dialog in any other way keeps it. */
  draft?: DraftControls;
  close: Close;
  children: ReactNode;
}

/** The end of a long form can be out of sight. */
function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

export function FormDialog(props: FormProps) {
  const { submitLabel, progress, submit, draft, close, children, ...text } = props;
  const form = useId();
  const [error, setError] = useState<string>();
  const [isRunning, setRunning] = useState(false);
  const isBusy = isRunning && progress !== undefined;

  function discardAndClose(): void {
    close();
    draft?.discard();
  }

  function onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (isRunning) return;
    setError(undefined);
    setRunning(true);
    submit().then(discardAndClose, (refusal: unknown) => {
      setRunning(false);
      setError(messageOf(refusal));
    });
  }

  const footer = (
    <>
      {draft && <RestoredDraftNotice draft={draft} />}
      <Button variant="ghost" onClick={() => (isRunning ? close() : discardAndClose())}>
        {isBusy ? 'Close' : 'Cancel'}
      </Button>
      <Button variant="primary" type="submit" form={form} disabled={isBusy}>
        {submitLabel}
      </Button>
    </>
  );
  return (
    <Dialog size="sm" {...text} onClose={close} footer={footer}>
      <form key={draft?.discardCount} id={form} onSubmit={onSubmit} className="flex flex-col gap-4">
        {children}
        {isBusy && <Waiting>{progress}</Waiting>}
        {error && (
          <p ref={reveal} role="alert" className="text-danger wrap-anywhere">
            {error}
          </p>
        )}
      </form>
    </Dialog>
  );
}

interface TextQuestion extends Pick<FormProps, 'title' | 'description' | 'submitLabel'> {
  label: string;
  initial?: string;
  submit: (text: string) => Promise<unknown>;
}

function TextDialog({ label, initial = '', submit, ...form }: TextQuestion & { close: Close }) {
  const draft = useFormDraft(`${form.title} ${initial}`, { text: initial });
  const { text } = draft.values;
  return (
    <FormDialog {...form} draft={draft} submit={() => submit(text.trim())}>
      <input
        aria-label={label}
        required
        pattern=".*\S.*"
        className={fieldClass}
        value={text}
        onFocus={(event) => event.target.select()}
        onChange={(event) => draft.change({ text: event.target.value })}
      />
    </FormDialog>
  );
}

export const askText = (question: TextQuestion) =>
  showDialog((close) => <TextDialog {...question} close={close} />);
