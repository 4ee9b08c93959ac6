import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { EFFORTS, MODES, ORIGINS, SESSION_ROLES, STATES, WORK_OUTCOMES } from './choices.ts';
import {
  CommandId,
  Done,
  FolderPath,
  FolderRef,
  Handle,
  MessageText,
  QueryFlag,
  QueryNumber,
  SessionRef,
} from './fields.ts';
import { Goal, GoalInput } from './goals.ts';
import { Todo } from './items.ts';
import { LIMITS } from './limits.ts';
import { AttachmentIds } from './messages.ts';
import { PendingRequest } from './requests.ts';
import { route } from './route.ts';
import { SandboxState, SandboxWish } from './sandboxes.ts';

const Choices = z.object({
  /** A `value` of the catalog's models, or any model name. */
  model: z.string().min(1).max(300),
  effort: z.enum(EFFORTS),
  mode: z.enum(MODES),
});
export type Choices = z.infer<typeof Choices>;

const Timer = z.object({
  id: z.string(),
  /** What Claude is told when it fires. Empty if unknown. */
  prompt: z.string(),
  recurring: z.boolean(),
  /** Null if Claude Code did not say. */
  nextFireAt: z.number().nullable(),
});
export type Timer = z.infer<typeof Timer>;

export const Session = Choices.extend({
  id: z.string(),
  claudeSessionId: z.string(),
  title: z.string(),
  /** Where it works: the project, or "project · worktree". */
  label: z.string(),
  /** The project's folder: `cwd`, or for a worktree that of its project. */
  project: z.string(),
  cwd: z.string(),
  extraDirs: z.array(z.string()),
  /** The user has switched mods off for it. */
  modsOff: z.boolean().optional(),
  branch: z.string().nullable(),
  host: z.string(),
  /** Of a cloud session, whose `cwd` is a path inside its sandbox. */
  sandbox: SandboxState.nullable().default(null),
  /** The session that started it. The hub sets this, and the next two. */
  parentId: z.string().nullable(),
  role: z.enum(SESSION_ROLES).nullable().default(null),
  /** Of a project's conversation, its threads and their children. */
  projectId: z.string().nullable().default(null),
  /** While it waits for its children. `state` then never says that it has finished. */
  family: z.object({ isMoving: z.boolean(), ownState: z.enum(STATES) }).optional(),
  archived: z.boolean(),
  pinned: z.boolean(),
  sectionId: z.string().nullable(),
  /** Remote devices can see and drive it. The hub sets this. */
  remoteControl: z.boolean().default(false),
  origin: z.enum(ORIGINS),
  state: z.enum(STATES),
  /** The state was read from the transcript alone, so it is `working`, `done` or `idle`. */
  derived: z.boolean(),
  /** On the live board: it has a process, here or elsewhere, or is open in the desktop app. */
  live: z.boolean(),
  /** Why it takes no message here, as a sentence. A fork of it does. */
  readOnly: z.string().nullable(),
  /** What `sessions.showInApp` does: open this very conversation, or only raise the app. */
  desktop: z.enum(['link', 'raise']).nullable(),
  /** The desktop app runs it on another machine. */
  remote: z.boolean(),
  /** Can be empty for a session that needs you elsewhere; `activity` then says for what. */
  pending: z.array(PendingRequest),
  goal: Goal.nullable(),
  /** Of a project's thread, whose card shows it. */
  plan: z.array(Todo).optional(),
  /** Of a child or a thread: its last message came from a person, so no report tells of its end. */
  answersUser: z.boolean().optional(),
  /** A usage limit stopped it, and it goes on by itself at this time. */
  continuesAt: z.number().nullable().default(null),
  /** The model that Claude Code last said it uses. */
  actualModel: z.string().nullable(),
  /** The account that its last process used, in words. */
  account: z.string().optional(),
  /** Why the state is `failed`. */
  failure: z.string().nullable(),
  /** How its last work ended, read or not. Absent while work goes on, or if that is unknown. */
  outcome: z.enum(WORK_OUTCOMES).optional(),
  /** What a working session does besides answering: "Compacting", "Retrying", "Stopping". */
  activity: z.string().nullable(),
  background: z.array(z.object({ id: z.string(), description: z.string() })),
  /** Wakeups and cron jobs that Claude has set in its process. Absent if there are none. */
  timers: z.array(Timer).optional(),
  queued: z.number(),
  /** Messages that the hub holds for its host, beside `queued`. `messages.queue` lists them. */
  waiting: z
    .object({
      count: z.number(),
      /** Why the host refused the first of them. */
      problem: z.string().nullable(),
      changedAt: z.number(),
      /** The host has no such session, or not yet: these messages are all there is of it. */
      isAll: z.boolean(),
    })
    .optional(),
  /** Set if its mods show anything: the sites that they draw. `modUi.state` has the rest. */
  modUi: z.object({ sites: z.array(z.string()) }).optional(),
  /** Of its `claude`, while one runs. */
  pid: z.number().nullable(),
  turnStartedAt: z.number().nullable(),
  lastActivityAt: z.number(),
  /** Session totals. `workMs` counts finished turns only. */
  usage: z.object({ tokens: z.number(), costUsd: z.number(), workMs: z.number() }),
});
export type Session = z.infer<typeof Session>;
export type WorkOutcome = NonNullable<Session['outcome']>;

export const HistoryProgress = z.object({
  /** Every transcript has been found. */
  listed: z.boolean(),
  /** From 0 to 1. Search and usage cover only this share of the history so far. */
  indexed: z.number(),
});
export type HistoryProgress = z.infer<typeof HistoryProgress>;

const SessionsUpdate = z.object({
  /** A listing of every session begins, the most wanted first. It can take several updates. */
  reset: z.boolean(),
  /** That listing ends here: forget the sessions that no update has named since it began. */
  complete: z.boolean(),
  sessions: z.array(Session),
  removed: z.array(z.string()),
  history: HistoryProgress,
});
export type SessionsUpdate = z.infer<typeof SessionsUpdate>;

const Catalog = z.object({
  models: z.array(
    z.object({
      value: z.string(),
      label: z.string(),
      description: z.string(),
      /** The full name that `value` stands for. */
      resolved: z.string().nullable(),
      efforts: z.array(z.enum(EFFORTS)),
    }),
  ),
  commands: z.array(
    z.object({ name: z.string(), description: z.string(), argumentHint: z.string() }),
  ),
  /** What a new session in this folder gets unless the user chooses. */
  defaults: Choices,
});
export type Catalog = z.infer<typeof Catalog>;

const Title = z
  .string()
  .trim()
  .min(1)
  .max(LIMITS.titleCharacters, `A title can have at most ${LIMITS.titleCharacters} characters`);

const ExtraDirs = z
  .array(FolderPath)
  .max(LIMITS.extraFolders, `A session can have at most ${LIMITS.extraFolders} extra folders`);

export const NewSession = FolderRef.extend(Choices.partial().shape).extend({
  /** Also the id of the first message. */
  commandId: CommandId.optional(),
  sessionId: z.uuid().optional().describe('The id that it is to have'),
  text: MessageText.optional(),
  attachmentIds: AttachmentIds.optional(),
  goal: GoalInput.optional().describe('Work until it is met; `text`, if given, is the task'),
  extraDirs: ExtraDirs.optional(),
  title: Title.optional(),
  trust: z.boolean().optional().describe('Trust the folders as they are now'),
  worktree: z.boolean().optional().describe("Work in a new worktree of the folder's repository"),
  mods: z.boolean().optional().describe('False starts it with mods off'),
  sandbox: SandboxWish.optional().describe('Work in a sandbox, by default on a copy of the folder'),
});

const act = (verb: string, summary: string) =>
  route('POST', `/sessions/{id}/${verb}`, summary).input(SessionRef).output(Session);

const watch = route('GET', '/events', 'The session list, then its changes').output(
  asyncIteratorObject(SessionsUpdate),
);

/** The host's part. */
export const sessions = {
  watch,

  create: route('POST', '/sessions', 'Start a session').input(NewSession).output(Session),

  prepare: route(
    'POST',
    '/prepare',
    'Warm up Claude Code for a new session in a folder, and list what it offers',
  )
    .input(
      FolderRef.extend({
        extraDirs: ExtraDirs.optional(),
        sandbox: z
          .boolean()
          .optional()
          .describe("For a cloud session: nothing of the folder's runs"),
      }),
    )
    .output(Catalog),

  warm: route(
    'POST',
    '/sessions/{id}/warm',
    "Start the session's Claude Code ahead of a message, and list what it offers",
  )
    .input(SessionRef)
    .output(Catalog),

  get: route('GET', '/sessions/{id}', 'One session').input(SessionRef).output(Session),

  update: route('PATCH', '/sessions/{id}', 'Change the title, model, effort, mode or extra folders')
    .input(
      SessionRef.extend(Choices.partial().shape).extend({
        title: Title.optional(),
        extraDirs: ExtraDirs.optional(),
      }),
    )
    .output(Session),

  fork: route(
    'POST',
    '/sessions/{id}/fork',
    'Copy a session under a new id, whole or up to an item',
  )
    .input(
      SessionRef.extend({
        commandId: CommandId.optional(),
        cwd: FolderPath.optional().describe(
          "Where the copy works; by default in the original's folder",
        ),
        at: Handle.optional().describe('The last item to keep'),
        before: Handle.optional().describe('Or the first item to leave out'),
        worktree: z
          .boolean()
          .optional()
          .describe('Work in a new worktree, with the files as they were then'),
      }),
    )
    .output(Session),

  interrupt: route('POST', '/sessions/{id}/interrupt', 'Stop the turn; queued messages then run')
    .input(
      SessionRef.extend({
        keepBackground: z
          .boolean()
          .optional()
          .describe(
            'If no turn runs, leave background tasks and timers running instead of stopping them',
          ),
      }),
    )
    .output(Session),
  end: act('end', 'Stop the turn and every process; queued messages are held'),

  markSeen: route('POST', '/sessions/{id}/seen', 'Mark it read, or unread')
    .input(SessionRef.extend({ unread: z.boolean().optional() }))
    .output(Done),

  handOver: route(
    'POST',
    '/sessions/{id}/hand-over',
    'End its process here, and say how to continue it in a terminal',
  )
    .input(SessionRef)
    .output(
      z.object({
        cwd: z.string(),
        program: z.string(),
        args: z.array(z.string()),
        env: z.record(z.string(), z.string()),
        /** All of that as one line to paste into a shell. */
        command: z.string(),
      }),
    ),

  showInApp: route('POST', '/sessions/{id}/show-in-app', 'Bring it up in the Claude desktop app')
    .input(SessionRef)
    .output(Done),

  remove: route(
    'DELETE',
    '/sessions/{id}',
    'End it and move its transcripts to the trash; `trash.restore` undoes that',
  )
    .input(SessionRef)
    .output(Done),
};

/** What the hub answers from its list of every host's sessions. */
export const sessionList = {
  list: route('GET', '/sessions', 'Recent and live sessions, newest first')
    .input(z.object({ all: QueryFlag.optional() }))
    .output(z.array(Session)),

  coordinate: route(
    'POST',
    '/coordinators',
    'Start and pin a session that keeps track of the others',
  )
    .input(
      NewSession.pick({ commandId: true, text: true, title: true }).extend(Choices.partial().shape),
    )
    .output(Session),

  file: route(
    'PATCH',
    '/sessions',
    'Pin, archive or file sessions, or switch Remote Control. Archiving ends those that run here',
  )
    .input(
      z.object({
        ids: z.array(SessionRef.shape.id).min(1).max(LIMITS.sessionIds),
        pinned: z.boolean().optional(),
        archived: z.boolean().optional(),
        sectionId: Handle.nullable().optional(),
        remoteControl: z.boolean().optional(),
      }),
    )
    .output(z.array(Session)),

  wait: route('GET', '/sessions/{id}/wait', 'Wait until it needs you or has nothing left to run')
    .input(SessionRef.extend({ timeoutSeconds: QueryNumber.optional() }))
    .output(z.object({ session: Session, timedOut: z.boolean() })),
};
