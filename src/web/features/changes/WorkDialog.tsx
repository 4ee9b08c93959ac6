import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { messageOf } from '../../../core/format.ts';
import { requireConnection } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import type { Close } from '../../ui/dialogs.ts';
import type { DraftControls } from '../../ui/form-draft.ts';
import { toastError } from '../../ui/toast.ts';
import { openShelf } from '../composer/shelf.ts';
import { noteFilesChanged } from '../workspace/version.ts';

const drafts = openShelf<string>('git-drafts');

/** Text that outlasts its dialog and a reload, until it is set to nothing. */
export function useDraft(key: string): [string, (text: string) => void] {
  const [text, setText] = useState(() => new Map(drafts.entries()).get(key) ?? '');
  function change(next: string): void {
    setText(next);
    drafts.put(key, next || undefined);
  }
  return [text, change];
}

/** A sentence of ours, and below it what a program said. */
export function Refusal({ message }: { message: string }) {
  const [first, ...said] = message.split('\n');
  return (
    <div role="alert" className="wrap-anywhere">
      <p className="text-danger">{first}</p>
      {said.length > 0 && (
        <pre className="mt-1.5 rounded-md bg-sunken p-2 font-mono text-xs whitespace-pre-wrap">
          {said.join('\n')}
        </pre>
      )}
    </div>
  );
}

interface Props {
  title: string;
  description: string;
  submitLabel: string;
  busyLabel: string;
  isReady: boolean;
  submit: () => Promise<void>;
  /** Discarded by Cancel and after `submit`. */
  draft?: DraftControls;
  close: Close;
  children: ReactNode;
}

/** A form for work that can take minutes. Closed meanwhile, it tells of a failure in a toast. */
export function WorkDialog({ submitLabel, busyLabel, isReady, submit, close, ...rest }: Props) {
  const { children, draft, ...text } = rest;
  const id = useId();
  const form = useRef<HTMLFormElement>(null);
  const [{ isBusy, error }, setState] = useState<{ isBusy?: boolean; error?: string }>({});
  useEffect(() => {
    if (error) form.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
  }, [error]);

  function discardAndClose(): void {
    close();
    draft?.discard();
  }

  async function run(): Promise<void> {
    if (isBusy || !isReady) return;
    setState({ isBusy: true });
    try {
      requireConnection();
      await submit();
      discardAndClose();
    } catch (refusal) {
      if (form.current) setState({ error: messageOf(refusal) });
      else toastError(refusal);
    }
    noteFilesChanged();
  }

  function onKeyDown({ key, ctrlKey, metaKey }: KeyboardEvent): void {
    if (key === 'Enter' && (ctrlKey || metaKey)) form.current?.requestSubmit();
  }

  const footer = (
    <>
      <Button variant="ghost" onClick={() => (isBusy ? close() : discardAndClose())}>
        {isBusy ? 'Hide' : 'Cancel'}
      </Button>
      <Button variant="primary" type="submit" form={id} disabled={isBusy || !isReady}>
        {isBusy ? busyLabel : submitLabel}
      </Button>
    </>
  );
  return (
    <Dialog {...text} onClose={close} footer={footer}>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- keys come up from its fields */}
      <form
        id={id}
        ref={form}
        className="flex flex-col gap-3"
        onKeyDown={onKeyDown}
        onSubmit={(event) => {
          event.preventDefault();
          void run();
        }}
      >
        {children}
        {error && <Refusal message={error} />}
      </form>
    </Dialog>
  );
}
