import type { ComponentProps, ReactNode } from 'react';
import { cx } from '../../ui/cx.ts';
import { Failure } from '../../ui/Failure.tsx';
import { messageRefusal } from '../composer/content.ts';
import { changeDraft, draftOf, useDraft } from '../composer/drafts.ts';
import { isSubmitKey } from '../composer/enter.ts';

interface Props extends ComponentProps<'textarea'> {
  /** What is typed is kept under it, as the composer's drafts are. */
  draftKey: string;
  onText: (text: string) => void;
  /** Buttons, one of which submits. */
  children: ReactNode;
}

export function DraftBox({ draftKey, onText, children, ...box }: Props) {
  const { text, problem } = useDraft(draftKey);

  function submit(): void {
    const draft = draftOf(draftKey);
    if (draft.text.trim() === '') return;
    const refusal = messageRefusal(draft);
    if (refusal) return changeDraft(draftKey, { problem: refusal });
    onText(draft.text);
    changeDraft(draftKey, { text: '' });
  }

  return (
    <form
      className={cx(
        'rounded-xl border border-line-strong bg-raised text-sm',
        'has-[textarea:focus]:border-muted/60',
      )}
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <div className="px-3 pt-2 empty:hidden">
        <Failure>{problem}</Failure>
      </div>
      <textarea
        rows={1}
        className={cx(
          'field-sizing-content block max-h-[min(16rem,30dvh)] w-full resize-none px-3 pt-2.5 pb-1',
          'text-base leading-6 outline-none placeholder:text-muted touch:text-[1rem]',
        )}
        value={text}
        onChange={({ target }) => changeDraft(draftKey, { text: target.value, problem: undefined })}
        onKeyDown={(event) => {
          if (!isSubmitKey(event)) return;
          event.preventDefault();
          submit();
        }}
        {...box}
      />
      <div className="flex items-center justify-end gap-1.5 pr-1.5 pb-1.5 pl-3">{children}</div>
    </form>
  );
}
