// How a session's calls reach the hub, and what only the hub says to a session.
import { asyncIteratorObject, oc } from '@orpc/contract';
import * as z from 'zod';
import { MODES, SESSION_ROLES } from './choices.ts';
import { Done, SessionRef } from './fields.ts';
import { Sender } from './items.ts';
import { NewMessage } from './messages.ts';
import { Extras } from './sandboxes.ts';
import { NewSession, Session } from './sessions.ts';

export const Briefing = z.object({
  role: z.enum(SESSION_ROLES),
  /** Added to Claude Code's system prompt. */
  prompt: z.string(),
  /** Outside a sandbox, the user's other connectors, skills and plugins are switched off. */
  only: Extras.optional(),
  /** What it makes goes to a project's Library. */
  keepsFiles: z.boolean().optional(),
  /** The widest mode that it may have, until the hub says otherwise. */
  ceiling: z.enum(MODES).optional(),
});
export type Briefing = z.infer<typeof Briefing>;

/** What is current in a project, by the name of each part. Its host passes on what has changed. */
export const Digest = z.record(z.string(), z.string());
export type Digest = z.infer<typeof Digest>;

/** Set by the host's own gate on what comes from the hub that its computer dials. */
const Route = z.object({ dialled: z.boolean().optional() });

const HUB_FIELDS = { ...Route.shape, from: Sender.optional(), briefing: Briefing.optional() };

/** A host takes these two with fields that the hub's own clients cannot give. */
export const fromHub = {
  create: oc
    .input(
      NewSession.extend({
        ...HUB_FIELDS,
        /** A schedule or a trigger starts it, so no person typed its first message. */
        automated: z.boolean().optional(),
      }),
    )
    .output(Session),
  send: oc.input(NewMessage.extend(HUB_FIELDS)).output(z.object({ messageId: z.string() })),
};

export const AgentCall = z.object({
  /** The same when a call is repeated, as it is to every hub that connects until one answers. */
  callId: z.uuid(),
  sessionId: z.string(),
  name: z.string(),
  input: z.unknown(),
  /** Its tool call in the conversation. */
  itemId: z.string().max(200).nullable(),
  /** The last message that the session took up. */
  messageId: z.string().max(200).nullish(),
  /** How many messages between sessions have led to this turn since a person last spoke. */
  hops: z.int().min(0),
  /** Nobody waits for its answer, and it must not be lost. */
  isPosted: z.boolean(),
});
export type AgentCall = z.infer<typeof AgentCall>;

const AgentAnswer = z.object({
  /** `ask`: nothing was done, and `text` says why a person must allow it first. */
  outcome: z.enum(['ok', 'failed', 'ask']),
  text: z.string(),
});
export type AgentAnswer = z.infer<typeof AgentAnswer>;

/** For the hub alone. A host cannot call its hub, so the hub fetches its sessions' calls. */
export const agents = {
  calls: oc.input(Route).output(asyncIteratorObject(AgentCall)),
  answer: oc.input(AgentAnswer.extend({ ...Route.shape, callId: z.uuid() })).output(Done),
  /** For a command that is run from inside a session, which comes with no call. */
  hops: oc.input(SessionRef).output(z.int().min(0)),
  /** Also for such a command: the last message that the session took up. */
  messageId: oc.input(SessionRef).output(z.string().max(200).nullable()),
  /** Makes the empty folder in which coordinators work. */
  desk: oc.output(z.object({ cwd: z.string() })),
};
