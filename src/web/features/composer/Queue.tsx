import {
  ArrowUp,
  CirclePause,
  CircleX,
  Clock,
  CornerDownRight,
  Paperclip,
  Pencil,
  RotateCw,
  Unplug,
  X,
} from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { Attachment } from '../../../contract/items.ts';
import type { QueuedMessage } from '../../../contract/messages.ts';
import type { ConversationView } from '../../../core/conversation-view.ts';
import { oneLine } from '../../../core/format.ts';
import { api, requireConnection } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { useIsAway } from '../connection/status.ts';
import { usePane } from '../conversation/pane.ts';
import { useConversation } from '../conversation/store.ts';
import { withTrust } from '../folders/trust.ts';
import { useCommands } from '../palette/commands.ts';
import { SenderName } from '../transcript/SenderCard.tsx';
import { focusComposer } from './box.ts';
import { hasTouchKeyboard } from './enter.ts';
import { QueueEditor } from './QueueEditor.tsx';
import { holds, useUnsent } from './use-unsent.ts';
import { isAtHub, useWaiting } from './use-waiting.ts';

const STATUSES = {
  starting: { icon: Clock, word: 'Sending', hint: 'Kept in this browser until Ropewalk has it' },
  queued: { icon: Clock, word: 'Queued', hint: 'Sent when this turn ends' },
  waiting: { icon: Unplug, word: 'Waiting', hint: 'Sent when its machine is back' },
  refused: { icon: CircleX, word: 'Refused', hint: 'Its machine would not take it' },
  steering: { icon: CornerDownRight, word: 'Next', hint: 'Claude reads it after its current step' },
  held: { icon: CirclePause, word: 'Held', hint: 'Waits for your next message, or for Send now' },
  editing: { icon: Pencil, word: 'Editing', hint: 'Waits until its editor is closed' },
};

interface RowProps {
  status: QueuedMessage['status'];
  isEditing?: boolean;
  text: string;
  attachments: Attachment[];
  from?: QueuedMessage['from'];
  children?: ReactNode;
}

function Row({ status, isEditing, text, attachments, from, children }: RowProps) {
  const {
    icon: Icon,
    word,
    hint,
  } = STATUSES[isEditing && status === 'queued' ? 'editing' : status];
  return (
    <div className="flex h-8 items-center gap-2 pr-0.5 pl-3 touch:h-11">
      <span title={hint} className="flex shrink-0 items-center gap-1.5 text-xs text-muted">
        <Icon aria-hidden size={13} />
        {word}
      </span>
      {from && (
        <span className="flex max-w-2/5 shrink-0 items-center gap-1 text-xs text-muted">
          from <SenderName from={from} />
        </span>
      )}
      <span className="min-w-0 flex-1 truncate">
        {oneLine(text, 300) || attachments.map(({ name }) => name).join(', ')}
      </span>
      {attachments.length > 0 && (
        <span className="flex items-center gap-0.5 text-xs text-muted">
          <Paperclip aria-label="Attachments" size={12} />
          {attachments.length}
        </span>
      )}
      <div className="flex">{children}</div>
    </div>
  );
}

interface QueuedProps {
  sessionId: string;
  message: QueuedMessage;
  /** The palette's commands act on the newest. */
  isLast: boolean;
}

function Queued({ sessionId, message, isLast }: QueuedProps) {
  const { host } = usePane();
  const isAway = useIsAway(host);
  const [isEditing, setEditing] = useState(false);
  const address = { id: sessionId, messageId: message.id };

  /** The button that had the focus is about to go. */
  function leave(): void {
    setEditing(false);
    if (!hasTouchKeyboard()) focusComposer();
  }

  const command = (call: () => Promise<unknown>) => () => {
    leave();
    attempt(() => {
      requireConnection();
      return call();
    });
  };

  const sendNow = {
    ...(message.status === 'refused'
      ? { label: 'Try again', icon: RotateCw }
      : { label: 'Send now', icon: ArrowUp }),
    run: command(() => withTrust(() => api.messages.sendNow(address), host)),
  };
  const all = [
    ...(message.from ? [] : [{ label: 'Edit', icon: Pencil, run: () => setEditing(true) }]),
    ...(message.status === 'waiting' ? [] : [sendNow]),
    { label: 'Cancel', icon: X, run: command(() => api.messages.cancel(address)) },
  ];
  // Claude Code has a steering message already.
  const isOurs = message.status !== 'steering';
  const actions = isOurs && (isAtHub(message) || !isAway) ? all : [];

  useCommands(
    (isLast ? actions : []).map(({ label, run }) => ({
      id: `queue.${label}`,
      title: `Last queued message: ${label}`,
      group: 'Message',
      forRemote: true,
      run,
    })),
  );

  if (isEditing && isOurs)
    return <QueueEditor sessionId={sessionId} message={message} onClose={leave} />;
  return (
    <>
      <Row {...message}>
        {actions.map(({ label, icon, run }) => (
          <IconButton key={label} label={label} icon={icon} onClick={run} />
        ))}
      </Row>
      {message.problem && (
        <p className="px-3 pb-1.5 text-xs text-danger wrap-anywhere">{message.problem}</p>
      )}
    </>
  );
}

/** The tray of messages that wait for the turn to end, or for their machine. */
export function Queue() {
  const { sessionId } = usePane();
  const queue = useConversation(sessionId, (view) => view.queue) ?? [];
  const atHub = useWaiting(sessionId);
  // The machine can show a message a moment before the hub lets go of it.
  const waiting = useConversation(
    sessionId,
    useShallow((view: ConversationView) => atHub.filter(({ id }) => !holds(view, id))),
  );
  const queued = [...queue.filter(({ status }) => status !== 'starting'), ...(waiting ?? atHub)];
  const unsent = useUnsent(sessionId).filter((entry) => entry.joinsQueue);
  if (queued.length + unsent.length === 0) return null;

  return (
    <ol
      aria-label="Queue"
      className={cx(
        'mx-2 max-h-[min(11rem,25cqh)] divide-y divide-line overflow-y-auto text-sm',
        'rounded-t-lg border border-b-0 border-line bg-sunken',
      )}
    >
      {sessionId !== undefined &&
        queued.map((message) => (
          <li key={message.id}>
            <Queued sessionId={sessionId} message={message} isLast={message === queued.at(-1)} />
          </li>
        ))}
      {unsent.map(({ id, text, files }) => (
        <li key={id}>
          <Row status="starting" text={text} attachments={files} />
        </li>
      ))}
    </ol>
  );
}
