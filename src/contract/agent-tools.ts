// The MCP server `ropewalk`, which every session has. The hub answers its calls.
import * as z from 'zod';
import { type SessionRole, THREAD_GROUPS } from './choices.ts';
import { MadeFiles } from './handover.ts';
import { Loan } from './lending.ts';
import { LIMITS } from './limits.ts';

export const AGENT_SERVER = 'ropewalk';

const Id = z.string().min(1).max(100).describe('A session id, or a unique prefix');
const ItemId = z.string().min(1).max(200);
const Words = z.string().trim().min(1).max(LIMITS.queryCharacters);
const Text = z.string().trim().min(1).max(LIMITS.agentMessageCharacters);
const Title = z.string().trim().min(1).max(LIMITS.titleCharacters);
const Task = z.object({
  title: Title,
  brief: Text.describe('All that it needs to know, since it does not see this conversation'),
});
const OtherMachines = z
  .boolean()
  .optional()
  .describe('Ask the user to include them, if a result says that they are left out');
const LibraryFile = z.object({ path: z.string().min(1).max(4096) });

interface AgentTool {
  description: string;
  input: z.ZodObject;
  /** It changes nothing, so Claude Code may run several at once. */
  onlyReads?: true;
  /** Who has it; by default every session. */
  roles?: (SessionRole | undefined)[];
}

const WORKERS: AgentTool['roles'] = [undefined, 'coordinator', 'child', 'thread'];

export const AGENT_TOOLS = {
  list_sessions: {
    description:
      "Lists the user's other sessions on all machines: every one that waits on the user, with " +
      'what for, and the 20 most recently active.',
    input: z.object({
      limit: z.int().min(1).max(LIMITS.mostListedSessions).optional().describe('In place of 20'),
      query: Words.optional().describe('Words of its title, folder or machine'),
      all: z.boolean().optional().describe('Also archived ones, and those outside this project'),
      otherMachines: OtherMachines,
    }),
    onlyReads: true,
  },

  read_session: {
    description: "Reads the end of another session's conversation, a page at a time.",
    input: z.object({
      id: Id,
      before: ItemId.optional().describe('For the page before this item'),
      item: ItemId.optional().describe('For one item in full'),
      offset: z.int().min(0).optional().describe('Where to go on in that item'),
    }),
    onlyReads: true,
  },

  search_sessions: {
    description: "Searches the text of the user's sessions, newest first.",
    input: z.object({
      query: Words.describe('Words that one message must all have; "quotes" make a phrase'),
      id: Id.optional().describe('Only in this session'),
      before: z.string().max(100_000).optional().describe('For the next page'),
      otherMachines: OtherMachines,
    }),
    onlyReads: true,
  },

  message_session: {
    description:
      'Sends another session a message, which it reads once it is free. It cannot approve or ' +
      'answer anything for the user. No reply comes unless you ask for one. Send no thanks.',
    input: z.object({ id: Id, text: Text }),
  },

  rename_session: { description: 'Renames a session.', input: z.object({ id: Id, title: Title }) },

  archive_session: {
    description: 'Archives a session that is at rest. The user may be asked first.',
    input: z.object({ id: Id }),
  },

  start_session: {
    description:
      'Starts a full session for one part of a job, when the user wants it split. It runs in ' +
      'parallel, and its report comes as a message. In a repository it gets a worktree of your ' +
      'last commit, so first commit what it needs.',
    input: Task,
    roles: WORKERS,
  },

  suggest_task: {
    description: 'Offers the user work that is outside your task. Only they can start it.',
    input: Task,
    roles: WORKERS,
  },

  start_thread: {
    description:
      'Starts a thread for one task. It works by itself, and its report comes as a message.',
    input: Task.extend({
      folder: z.string().max(4200).optional().describe('To work locally: an allowed folder'),
    }),
    roles: ['project'],
  },

  find_threads: {
    description: "Finds this project's threads, however old, with their last reports.",
    input: z.object({
      query: z.string().max(LIMITS.queryCharacters).optional().describe('Words, or an id'),
      group: z.enum(THREAD_GROUPS).optional(),
      skip: z.int().min(0).optional(),
    }),
    roles: ['project'],
  },

  remember: {
    description:
      "Saves a correction, preference or decision in the project's memory, which every later " +
      'thread starts with. Not for progress reports, and never for secrets.',
    input: z.object({
      text: Text.describe('A short note in Markdown that stands by itself'),
      replaces: z
        .array(z.int())
        .max(LIMITS.memoryEntries)
        .optional()
        .describe('The numbers of entries that it corrects or sums up'),
    }),
    roles: ['project', 'thread'],
  },

  list_library: {
    description: "Lists the project's files: those the user added, and those that threads made.",
    input: z.object({
      query: z.string().max(LIMITS.queryCharacters).optional().describe('Part of a path'),
      offset: z.int().min(0).optional(),
    }),
    roles: ['project', 'thread'],
  },

  read_library: {
    description: "Reads a text file in the project's Library.",
    input: LibraryFile.extend({ offset: z.int().min(0).optional().describe('In bytes') }),
    roles: ['project', 'thread'],
  },

  copy_from_library: {
    description: "Copies a file of any kind from the project's Library into your folder.",
    input: LibraryFile,
    roles: ['thread'],
  },
} satisfies Record<string, AgentTool>;

/** What a host itself asks of the hub for one of its sessions. Claude cannot call these. */
export const HOST_CALLS = {
  /** Its sandbox wants a file of a folder that is connected on another machine. */
  borrow: { input: Loan.extend({ host: z.string() }) },

  /** A project's conversation is about to take up a message. The answer is a `Digest`. */
  digest: { input: z.object({}) },

  /** A session of a project has made files. It comes before the report of that turn. */
  collect: { input: MadeFiles },
};

export const AGENT_CALLS = { ...AGENT_TOOLS, ...HOST_CALLS };
export type AgentCallName = keyof typeof AGENT_CALLS;
export type AgentInput<Name extends AgentCallName> = z.output<(typeof AGENT_CALLS)[Name]['input']>;

export const toolsOf = (role: SessionRole | undefined): [string, AgentTool][] =>
  Object.entries<AgentTool>(AGENT_TOOLS).filter(([, { roles }]) => roles?.includes(role) ?? true);

/** As Claude Code and permission rules name it. */
export const fullToolName = (name: string) => `mcp__${AGENT_SERVER}__${name}`;
