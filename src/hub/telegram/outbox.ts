import { randomBytes } from 'node:crypto';
import type { Outcome, PendingRequest } from '../../contract/requests.ts';
import type { Session } from '../../contract/sessions.ts';
import { messageOf } from '../../core/format.ts';
import { log, logFailure } from '../../node/log.ts';
import { Turns } from '../../node/turns.ts';
import { Wakeup } from '../../node/wakeup.ts';
import { type Message, statusOf } from './bot-api.ts';
import { keyboard } from './buttons.ts';
import { type Link, NO_PREVIEW } from './link.ts';
import { retryDelay } from './problems.ts';
import { ended, render } from './render.ts';
import type { Card } from './store.ts';

const LIST_PAUSE_MS = 100;

export const ENDINGS: Record<Exclude<Outcome, 'pending'>, string> = {
  allowed: '✅ Allowed',
  denied: '❌ Denied',
  answered: '✅ Answered',
  'timed-out': '⌛ Timed out with no answer, so it did not run',
  withdrawn: 'Withdrawn before anyone answered',
  elsewhere: 'Left to the terminal that asked',
  unknown: 'No longer waiting',
};
const UNSHARED = 'No longer shared with this chat. Answer it in Ropewalk';

const contentOf = ({ isCaption, text, entities }: Card) =>
  isCaption ? { caption: text, caption_entities: entities } : { text, entities, ...NO_PREVIEW };

/** Keeps the chat in step with the requests: one message for each, edited once it has ended. */
export class Outbox {
  readonly #link: Link;
  readonly #nudged = new Wakeup();
  readonly #mended = new Wakeup();
  readonly #turns = new Turns();
  /** The sessions that have requests. */
  readonly #asking = new Map<string, Session>();
  #sendingKey: string | undefined;

  constructor(link: Link) {
    this.#link = link;
  }

  get unconfirmed(): Card[] {
    return this.#link.store.cards.filter(
      ({ key, messageId }) => messageId === null && key !== this.#sendingKey,
    );
  }

  start(): void {
    this.#followSessions().catch(logFailure('Following sessions for Telegram'));
    void this.#keepInStep();
  }

  nudge(): void {
    this.#nudged.notify();
  }

  /** Cuts short the wait after a failure. */
  retryNow(): void {
    this.#mended.notify();
  }

  /** Sends anew what Telegram never confirmed. Returns how many requests wait. */
  async resend(): Promise<number> {
    const { store } = this.#link;
    await this.#turns.take(async () => {
      for (const card of this.unconfirmed) store.removeCard(card);
    });
    this.nudge();
    const shown = [...this.#asking.values()].filter((session) => this.#link.shows(session));
    return shown.flatMap(({ pending }) => pending).length;
  }

  /** So that an edit cannot put buttons back on a message that has ended. */
  whileOpen({ key }: Card, edit: () => Promise<void>): Promise<void> {
    return this.#turns.take(async () => {
      if (this.#link.store.cards.some((card) => card.key === key)) await edit();
    });
  }

  /** One pass, after any that is under way. */
  catchUp(): Promise<void> {
    return this.#turns.take(async () => {
      const { store } = this.#link;
      for (const card of store.cards) {
        const ending = await this.#endingOf(card);
        if (ending !== undefined) await this.#close(card, ending);
      }
      for (const session of this.#asking.values()) {
        for (const { id } of session.pending) await this.#sendIfDue(session.id, id);
      }
    });
  }

  async #followSessions(): Promise<void> {
    const { hub, signal } = this.#link;
    for await (const { sessions, removed } of hub.sessions.watch(signal, LIST_PAUSE_MS)) {
      let isNews = false;
      for (const id of removed) isNews = this.#asking.delete(id) || isNews;
      for (const session of sessions) {
        const isAsking = session.pending.length > 0;
        isNews = this.#asking.delete(session.id) || isAsking || isNews;
        if (isAsking) this.#asking.set(session.id, session);
      }
      // A request can also have ended before this hub ever heard of it.
      if (isNews || this.#link.store.cards.length > 0) this.nudge();
    }
  }

  async #keepInStep(): Promise<void> {
    const link = this.#link;
    let failures = 0;
    while (!link.signal.aborted) {
      const nudged = this.#nudged.next(link.signal);
      try {
        await this.catchUp();
        link.report('sending');
        failures = 0;
        await nudged;
      } catch (error) {
        link.report('sending', error);
        await this.#mended.next(AbortSignal.timeout(retryDelay(error, failures++)));
      }
    }
  }

  async #endingOf(card: Card): Promise<string | undefined> {
    const { hub, store } = this.#link;
    if (card.chatId !== store.setup?.chat?.id) return UNSHARED;
    const session = hub.sessions.get(card.sessionId);
    if (session?.pending.some(({ id }) => id === card.requestId)) {
      return this.#link.shows(session) ? undefined : UNSHARED;
    }
    // Its request may still wait, and one absent machine must not hold up the others' cards.
    if (session?.state === 'unreachable') return this.#link.shows(session) ? undefined : UNSHARED;
    const outcome = await this.outcomeOf(card);
    return outcome === 'pending' ? undefined : ENDINGS[outcome];
  }

  async outcomeOf({ sessionId, requestId }: Card): Promise<Outcome> {
    const { client, input } = await this.#link.hub.route({ id: sessionId, requestId });
    return (await client.requests.outcome(input)).outcome;
  }

  async #close(card: Card, ending: string): Promise<void> {
    const link = this.#link;
    if (card.messageId !== null) {
      const content = contentOf({ ...card, ...ended(card, ending) });
      await link.pause(link.quietMs);
      try {
        // An edit that names no buttons takes them away.
        const method = card.isCaption ? 'editMessageCaption' : 'editMessageText';
        await link.call(method, { chat_id: card.chatId, message_id: card.messageId, ...content });
      } catch (error) {
        // It was edited already, or deleted; or its chat is out of reach, and no longer ours.
        const isGone = statusOf(error) === 403 && card.chatId !== link.store.setup?.chat?.id;
        if (statusOf(error) !== 400 && !isGone) throw error;
      }
    }
    link.store.removeCard(card);
    link.changed();
  }

  /** Everything is looked up again, since the last message may have taken a while. */
  async #sendIfDue(sessionId: string, requestId: string): Promise<void> {
    const link = this.#link;
    await link.pause(link.quietMs);
    const chatId = link.store.setup?.chat?.id;
    const session = link.hub.sessions.get(sessionId);
    const request = session?.pending.find(({ id }) => id === requestId);
    if (chatId === undefined || !request || !link.shows(session) || link.signal.aborted) return;
    const isSent = (card: Card) => card.requestId === requestId && card.chatId === chatId;
    if (!link.store.cards.some(isSent)) await this.#send(chatId, session, request);
  }

  async #send(chatId: number, session: Session, request: PendingRequest): Promise<void> {
    const link = this.#link;
    const { document, ...rendered } = render(request, session);
    const card: Card = {
      ...rendered,
      key: randomBytes(9).toString('base64url'),
      sessionId: session.id,
      requestId: request.id,
      chatId,
      messageId: null,
      isCaption: document !== undefined,
    };
    // Stored first, so that not even a crash gets it sent twice.
    link.store.putCard(card);
    this.#sendingKey = card.key;
    try {
      const { message_id: messageId } = await link.call<Message>(
        card.isCaption ? 'sendDocument' : 'sendMessage',
        { chat_id: chatId, ...contentOf(card), reply_markup: keyboard(card, request) },
        { document },
      );
      link.store.putCard({ ...card, messageId });
    } catch (error) {
      // It may have arrived, or Telegram will never take it. The status tells of either.
      const status = statusOf(error);
      if (status === 'unanswered' || status === 400 || status === 413) {
        return log('Telegram did not confirm a request:', messageOf(error));
      }
      link.store.removeCard(card);
      throw error;
    } finally {
      this.#sendingKey = undefined;
      link.changed();
    }
  }
}
