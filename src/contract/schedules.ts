import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { EFFORTS, MODES } from './choices.ts';
import { CommandId, Done, FolderPath, Handle } from './fields.ts';
import { GoalInput } from './goals.ts';
import { LIMITS } from './limits.ts';
import { route, routesUnder } from './route.ts';
import { Session } from './sessions.ts';

const TimeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'Give a time such as 09:30');

const When = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('manual') }),
  z.object({
    kind: z.literal('once'),
    at: z
      .string()
      .regex(/^\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?$/, 'Give a day and time such as 2030-01-31T09:30')
      .describe("On the clocks of the task's time zone"),
  }),
  z.object({ kind: z.literal('hourly'), minute: z.int().min(0).max(59) }),
  z.object({ kind: z.literal('daily'), time: TimeOfDay }),
  z.object({ kind: z.literal('weekdays'), time: TimeOfDay }),
  z.object({
    kind: z.literal('weekly'),
    day: z.int().min(0).max(6).describe('0 is Sunday'),
    time: TimeOfDay,
  }),
  z.object({ kind: z.literal('cron'), expression: z.string().trim().max(LIMITS.cronCharacters) }),
]);
export type When = z.infer<typeof When>;

const Timing = z.object({
  when: When,
  timeZone: z.string().min(1).max(100).describe('Such as Europe/Paris'),
});
export type Timing = z.infer<typeof Timing>;

const { scheduleNameCharacters, schedulePromptCharacters } = LIMITS;

/** What the user decides. A model, effort or mode of null is left to their Claude Code settings. */
const Task = Timing.extend({
  name: z
    .string()
    .normalize()
    .trim()
    .regex(/^\P{Cc}+$/u, 'A name is one line of text')
    .max(scheduleNameCharacters, `A name can have at most ${scheduleNameCharacters} characters`),
  prompt: z.string().regex(/\S/, 'The prompt is empty').max(schedulePromptCharacters),
  host: Handle,
  cwd: FolderPath,
  model: Session.shape.model.nullable(),
  effort: z.enum(EFFORTS).nullable(),
  mode: z.enum(MODES).nullable(),
  worktree: z.boolean().describe('Each run works in a new worktree'),
  goal: GoalInput.nullable(),
  project: z
    .string()
    .min(1)
    .max(300)
    .nullish()
    .describe("Post the prompt into this project's conversation, instead of starting a session"),
});
export type Task = z.infer<typeof Task>;

const Run = z.object({
  id: z.string(),
  at: z.number(),
  cause: z.enum(['time', 'catch-up', 'manual', 'api', 'github']),
  /** The time that it stands for; of a catch-up, the first that was missed. */
  dueAt: z.number().nullable(),
  /** GitHub's, such as "pull_request.opened". */
  event: z.string().nullable(),
  /** Once it is `started`, its session tells the rest. `failed`: it could not start. */
  status: z.enum(['waiting', 'starting', 'started', 'skipped', 'failed']),
  /** Why it was skipped, or failed. */
  reason: z.string().nullable(),
  /** Skips in a row that have the same cause and reason are one entry. */
  count: z.number(),
  sessionId: z.string().nullable(),
});
export type Run = z.infer<typeof Run>;

const Events = z
  .array(
    z
      .string()
      .regex(/^[a-z0-9_]{1,60}(\.[\w-]{1,100})?$/, 'Name an event like push or issues.opened'),
  )
  .max(LIMITS.webhookFilters)
  .describe('Such as push or pull_request.opened. With none, every event starts a run');

const AnyAuthor = z
  .boolean()
  .optional()
  .describe('In a public repository, also accept events from people with no rights in it');

const Schedule = Task.extend({
  id: z.string(),
  paused: z.boolean(),
  nextRunAt: z.number().nullable(),
  lastRun: Run.nullable(),
  /** Why its last attempted run could not start. Null once one starts, or while it is paused. */
  failure: z.string().nullable().optional(),
  /** Of the last run that started. */
  lastSessionId: z.string().nullable(),
  /** Set while the task has a token. */
  api: z.object({ url: z.string() }).nullable(),
  github: z
    .object({
      url: z.string(),
      events: Events,
      anyAuthor: AnyAuthor,
      /** The last delivery that was rightly signed, and what became of it. */
      last: z.object({ at: z.number(), event: z.string(), outcome: z.string() }).nullable(),
    })
    .nullable(),
});
export type Schedule = z.infer<typeof Schedule>;

const FailedTask = z.object({ id: z.string(), name: z.string(), failure: z.string() });
export type FailedTask = z.infer<typeof FailedTask>;

const Ref = z.object({ schedule: Handle.min(1).describe("A task's name or id") });

const Change = Task.partial().extend({
  trust: z.boolean().optional().describe('Trust the folder as it is now'),
});
export type TaskChange = z.infer<typeof Change>;

const NewTask = Change.extend(Task.pick({ name: true, prompt: true }).shape).extend({
  commandId: CommandId.optional(),
  paused: z.boolean().optional(),
});
export type NewTask = z.infer<typeof NewTask>;

const onOne = routesUnder('/schedules/{schedule}');

export const schedules = {
  list: route('GET', '/schedules', 'Scheduled tasks, by name').output(z.array(Schedule)),

  watch: route('GET', '/schedule-events', 'That list, after every change').output(
    asyncIteratorObject(z.array(Schedule)),
  ),

  watchFailing: route(
    'GET',
    '/schedule-failures',
    'How many tasks that are not paused could not start their last run',
  ).output(asyncIteratorObject(z.number())),

  watchFailures: route(
    'GET',
    '/schedule-failure-events',
    'Those tasks with their reasons, after every change',
  ).output(asyncIteratorObject(z.array(FailedTask))),

  preview: route('POST', '/schedule-preview', 'The next times of a timing')
    .input(Timing)
    .output(z.array(z.number())),

  create: route('POST', '/schedules', "Add a task; by default a manual one, in the hub's time zone")
    .input(NewTask)
    .output(Schedule),

  get: onOne('GET', '', 'One task').input(Ref).output(Schedule),

  update: onOne('PATCH', '', 'Change a task').input(Ref.extend(Change.shape)).output(Schedule),

  remove: onOne('DELETE', '', 'Delete a task and its run history; its sessions stay')
    .input(Ref)
    .output(Done),

  pause: onOne('POST', '/pause', 'Let neither its times nor its triggers start it')
    .input(Ref)
    .output(Schedule),

  resume: onOne('POST', '/resume', 'Go on, with no catch-up for the pause')
    .input(Ref)
    .output(Schedule),

  run: onOne('POST', '/runs', 'Run it now, unless its last run is still going')
    .input(Ref.extend({ commandId: CommandId.optional() }))
    .output(Session),

  runs: onOne('GET', '/runs', 'Its runs, newest first, with their sessions as they are now')
    .input(Ref)
    .output(z.array(Run.extend({ session: Session.nullable() }))),

  issueToken: onOne('POST', '/token', 'Make the token that triggers it, in place of any other')
    .input(Ref)
    .output(z.object({ url: z.string(), token: z.string() })),

  revokeToken: onOne('DELETE', '/token', 'Take its token away').input(Ref).output(Done),

  setWebhook: onOne('PUT', '/webhook', 'Let GitHub trigger it, or change on which events')
    .input(
      Ref.extend({
        events: Events.optional(),
        anyAuthor: AnyAuthor,
        newSecret: z.boolean().optional(),
      }),
    )
    .output(
      z.object({
        url: z.string(),
        events: Events,
        anyAuthor: AnyAuthor,
        /** Only when it was made just now. */
        secret: z.string().nullable(),
      }),
    ),

  removeWebhook: onOne('DELETE', '/webhook', 'Refuse deliveries from GitHub')
    .input(Ref)
    .output(Done),
};
