import * as z from 'zod';
import { STATES } from './choices.ts';
import { Done, Handle, HostRef, MessageText, Query, QueryFlag, QueryNumber } from './fields.ts';
import { Item } from './items.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';
import { Session } from './sessions.ts';

const Hit = z.object({
  sessionId: z.string(),
  /** Pass it to `conversation.around`. It can be a subagent's step. */
  itemId: z.string(),
  snippet: z.string(),
  /** The start and end of each match in the snippet. */
  marks: z.array(z.tuple([z.number(), z.number()])),
  kind: Item.shape.kind,
  from: Item.shape.from,
  at: z.number(),
});
export type Hit = z.infer<typeof Hit>;

const Missing = z
  .array(z.string())
  .optional()
  .describe('The hosts that were asked and did not answer in time');

export const Found = z.object({
  hits: z.array(Hit),
  next: z.string().nullable(),
  missing: Missing,
  /** From a host, so that the hub can end a page after any hit: the `next` for each. */
  cursors: z.array(z.string()).optional(),
});
export type Found = z.infer<typeof Found>;

const AnyHost = z.object({
  host: Handle.optional().describe('The host to ask; by default all of them'),
});

const Search = AnyHost.extend({
  query: Query.describe('Words that one message must all have; "quotes" make a phrase'),
  project: Handle.optional().describe("A session's `project`"),
  state: z.enum(STATES).optional(),
  among: z
    .array(Handle)
    .max(LIMITS.sessionIds)
    .optional()
    .describe('Only the sessions with these ids'),
  from: QueryNumber.optional().describe('Milliseconds since 1970'),
  until: QueryNumber.optional(),
  limit: QueryNumber.int().min(1).max(1000).optional(),
  before: MessageText.optional().describe('The `next` of the page before'),
  wait: QueryFlag.optional().describe('Answer only once the index is complete'),
});
export type Search = z.infer<typeof Search>;

const UsageRow = z.object({
  /** YYYY-MM-DD */
  day: z.string(),
  project: z.string(),
  host: z.string().optional().describe('Set on the rows of other machines, if all were asked'),
  model: z.string(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
  /** At list prices; null for a model whose price Ropewalk does not know. */
  costUsd: z.number().nullable(),
});
export type UsageRow = z.infer<typeof UsageRow>;

/** One window of a subscription, as Claude Code last reported it. */
const PlanLimit = z.object({
  /** Such as `five_hour` or `seven_day`. */
  window: z.string(),
  /** From 0 to 1, where it said. */
  used: z.number().nullable(),
  status: z.enum(['allowed', 'allowed_warning', 'rejected']),
  resetsAt: z.number().nullable(),
  reportedAt: z.number(),
});
export type PlanLimit = z.infer<typeof PlanLimit>;

export const Usage = z.object({
  rows: z.array(UsageRow),
  limits: z.array(PlanLimit),
  missing: Missing,
});

export const history = {
  search: route('GET', '/search', 'Prompts, answers, commands and paths that match, newest first')
    .input(Search)
    .output(Found),

  usage: route('GET', '/usage', 'Tokens and cost by day, project and model')
    .input(
      AnyHost.extend({
        days: QueryNumber.int().min(1).max(3660).optional().describe('With today; 30 by default'),
        timeZone: Handle.optional().describe("Such as Europe/Paris; by default the host's"),
        wait: Search.shape.wait,
      }),
    )
    .output(Usage),

  rebuildIndex: route('POST', '/index/rebuild', 'Start building the index anew')
    .input(HostRef.default({}))
    .output(Done),
};

export const Trashed = z.object({
  /** The hub sets this. */
  host: z.string().optional(),
  id: z.string(),
  title: z.string(),
  label: z.string(),
  deletedAt: z.number(),
});
export type Trashed = z.infer<typeof Trashed>;

export const trash = {
  list: route('GET', '/trash', 'Deleted sessions, newest first')
    .input(AnyHost)
    .output(z.array(Trashed)),

  restore: route('POST', '/trash/{trashedId}/restore', 'Undo a deletion')
    .input(AnyHost.extend({ trashedId: Handle.min(1).describe('Its id, or a unique prefix') }))
    .output(Session),

  empty: route('DELETE', '/trash', 'Remove deleted sessions for good')
    .input(HostRef.default({}))
    .output(Done),
};
