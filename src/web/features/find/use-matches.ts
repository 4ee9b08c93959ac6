import { useEffect, useMemo, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import { untilAnswered } from '../../../client/retry.ts';
import type { ConversationView } from '../../../core/conversation-view.ts';
import { messageOf } from '../../../core/format.ts';
import { itemMatcher } from '../../../core/item-matcher.ts';
import { api } from '../../hub.ts';
import { useConversation, viewOf } from '../conversation/store.ts';

interface Found {
  query: string;
  ids: string[];
  /** The last item when the host began to look. It does not report on those that come after. */
  lastId?: string;
  isComplete?: boolean;
  error?: string;
}

const NOTHING: Found = { query: '', ids: [], isComplete: true };

function useFound(id: string, query: string): Found {
  const [found, setFound] = useState(NOTHING);
  useEffect(() => {
    if (query === '') return undefined;
    const stop = new AbortController();
    const { signal } = stop;
    const report = (next: Omit<Found, 'query'>) => signal.aborted || setFound({ query, ...next });

    async function read(): Promise<void> {
      if (signal.aborted) return;
      const lastId = viewOf(id)?.items.findLast((item) => !item.live)?.id;
      let ids: string[] = [];
      for await (const batch of await api.conversation.find({ id, query }, { signal })) {
        ids = [...ids, ...batch];
        report({ ids, lastId });
      }
      report({ ids, lastId, isComplete: true });
    }

    untilAnswered(read).catch((error: unknown) => report({ ids: [], error: messageOf(error) }));
    return () => stop.abort();
  }, [id, query]);
  return query === '' ? NOTHING : found;
}

/** The items that hold `query`, newest first. Until the host answers, those of the query before. */
export function useMatches(sessionId: string, query: string): Found {
  const found = useFound(sessionId, query);
  const added = useConversation(
    sessionId,
    useShallow(({ items }: ConversationView) => {
      if (found.query === '' || found.error !== undefined) return [];
      const matches = itemMatcher(found.query);
      const later = items.slice(items.findLastIndex(({ id }) => id === found.lastId) + 1);
      return later.filter((item) => !item.live && matches(item)).map(({ id }) => id);
    }),
  );
  return useMemo(
    () => ({ ...found, ids: [...new Set([...(added ?? []).toReversed(), ...found.ids])] }),
    [found, added],
  );
}
