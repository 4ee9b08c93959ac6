import { call } from '@orpc/server';
import type { Hub } from '../hub.ts';
import { relayConversation } from '../sessions/relay.ts';
import { NO_ITEMS, standInConversation } from '../waiting/stand-in-conversation.ts';
import { forwarded, os } from './implementer.ts';

/** A session that waits for its machine has a conversation too: an empty one. */
export function conversationRoutes(hub: Hub) {
  const conversation = forwarded(hub, 'conversation');
  return {
    conversation: {
      ...conversation,
      watch: os.conversation.watch.handler(async ({ input: asked, signal }) => {
        async function relayed() {
          const { link, client, input } = await hub.route(asked);
          return relayConversation(client, input, (session) => link.vetted(session), signal);
        }
        const standIn = await hub.standIn(asked.id);
        return standIn ? standInConversation(hub.sessions, standIn.id, relayed, signal) : relayed();
      }),
      page: os.conversation.page.handler(async ({ input, context, signal }) =>
        (await hub.standIn(input.id))
          ? NO_ITEMS
          : call(conversation.page, input, { context, signal }),
      ),
      attachment: os.conversation.attachment.handler(async ({ input, context, signal }) => {
        const { host = '' } = (await hub.listed(input.id)) ?? {};
        const held = hub.outbox.parcels.contentOf(host, input.attachmentId);
        return held ?? call(conversation.attachment, input, { context, signal });
      }),
    },
  };
}
