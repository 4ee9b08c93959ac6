import { type ClipboardEvent, type KeyboardEvent, useRef } from 'react';
import { cx } from '../../ui/cx.ts';
import { usePane } from '../conversation/pane.ts';
import { nextMode } from '../header/modes.ts';
import { findCommand } from '../palette/commands.ts';
import { isOwner } from '../sign-in/role.ts';
import { typeInto } from './box.ts';
import { CompletionList } from './CompletionList.tsx';
import { FOLD_CHARACTERS, isShell } from './content.ts';
import { attachPastedFiles, changeDraft, foldIfLong } from './drafts.ts';
import { isComposing, isSubmitKey } from './enter.ts';
import { useCompletion } from './use-completion.ts';
import { useHistory } from './use-history.ts';
import { usePassingThrough } from './use-passing-through.ts';

interface Props {
  text: string;
  placeholder: string;
  onSend: () => void;
  onEscape: () => void;
}

export function MessageBox({ text, placeholder, onSend, onEscape }: Props) {
  const { draftKey: key, knownChoices, choose, needCatalog } = usePane();
  const mode = isOwner() ? knownChoices.mode : undefined;
  const box = useRef<HTMLTextAreaElement>(null);
  const completion = useCompletion(box, text);
  const onHistoryKey = useHistory(completion.close);
  const isPassingThrough = usePassingThrough(box);

  /** Says whether it took the key. */
  function takeKey(event: KeyboardEvent<HTMLTextAreaElement>): boolean {
    if (completion.onKeyDown(event) || onHistoryKey(event)) return true;
    if (isSubmitKey(event)) {
      if (!event.repeat) onSend();
    } else if (event.key === 'Escape') {
      // Closing something, such as Find, takes precedence over stopping the turn.
      if (findCommand(event.nativeEvent)) return false;
      if (!event.repeat) onEscape();
    } else if (event.key === 'Tab' && event.shiftKey && mode && !isPassingThrough.current) {
      choose({ mode: nextMode(mode) });
    } else return false;
    return true;
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (!isComposing(event) && takeKey(event)) event.preventDefault();
  }

  function onPaste(event: ClipboardEvent<HTMLTextAreaElement>): void {
    const pasted = event.clipboardData.getData('text/plain');
    if (attachPastedFiles(key, event.clipboardData)) event.preventDefault();
    else if (pasted.length > FOLD_CHARACTERS) {
      event.preventDefault();
      typeInto(event.currentTarget, foldIfLong(key, pasted));
    }
  }

  return (
    <>
      {completion.list && <CompletionList {...completion.list} />}
      <textarea
        ref={box}
        aria-label="Message"
        {...completion.boxAttributes}
        rows={1}
        placeholder={placeholder}
        spellCheck={!isShell(text) && text.length <= FOLD_CHARACTERS}
        autoCapitalize={isShell(text) ? 'none' : undefined}
        className={cx(
          'field-sizing-content block max-h-[min(20rem,35cqh)] w-full resize-none',
          'px-3.5 pt-3 pb-1.5 leading-6 outline-none placeholder:text-muted touch:text-[1rem]',
          isShell(text) && 'font-mono text-sm',
        )}
        value={text}
        onChange={({ target }) => {
          changeDraft(key, { text: target.value, problem: undefined });
          completion.onType(target);
          needCatalog();
        }}
        onSelect={(event) => completion.onCaretMove(event.currentTarget)}
        onKeyDown={onKeyDown}
        onBlur={completion.close}
        onPaste={onPaste}
      />
    </>
  );
}
