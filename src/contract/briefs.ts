import * as z from 'zod';
import { Done, SessionRef } from './fields.ts';
import { GoalInput } from './goals.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';
import { NewSession, Session } from './sessions.ts';

const TOO_LONG = `A brief can have at most ${LIMITS.briefCharacters} characters`;
const Part = z.string().max(LIMITS.briefCharacters, TOO_LONG);

const Brief = z.object({
  outcome: Part,
  doneWhen: Part,
  context: Part,
  format: Part,
  constraints: Part,
});
export type Brief = z.infer<typeof Brief>;

/** As text it has labels and line ends besides, so the hub applies the limit once it is read. */
const GivenBrief = z
  .union([z.string().max(2 * LIMITS.briefCharacters, TOO_LONG), Brief.partial().strict()])
  .describe('Its parts, or the whole as text');

const Name = z
  .string()
  .trim()
  .min(1, 'A saved brief needs a name')
  .max(LIMITS.briefNameCharacters, {
    error: `A brief's name can have at most ${LIMITS.briefNameCharacters} characters`,
  });

const Named = z.object({ name: Name });

const Listed = z.object({
  name: z.string(),
  /** The start of its outcome. */
  summary: z.string(),
  savedAt: z.number(),
});
export type ListedBrief = z.infer<typeof Listed>;

const Hint = z.object({
  kind: z.enum(['no-finish-line', 'vague-finish-line', 'filler']),
  part: Brief.keyof(),
  message: z.string(),
});
export type Hint = z.infer<typeof Hint>;

const Reviewed = z.object({
  brief: Brief,
  /** What Claude would get. */
  text: z.string(),
  hints: z.array(Hint),
});
export type ReviewedBrief = z.infer<typeof Reviewed>;

const Saved = Reviewed.extend({ name: z.string() });

const Setup = NewSession.omit({ text: true, goal: true });

export const briefs = {
  list: route('GET', '/briefs', 'The saved briefs, by name').output(z.array(Listed)),

  get: route('GET', '/briefs/{name}', 'A saved brief').input(Named).output(Saved),

  save: route(
    'PUT',
    '/briefs/{name}',
    'Save a brief. A name that is taken is a CONFLICT, unless `replace` is set',
  )
    .input(Named.extend({ brief: GivenBrief, replace: z.boolean().optional() }))
    .output(Saved),

  remove: route('DELETE', '/briefs/{name}', 'Delete a saved brief').input(Named).output(Done),

  check: route(
    'POST',
    '/brief-checks',
    "A brief's parts, the text that Claude would get, and hints",
  )
    .input(z.object({ brief: GivenBrief }))
    .output(Reviewed),

  start: route('POST', '/briefed-sessions', 'Start a session from a brief')
    .input(
      Setup.extend({
        brief: GivenBrief,
        goal: GoalInput.omit({ condition: true })
          .optional()
          .describe('Makes "Done when" the goal; it can be `{}`'),
      }),
    )
    .output(Session),

  interview: route(
    'POST',
    '/interviews',
    'Start a session in which Claude asks until it can write a brief',
  )
    .input(Setup.extend({ topic: Part.optional() }))
    .output(Session),

  written: route('GET', '/sessions/{id}/brief', 'The last brief that Claude wrote in a session')
    .input(SessionRef)
    .output(Reviewed),
};
