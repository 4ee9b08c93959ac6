import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { EFFORTS, MODES, THREAD_GROUPS, WORK_OUTCOMES } from './choices.ts';
import {
  CommandId,
  Done,
  FolderPath,
  FolderRef,
  Handle,
  MessageText,
  QueryFlag,
} from './fields.ts';
import { Todo } from './items.ts';
import { LIMITS } from './limits.ts';
import { AttachmentIds } from './messages.ts';
import { route, routesUnder } from './route.ts';
import { SandboxWish } from './sandboxes.ts';
import { NewSession, Session } from './sessions.ts';

export const ProjectName = z
  .string()
  .normalize()
  .trim()
  .regex(/^\P{Cc}+$/u, 'A name is one line of text')
  .max(
    LIMITS.projectNameCharacters,
    `A name can have at most ${LIMITS.projectNameCharacters} characters`,
  );

const Instructions = z
  .string()
  // Trimming takes a byte order mark too.
  .overwrite((text) => text.replaceAll('\r\n', '\n').trim())
  .max(
    LIMITS.instructionCharacters,
    `Instructions can have at most ${LIMITS.instructionCharacters} characters`,
  );

const { connectors, skills, plugins, sites, presets, setup } = SandboxWish.required().shape;

/** What the user decides. Threads that have started keep what they started with. */
const ProjectSettings = z.object({
  name: ProjectName,
  instructions: Instructions,
  /** Of threads. The conversation is a session, with its own. */
  model: Session.shape.model,
  effort: z.enum(EFFORTS),
  /** These three are names from `sandboxes.offers`. */
  connectors,
  skills,
  plugins,
  sandbox: z.boolean().describe('Run threads in a sandbox whenever one is available'),
  /** These three are for sandboxes. Null leaves it to the host's sandbox settings. */
  sites: sites.nullable(),
  presets: presets.nullable(),
  setup,
  threadsAtOnce: z.int().min(1).max(LIMITS.threadsAtOnce),
  spendCapUsd: z.number().positive().max(LIMITS.goalCostUsd).nullable(),
  threadsPerDay: z.int().min(1).max(LIMITS.threadsPerDay).describe('In any 24 hours'),
});
export type ProjectSettings = z.infer<typeof ProjectSettings>;

const Folder = z.object({ host: Handle, cwd: FolderPath });
export type Folder = z.infer<typeof Folder>;

const Project = ProjectSettings.extend(Folder.shape).extend({
  id: z.string(),
  /** Its conversation. */
  sessionId: z.string(),
  createdAt: z.number(),
  paused: z.boolean(),
  /** Those that the user has allowed for working locally. */
  folders: z.array(Folder),
});
export type Project = z.infer<typeof Project>;

const Group = z.enum(THREAD_GROUPS);

/** What the threads of a project add up to. */
const Tally = z.object({
  counts: z.record(Group, z.number()),
  /** Of the conversation, the threads and their children. */
  costUsd: z.number(),
  /** In the last 24 hours. */
  startedToday: z.number(),
  /** Why no thread starts now, as a sentence. */
  held: z.string().nullable(),
});
export type Tally = z.infer<typeof Tally>;

const ProjectView = Project.extend(Tally.shape);
export type ProjectView = z.infer<typeof ProjectView>;

const Place = Folder.extend({
  kind: z.enum(['sandbox', 'worktree', 'folder']),
  /** Why it is not in a sandbox, as a sentence. */
  why: z.string().nullable(),
});
export type Place = z.infer<typeof Place>;

const Thread = z.object({
  /** Also that of its session. */
  id: z.string(),
  title: z.string(),
  group: Group,
  /** `queued`: it has no session yet. `gone`: its session was deleted, or never started. */
  state: z.enum([...Session.shape.state.options, 'queued', 'gone']),
  /** What it waits for, or why it failed. */
  detail: z.string().nullable(),
  place: Place,
  plan: z.array(Todo),
  /** The start of its last report. */
  report: z.object({ outcome: z.enum(WORK_OUTCOMES), text: z.string(), at: z.number() }).nullable(),
  costUsd: z.number(),
  /** The `start_thread` call in the conversation. Null if the user started it. */
  itemId: z.string().nullable(),
  createdAt: z.number(),
  lastActivityAt: z.number(),
});
export type Thread = z.infer<typeof Thread>;

const ProjectUpdate = z.object({
  /** It has every thread, newest first, as the first does. Others have only those that changed. */
  reset: z.boolean(),
  project: ProjectView,
  threads: z.array(Thread),
});
export type ProjectUpdate = z.infer<typeof ProjectUpdate>;

export const ProjectRef = z.object({
  project: z.string().min(1).max(300).describe("A project's name or id"),
});

const Trust = z.boolean().optional().describe('Trust the folder as it is now');

const NewProject = ProjectSettings.partial()
  .extend(FolderRef.shape)
  .extend({
    name: ProjectName,
    commandId: CommandId.optional(),
    mode: z.enum(MODES).optional().describe('Of the conversation. No thread has a wider one'),
    trust: Trust,
  });
export type NewProject = z.infer<typeof NewProject>;

const Locally = FolderRef.describe('Work in this folder, outside a sandbox. This allows it');

const NewThread = ProjectRef.extend({
  commandId: CommandId.optional(),
  title: NewSession.shape.title,
  text: z.string().regex(/\S/, 'Say what the thread is to do').max(LIMITS.agentMessageCharacters),
  locally: Locally.optional(),
  trust: Trust,
});
export type NewThread = z.infer<typeof NewThread>;

const LocalMessage = ProjectRef.extend({
  messageId: CommandId.optional(),
  text: MessageText,
  attachmentIds: AttachmentIds.optional(),
  locally: Locally,
  trust: Trust,
});
export type LocalMessage = z.infer<typeof LocalMessage>;

const onOne = routesUnder('/projects/{project}');

export const projects = {
  list: route('GET', '/projects', 'Projects, by name').output(z.array(ProjectView)),

  create: route(
    'POST',
    '/projects',
    "Make a project and its conversation. Threads get the user's model and effort",
  )
    .input(NewProject)
    .output(ProjectView),

  get: onOne('GET', '', 'One project').input(ProjectRef).output(ProjectView),

  update: onOne('PATCH', '', 'Change its settings')
    .input(ProjectRef.extend(ProjectSettings.partial().shape))
    .output(ProjectView),

  remove: onOne('DELETE', '', 'Delete it. Its conversation and threads stay, as archived sessions')
    .input(
      ProjectRef.extend({
        discard: QueryFlag.optional().describe('Go ahead though its memory and Library go with it'),
      }),
    )
    .output(Done),

  pause: onOne('POST', '/pause', 'Start no thread, and take nothing from schedules')
    .input(ProjectRef)
    .output(ProjectView),

  resume: onOne('POST', '/resume', 'Start what has waited').input(ProjectRef).output(ProjectView),

  watch: onOne('GET', '/events', 'The project and its threads, then their changes')
    .input(ProjectRef)
    .output(asyncIteratorObject(ProjectUpdate)),

  threads: onOne('GET', '/threads', 'Its threads, newest first')
    .input(ProjectRef)
    .output(z.array(Thread)),

  startThread: onOne('POST', '/threads', 'Start a thread without asking the conversation')
    .input(NewThread)
    .output(Thread),

  resolve: onOne('PATCH', '/threads/{thread}', 'Mark a thread resolved, or reopen it')
    .input(ProjectRef.extend({ thread: z.string().min(1).max(100), resolved: z.boolean() }))
    .output(Thread),

  sendLocally: onOne('POST', '/messages', 'Send a message whose threads work in a given folder')
    .input(LocalMessage)
    .output(z.object({ messageId: z.string() })),

  forgetFolder: onOne('POST', '/folders/forget', 'Let no new thread work in a folder')
    .input(ProjectRef.extend(FolderRef.shape))
    .output(ProjectView),
};
