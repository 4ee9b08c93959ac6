import { randomUUID } from 'node:crypto';
import { LIMITS } from '../../contract/limits.ts';
import type { QueuedMessage } from '../../contract/messages.ts';
import type { Session } from '../../contract/sessions.ts';
import { badRequest, conflict, notFound } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import type { Hub } from '../hub.ts';
import type { HostLink } from '../machines/host-link.ts';
import { Courier } from './courier.ts';
import { type Content, type Creation, type Letter, Letters } from './letters.ts';
import { Parcels } from './parcels.ts';
import { plannedSession, sessionIdFor } from './stand-in.ts';

function assertNotEmpty({ text, attachmentIds = [], goal }: Content): void {
  if (text?.trim() === '' && attachmentIds.length === 0 && !goal) {
    throw badRequest('The message is empty.');
  }
}

/** Work for other machines. All of it is stored first, since a link can drop at any moment. */
export class Outbox {
  readonly parcels: Parcels;
  readonly #hub: Hub;
  readonly #letters: Letters;
  readonly #courier: Courier;

  constructor(hub: Hub) {
    this.#hub = hub;
    this.parcels = new Parcels(hub.store.db);
    this.#letters = new Letters(hub.store.db);
    this.#courier = new Courier(hub, this.#letters, this.parcels);
  }

  start(): void {
    this.#courier.follow().catch(logFailure('Delivering what waits'));
  }

  async create(link: HostLink, wanted: Creation): Promise<Session> {
    const { commandId: id = randomUUID(), text, attachmentIds, goal, from, ...creation } = wanted;
    const { sessionId = sessionIdFor(id) } = creation;
    const { sessions } = this.#hub;
    const listed = sessions.get(sessionId);
    const isOwn = this.#letters.get(id) || !wanted.sessionId || link.isConnected;
    if (listed && (listed.host !== link.name || !isOwn)) {
      throw conflict(`A session has the id ${sessionId} already.`);
    }
    if (listed && !wanted.sessionId && !link.isConnected) return listed;
    const standIn = plannedSession(sessionId, link.name, wanted);
    const content = { text, attachmentIds, goal, from };
    const made = await this.#post(link, { id, sessionId, content, creation, standIn });
    const session = made ?? sessions.get(sessionId);
    if (!session) throw notFound('The session was deleted.');
    return session;
  }

  async send(link: HostLink, standIn: Session, id: string, content: Content): Promise<void> {
    await this.#post(link, { id, sessionId: standIn.id, content, creation: null, standIn });
  }

  queueOf({ id, waiting }: Session): QueuedMessage[] {
    const letters = this.#letters.of(id, waiting?.count ?? 0);
    return letters.map(
      ({ id, host, content: { text, goal, from, attachmentIds = [] } }, index) => ({
        id,
        from,
        ...(this.#courier.editLeases.has(id) && { isEditing: true }),
        text: text?.trim() ? text : goal ? `Goal: ${goal.condition}` : '',
        attachments: attachmentIds.flatMap((each) => this.parcels.describe(host, each) ?? []),
        ...(index === 0 && waiting?.problem
          ? { status: 'refused', problem: waiting.problem }
          : { status: 'waiting' }),
      }),
    );
  }

  /** Each of these returns false if the hub does not hold that message, or no longer does. */
  edit(sessionId: string, id: string, text: string): Promise<boolean> {
    return this.#change(sessionId, id, (letter) => {
      const content = { ...letter.content, text };
      assertNotEmpty(content);
      this.#letters.put({ ...letter, content });
    });
  }

  setEditing(sessionId: string, id: string, isEditing: boolean): Promise<boolean> {
    const { editLeases } = this.#courier;
    return this.#change(sessionId, id, () =>
      isEditing ? editLeases.acquire(id) : editLeases.release(id),
    );
  }

  async cancel(sessionId: string, id: string): Promise<boolean> {
    const wasHeld = await this.#change(sessionId, id, ({ creation }) => {
      const next = this.#letters.of(sessionId, 2)[1];
      const isUnmade = creation && this.#hub.sessions.get(sessionId)?.waiting?.isAll;
      this.#letters.remove(id, isUnmade && next ? { ...next, creation } : undefined);
      this.#hub.notices.close(id);
    });
    // Those behind a refused one are free to go now.
    if (wasHeld && !this.#hub.sessions.get(sessionId)?.waiting?.problem) {
      await this.#courier.retry(sessionId);
    }
    return wasHeld;
  }

  async sendNow(sessionId: string, id: string): Promise<boolean> {
    if (this.#letters.get(id)?.sessionId !== sessionId) return false;
    this.#courier.editLeases.release(id);
    await this.#courier.retry(sessionId);
    const problem = this.#hub.sessions.get(sessionId)?.waiting?.problem;
    if (problem) throw conflict(problem);
    return true;
  }

  /** Of a session that is being deleted. */
  async discard(sessionId: string): Promise<void> {
    for (const { id } of this.#letters.of(sessionId).reverse()) await this.cancel(sessionId, id);
  }

  async #post(link: HostLink, draft: Omit<Letter, 'host' | 'isInDoubt' | 'problem'>) {
    const known = this.#letters.get(draft.id);
    if (known && known.sessionId !== draft.sessionId) {
      throw conflict(`The id ${draft.id} belongs to a message of another session.`);
    }
    if (known) return this.#courier.post(known);
    assertNotEmpty(draft.content);
    if (this.#letters.index(link.name).length >= LIMITS.waitingMessages) {
      throw conflict(`At most ${LIMITS.waitingMessages} messages can wait for one machine.`);
    }
    const missing = draft.content.attachmentIds?.find(
      (id) => !this.parcels.describe(link.name, id),
    );
    if (missing && !link.isConnected) {
      throw notFound(`There is no attachment ${missing} for ${link.name}. Attach the file again.`);
    }
    return this.#courier.post({ ...draft, host: link.name, isInDoubt: false, problem: null });
  }

  async #change(sessionId: string, id: string, change: (letter: Letter) => void) {
    if (this.#letters.get(id)?.sessionId !== sessionId) return false;
    return this.#courier.turns.take(sessionId, () => {
      const letter = this.#letters.get(id);
      if (!letter) return false;
      if (letter.isInDoubt) {
        throw conflict(
          `It was on its way when the connection was lost, so ${letter.host} may be running it. Stop it once that is back.`,
        );
      }
      change(letter);
      this.#courier.show(sessionId);
      return true;
    });
  }
}
