import * as z from 'zod';
import { CommandId, Done, Handle, MessageText, SessionRef } from './fields.ts';
import { Round } from './items.ts';
import { LIMITS } from './limits.ts';
import { AttachmentIds } from './messages.ts';
import { route } from './route.ts';

const text = (what: string, limit: number) =>
  z
    .string()
    .trim()
    .min(1, `${what} is empty`)
    .max(limit, `${what} can have at most ${limit} characters`);

const cap = (what: string, limit: number) =>
  z.number().positive(`${what} must be above 0`).max(limit, `${what} can be at most ${limit}`);

const Caps = z.object({
  maxCostUsd: cap('The cap on cost', LIMITS.goalCostUsd).optional(),
  maxTurns: cap('The cap on turns', LIMITS.goalTurns)
    .int('The cap on turns must be a whole number')
    .optional(),
  maxSeconds: cap('The cap on seconds', LIMITS.timeoutSeconds).optional(),
});
export type Caps = z.infer<typeof Caps>;

const CheckCommand = text('A check command', LIMITS.goalCharacters);

export const GoalInput = Caps.extend({
  condition: text("A goal's condition", LIMITS.goalCharacters),
  check: CheckCommand.optional().describe(
    'A shell command that must also succeed. Only an owner in person can set one',
  ),
});
export type GoalInput = z.infer<typeof GoalInput>;

export const Goal = GoalInput.extend({
  id: z.string(),
  status: z.enum(['active', 'met', 'impossible', 'paused', 'cleared']),
  /** The last verdict's reason, or why it is paused. */
  reason: z.string().nullable(),
  /** Why it is paused. `error` is one that the user must fix. */
  cause: z.enum(['user', 'cost', 'turns', 'time', 'no-progress', 'error']).nullable(),
  /** Other turns have run since it ended or paused. */
  isPast: z.boolean().optional(),
  /** Its check command is running. */
  checking: z.boolean(),
  /** Rounds so far. Each ends with Claude's answer and a verdict on it. */
  turns: z.number(),
  costUsd: z.number(),
  /** Time worked, without the stretch that began at `runningSince`. */
  workMs: z.number(),
  runningSince: z.number().nullable(),
});
export type Goal = z.infer<typeof Goal>;

const act = (verb: string, summary: string) =>
  route('POST', `/sessions/{id}/goal/${verb}`, summary);

/** The state is `Session.goal` and `Session.continuesAt`. */
export const goals = {
  set: route('PUT', '/sessions/{id}/goal', 'Set a goal in place of any other, and start work on it')
    .input(
      SessionRef.extend(GoalInput.shape).extend({
        commandId: CommandId.optional(),
        text: MessageText.optional().describe('The task, which Claude reads with the goal'),
        attachmentIds: AttachmentIds.optional(),
      }),
    )
    .output(Goal),

  setCheck: route(
    'PUT',
    '/sessions/{id}/goal/check',
    "Change the goal's check command, and keep its progress. Only an owner in person can",
  )
    .input(
      SessionRef.extend({
        check: CheckCommand.nullable().describe('null removes it'),
        goalId: Handle.optional().describe('If the session has another goal now, it is a CONFLICT'),
      }),
    )
    .output(Goal),

  clear: route('DELETE', '/sessions/{id}/goal', 'Clear the goal').input(SessionRef).output(Goal),

  pause: act('pause', 'Pause the goal; Claude finishes the round it is in')
    .input(SessionRef)
    .output(Goal),

  resume: act('resume', 'Go on with a paused goal, under new caps if any are given')
    .input(SessionRef.extend(Caps.shape))
    .output(Goal),

  rounds: route(
    'GET',
    '/sessions/{id}/goal/rounds',
    "The goal's latest verdicts and checks, oldest first",
  )
    .input(SessionRef)
    .output(z.array(Round)),

  cancelContinue: route(
    'DELETE',
    '/sessions/{id}/continue',
    'Do not go on when the usage limit resets',
  )
    .input(SessionRef)
    .output(Done),
};
