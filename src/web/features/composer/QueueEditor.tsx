import { type KeyboardEvent, useCallback, useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import type { QueuedMessage } from '../../../contract/messages.ts';
import { messageOf } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { fieldClass } from '../../ui/field.ts';
import { toast } from '../../ui/toast.ts';
import { returnText } from './drafts.ts';
import { isComposing, isSubmitKey } from './enter.ts';
import { useEditLease } from './use-edit-lease.ts';
import { useRescuedText } from './use-rescued-text.ts';

const LOST_RACE = 'Your edit did not reach the queued message, so it is kept here.';

interface Props {
  sessionId: string;
  message: QueuedMessage;
  onClose: () => void;
}

export function QueueEditor({ sessionId, message, onClose }: Props) {
  const { text, change, discard, saveWith } = useRescuedText(sessionId, message.text, LOST_RACE);
  const [problem, setProblem] = useState<string>();
  const leaseError = useEditLease(sessionId, message.id);
  const error = problem ?? (leaseError && `It may run before you save. ${leaseError}`);
  const isEmpty = text.trim() === '' && message.attachments.length === 0;

  const focusAtEnd = useCallback((box: HTMLTextAreaElement | null) => {
    box?.focus();
    box?.setSelectionRange(box.value.length, box.value.length);
  }, []);

  async function save(): Promise<boolean> {
    try {
      await untilAnswered(() => api.messages.edit({ id: sessionId, messageId: message.id, text }));
      onClose();
      return true;
    } catch (error) {
      setProblem(messageOf(error));
      return false;
    }
  }

  function giveUp(): void {
    discard();
    onClose();
    if (text === message.text || !text.trim()) return;
    const run = () => returnText(sessionId, text, LOST_RACE);
    toast('Discarded the edit', { title: 'Keep the text', run });
  }

  function onKeyDown(event: KeyboardEvent): void {
    const isEscape = event.key === 'Escape' && !isComposing(event);
    if (!isEscape && !isSubmitKey(event)) return;
    event.preventDefault();
    if (isEscape) giveUp();
    else if (!isEmpty) void saveWith(save);
  }

  return (
    <div className="flex flex-col gap-1.5 p-1.5">
      <textarea
        ref={focusAtEnd}
        aria-label="Queued text"
        className={cx(fieldClass, 'field-sizing-content max-h-24 resize-none')}
        value={text}
        onChange={(event) => change(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="flex items-center justify-end gap-1.5">
        {error ? (
          <p role="alert" className="mr-auto text-xs text-danger">
            {error}
          </p>
        ) : (
          <p className="mr-auto pl-1.5 text-xs text-muted">It waits while you edit.</p>
        )}
        <Button size="sm" variant="ghost" onClick={giveUp}>
          Discard edit
        </Button>
        <Button size="sm" variant="primary" disabled={isEmpty} onClick={() => void saveWith(save)}>
          Save
        </Button>
      </div>
    </div>
  );
}
