import * as z from 'zod';
import { Done, Handle, MessageText, SessionRef } from './fields.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';

/**
 * Something that waits for a person. `input` by kind:
 * - permission: the tool's exact input
 * - question: `{questions: [{question, header, multiSelect, options: [{label, description}]}]}`
 * - plan: `{plan}`, in Markdown
 * - elicitation: `{message, requestedSchema}` or `{message, url}`; `tool` is the MCP server
 */
export const PendingRequest = z.object({
  id: z.string(),
  kind: z.enum(['permission', 'question', 'plan', 'elicitation']),
  tool: z.string(),
  input: z.record(z.string(), z.unknown()),
  /** The tool call that waits. */
  itemId: z.string().nullable(),
  /** The mod that asks, if it is not Claude. */
  mod: z.string().optional(),
  /** Why Claude Code asks, when it says. */
  reason: z.string().nullable(),
  /** Claude Code marks it as risky: no shortcut may allow it, and Deny is the default. */
  defaultToNo: z.boolean().optional(),
  /** The rules that "Always allow" saves; empty when there is none to offer. */
  rules: z.array(z.string()),
  /** When it is denied for want of an answer. */
  expiresAt: z.number().nullable(),
});
export type PendingRequest = z.infer<typeof PendingRequest>;

const FormValue = z.union([
  MessageText,
  z.number(),
  z.boolean(),
  z.array(MessageText).max(LIMITS.answerFields),
]);

const Answer = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('allow'),
    always: z.boolean().optional(),
    /** For a plan: the mode in which the work goes on. */
    mode: z.enum(['default', 'acceptEdits']).optional(),
  }),
  z.object({ type: z.literal('deny'), reason: MessageText.optional() }),
  z.object({
    type: z.literal('answer'),
    /** By question text, or by field name for an elicitation. */
    values: z
      .record(MessageText, FormValue)
      .refine((values) => Object.keys(values).length <= LIMITS.answerFields, {
        error: `An answer can have at most ${LIMITS.answerFields} fields`,
      }),
  }),
]);
export type Answer = z.infer<typeof Answer>;

/** `elsewhere`: it ended in the terminal that asked. `unknown`: it is too old, or never was. */
const Outcome = z.enum([
  'pending',
  'allowed',
  'denied',
  'answered',
  'timed-out',
  'withdrawn',
  'elsewhere',
  'unknown',
]);
export type Outcome = z.infer<typeof Outcome>;

export const requests = {
  outcome: route('GET', '/sessions/{id}/requests/{requestId}', 'How a request ended')
    .input(SessionRef.extend({ requestId: Handle }))
    .output(z.object({ outcome: Outcome })),

  settle: route(
    'POST',
    '/sessions/{id}/requests/{requestId}',
    'Settle a request. The first answer wins; a different later one is a CONFLICT',
  )
    .input(SessionRef.extend({ requestId: Handle, answer: Answer }))
    .output(Done),
};
