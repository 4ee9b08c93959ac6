import * as z from 'zod';
import { Done, Handle, SessionRef } from './fields.ts';
import { LIMITS } from './limits.ts';
import { MOD_SITES } from './mod-sites.ts';
import { route } from './route.ts';

const Name = z.string().max(256);
const Site = z.enum(MOD_SITES);
const PageId = Name.describe('Made up by the caller, so that what a mod asks goes to one page');
const Text = z.string().max(LIMITS.modInputCharacters, {
  error: `A mod's field takes at most ${LIMITS.modInputCharacters} characters`,
});
const fitsAMod = z.refine((data) => JSON.stringify(data ?? null).length <= LIMITS.modCharacters, {
  error: `A mod is given at most ${LIMITS.modCharacters} characters at once`,
});
const Data = z.unknown().check(fitsAMod);
const Props = z.record(z.string(), z.unknown()).check(fitsAMod);

const ModPane = z.object({ id: Name, title: Name, mod: Name, closesOnEscape: z.boolean() });
export type ModPane = z.infer<typeof ModPane>;

/** Something that a mod wants of a page, which answers with `modUi.reply`. */
const Errand = z.object({
  id: z.string(),
  kind: z.enum(['copy', 'promptRead', 'promptFill', 'promptSuggest', 'readSelection']),
  text: z.string(),
  mode: z.string(),
});
export type Errand = z.infer<typeof Errand>;

const Reply = z.object({
  done: z.boolean(),
  text: z.string().max(LIMITS.modCharacters).optional(),
  cursor: z.int().min(0).optional(),
});
export type Reply = z.infer<typeof Reply>;

/** A mod has scrolled one of its drawings to a row, or has focused one of its elements. */
const Move = z.object({
  id: z.string(),
  site: Name,
  instance: Name,
  row: z.union([z.number(), z.literal('end')]).optional(),
  key: Name.optional(),
});
export type Move = z.infer<typeof Move>;

const Roster = z.object({
  panes: z.array(ModPane),
  shown: Name.nullable(),
  wantsFocus: Name.nullable(),
});
export type Roster = z.infer<typeof Roster>;

const ModState = Roster.extend({
  /** Pass it as `after` to wait for the next. */
  revision: z.string(),
  /** Stands for the process that runs the mods; null while there is none. */
  process: z.string().nullable(),
  /** By site. A change means that what was drawn there is out of date. */
  versions: z.record(z.string(), z.number()),
  /** Changes with the slash commands. */
  commands: z.number(),
  statuses: z.array(z.object({ mod: Name, text: z.string() })),
  toasts: z.array(z.object({ id: z.string(), mod: Name, text: z.string() })),
  errands: z.array(Errand),
  moves: z.array(Move),
});
export type ModState = z.infer<typeof ModState>;

const Place = z.object({
  site: Site,
  /** Which pane, message or call. */
  instance: Name,
  /** As Claude Code's mod API describes them for the site. */
  props: Props,
  viewport: z.object({ columns: z.int().positive(), rows: z.int().positive() }),
  /** How the last drawing was laid out, so that the mod can scroll it. */
  layout: z
    .object({
      rows: z.int().min(0),
      keyed: z
        .array(z.object({ plugin: Name, key: Name, top: z.int(), bottom: z.int() }))
        .max(LIMITS.modKeys),
    })
    .optional(),
});
export type Place = z.infer<typeof Place>;

const Drawing = z.object({
  /** Elements, as in Claude Code's mod API. One of type `engine` stands for the ordinary drawing. */
  tree: z.unknown(),
  /** What the ordinary drawing is to show, if a mod has changed that. */
  props: Props.optional(),
  mods: z.array(Name),
  /** By mod, the hash of the code that its `Client` elements run. */
  clients: z.record(Name, Name),
  /** Why the mods could not draw it. */
  problem: z.string().optional(),
});
export type Drawing = z.infer<typeof Drawing>;

const Gesture = z.discriminatedUnion('type', [
  z.object({ type: z.literal('press'), href: z.string().max(2048).optional() }),
  z.object({ type: z.literal('input'), kind: z.enum(['change', 'submit']), value: Text }),
  z.object({ type: z.literal('select'), value: Text }),
]);
export type Gesture = z.infer<typeof Gesture>;

const InDrawing = SessionRef.extend({
  page: PageId,
  place: Place,
  /** The one that drew it. */
  process: Handle,
  mod: Name,
});

const Act = InDrawing.extend({ key: Name, handle: z.int(), gesture: Gesture });
export type Act = z.infer<typeof Act>;

const ClientEvent = InDrawing.extend({
  key: Name,
  module: z.string().max(4096),
  event: z.discriminatedUnion('type', [
    z.object({ type: z.literal('post'), data: Data }),
    z.object({ type: z.literal('gesture'), element: Name, gesture: Gesture }),
    z.object({ type: z.literal('fault'), phase: z.enum(['load', 'render', 'run']), reason: Text }),
  ]),
});
export type ClientEvent = z.infer<typeof ClientEvent>;

export const ClientCode = z.object({
  modules: z.array(z.object({ module: z.string(), entry: z.string(), component: z.string() })),
  runtime: z.string(),
  limits: z.record(z.string(), z.number()),
  files: z.array(z.object({ key: z.string(), source: z.string().max(LIMITS.modCharacters) })),
});
export type ClientCode = z.infer<typeof ClientCode>;

const post = (path: string, summary: string) =>
  route('POST', `/sessions/{id}/mod-ui/${path}`, summary);

/** What a session's mods show. Only a gesture starts a process for it. */
export const modUi = {
  state: route(
    'GET',
    '/sessions/{id}/mod-ui',
    "The mods' status lines, toasts and panes. With `after`, waits for a change",
  )
    .input(SessionRef.extend({ after: Handle.optional(), page: PageId.optional() }))
    .output(ModState),

  draw: post('drawings', 'Have the mods draw one place. Null while the session has no process')
    .input(SessionRef.extend({ place: Place }))
    .output(Drawing.nullable()),

  act: post('gestures', 'Press, type or pick in a drawing. A CONFLICT if it reached no mod')
    .input(Act)
    .output(Done),

  pane: post('panes', "Show, focus, leave or close a mod's pane. The mod can keep it open")
    .input(SessionRef.extend({ pane: Name, action: z.enum(['show', 'focus', 'blur', 'close']) }))
    .output(Done),

  reply: post('replies', 'Answer what a mod has asked of a page')
    .input(SessionRef.extend({ errand: Handle, reply: Reply }))
    .output(Done),

  clientCode: post('client-code', "The modules behind a mod's Client elements")
    .input(SessionRef.extend({ mod: Name }))
    .output(ClientCode),

  clientEvent: post('client-events', 'Tell the mods what happened in a Client element')
    .input(ClientEvent)
    .output(z.object({ props: Data.optional(), reached: Data.optional() })),
};
