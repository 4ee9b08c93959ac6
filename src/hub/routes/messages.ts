import { randomUUID } from 'node:crypto';
import { call } from '@orpc/server';
import { DONE } from '../../contract/fields.ts';
import { slashCommandIn } from '../../core/slash-command.ts';
import { isUnavailable } from '../../node/errors.ts';
import { deliver } from '../agents/deliver.ts';
import { senderOfMessage } from '../agents/from-inside.ts';
import type { Hub } from '../hub.ts';
import { forwarded, os } from './implementer.ts';

/** Messages for another machine go through the outbox, and are part of the queue while there. */
export function messageRoutes(hub: Hub) {
  const { outbox } = hub;
  const host = forwarded(hub, 'messages');
  const { messages: on } = os;
  const idOf = async (ref: string) => (await hub.listed(ref))?.id ?? ref;

  return {
    messages: {
      ...host,
      send: on.send.handler(async ({ input, context, signal }) => {
        const session = await hub.listed(input.id);
        const { messageId = randomUUID(), text, attachmentIds } = input;
        if (context.fromSession) {
          const target = await hub.session(input.id);
          const from = await senderOfMessage(hub, context.fromSession, target, messageId);
          if (context.caller.role !== 'owner')
            hub.limitedTurns.recordLimitedInput(target.id, messageId);
          await deliver(hub, { to: target.id, messageId, text, attachmentIds, from });
          return { messageId };
        }
        const sessionId = session?.id ?? input.id;
        const isOwner = context.caller.role === 'owner';
        const title = slashCommandIn(text) === 'rename' && text.replace(/^\s*\S+/, '').trim();
        if (title) await hub.projectEditor.renameWithConversation(sessionId, title, isOwner);
        if (isOwner) hub.limitedTurns.recordOwnerMessage(sessionId, messageId);
        else hub.limitedTurns.recordLimitedInput(sessionId, messageId);
        const link = session && hub.hosts.get(session.host);
        if (!session || !link || link.isLocal) {
          return call(host.send, { ...input, messageId }, { context, signal });
        }
        await outbox.send(link, session, messageId, { text, attachmentIds });
        hub.sessions.unarchive(session.id);
        return { messageId };
      }),
      upload: on.upload.handler(async ({ input, context, signal }) => {
        const { link } = await hub.locate(input);
        if (link.isLocal) return call(host.upload, input, { context, signal });
        return outbox.parcels.upload(link, input);
      }),
      queue: on.queue.handler(async ({ input, context, signal }) => {
        const session = await hub.listed(input.id);
        // Read first: one that is delivered meanwhile is then in both lists, not in neither.
        const waiting = session?.waiting ? outbox.queueOf(session) : [];
        if (session?.waiting?.isAll) return waiting;
        const queued = await call(host.queue, input, { context, signal }).catch(
          (error: unknown) => {
            if (isUnavailable(error) && waiting.length > 0) return [];
            throw error;
          },
        );
        return [...queued, ...waiting.filter(({ id }) => !queued.some((each) => each.id === id))];
      }),
      edit: on.edit.handler(async ({ input, context, signal }) =>
        (await outbox.edit(await idOf(input.id), input.messageId, input.text))
          ? DONE
          : call(host.edit, input, { context, signal }),
      ),
      setEditing: on.setEditing.handler(async ({ input, context, signal }) =>
        (await outbox.setEditing(await idOf(input.id), input.messageId, input.isEditing))
          ? DONE
          : call(host.setEditing, input, { context, signal }),
      ),
      cancel: on.cancel.handler(async ({ input, context, signal }) =>
        (await outbox.cancel(await idOf(input.id), input.messageId))
          ? DONE
          : call(host.cancel, input, { context, signal }),
      ),
      sendNow: on.sendNow.handler(async ({ input, context, signal }) => {
        const id = await idOf(input.id);
        hub.limitedTurns.forgetOwnerMessage(id, input.messageId);
        return (await outbox.sendNow(id, input.messageId))
          ? DONE
          : call(host.sendNow, input, { context, signal });
      }),
    },
  };
}
