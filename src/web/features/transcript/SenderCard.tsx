import { CalendarClock, ClipboardList, CornerUpLeft, MessagesSquare } from 'lucide-react';
import type { Sender } from '../../../contract/items.ts';
import { describeSender, isWrittenByAgent, senderLead } from '../../../core/sender.ts';
import { cx } from '../../ui/cx.ts';
import { RouteLink } from '../../ui/RouteLink.tsx';
import { useSession } from '../sessions/store.ts';
import { LongText } from './UserMessage.tsx';

const ICONS = {
  message: MessagesSquare,
  brief: ClipboardList,
  report: CornerUpLeft,
  schedule: CalendarClock,
};

const OUTCOMES = { done: 'Done', failed: 'Failed', stopped: 'Stopped' };

/** A link, unless the session is deleted or not this device's to see. */
export function SenderName({ from }: { from: Sender }) {
  const session = useSession(from.sessionId ?? undefined);
  const name = 'truncate font-medium text-ink';
  if (!session) return <span className={name}>{from.title}</span>;
  return (
    <RouteLink
      to={{ sessionId: session.id }}
      className={cx(name, 'rounded-sm underline-offset-2 hover:underline touch:py-2.5')}
    >
      {session.title}
    </RouteLink>
  );
}

interface Props {
  sessionId: string | undefined;
  itemId: string;
  from: Sender;
  text: string;
}

/** A message that is not the user's own. */
export function SenderCard({ sessionId, itemId, from, text }: Props) {
  const Icon = ICONS[from.kind];
  return (
    <div className="pt-4 pb-2">
      <article aria-label={describeSender(from)} className="rounded-xl border border-line-strong">
        <div
          className={cx(
            'flex min-h-8 items-center gap-1.5 px-3.5 text-xs text-muted',
            'rounded-t-xl border-b border-line bg-sunken',
          )}
        >
          <Icon aria-hidden size={13} className="shrink-0" />
          <span className="shrink-0">{senderLead(from)}</span>
          <SenderName from={from} />
          {from.outcome && (
            <span className={cx('ml-auto pl-2', from.outcome === 'failed' && 'text-danger')}>
              {OUTCOMES[from.outcome]}
            </span>
          )}
        </div>
        <div className="flex flex-col gap-2 px-3.5 py-2.5 text-sm leading-relaxed">
          <LongText
            sessionId={sessionId}
            itemId={itemId}
            text={text}
            isMarkdown={isWrittenByAgent(from)}
          />
        </div>
      </article>
    </div>
  );
}
