import { oneLine } from '../../core/format.ts';
import { logFailure } from '../../node/log.ts';
import { LongTimer } from '../../node/long-timer.ts';
import type { SandboxPlace } from './sandbox-place.ts';
import type { CloudSession } from './sandboxes.ts';
import { sandboxSettings } from './settings.ts';

/** A follow-up often comes at once, and a save would only slow it down. */
const SAVE_AFTER_MS = 5000;
/** Long enough for a parent's prompt follow-up. */
const RELEASED_MS = 10_000;
const MOST_NAMED = 20;
const NAMING_PATIENCE_MS = 15_000;

/** Saves a sandbox's work when it falls quiet, and reclaims it when it stays so. */
export class IdleWatch {
  readonly #session: CloudSession;
  readonly #place: SandboxPlace;
  readonly #saving = new LongTimer();
  readonly #reclaiming = new LongTimer();
  #quietSince = Infinity;
  #isSaveArmed = false;
  #isReleased = false;
  #uses = 0;

  constructor(session: CloudSession, place: SandboxPlace) {
    this.#session = session;
    this.#place = place;
  }

  /** The user did something in it. */
  noteUse(): void {
    this.#uses++;
    this.#isReleased = false;
    this.#quietSince = Infinity;
    this.#isSaveArmed = false;
    this.#arm();
  }

  /** It has done what another session asked, and goes soon unless it is used again. */
  release(): void {
    this.#isReleased = true;
    this.#arm();
  }

  react(): void {
    const { slot, record } = this.#session;
    // Kept current, since a crash leaves no time to ask.
    if (slot.run && !record.held) this.#name(slot.run.background.map((task) => task.description));
    this.#arm();
  }

  /** Adds what only the guest knows of to the work that is about to stop. */
  async noteRunning(): Promise<void> {
    const names = await this.#runningInside().catch(() => []);
    this.#name([...this.#session.record.sandbox.stopped, ...names]);
  }

  async #runningInside(): Promise<string[]> {
    const { id } = this.#session.record;
    const client = this.#place.inside?.guest.client;
    if (!client) return [];
    const options = { signal: AbortSignal.timeout(NAMING_PATIENCE_MS) };
    const [{ servers }, terminals] = await Promise.all([
      // A launch file with a mistake in it is no reason to forget the terminals.
      client.previews.list({ id }, options).catch(() => ({ servers: [] })),
      client.terminals.list({ id }, options),
    ]);
    const alive = servers.filter(({ state }) => state === 'running' || state === 'starting');
    return [
      ...alive.map(({ name }) => `the dev server "${name}"`),
      ...terminals.map(({ title }) => `a terminal with ${title}`),
    ];
  }

  #name(names: string[]): void {
    const kept = [...new Set(names)].slice(0, MOST_NAMED);
    this.#session.record.sandbox.stopped = kept.map((each) => oneLine(String(each), 200));
  }

  get #isQuiet(): boolean {
    const { isBusy, isBeingRewound, record, queue, slot } = this.#session;
    const isStarting = !slot.isVacant && !slot.run;
    const hasPrompt = !record.held && queue.prompts.length > 0;
    return !!this.#place.inside && !(isBusy || isBeingRewound || isStarting || hasPrompt);
  }

  /** Also with work in the background, which can go on for days. */
  #armSave(): void {
    const { slot, shell } = this.#session;
    const isResting = !!this.#place.inside && !slot.run?.turnOpen && shell.count === 0;
    if (isResting && this.#isSaveArmed) return;
    this.#isSaveArmed = isResting;
    this.#saving.set(isResting ? Date.now() + SAVE_AFTER_MS : null, () => {
      this.#save().catch(logFailure("Saving a sandbox's work"));
    });
  }

  #arm(): void {
    this.#armSave();
    if (!this.#isQuiet) {
      this.#quietSince = Infinity;
      this.#isReleased = false;
      this.#reclaiming.clear();
      return;
    }
    this.#quietSince = Math.min(this.#quietSince, Date.now());
    const chosenMs = sandboxSettings(this.#session.services.db).idleSeconds * 1000;
    const idleMs = this.#isReleased ? Math.min(chosenMs, RELEASED_MS) : chosenMs;
    this.#reclaiming.set(idleMs > 0 ? this.#quietSince + idleMs : null, () => {
      this.#reclaimIfIdle().catch(logFailure('Reclaiming a sandbox'));
    });
  }

  async #save(): Promise<void> {
    await (await this.#place.sandbox()).saveMeanwhile();
  }

  /** Work is never taken for idleness, however silent. A dev server is not work. */
  async #reclaimIfIdle(): Promise<void> {
    const { slot, shell } = this.#session;
    const [since, uses] = [this.#quietSince, this.#uses];
    const works = await Promise.all([
      this.#session.canWindDown().then((can) => !can),
      shell.hasOrphans(),
      this.#place.inside?.guest.channel.call('hasWork'),
    ]);
    if (works.includes(true)) return this.noteUse();
    await this.noteRunning();
    if (since !== this.#quietSince) return;
    await slot.windDown();
    const isWanted = () => uses !== this.#uses || !this.#isQuiet || !slot.isVacant;
    await (await this.#place.sandbox()).reclaim(isWanted);
  }
}
