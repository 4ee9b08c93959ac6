import * as z from 'zod';
import { WORK_OUTCOMES } from './choices.ts';

export const Attachment = z.object({
  id: z.string(),
  name: z.string(),
  mediaType: z.string(),
  bytes: z.number(),
});
export type Attachment = z.infer<typeof Attachment>;

/** As in a unified diff: each line starts with a space, `+`, `-` or `\`. */
const Hunk = z.object({ oldStart: z.number(), newStart: z.number(), lines: z.array(z.string()) });
export type Hunk = z.infer<typeof Hunk>;

const Tool = z.object({
  name: z.string(),
  input: z.record(z.string(), z.unknown()),
  /** At most the first 4,000 characters. */
  output: z.string(),
  /** The true length. Where it exceeds `output`, `conversation.output` has the rest. */
  outputLength: z.number(),
  status: z.enum(['running', 'waiting', 'ok', 'failed', 'denied']),
  /** What a finished edit really changed. */
  hunks: z.array(Hunk).optional(),
});
export type Tool = z.infer<typeof Tool>;

const Turn = z.object({
  durationMs: z.number(),
  costUsd: z.number(),
  /** Cache reads and writes included. */
  inputTokens: z.number(),
  outputTokens: z.number(),
  outcome: z.enum(['completed', 'interrupted', 'failed']),
});
export type Turn = z.infer<typeof Turn>;

const CheckResult = z.object({
  passed: z.boolean(),
  /** How it ended, such as "exit code 1". */
  ending: z.string(),
  /** The end of what it printed. */
  output: z.string(),
});
export type CheckResult = z.infer<typeof CheckResult>;

/** One turn of work on a goal, as it was judged. */
export const Round = z.object({
  number: z.number(),
  at: z.number(),
  /** The evaluator's. `none`: it gave no answer. */
  verdict: z.enum(['met', 'not-met', 'impossible', 'none']),
  reason: z.string(),
  check: CheckResult.nullable(),
  /** Whether the goal had a check in this round. If absent, as the goal has it now. */
  hadCheck: z.boolean().optional(),
});
export type Round = z.infer<typeof Round>;

/** Who sent a message, if not the user. */
export const Sender = z.object({
  /** `brief` is a child's first message, and `report` what it says to its parent when it is done. */
  kind: z.enum(['message', 'brief', 'report', 'schedule']),
  /** Null for a schedule. */
  sessionId: z.string().nullable(),
  title: z.string(),
  /** Of a report. */
  outcome: z.enum(WORK_OUTCOMES).optional(),
  /** How many such messages, with this one, have followed on each other since a person spoke. */
  hops: z.int(),
});
export type Sender = z.infer<typeof Sender>;

export const Item = z.object({
  id: z.string(),
  kind: z.enum(['user', 'assistant', 'thinking', 'tool', 'turn', 'notice', 'error']),
  /** For a tool, its one-line summary; for a turn, its figures in words. */
  text: z.string(),
  /** Milliseconds since 1970. */
  at: z.number(),
  /** The subagent's tool call that this item is a step of. */
  parentId: z.string().optional(),
  /** Still streaming. */
  live: z.literal(true).optional(),
  from: Sender.optional(),
  tool: Tool.optional(),
  turn: Turn.optional(),
  round: Round.optional(),
  /** `output` is what a slash command printed; `refused` is from a sandbox's filter. */
  notice: z
    .enum(['info', 'retry', 'interrupted', 'compacted', 'cleared', 'output', 'refused'])
    .optional(),
  /** What was refused, as `sandboxes.update` takes it. */
  site: z.string().optional(),
  /** Files sent with a message, or images that a tool returned. */
  attachments: z.array(Attachment).optional(),
});
export type Item = z.infer<typeof Item>;

export const Todo = z.object({
  id: z.string(),
  text: z.string(),
  status: z.enum(['pending', 'in_progress', 'completed']),
});
export type Todo = z.infer<typeof Todo>;
