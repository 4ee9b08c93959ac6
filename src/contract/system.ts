import { asyncIteratorObject, oc } from '@orpc/contract';
import * as z from 'zod';
import { CREDENTIALS } from './choices.ts';
import { computer } from './computer.ts';
import { Done, FolderPath, HostRef } from './fields.ts';
import { HostStatus } from './hosts.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';
import { Session } from './sessions.ts';

export const Settings = z.strictObject({
  approvalTimeoutSeconds: z
    .number()
    .min(0)
    .max(LIMITS.timeoutSeconds)
    .describe('A permission request with no answer is denied after this long; 0 is never'),
  idleTimeoutSeconds: z
    .number()
    .min(0)
    .max(LIMITS.timeoutSeconds)
    .describe("An idle session's process is wound down after this long; 0 is never"),
  goalCheckSeconds: z
    .number()
    .min(0)
    .max(LIMITS.timeoutSeconds)
    .describe("A goal's check command is stopped, and fails, after this long; 0 is never"),
  snapshotMegabytes: z
    .number()
    .min(1)
    .describe('The disk that snapshots may take; past it the oldest are dropped'),
  keepAwake: z.boolean().describe('The computer does not go to sleep while work runs'),
  remoteControlNewSessions: z
    .boolean()
    .describe('Sessions started in Ropewalk have Remote Control on'),
  childDepth: z
    .int()
    .min(0)
    .max(LIMITS.childDepth)
    .describe('How many levels of sessions a session may have under it; 0 is none'),
  childrenAtOnce: z
    .int()
    .min(1)
    .max(LIMITS.threadsAtOnce)
    .describe("How many of a family's sessions work at once; the rest wait"),
  childrenSpendCapUsd: z
    .number()
    .min(0)
    .max(LIMITS.goalCostUsd)
    .describe('The sessions under one parent stop when they have cost this much; 0 is never'),
});
export type Settings = z.infer<typeof Settings>;

const Check = z.object({
  name: z.string(),
  status: z.enum(['ok', 'warning', 'error']),
  detail: z.string(),
  /** How to mend it. */
  fix: z.string().nullable(),
  /** Sessions run all the same, so the page does not bring it up. */
  minor: z.boolean().optional(),
  /** `machine.setAccount` resolves it. */
  needsCredentialChoice: z.boolean().optional(),
});
export type Check = z.infer<typeof Check>;

const HubStatus = z.object({
  version: z.string(),
  build: z.string(),
  pid: z.number(),
  url: z.string(),
  home: z.string(),
  /** The answers come from the demo's scripted model. */
  demo: z.boolean(),
  hosts: z.array(HostStatus),
});
export type HubStatus = z.infer<typeof HubStatus>;

const HookStatus = z.object({ installed: z.boolean(), file: z.string() });

const Account = z.object({ credential: z.enum(CREDENTIALS).nullable() });

export const machine = {
  ...computer,

  storage: route('GET', '/storage', 'The disk that Ropewalk uses')
    .input(HostRef)
    .output(z.array(z.object({ name: z.string(), detail: z.string(), bytes: z.number() }))),

  hooks: route('GET', '/hooks', "Whether terminal sessions' permission requests reach Ropewalk")
    .input(HostRef)
    .output(HookStatus),

  setHooks: route(
    'PUT',
    '/hooks',
    "Add Ropewalk's hook to the user's Claude Code settings, or take it out",
  )
    .input(HostRef.extend({ installed: z.boolean() }))
    .output(HookStatus),

  account: route('GET', '/account', 'Which credential was chosen; null until one is')
    .input(HostRef)
    .output(Account),

  setAccount: route('PUT', '/account', 'Choose between the subscription and ANTHROPIC_API_KEY')
    .input(HostRef.extend({ credential: z.enum(CREDENTIALS) }))
    .output(Account),

  doctor: route('GET', '/doctor', 'What is missing, and how to mend it')
    .input(HostRef)
    .output(z.array(Check)),
};

/** What only a hub says to a host. */
export const control = {
  configure: oc
    .input(z.object({ settings: Settings.strip(), startFolder: FolderPath.optional() }))
    .output(Done),
  /** Guard these sessions' transcripts against Claude Code's clean-up, or stop doing so. */
  keep: oc.input(z.object({ ids: z.array(z.string()), keep: z.boolean() })).output(Done),
  /** For archiving: ends those in which anything runs, and removes worktrees that hold no work. */
  end: oc
    .input(
      z.object({
        ids: z.array(z.string()),
        archived: z
          .array(z.string())
          .default([])
          .describe('Others that need their worktree no more'),
      }),
    )
    .output(z.array(Session)),
  /** Exit at the first moment when no work runs; or, with false, stay after all. */
  retire: oc
    .input(
      z.object({
        retiring: z.boolean(),
        forSuccessor: z.boolean().optional().describe('Stay if no hub is left to start the next'),
      }),
    )
    .output(Done),
  shutdown: oc.output(Done),
};

export const hub = {
  status: route('GET', '/status', 'The hub and its hosts').output(HubStatus),

  watch: route('GET', '/status/events', 'The status, then its changes').output(
    asyncIteratorObject(HubStatus),
  ),

  settings: route('GET', '/settings', 'Settings').output(Settings),

  configure: route('PATCH', '/settings', 'Change settings')
    .input(Settings.partial())
    .output(Settings),

  signInCode: route(
    'POST',
    '/sign-in-codes',
    'A code that signs one browser in, within two minutes',
  ).output(z.object({ code: z.string() })),

  stop: route('POST', '/stop', 'Stop the hub')
    .input(
      z
        .object({
          keepWork: z.boolean().optional().describe('Leave running turns alone'),
          everywhere: z.boolean().optional().describe('Also stop the work on ssh hosts'),
        })
        .default({}),
    )
    .output(Done),
};
