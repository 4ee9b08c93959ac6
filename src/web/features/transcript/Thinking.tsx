import { Brain } from 'lucide-react';
import type { ViewItem } from '../../../core/conversation-view.ts';
import { cx } from '../../ui/cx.ts';
import { Markdown } from '../markdown/Markdown.tsx';
import { useTranscript } from './context.ts';
import { Disclosure } from './Disclosure.tsx';
import { thinkingKey, useExpanded } from './expanded.ts';

export function Thinking({ item }: { item: ViewItem }) {
  const { sessionId, mode } = useTranscript();
  const [open, toggle] = useExpanded(sessionId, thinkingKey(item, mode), mode !== 'normal');
  const mark = (
    <span
      className={cx(
        'shrink-0',
        item.live ? 'text-working motion-safe:animate-pulse' : 'text-muted',
      )}
    >
      <Brain aria-hidden size={14} />
    </span>
  );
  return (
    <>
      <Disclosure open={open} onToggle={toggle} mark={mark}>
        <span className="text-muted">{item.live ? 'Thinking…' : 'Thought'}</span>
      </Disclosure>
      {open && (
        <div className="pb-2 pl-5.5 text-sm text-muted">
          {item.text === '' && !item.live ? (
            'The model did not share its thinking.'
          ) : (
            <Markdown text={item.text} live={item.live} />
          )}
        </div>
      )}
    </>
  );
}
