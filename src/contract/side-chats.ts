import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { CommandId, Done, Handle, MessageText, SessionRef } from './fields.ts';
import { route } from './route.ts';

const Exchange = z.object({
  id: z.string(),
  chatId: z.string(),
  question: z.string(),
  /** The answer in Markdown, or why there is none. */
  text: z.string(),
  status: z.enum(['asking', 'answered', 'failed']),
  at: z.number(),
});
export type Exchange = z.infer<typeof Exchange>;

const SideChat = z.object({ id: z.string(), exchanges: z.array(Exchange) });
export type SideChat = z.infer<typeof SideChat>;

/** Questions about a conversation. They use no tool, and add nothing to it. */
export const sideChats = {
  ask: route(
    'POST',
    '/sessions/{id}/side-chats',
    'Ask a side question, and wait for the answer. The id of a failed one asks it again',
  )
    .input(
      SessionRef.extend({
        text: MessageText,
        exchangeId: CommandId.optional(),
        chatId: z.uuid().optional().describe('The chat to go on with; an unknown id starts one'),
      }),
    )
    .output(Exchange),

  list: route('GET', '/sessions/{id}/side-chats', 'Side chats, oldest first')
    .input(SessionRef)
    .output(z.array(SideChat)),

  watch: route('GET', '/sessions/{id}/side-chats/events', 'Side chats, at each change')
    .input(SessionRef)
    .output(asyncIteratorObject(z.array(SideChat))),

  remove: route(
    'DELETE',
    '/sessions/{id}/side-chats/{chatId}',
    'Delete a side chat, and call off its open question',
  )
    .input(SessionRef.extend({ chatId: Handle }))
    .output(Done),
};
