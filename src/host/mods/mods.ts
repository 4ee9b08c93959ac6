import { LIMITS } from '../../contract/limits.ts';
import type { Mod } from '../../contract/mods.ts';
import { oneLine } from '../../core/format.ts';
import { kitLoader } from '../../node/kit-loader.ts';
import { logFailure } from '../../node/log.ts';
import { TurnsByKey } from '../../node/turns.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import type { ModSet } from '../claude/mod-loader.ts';
import type { Host } from '../host.ts';
import { masked } from '../mod-safety/hidden-text.ts';
import { mayHaveMods } from '../mod-safety/placing.ts';
import { onModTrouble } from '../mod-ui/trouble.ts';
import type { SessionParts } from '../sessions/parts.ts';
import type { SessionRecord } from '../sessions/record.ts';
import { banOnSources } from './policy.ts';
import { folderOfMod, isOnIn, type ModRecord, ModStore, projectOf, type Wanting } from './store.ts';
import { modSupport } from './support.ts';

export const loadModKit = kitLoader<typeof import('./kit.ts')>('mods');

const ERRORS_KEPT = 10;
/** A session that does not answer must not hold up a change for the others. */
const PATIENCE_MS = 30_000;

const UNTRUSTED = "This session keeps its mods until you trust its folder's new settings.";
const LATER = 'The change to mods takes effect with the next message, once no work runs.';

/** Which mods each session has. Fetching, checking and installing them is in `kit.ts`. */
export class Mods {
  readonly store: ModStore;
  readonly changed = new Wakeup();
  readonly errors = new Map<string, Mod['errors']>();
  readonly #host: Host;
  readonly #turns = new TurnsByKey<ClaudeProcess>();
  #revision = 0;

  constructor(host: Host) {
    this.#host = host;
    this.store = new ModStore(host.db);
    if (process.env.ROPEWALK_MODS === 'off') this.store.areOff = true;
    onModTrouble(({ mod, sessionId, detail }) => this.noteError(mod, sessionId, detail));
  }

  /** `carry` puts a mod where the session's `claude` can read it, and yields that path. */
  async setFor(wanting: Wanting, carry?: (mod: ModRecord) => Promise<string>): Promise<ModSet> {
    const set: ModSet = { revision: this.#revision, mods: [], off: [] };
    if (wanting.modsOff || this.store.areOff) {
      const kit = await loadModKit();
      return { ...set, off: await kit.idsOfOwnMods(wanting.sandbox?.home ?? wanting.cwd) };
    }
    const wanted = this.store.all().filter((mod) => isOnIn(mod, projectOf(wanting)));
    if (wanted.length === 0) return set;

    const { managed, problem } = await modSupport();
    for (const mod of wanted) {
      const { name, hash } = mod;
      const ban = problem ?? banOnSources(managed, mod.sources);
      if (ban) set.problem = `${problem ? 'No mod is' : `The mod ${name} is not`} loaded. ${ban}`;
      else set.mods.push({ name, hash, path: (await carry?.(mod)) ?? folderOfMod(name) });
    }
    return set;
  }

  /** Whether a process that starts for `record` could have mods, Claude Code's own included. */
  mayLoadIn(record: SessionRecord): boolean {
    if (record.modsOff || this.store.areOff) return false;
    if (this.store.all().some((mod) => isOnIn(mod, projectOf(record)))) return true;
    // A sandbox's files cannot be read from here, so its last process decides.
    if (record.sandbox) return Boolean(record.screenedBy);
    return mayHaveMods({ cwd: record.cwd, plugins: [] });
  }

  /** Call after every change. Resolves once the running sessions have taken it up, or with false. */
  async spread(sessions = this.#host.sessions.runners): Promise<boolean> {
    this.#revision++;
    this.changed.notify();
    const reaching = sessions.map(async (session) => {
      const { slot } = session;
      if (slot.run && !(await this.catchUp(session, slot.run.process))) slot.isOutdated = true;
    });
    const patience = AbortSignal.timeout(PATIENCE_MS);
    const all = Promise.all([...reaching, this.#host.factory.spare.discard()]);
    await Promise.race([all, new Wakeup().next(patience)]);
    return !patience.aborted;
  }

  /** False if the session needs a new process for that, which it gets once no work would be lost. */
  catchUp(session: SessionParts, process: ClaudeProcess): Promise<boolean> {
    return this.#turns
      .take(process, () => this.#load(session, process))
      .catch((error: unknown) => {
        logFailure('Loading mods')(error);
        this.#tell(session, LATER);
        return false;
      });
  }

  noteError(plugin: string, sessionId: string, cause: string): void {
    const name = plugin.replace(/@.*/s, '');
    const { db, sessions } = this.#host;
    const text = oneLine(masked(db, sessions.recordOf(sessionId), cause), 500);
    // Claude Code repeats an error at each turn, and a sandbox could name any number of mods.
    const isKnown = this.errors.get(name)?.some((each) => each.text === text);
    if (isKnown || (this.errors.size > 2 * LIMITS.mods && !this.store.find(name))) return;
    const others = this.errors.get(name) ?? [];
    this.errors.set(name, [{ at: Date.now(), sessionId, text }, ...others].slice(0, ERRORS_KEPT));
    this.changed.notify();
  }

  async #load(session: SessionParts, process: ClaudeProcess): Promise<boolean> {
    const { record, place } = session;
    const { modLoader } = process;
    let isWhole = true;
    while (modLoader.current.revision !== this.#revision) {
      const set = await this.setFor(record, place.carryMod);
      if (!modLoader.differsFrom(set)) modLoader.current = set;
      // Reloading would also take up whatever the folder has come to bring.
      else if (place.isTrusted()) isWhole = await process.loadMods(set);
      else {
        this.#tell(session, UNTRUSTED);
        return false;
      }
    }
    this.#tell(session, isWhole ? modLoader.current.problem : LATER);
    return isWhole;
  }

  /** Once, and not again with each new process. */
  #tell(session: SessionParts, text: string | undefined): void {
    if (session.record.modNotice === text) return;
    session.record.modNotice = text;
    if (text) session.conversation.note(text);
    session.changed();
  }
}
