// Shows the mods the text that does not come from Claude Code's stream, before any client gets it.
import type { QueuedMessage } from '../../contract/messages.ts';
import type { Session } from '../../contract/sessions.ts';
import { UNTITLED } from '../sessions/record.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import type { Screening } from './screening.ts';

const PLACEHOLDER = '[Shown once the mods have seen it]';

interface WithheldMessage {
  text: string;
  screened?: Promise<void>;
}

export class Redactor {
  readonly #session: SessionRunner;
  /** By message id. */
  readonly #withheld = new Map<string, WithheldMessage>();

  constructor(session: SessionRunner) {
    this.#session = session;
  }

  /** Set while the session's process runs with mods. */
  get screening(): Screening | undefined {
    const { run } = this.#session.slot;
    return run?.process.safety.isActive ? run.mods.screening : undefined;
  }

  get #mayHaveMods(): boolean {
    const { slot, services, record } = this.#session;
    return slot.run ? slot.run.process.safety.isActive : services.mods.mayLoadIn(record);
  }

  /** Starts the process if it would load mods. Undefined if there are none, or it cannot start. */
  async startScreening(): Promise<Screening | undefined> {
    const { slot, isBeingRewound, isBeingDeleted } = this.#session;
    if (this.#mayHaveMods && !isBeingRewound && !isBeingDeleted) {
      // The next message reports the cause of a failed start.
      await slot.ensure().catch(() => {});
    }
    return this.screening;
  }

  /** Keeps a queued message's text from clients until the mods have seen it. */
  withholdMessage(id: string, text: string): void {
    if (this.#mayHaveMods) this.#withheld.set(id, { text });
  }

  /** Resolves once the message may enter the conversation. */
  async screenMessage(id: string): Promise<void> {
    const message = this.#withheld.get(id);
    const { screening } = this;
    if (!message || !screening) return;
    message.screened ??= screening.screen.prompt(message.text).then(() => {
      if (this.#withheld.get(id) === message) this.#withheld.delete(id);
      this.#session.changed();
    });
    await message.screened;
  }

  /** Call after every change of the session. */
  update(): void {
    const { slot, record } = this.#session;
    // No mod will see them: the process has none, or did not start.
    const hasNoMods = slot.run ? !this.screening : record.held && slot.isVacant;
    if (hasNoMods) this.#withheld.clear();
    for (const id of this.#withheld.keys()) void this.screenMessage(id);
  }

  redactQueue(queue: QueuedMessage[]): QueuedMessage[] {
    return queue.map((message) =>
      this.#withheld.has(message.id) ? { ...message, text: PLACEHOLDER } : message,
    );
  }

  /** Until the model has made a title, it is the start of the first message. */
  redactTitle(view: Session): Session {
    const { titleSource, messageId } = this.#session.record;
    const isWithheld = titleSource === 'prompt' && !messageId && this.#withheld.size > 0;
    return isWithheld ? { ...view, title: UNTITLED } : view;
  }
}
