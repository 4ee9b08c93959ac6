import { ORPCError } from '@orpc/server';
import type { ConversationUpdate } from '../../contract/conversation.ts';
import type { HostClient } from '../../contract/index.ts';
import type { Session } from '../../contract/sessions.ts';
import { unavailable } from '../../node/errors.ts';

/** How long a reader may hold up its stream before the hub stops collecting for it. */
const STALL_MS = 2000;

/**
 * Passes a conversation from its host to a client. For a client that stops reading, the hub lets
 * go of the host's stream, and takes it up again from that client's position when it returns.
 */
export async function* relayConversation(
  host: HostClient,
  { id, after: from }: { id: string; after?: string },
  filed: (session: Session) => Session,
  signal: AbortSignal | undefined,
): AsyncGenerator<ConversationUpdate> {
  let after = from;
  while (!signal?.aborted) {
    const upstream = new AbortController();
    const letGo = () => upstream.abort();
    signal?.addEventListener('abort', letGo);
    try {
      const updates = await host.conversation.watch({ id, after }, { signal: upstream.signal });
      for await (const update of updates) {
        after = update.position;
        if (update.snapshot) update.snapshot.session = filed(update.snapshot.session);
        for (const change of update.changes) {
          if (change.op === 'session') change.session = filed(change.session);
        }
        const stall = setTimeout(letGo, STALL_MS);
        yield update;
        clearTimeout(stall);
        if (upstream.signal.aborted) break;
      }
    } catch (error) {
      if (error instanceof ORPCError) throw error;
      if (!upstream.signal.aborted) throw unavailable('The host went away.');
    } finally {
      signal?.removeEventListener('abort', letGo);
      letGo();
    }
  }
}
