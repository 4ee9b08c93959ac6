import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { Done, FolderPath, HostRef, SessionRef } from './fields.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';

const Name = z.string().min(1).max(200);
const ModRef = HostRef.extend({ name: Name });

const ModFile = z.object({
  path: z.string(),
  bytes: z.number(),
  /** Null for what is not text, such as a sound. */
  text: z.string().nullable(),
});
export type ModFile = z.infer<typeof ModFile>;

const ModWish = z.object({
  from: FolderPath.describe(
    "A folder, a git URL (with #ref), GitHub's owner/repo, plugin@marketplace, or example:NAME",
  ),
  plugin: Name.optional().describe('Which one, where `from` is a marketplace'),
});
export type ModWish = z.infer<typeof ModWish>;

const Mod = z.object({
  /** Of one that Claude Code loads by itself, its id there. */
  name: z.string(),
  description: z.string(),
  version: z.string().nullable(),
  /** `claude-code`: Claude Code loads it by itself, so Ropewalk neither switches nor removes it. */
  keeper: z.enum(['ropewalk', 'claude-code']),
  /** Where it came from, in words. */
  origin: z.string(),
  /** Review this to update it. */
  wish: ModWish.nullable(),
  everywhere: z.boolean(),
  /** Projects in which it is otherwise. */
  exceptions: z.array(z.string()),
  /** Why the administrator's settings keep it from loading. */
  blocked: z.string().nullable(),
  /** The latest, since it was installed or the host started. */
  errors: z.array(z.object({ at: z.number(), sessionId: z.string(), text: z.string() })),
});
export type Mod = z.infer<typeof Mod>;

const Offer = z.object({ name: z.string(), description: z.string() });
export type ModOffer = z.infer<typeof Offer>;

const ModList = z.object({
  on: z.boolean(),
  /** Why no mod can be loaded here, such as a `claude` that is too old. */
  problem: z.string().nullable(),
  mods: z.array(Mod),
  examples: z.array(Offer),
});
export type ModList = z.infer<typeof ModList>;

const ModSource = z.object({ hash: z.string(), files: z.array(ModFile) });
export type ModSource = z.infer<typeof ModSource>;

const ModReview = ModSource.extend(Offer.shape).extend({
  origin: z.string(),
  /** Against the installed mod of that name, if there is one: the paths that differ. */
  changed: z.array(z.string()).nullable(),
  discardsEdits: z.boolean().optional().describe('The installed mod has edits that would be lost'),
});
export type ModReview = z.infer<typeof ModReview>;

const post = (path: string, summary: string) => route('POST', `/mods/${path}`, summary);

const InProject = { cwd: FolderPath.optional().describe("Only for this folder's project") };
const ListWish = HostRef.extend({
  cwd: FolderPath.optional().describe('Also those that Claude Code loads only in this folder'),
});

export const mods = {
  list: route('GET', '/mods', "A machine's mods").input(ListWish).output(ModList),

  watch: route('GET', '/mods/events', 'The same, at each change')
    .input(ListWish)
    .output(asyncIteratorObject(ModList)),

  source: route('GET', '/mods/source', "A mod's files")
    .input(ListWish.extend({ name: Name }))
    .output(ModSource),

  review: post(
    'review',
    'Fetch and validate a mod, and run none of it. A marketplace yields offers',
  )
    .input(HostRef.extend(ModWish.shape))
    .output(z.object({ review: ModReview.nullable(), offers: z.array(Offer) })),

  install: post('install', 'Install exactly what was reviewed. A new mod is switched on')
    .input(HostRef.extend({ hash: z.string().max(100), ...InProject }))
    .output(z.object({ name: z.string() })),

  edit: post('edit', 'Change a file of an installed mod, and reload it')
    .input(
      ModRef.extend({
        hash: z.string().max(100).describe('Of the source that was read'),
        path: FolderPath,
        text: z.string().max(LIMITS.modBytes),
      }),
    )
    .output(ModSource),

  switch: post('switch', 'Switch a mod on or off, everywhere or for a project')
    .input(ModRef.extend({ on: z.boolean(), ...InProject }))
    .output(Done),

  switchAll: post('switch-all', 'Allow mods on a machine, or switch them all off')
    .input(HostRef.extend({ on: z.boolean() }))
    .output(Done),

  switchSession: route('POST', '/sessions/{id}/mods', 'The same for one session')
    .input(SessionRef.extend({ on: z.boolean() }))
    .output(Done),

  remove: post('remove', 'Remove a mod').input(ModRef).output(Done),
};
