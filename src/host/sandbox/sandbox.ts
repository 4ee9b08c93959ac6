import { randomUUID } from 'node:crypto';
import { LIMITS } from '../../contract/limits.ts';
import type { SandboxState } from '../../contract/sandboxes.ts';
import { messageOf } from '../../core/format.ts';
import { logFailure } from '../../node/log.ts';
import { Turns } from '../../node/turns.ts';
import { interpreterFor } from '../processes/shell.ts';
import { copyExtras } from './connectors/copy-extras.ts';
import { ENGINE_BY_NAME } from './engines/all.ts';
import type { Box, BoxSpec } from './engines/engine.ts';
import { Guest } from './guest.ts';
import { layoutOf } from './layout.ts';
import { Mirror } from './mirror.ts';
import { Filter } from './network/filter.ts';
import { modelProblem } from './network/keys.ts';
import {
  type Reopening,
  reportOmittedCredentials,
  tell,
  tellProblem,
  tellRefusal,
  tellReopened,
} from './notices.ts';
import type { CloudSession } from './sandboxes.ts';
import { sandboxSettings } from './settings.ts';
import { noteSetUp, restore, save, seed, type Workplace } from './work/work.ts';

export interface Inside {
  guest: Guest;
  mirror: Mirror;
  workplace: Workplace;
  /** Resolves once the set-up script has ended. */
  setUp?: Promise<unknown>;
}

/** One try at starting. Once it is called off, a wish for a sandbox makes another. */
interface Attempt {
  outcome: Promise<Inside>;
  guest?: Guest;
  isCalledOff?: boolean;
}

/** The life of a session's sandboxes, one after another. None is destroyed before it is saved. */
export class Sandbox {
  /** Set while it runs. */
  inside: Inside | undefined;
  readonly #session: CloudSession;
  readonly #turns = new Turns();
  #starting: Attempt | undefined;
  #filter: Filter | undefined;
  #box: Box | undefined;
  /** The last one that was attached. */
  #guest: Guest | undefined;
  /** Why no guest may be attached now. */
  #overdue: string | undefined;

  constructor(session: CloudSession) {
    this.#session = session;
  }

  /** Rejects with the cause. */
  start(): Promise<Inside> {
    if (this.inside) return Promise.resolve(this.inside);
    if (this.#starting) return this.#starting.outcome;
    if (this.#record.state === 'reclaimed') this.#enter('starting');
    const attempt: Attempt = { outcome: this.#turns.take(() => this.#start(attempt)) };
    this.#starting = attempt;
    return attempt.outcome;
  }

  /** The one that runs or is starting. It starts none. */
  async current(): Promise<Inside | undefined> {
    return this.inside ?? this.#starting?.outcome;
  }

  /** Ending the session must not wait for a clone that takes minutes, or for a frozen guest. */
  callOff(): void {
    this.inside?.guest.endIfFrozen();
    if (!this.#starting) return;
    this.#starting.isCalledOff = true;
    void this.#starting.guest?.end();
    this.#starting = undefined;
  }

  /** A guest can make its save last for ever. Its files stay, for the next one. */
  giveUp(afterSeconds: number): void {
    this.#overdue = `It did not finish within ${afterSeconds} seconds, which is the limit.`;
    this.#guest?.cutOff(this.#overdue);
  }

  /** Call when its sites have changed. */
  recheck(): void {
    this.#filter?.recheck();
  }

  /** So that little is lost should the sandbox vanish, as a pod can. */
  saveMeanwhile(): Promise<void> {
    return this.#inTime(async () => {
      if (this.inside) await this.#save(this.inside, false);
    });
  }

  /** Saves and destroys it, unless it `isWanted` by then. One that cannot be saved is kept. */
  reclaim(isWanted = () => false): Promise<void> {
    return this.#inTime(async () => {
      await this.#session.madeFiles.gather();
      if (isWanted() || (this.#record.box === 'none' && !this.inside)) return;
      let { inside } = this;
      this.inside = undefined;
      this.#enter('saving');
      try {
        await this.#session.loadConversation();
        this.#box ??= await this.#engine.find(this.#spec);
        if (this.#box && this.#record.box === 'filled') {
          // A new guest can save what one that has died or frozen cannot.
          if (!inside || !(await inside.guest.stopWork())) inside = await this.#attach(this.#box);
          await inside.mirror.pull();
          await this.#save(inside, true);
        }
        await inside?.guest.end();
        // A filled one that is not found stays on record, for the next start to tell of the loss.
        if (this.#box || this.#record.box === 'empty') await this.#destroy();
      } catch (error) {
        await inside?.guest.end();
        this.#box = undefined;
        const kept = 'Its work stays in it, and is there when the session goes on.';
        const cause = this.#overdue ?? messageOf(error);
        tellProblem(this.#session, `The sandbox could not be saved. ${cause} ${kept}`);
        this.#session.services.sandboxes.recoverLater();
      } finally {
        this.#rest();
      }
    });
  }

  get #record() {
    return this.#session.record.sandbox;
  }

  get #engine() {
    return ENGINE_BY_NAME[this.#record.engine];
  }

  get #spec(): BoxSpec {
    return {
      id: this.#session.record.id,
      settings: this.#record.settings,
      supervisor: this.#session.services.supervisor,
      filter: (connection) => this.#filter?.accept(connection),
    };
  }

  #inTime(saving: () => Promise<void>): Promise<void> {
    return this.#turns.take(() => {
      const { sandboxSaveSeconds: seconds } = LIMITS;
      let isLate = false;
      const deadline = setTimeout(() => {
        isLate = true;
        this.giveUp(seconds);
      }, seconds * 1000).unref();
      return saving().finally(() => {
        clearTimeout(deadline);
        if (isLate) this.#overdue = undefined;
      });
    });
  }

  #enter(state: SandboxState['state']): void {
    this.#record.state = state;
    this.#session.changed();
  }

  #rest(): void {
    this.#enter(this.#starting ? 'starting' : 'reclaimed');
  }

  #commit(box: 'none' | 'empty' | 'filled'): void {
    this.#record.box = box;
    this.#session.save();
  }

  async #start(attempt: Attempt): Promise<Inside> {
    const { record, services } = this.#session;
    const assertWanted = () => {
      if (attempt.isCalledOff) throw new Error('The session was ended.');
    };
    this.#enter('starting');
    try {
      await this.#session.loadConversation();
      const problem = modelProblem(services.db);
      if (problem) throw new Error(problem);
      assertWanted();
      const { box, isFresh, wasLost } = await this.#obtainBox();
      const hadWork = !isFresh || wasLost || this.#record.savedAt !== null;
      const inside = await this.#attach(box);
      const { guest, workplace } = inside;
      attempt.guest = guest;
      assertWanted();
      await guest.connectFilter(workplace.layout);
      if (isFresh && this.#record.savedAt !== null) await restore(workplace);
      else if (isFresh) reportOmittedCredentials(this.#session, await seed(workplace));
      const missing = isFresh ? await copyExtras(workplace) : [];
      await guest.startHost({ id: record.id, cwd: record.cwd, claudeIds: record.claudeIds });
      assertWanted();
      this.#record.problem = null;
      this.#commit('filled');
      this.#starting = undefined;
      this.inside = inside;
      void guest.gone.then((complaint) => this.#onGone(inside, complaint));
      if (missing[0]) tell(this.#session, `No longer installed: ${missing.join(', ')}.`);
      if (hadWork) tellReopened(this.#session, { isFresh, wasLost });
      if (isFresh) inside.setUp = this.#runSetUp(workplace).catch(logFailure('Setting up'));
      this.#enter('running');
      return inside;
    } catch (error) {
      throw new Error(await this.#giveUpStart(attempt, error));
    }
  }

  async #giveUpStart(attempt: Attempt, error: unknown): Promise<string> {
    const { guest } = attempt;
    const complaint = guest && !guest.channel.isOpen ? await guest.gone : '';
    await guest?.end();
    if (this.#record.box === 'empty') await this.#destroy().catch(logFailure('Clearing a sandbox'));
    this.#box = undefined;
    const problem = `The sandbox could not start. ${complaint || messageOf(error)}`;
    if (this.#starting === attempt) this.#starting = undefined;
    if (!attempt.isCalledOff) this.#record.problem = problem;
    this.#rest();
    return attempt.isCalledOff ? 'The session was ended.' : problem;
  }

  async #obtainBox(): Promise<Reopening & { box: Box }> {
    const record = this.#record;
    const found = record.box === 'none' ? undefined : await this.#engine.find(this.#spec);
    this.#box = found;
    if (found && record.box === 'filled') return { box: found, isFresh: false, wasLost: false };
    await found?.destroy();
    const wasLost = record.box === 'filled';
    record.settings = sandboxSettings(this.#session.services.db);
    const problem = await this.#engine.problem(record.settings);
    if (problem) throw new Error(problem);
    this.#commit('empty');
    this.#box = await this.#engine.create(this.#spec);
    return { box: this.#box, isFresh: true, wasLost };
  }

  async #attach(box: Box): Promise<Inside> {
    const { record, services } = this.#session;
    const { sandbox, id, cwd } = record;
    if (this.#overdue) throw new Error(this.#overdue);
    const attachment = await box.attach();
    this.#filter = new Filter({
      db: services.db,
      reach: () => sandbox,
      source: sandbox.source,
      home: sandbox.home,
      onRefusal: (site, reason) => tellRefusal(this.#session, site, reason),
    });
    const guest = new Guest(attachment, this.#filter);
    this.#guest = guest;
    if (this.#overdue) guest.cutOff(this.#overdue);
    const { channel } = guest;
    const layout = layoutOf(sandbox.root);
    const workplace = { channel, layout, id, cwd, sandbox, attachments: services.attachments };
    return { guest, mirror: new Mirror(channel, record), workplace };
  }

  async #runSetUp(workplace: Workplace): Promise<void> {
    const { record, shell } = this.#session;
    const script = record.sandbox.setup?.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
    if (!script?.trim()) return;
    const program = interpreterFor(script, 'setup');
    const started = shell.start(randomUUID(), script.trim(), { program, cwd: record.cwd, env: {} });
    if (!(await started.finished).failure) await noteSetUp(workplace);
  }

  async #save({ workplace }: Inside, isLast: boolean): Promise<void> {
    const { leftOut } = await save(workplace, { isLast });
    Object.assign(this.#record, { leftOut, savedAt: Date.now(), problem: null });
    this.#session.save();
    this.#session.changed();
  }

  async #destroy(): Promise<void> {
    // Once it is saved, a box that is half destroyed must not be taken for the work.
    this.#commit('empty');
    await this.#box?.destroy();
    this.#box = undefined;
    this.#commit('none');
  }

  /** The guest died by itself. Its files are still there, unless the whole box went. */
  #onGone(inside: Inside, complaint: string): void {
    if (this.inside !== inside) return;
    this.inside = undefined;
    this.#box = undefined;
    tellProblem(this.#session, `The sandbox stopped. ${complaint}`.trim());
    this.reclaim(() => this.#starting !== undefined).catch(logFailure('Reclaiming a sandbox'));
    this.#enter('saving');
  }
}
