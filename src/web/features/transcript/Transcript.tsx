import { type ReactNode, useMemo } from 'react';
import type { ViewItem } from '../../../core/conversation-view.ts';
import { Lazy } from '../../ui/Lazy.tsx';
import { useConversation, useShown } from '../conversation/store.ts';
import { FindBar } from '../find/FindBar.tsx';
import { useAddressedItem } from '../find/target.ts';
import { loadWelcome, useLedProject } from '../projects/load.ts';
import { canBranchOff, isReachable } from '../sessions/abilities.ts';
import { useSessions } from '../sessions/store.ts';
import '../find/find.css';
import { TranscriptContext } from './context.ts';
import { Log } from './Log.tsx';
import { StatusLine } from './StatusLine.tsx';
import { useRows } from './use-rows.ts';
import { useViewCommands, useViewMode } from './view-mode.ts';

const NO_ITEMS: ViewItem[] = [];

interface Props {
  sessionId: string;
  /** Drawn after the last item, inside the log. */
  footer?: ReactNode;
}

function Invitation({ sessionId }: { sessionId: string }) {
  const projectId = useLedProject(sessionId);
  const role = useConversation(sessionId, (view) => view.session.role);
  if (role === 'coordinator')
    return 'It can read and message all your sessions. Ask “What is waiting on me?”';
  if (!projectId) return 'No messages yet. Write one below to begin.';
  return <Lazy load={loadWelcome} name="The project" props={{ projectId }} />;
}

function Conversation({ sessionId, footer }: Props) {
  const items = useShown(sessionId, (shown) => shown.items);
  const before = useShown(sessionId, (shown) => shown.before) ?? null;
  const after = useShown(sessionId, (shown) => shown.after);
  const cwd = useConversation(sessionId, (view) => view.session.cwd) ?? '';
  const mode = useViewMode();
  const rows = useRows(sessionId, items ?? NO_ITEMS, mode);
  const away = useSessions(({ byId }) => {
    const session = byId.get(sessionId);
    return session && !isReachable(session) ? session.host : undefined;
  });
  const canRewind = useConversation(sessionId, (view) => !away && view.session.readOnly === null);
  const canFork = useConversation(sessionId, (view) => !away && canBranchOff(view.session));
  const whyNone = away
    ? `The conversation shows once ${away} is back.`
    : 'Loading the conversation…';
  const facts = useMemo(
    () => ({ sessionId, cwd, mode, canRewind, canFork }),
    [sessionId, cwd, mode, canRewind, canFork],
  );
  return (
    <TranscriptContext value={facts}>
      {/* Anew once there are items, to start at their end: it would draw the first rows in vain. */}
      <Log
        key={items ? 'loaded' : 'loading'}
        sessionId={sessionId}
        rows={rows}
        before={before}
        after={after}
      >
        <div className="peer">{footer}</div>
        {rows.length === 0 && before === null && (
          <div className="hidden py-16 text-center text-sm text-muted peer-empty:block">
            {items && !away ? <Invitation sessionId={sessionId} /> : whyNone}
          </div>
        )}
      </Log>
    </TranscriptContext>
  );
}

export function Transcript({ sessionId, footer }: Props) {
  useViewCommands();
  useAddressedItem(sessionId);
  return (
    <div className="relative flex min-h-0 min-w-0 flex-1 flex-col">
      <FindBar sessionId={sessionId} />
      <Conversation key={sessionId} sessionId={sessionId} footer={footer} />
      <StatusLine sessionId={sessionId} />
    </div>
  );
}
