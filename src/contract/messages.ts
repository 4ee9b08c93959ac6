import * as z from 'zod';
import { CommandId, Done, Handle, HostRef, MessageText, SessionRef } from './fields.ts';
import { Attachment, Sender } from './items.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';

export const QueuedMessage = z.object({
  /** Also the id of the user item that it becomes. */
  id: z.string(),
  text: z.string(),
  attachments: z.array(Attachment),
  from: Sender.optional(),
  /**
   * - starting: runs as soon as Claude Code is ready
   * - queued: waits for the end of the turn
   * - steering: handed to the running turn, which takes it after its current step
   * - held: the session was ended or failed; the next message, or `sendNow`, releases it
   * - waiting: the hub holds it until the session's machine is back
   * - refused: that machine would not take it; `sendNow` tries again
   */
  status: z.enum(['starting', 'queued', 'steering', 'held', 'waiting', 'refused']),
  /** Why it was refused. */
  problem: z.string().optional(),
  /** An editor is open on it, so it and the messages behind it wait. See `setEditing`. */
  isEditing: z.boolean().optional(),
});
export type QueuedMessage = z.infer<typeof QueuedMessage>;

const ShellCommand = MessageText.min(1)
  .refine((command) => new TextEncoder().encode(command).length <= LIMITS.shellCommandBytes, {
    error: `A shell command can have at most ${LIMITS.shellCommandBytes} bytes. Put a longer one in a script`,
  })
  .refine((command) => !command.includes('\0'), 'cannot contain a null character');

export const AttachmentIds = z.array(z.uuid()).max(LIMITS.attachmentsPerMessage, {
  error: `A message can have at most ${LIMITS.attachmentsPerMessage} attachments`,
});

export const NewMessage = SessionRef.extend({
  messageId: CommandId.optional(),
  text: MessageText,
  attachmentIds: AttachmentIds.optional(),
});

const MessageRef = SessionRef.extend({ messageId: Handle });

export const messages = {
  send: route('POST', '/sessions/{id}/messages', 'Send or queue a message')
    .input(NewMessage)
    .output(z.object({ messageId: z.string() })),

  queue: route('GET', '/sessions/{id}/messages', 'List queued messages')
    .input(SessionRef)
    .output(z.array(QueuedMessage)),

  edit: route('PATCH', '/sessions/{id}/messages/{messageId}', 'Change a queued message')
    .input(MessageRef.extend({ text: MessageText }))
    .output(Done),

  setEditing: route(
    'PUT',
    '/sessions/{id}/messages/{messageId}/editing',
    `Keep a queued message from running for the next ${LIMITS.editLeaseSeconds} seconds, or release it`,
  )
    .input(MessageRef.extend({ isEditing: z.boolean() }))
    .output(Done),

  cancel: route('DELETE', '/sessions/{id}/messages/{messageId}', 'Cancel a queued message')
    .input(MessageRef)
    .output(Done),

  sendNow: route(
    'POST',
    '/sessions/{id}/messages/{messageId}/now',
    'Send a queued message into the running turn, or release a held one',
  )
    .input(MessageRef)
    .output(Done),

  shell: route(
    'POST',
    '/sessions/{id}/shell',
    "Start a shell command in the session's folder; Claude reads its output next turn",
  )
    .input(SessionRef.extend({ messageId: CommandId.optional(), command: ShellCommand }))
    .output(z.object({ itemId: z.string() })),

  history: route('GET', '/prompts', 'Earlier prompts, newest first')
    .input(HostRef.extend({ sessionId: Handle.optional().describe('Its prompts come first') }))
    .output(z.array(z.string())),

  upload: route('POST', '/attachments', 'Store a file to send with a message')
    .input(
      HostRef.extend({
        attachmentId: CommandId.optional(),
        name: z.string().min(1).max(255),
        mediaType: z.string().max(255),
        base64: z.string(),
      }),
    )
    .output(Attachment),
};
