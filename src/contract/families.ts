// A family is a session, the sessions that it started, and theirs in turn.
import { asyncIteratorObject, oc } from '@orpc/contract';
import * as z from 'zod';
import { MODES, STATES, WORK_OUTCOMES } from './choices.ts';
import { Done, SessionRef } from './fields.ts';
import { Todo } from './items.ts';
import { LIMITS } from './limits.ts';
import { routesUnder } from './route.ts';
import { Extras } from './sandboxes.ts';
import { NewSession, Session } from './sessions.ts';

const Report = z.object({
  outcome: z.enum(WORK_OUTCOMES),
  text: z.string().max(LIMITS.reportCharacters),
  at: z.number(),
});
export type Report = z.infer<typeof Report>;

const Child = z.object({
  /** Also that of its session. */
  id: z.string(),
  parentId: z.string(),
  title: z.string(),
  /** The call that started it, in its parent's conversation. */
  itemId: z.string().nullable(),
  /** `queued`: work for it waits for a turn. `gone`: it was deleted, or never started. */
  state: z.enum([...STATES, 'queued', 'gone']),
  /** How its last work ended, also if that was for the user and so made no report. */
  outcome: z.enum(WORK_OUTCOMES).optional(),
  /** It works, or has work or a report still to come. */
  isOpen: z.boolean(),
  /** What it does or waits for. */
  detail: z.string().nullable(),
  /** Null while it has no session. */
  place: z
    .object({
      kind: z.enum(['sandbox', 'worktree', 'folder']),
      host: z.string(),
      label: z.string(),
      branch: z.string().nullable(),
    })
    .nullable(),
  plan: z.array(Todo),
  /** The start of what it said when it last came to rest. */
  report: Report.nullable(),
  costUsd: z.number(),
});
export type Child = z.infer<typeof Child>;

const Suggestion = z.object({
  /** Also that of the session that it becomes. */
  id: z.string(),
  itemId: z.string().nullable(),
  title: z.string(),
  status: z.enum(['open', 'started', 'dismissed']),
  /** It would become a thread of the project. */
  isThread: z.boolean(),
});
export type Suggestion = z.infer<typeof Suggestion>;

const Family = z.object({
  /** With their own children, oldest first. */
  children: z.array(Child),
  suggestions: z.array(Suggestion),
  /** Of the session and those children. */
  costUsd: z.number(),
  /** The rest is of the whole family, also when a child is asked. */
  atOnce: z.number(),
  /** What counts towards the cap. */
  spentUsd: z.number(),
  spendCapUsd: z.number().nullable(),
  held: z.enum(['paused', 'spend-cap']).nullable(),
});
export type Family = z.infer<typeof Family>;

const FamilyUpdate = Family.extend({
  /** The first has every child. Later ones have only those that changed. */
  reset: z.boolean(),
  removed: z.array(z.string()),
});
export type FamilyUpdate = z.infer<typeof FamilyUpdate>;

const on = routesUnder('/sessions/{id}/family');

const SuggestionRef = SessionRef.extend({ suggestionId: z.string().min(1).max(100) });

export const families = {
  get: on('GET', '', 'The sessions that it started or suggested, and their cost')
    .input(SessionRef)
    .output(Family),

  watch: on('GET', '/events', 'The same, then its changes')
    .input(SessionRef)
    .output(asyncIteratorObject(FamilyUpdate)),

  stop: on('POST', '/stop', 'Stop it and all that it started or queued. No report wakes it')
    .input(SessionRef)
    .output(Family),

  stopChild: on('POST', '/children/{childId}/stop', 'Stop or unqueue one, which reports so')
    .input(SessionRef.extend({ childId: z.string().min(1).max(100) }))
    .output(Family),

  setCap: on('PATCH', '', "Change this family's spend cap. What it stopped goes on")
    .input(SessionRef.extend({ spendCapUsd: z.number().positive().max(LIMITS.goalCostUsd) }))
    .output(Family),

  startSuggestion: on('POST', '/suggestions/{suggestionId}/start', 'Start a suggested task, once')
    .input(SuggestionRef)
    .output(Suggestion),

  dismissSuggestion: on('POST', '/suggestions/{suggestionId}/dismiss', 'Dismiss a suggested task')
    .input(SuggestionRef)
    .output(Suggestion),
};

const Rest = Report.extend({
  /** Where its work is, as a sentence. */
  whereabouts: z.string().max(LIMITS.reportCharacters).nullable(),
  costUsd: z.number(),
});
export type Rest = z.infer<typeof Rest>;

/** What the hub alone asks of a host, about one session of a family. */
export const kin = {
  /** Where a session that it starts would work, with no more reach than it has. */
  nursery: oc.input(SessionRef).output(
    NewSession.pick({
      cwd: true,
      extraDirs: true,
      worktree: true,
      sandbox: true,
      model: true,
      effort: true,
      mode: true,
    }).extend({ only: Extras.optional() }),
  ),
  /**
   * How its work ended, with its answers `since` a time; null while any goes on. With
   * `release`, an idle process ends, and its sandbox soon after.
   */
  rest: oc
    .input(SessionRef.extend({ release: z.boolean(), since: z.number().optional() }))
    .output(Rest.nullable()),
  /** Stops its work and holds its queue. Its terminals and dev servers stay. */
  halt: oc.input(SessionRef).output(Done),
  /** From now on it has no wider mode than this. Null lifts the limit, and leaves its mode. */
  confine: oc.input(SessionRef.extend({ mode: z.enum(MODES).nullable() })).output(Session),
};
