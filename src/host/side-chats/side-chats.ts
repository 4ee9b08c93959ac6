import { randomUUID } from 'node:crypto';
import type { Exchange, SideChat } from '../../contract/side-chats.ts';
import { messageOf } from '../../core/format.ts';
import type { Database } from '../../node/database.ts';
import { badRequest, conflict, notFound } from '../../node/errors.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { Companion } from '../sessions/companion.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { askAside } from './ask-aside.ts';
import { listExchanges, SELECT_EXCHANGES } from './exchanges.ts';

interface Question {
  text: string;
  exchangeId?: string;
  chatId?: string;
}

interface Asking {
  sessionId: string;
  chatId: string;
  callOff: AbortController;
  answered: Promise<Exchange>;
}

/** Questions about sessions' conversations. Each is stored before it is asked. */
export class SideChats implements Companion {
  readonly changed = new Wakeup();
  readonly #db: Database;
  readonly #asking = new Map<string, Asking>();

  constructor(db: Database) {
    this.#db = db;
    const sql = "UPDATE side_exchanges SET status = 'failed', text = ? WHERE status = 'asking'";
    db.eventually(() => db.run(sql, 'Ropewalk stopped before the answer came.'));
  }

  list(sessionId: string): SideChat[] {
    const chats = new Map<string, SideChat>();
    for (const exchange of listExchanges(this.#db, sessionId)) {
      const chat = chats.get(exchange.chatId) ?? { id: exchange.chatId, exchanges: [] };
      chat.exchanges.push(exchange);
      chats.set(chat.id, chat);
    }
    return [...chats.values()];
  }

  async ask(session: SessionRunner, question: Question): Promise<Exchange> {
    const { exchangeId: id = randomUUID(), text } = question;
    const sessionId = session.record.id;
    await (await session.redactor.startScreening())?.screen.prompt(text);
    const known = this.#get(id, sessionId);
    const underWay = known && this.#asking.get(id)?.answered;
    if (underWay || known?.status === 'answered') return underWay ?? known;
    if (!text.trim()) throw badRequest('The question is empty.');
    session.place.assertTrusted();

    const chatId = known?.chatId ?? question.chatId ?? randomUUID();
    const earlier = [...this.#asking.values()].filter((each) => each.chatId === chatId);
    const stored = this.#db.run(
      `INSERT INTO side_exchanges VALUES (?1, ?2, ?3, ?4, '', 'asking', ?5) ON CONFLICT (id)
       DO UPDATE SET question = ?4, text = '', status = 'asking' WHERE session_id = ?2`,
      id,
      sessionId,
      chatId,
      text,
      Date.now(),
    );
    if (stored === 0) throw conflict(`The id ${id} belongs to a question about another session.`);
    const callOff = new AbortController();
    // A follow-up needs the answers before it.
    const answered = Promise.allSettled(earlier.map((each) => each.answered))
      .then(() => this.#answer(session, id, callOff.signal))
      .finally(() => this.#asking.delete(id));
    this.#asking.set(id, { sessionId, chatId, callOff, answered });
    this.changed.notify();
    return answered;
  }

  async remove(sessionId: string, chatId: string): Promise<void> {
    const sql = 'DELETE FROM side_exchanges WHERE session_id = ? AND chat_id = ?';
    this.#db.run(sql, sessionId, chatId);
    this.changed.notify();
    await this.#callOff((each) => each.sessionId === sessionId && each.chatId === chatId);
  }

  endFor(sessionId: string): Promise<void> {
    return this.#callOff((each) => each.sessionId === sessionId);
  }

  async hasWork(): Promise<boolean> {
    return this.#asking.size > 0;
  }

  async #callOff(matches: (asking: Asking) => boolean): Promise<void> {
    const those = [...this.#asking.values()].filter(matches);
    for (const { callOff } of those) callOff.abort();
    await Promise.allSettled(those.map((each) => each.answered));
  }

  #get(id: string, sessionId: string): Exchange | undefined {
    return this.#db.get(`${SELECT_EXCHANGES} WHERE id = ? AND session_id = ?`, id, sessionId);
  }

  async #answer(session: SessionRunner, id: string, signal: AbortSignal): Promise<Exchange> {
    const gone = () => notFound('That side chat was deleted.');
    const asked = this.#get(id, session.record.id);
    if (!asked) throw gone();
    const history = this.#db
      .all<Exchange>(
        `${SELECT_EXCHANGES} WHERE session_id = ? AND chat_id = ? AND status = 'answered' ORDER BY rowid`,
        session.record.id,
        asked.chatId,
      )
      .map(({ question, text }) => ({ question, response: text }));
    const outcome = await askAside(session, asked.question, history, signal).then(
      (text) => ({ text, status: 'answered' as const }),
      (error: unknown) => ({
        text: signal.aborted ? 'The session was ended before the answer came.' : messageOf(error),
        status: 'failed' as const,
      }),
    );
    await session.redactor.screening?.screen.answer(outcome.text);
    const sql = 'UPDATE side_exchanges SET text = ?, status = ? WHERE id = ?';
    if (!this.#get(id, session.record.id)) throw gone();
    this.#db.eventually(() => this.#db.run(sql, outcome.text, outcome.status, id));
    this.changed.notify();
    return { ...asked, ...outcome };
  }
}
