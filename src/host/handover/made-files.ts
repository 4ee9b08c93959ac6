import { logFailure } from '../../node/log.ts';
import { Turns } from '../../node/turns.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { putAside } from './put-aside.ts';
import { workspaceOf } from './workspace.ts';

/**
 * For a session of a project. Its files are copied aside on its own machine as each turn ends, so
 * that they reach the Library however long the hub is away, and whatever becomes of the folder.
 */
export class MadeFiles {
  readonly #session: SessionRunner;
  readonly #turns = new Turns();
  #copying = 0;
  #wasWorking = false;
  #wasBusy = false;

  constructor(session: SessionRunner) {
    this.#session = session;
  }

  get isCopying(): boolean {
    return this.#copying > 0;
  }

  react(): void {
    const { record, slot, isBusy } = this.#session;
    if (!record.briefing?.keepsFiles) return;
    if (isBusy) record.filesOwedSince ??= Date.now();
    // A background command can run for days, so the end of a turn counts as well as the end of all.
    const isWorking = Boolean(slot.run?.turnOpen);
    const hasEnded = (this.#wasWorking && !isWorking) || (this.#wasBusy && !isBusy);
    this.#wasBusy = isBusy;
    this.#wasWorking = isWorking;
    if (hasEnded) void this.gather();
  }

  /** Resolves once all that the session has made so far is put aside. Never rejects. */
  async gather(): Promise<void> {
    const { record } = this.#session;
    if (record.filesOwedSince === undefined && !this.isCopying) return;
    this.#copying++;
    await this.#turns.take(() => this.#copy()).catch(logFailure('Keeping files for the Library'));
    this.#copying--;
  }

  async #copy(): Promise<void> {
    const session = this.#session;
    const { record } = session;
    const workspace = workspaceOf(session);
    const since = record.filesOwedSince;
    if (since === undefined || !workspace) return;
    const { run } = session.slot;
    const couldWrite = run?.turnOpen || run?.background[0] || session.shell.count > 0;
    const { lastActivityAt } = record;
    await putAside(session, workspace, since);
    if (couldWrite || session.isBusy || record.lastActivityAt !== lastActivityAt) return;
    delete record.filesOwedSince;
    session.save();
  }
}
