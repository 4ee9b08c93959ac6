import { useId } from 'react';
import type { Attachment } from '../../../contract/items.ts';
import { cut } from '../../../core/format.ts';
import { cx } from '../../ui/cx.ts';
import { Markdown } from '../markdown/Markdown.tsx';
import { PlainText } from '../tools/PlainText.tsx';
import { countOf } from '../tools/text.ts';
import { Attachments } from './Attachments.tsx';
import { useExpanded } from './expanded.ts';

const SHORT = { characters: 1500, lines: 16 };

interface Props {
  sessionId: string | undefined;
  text: string;
  attachments?: Attachment[];
  /** On its way: its files cannot be fetched yet. */
  pending?: boolean;
  /** Remembers that it was opened in full. */
  itemId?: string;
}

/** Its start, and the rest on request. */
export function LongText({
  sessionId,
  text,
  itemId,
  isMarkdown = false,
}: Pick<Props, 'sessionId' | 'text' | 'itemId'> & { isMarkdown?: boolean }) {
  const Text = isMarkdown ? Markdown : PlainText;
  const ownId = useId();
  const [open, toggle] = useExpanded(sessionId ?? '', itemId ?? ownId);
  const start = cut(text, SHORT.characters).split('\n', SHORT.lines).join('\n');
  const isLong = start.length < text.length;
  return (
    <>
      {text !== '' && (
        <div dir="auto">
          <Text text={open || !isLong ? text : `${start.trimEnd()}…`} />
        </div>
      )}
      {isLong && (
        <button
          type="button"
          aria-expanded={open}
          className="self-start rounded text-xs font-medium text-muted hover:text-ink touch:h-10"
          onClick={toggle}
        >
          {open ? 'Show less' : `Show all ${countOf(text.length)} characters`}
        </button>
      )}
    </>
  );
}

export function UserMessage({ sessionId, text, attachments = [], pending, itemId }: Props) {
  return (
    <div className="pt-4 pb-2">
      <div
        className={cx(
          'flex flex-col gap-2 rounded-xl bg-hover px-3.5 py-2.5',
          'text-base leading-relaxed',
          pending && 'text-muted',
        )}
      >
        <span className="sr-only">You:</span>
        {attachments.length > 0 && (
          <Attachments sessionId={pending ? undefined : sessionId} attachments={attachments} />
        )}
        <LongText sessionId={sessionId} itemId={itemId} text={text} />
      </div>
    </div>
  );
}
