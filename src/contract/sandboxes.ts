import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { ENGINES, SITE_PRESETS } from './choices.ts';
import { Done, FolderPath, FolderRef, Handle, HostRef, QueryNumber, SessionRef } from './fields.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';

const Engine = z.enum(ENGINES);

const Site = z
  .string()
  .trim()
  .min(1)
  .max(300)
  .describe('`example.com`, `*.example.com` or an address, with `:port` if not 80 or 443');

const Reach = z.object({
  sites: z
    .array(Site)
    .max(LIMITS.sandboxSites, `A sandbox can have at most ${LIMITS.sandboxSites} sites`),
  presets: z.array(z.enum(SITE_PRESETS)).max(LIMITS.sandboxSites),
});
/** What a sandbox may connect to, besides the model. */
export type Reach = z.infer<typeof Reach>;

const Names = z.array(z.string().min(1).max(300)).max(200);
export const Extras = z.object({ skills: Names, plugins: Names, connectors: Names });
export type Extras = z.infer<typeof Extras>;

const Source = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('folder') }).describe('A copy of `cwd`'),
  z.object({
    kind: z.literal('git'),
    url: z.string().trim().min(1).max(2000),
    ref: z.string().trim().min(1).max(300).optional(),
  }),
  z.object({
    kind: z.literal('files'),
    files: z
      .array(z.object({ attachmentId: z.uuid(), path: z.string().min(1).max(1000) }))
      .max(LIMITS.sandboxUploads, `A sandbox can start with at most ${LIMITS.sandboxUploads} files`)
      .describe('From `messages.upload`, each with its relative path'),
  }),
]);
export type Source = z.infer<typeof Source>;

/** What is left out comes from the host's sandbox settings. */
export const SandboxWish = z
  .object({
    source: Source,
    engine: Engine,
    setup: z.string().max(LIMITS.setupCharacters).describe('A shell script, run in each fresh one'),
    ...Reach.shape,
    ...Extras.shape,
  })
  .partial();
export type SandboxWish = z.infer<typeof SandboxWish>;

export const SandboxState = z.object({
  engine: Engine,
  /** `reclaimed`: there is none now; a message, or `sandboxes.reopen`, starts a fresh one. */
  state: z.enum(['starting', 'running', 'saving', 'reclaimed']),
});
export type SandboxState = z.infer<typeof SandboxState>;

const Name = z.string().trim().min(1).max(300);

export const SandboxSettings = Reach.extend({
  engine: Engine,
  idleSeconds: z
    .number()
    .min(0)
    .max(LIMITS.timeoutSeconds)
    .describe('An idle sandbox is saved and deleted after this long; 0 is never'),
  cpus: z.number().min(0.1).max(1024),
  memoryMegabytes: z.int().min(256),
  processes: z.int().min(64),
  image: Name.nullable().describe('For containers and pods; built from the Containerfile'),
  runtimeClass: Name.nullable().describe('Such as kata or runsc, for containers and pods'),
  containerProgram: Name.nullable().describe('By default podman, else docker'),
  kubeContext: Name.nullable().describe("By default kubectl's current one"),
  kubeNamespace: Name,
});
export type SandboxSettings = z.infer<typeof SandboxSettings>;

const SandboxStatus = z.object({
  /** Why no sandbox can start with these settings. */
  problem: z.string().nullable(),
  engines: z.array(z.object({ name: Engine, problem: z.string().nullable() })),
  settings: SandboxSettings,
  /** What keys are stored for: `model`, or a site. */
  keys: z.array(z.string()),
});
export type SandboxStatus = z.infer<typeof SandboxStatus>;

const Refusal = z.object({
  site: z.string(),
  reason: z.string(),
  count: z.number(),
  at: z.number(),
});
export type Refusal = z.infer<typeof Refusal>;

const SandboxDetails = SandboxState.extend(Reach.shape)
  .extend(Extras.shape)
  .extend({
    /** What it started from: a folder, a repository's address, or "3 uploaded files". */
    origin: z.string(),
    /** The folders that Claude can ask for, through tools. */
    folders: z.array(z.string()),
    refusals: z.array(Refusal),
    savedAt: z.number().nullable(),
    /** Why the last start or save failed. */
    problem: z.string().nullable(),
  });
export type SandboxDetails = z.infer<typeof SandboxDetails>;

const Offer = z.array(z.object({ name: z.string(), description: z.string() }));

const ImportSource = z
  .string()
  .describe('Where the sandbox had the work, such as `branch main` or `stash 1a2b3c4d`');

const ImportResult = z.object({
  repository: z.string(),
  branch: z.string().describe('It has what the sandbox has checked out'),
  commit: z.string(),
  source: ImportSource.optional(),
  otherBranches: z
    .array(z.object({ branch: z.string(), commit: z.string(), source: ImportSource }))
    .optional()
    .describe("The work on the sandbox's other branches, stashes, worktrees and detached commits"),
  isUpToDate: z.boolean().optional().describe('No branch was made or moved'),
  leftOut: z.array(z.string()).describe('Changed, but on no branch; a download has them'),
});
export type ImportResult = z.infer<typeof ImportResult>;

const PATH = '/sessions/{id}/sandbox';

export const sandboxes = {
  status: route('GET', '/sandboxes', 'Whether sandboxes can start, and how')
    .input(HostRef)
    .output(SandboxStatus),

  configure: route('PATCH', '/sandboxes', 'Change the settings for new sandboxes')
    .input(HostRef.extend(SandboxSettings.partial().shape))
    .output(SandboxSettings),

  setKey: route(
    'PUT',
    '/sandboxes/keys',
    'Store a key that is added to requests as they leave; null removes it',
  )
    .input(
      HostRef.extend({
        name: Site.describe(
          '`model`, a git site such as `github.com`, or `SITE/PATH` for all below that',
        ),
        secret: z.string().trim().min(1).max(8000).nullable(),
      }),
    )
    .output(Done),

  offers: route(
    'GET',
    '/sandboxes/offers',
    'The skills, plugins and connectors that a sandbox can be given',
  )
    .input(FolderRef)
    .output(z.object({ skills: Offer, plugins: Offer, connectors: Offer })),

  admit: route(
    'POST',
    '/sandboxes/checks',
    'Refuse unknown extras and bad sites, and say why none could start on a folder',
  )
    .input(
      FolderRef.extend(Extras.partial().shape).extend({
        sites: Reach.shape.sites.optional(),
        start: z.boolean().optional().describe('Also look whether one could start now'),
      }),
    )
    .output(z.object({ problem: z.string().nullable() })),

  get: route('GET', PATH, "A session's sandbox").input(SessionRef).output(SandboxDetails),

  watch: route('GET', `${PATH}/events`, 'The same, at each change')
    .input(SessionRef)
    .output(asyncIteratorObject(SandboxDetails)),

  update: route('PATCH', PATH, 'Replace its sites, presets or connected folders, at once')
    .input(
      SessionRef.extend(Reach.partial().shape).extend({
        folders: z
          .array(FolderPath)
          .max(LIMITS.extraFolders)
          .optional()
          .describe('`NAME:/path` is on another machine'),
      }),
    )
    .output(SandboxDetails),

  reopen: route('POST', `${PATH}/reopen`, 'Start a fresh one with its work')
    .input(SessionRef)
    .output(SandboxDetails),

  bringHome: route(
    'POST',
    `${PATH}/branch`,
    "Put its work on branches of a repository on the session's host",
  )
    .input(
      SessionRef.extend({
        cwd: FolderPath.optional().describe('By default the folder that it started from'),
        branch: Name.optional(),
      }),
    )
    .output(ImportResult),

  download: route('GET', `${PATH}/download`, 'Its folder as a .tar.gz, in parts')
    .input(
      SessionRef.extend({
        stamp: Handle.optional().describe("The first part's; without it a new file is made"),
        from: QueryNumber.int().optional(),
      }),
    )
    .output(
      z.object({
        fileName: z.string(),
        stamp: z.string(),
        bytes: z.number(),
        base64: z.string(),
        next: z.number().nullable(),
        warnings: z.array(z.string()).optional().describe('Why a repository in it is disabled'),
      }),
    ),
};
