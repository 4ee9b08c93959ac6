import { use, useEffect } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/react/shallow';
import type { ConversationView } from '../../../core/conversation-view.ts';
import { PaneContext } from '../conversation/pane.ts';
import { useConversation } from '../conversation/store.ts';
import type { OutboxEntry } from './outbox.ts';
import { isFrom, outbox } from './sending.ts';
import { useWaiting } from './use-waiting.ts';

export const holds = ({ queue, items }: ConversationView, id: string) =>
  queue.some((message) => message.id === id) || items.findLast((item) => item.id === id);

/** Whether a message from this page is on its way to the session just now. */
export const hasUnsent = (sessionId: string) =>
  outbox.store.getState().entries.some((entry) => isFrom(sessionId, entry));

/**
 * A pane's messages that its conversation does not show yet. The choice is made while drawing,
 * from both stores, so no frame has a message twice or not at all.
 */
export function useUnsent(sessionId: string | undefined): OutboxEntry[] {
  const key = use(PaneContext)?.draftKey ?? sessionId;
  const entries = useStore(
    outbox.store,
    useShallow((state) => state.entries.filter((entry) => isFrom(key, entry))),
  );
  const arrived = useConversation(
    sessionId,
    useShallow((view: ConversationView) => entries.filter(({ id }) => holds(view, id))),
  );
  const waiting = useWaiting(sessionId);
  useEffect(() => {
    for (const { id } of [...(arrived ?? []), ...waiting]) outbox.forget(id);
  }, [arrived, waiting]);
  return entries.filter(
    (entry) => !arrived?.includes(entry) && !waiting.some(({ id }) => id === entry.id),
  );
}
