import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { Handle, Query, QueryNumber, SessionRef } from './fields.ts';
import { Item, Todo } from './items.ts';
import { QueuedMessage } from './messages.ts';
import { route } from './route.ts';
import { Session } from './sessions.ts';

const Page = z.object({
  items: z.array(Item),
  /** Pass it to `conversation.page` for what came before; null at the first message. */
  before: z.string().nullable(),
});
export type Page = z.infer<typeof Page>;

const Stretch = Page.extend({
  /** Pass it to `conversation.later` for what came after; null at the conversation's end. */
  after: z.string().nullable(),
});
export type Stretch = z.infer<typeof Stretch>;

const Snapshot = Page.extend({
  session: Session,
  queue: z.array(QueuedMessage),
  plan: z.array(Todo),
});
export type Snapshot = z.infer<typeof Snapshot>;

const Change = z.discriminatedUnion('op', [
  /** Replaces the item with that id, or adds it at the end. */
  z.object({ op: z.literal('put'), item: Item }),
  z.object({ op: z.literal('append'), id: z.string(), text: z.string() }),
  /** A live item is complete and takes its lasting id. */
  z.object({ op: z.literal('settle'), id: z.string(), as: z.string(), at: z.number() }),
  z.object({ op: z.literal('remove'), id: z.string() }),
  z.object({ op: z.literal('plan'), plan: z.array(Todo) }),
  z.object({ op: z.literal('queue'), queue: z.array(QueuedMessage) }),
  z.object({ op: z.literal('session'), session: Session }),
]);
export type Change = z.infer<typeof Change>;

const ConversationUpdate = z.object({
  /** "epoch:sequence". Pass the last one as `after` to resume. */
  position: z.string(),
  /** Comes first, and again whenever the reader cannot be caught up change by change. */
  snapshot: Snapshot.optional(),
  changes: z.array(Change),
});
export type ConversationUpdate = z.infer<typeof ConversationUpdate>;

export const conversation = {
  watch: route('GET', '/sessions/{id}/events', 'The end of the conversation, then its changes')
    .input(SessionRef.extend({ after: Handle.optional() }))
    .output(asyncIteratorObject(ConversationUpdate)),

  page: route(
    'GET',
    '/sessions/{id}/items',
    'The last page of the conversation, or the one before a cursor',
  )
    .input(SessionRef.extend({ before: Handle.optional() }))
    .output(Page),

  around: route(
    'GET',
    '/sessions/{id}/items/{itemId}',
    'The stretch of the conversation that holds an item',
  )
    .input(SessionRef.extend({ itemId: Handle }))
    .output(Stretch),

  later: route(
    'GET',
    '/sessions/{id}/later-items',
    'The stretch after another. An item that both have is newer in this one',
  )
    .input(SessionRef.extend({ after: Handle }))
    .output(Stretch),

  find: route(
    'GET',
    '/sessions/{id}/find',
    'The items that hold a text, newest first, in batches; case and accents are ignored',
  )
    .input(SessionRef.extend({ query: Query }))
    .output(asyncIteratorObject(z.array(z.string()))),

  export: route('GET', '/sessions/{id}/export', 'All of it as Markdown')
    .input(SessionRef)
    .output(z.object({ fileName: z.string(), markdown: z.string() })),

  output: route(
    'GET',
    '/sessions/{id}/items/{itemId}/output',
    "A tool's whole output, part by part",
  )
    .input(SessionRef.extend({ itemId: Handle, from: QueryNumber.optional() }))
    .output(z.object({ text: z.string(), next: z.number().nullable() })),

  attachment: route(
    'GET',
    '/sessions/{id}/attachments/{attachmentId}',
    'The content of an attachment or image',
  )
    .input(SessionRef.extend({ attachmentId: Handle }))
    .output(z.object({ mediaType: z.string(), base64: z.string() })),
};
