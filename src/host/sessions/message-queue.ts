import { randomUUID } from 'node:crypto';
import type { Attachment, Item, Sender } from '../../contract/items.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Content } from '../../core/timeline/record.ts';
import type { Database } from '../../node/database.ts';
import { badRequest, conflict, notFound } from '../../node/errors.ts';

export interface Message {
  id: string;
  /** A context message needs no answer, and goes along with the next prompt. */
  kind: 'prompt' | 'context';
  state: 'queued' | 'steering' | 'delivered' | 'cancelled';
  text: string;
  attachments: Attachment[];
  from?: Sender | undefined;
}

/** A message that is ready for Claude Code. */
export type Prompt = Message & { content: Content };

export function userItem({ id, text, attachments, from }: Message): Item {
  const extras = { ...(attachments[0] && { attachments }), ...(from && { from }) };
  return { id, kind: 'user', text, at: Date.now(), ...extras };
}

type Row = Omit<Message, 'attachments' | 'from'> & { attachments: string; sender: string | null };

const COLUMNS = 'id, kind, state, text, attachments, sender';
const fromRow = ({ sender, ...row }: Row): Message => ({
  ...row,
  from: sender ? (JSON.parse(sender) as Sender) : undefined,
  attachments: JSON.parse(row.attachments) as Attachment[],
});

/**
 * One session's messages. Each is committed before it is acknowledged, and marked before it is
 * handed to Claude Code, so none is lost and none runs twice.
 */
export class MessageQueue {
  readonly #db: Database;
  readonly #sessionId: string;
  #waiting: Message[] | undefined;

  constructor(db: Database, sessionId: string) {
    this.#db = db;
    this.#sessionId = sessionId;
  }

  /** Those that Claude Code has not started on, oldest first. The same array until one changes. */
  get waiting(): Message[] {
    this.#waiting ??= this.#db
      .all<Row>(
        `SELECT ${COLUMNS} FROM messages WHERE session_id = ? AND state IN ('queued', 'steering')
         ORDER BY position`,
        this.#sessionId,
      )
      .map(fromRow);
    return this.#waiting;
  }

  get prompts(): Message[] {
    return this.waiting.filter((message) => message.kind === 'prompt');
  }

  /** A message has been handed to the running turn, which has not taken it up yet. */
  get isSteering(): boolean {
    return this.waiting.some((message) => message.state === 'steering');
  }

  find(id: string): Message | undefined {
    const sql = `SELECT ${COLUMNS} FROM messages WHERE id = ? AND session_id = ?`;
    const row = this.#db.get<Row>(sql, id, this.#sessionId);
    return row && fromRow(row);
  }

  /** A prompt that can still be changed. */
  queued(id: string): Message {
    const message = this.find(id);
    if (message?.kind !== 'prompt') throw notFound(`This session has no message ${id}.`);
    if (message.state === 'cancelled') throw conflict('That message was cancelled.');
    if (message.state !== 'queued') throw conflict('That message has gone to Claude already.');
    return message;
  }

  add({ id, kind, state, text, attachments, from }: Message): void {
    if (kind === 'prompt' && this.prompts.length >= LIMITS.queuedMessages) {
      throw badRequest(`A session can have at most ${LIMITS.queuedMessages} queued messages.`);
    }
    // Asked first: within `db.eventually`, a write does not say what it changed.
    if (this.#db.get('SELECT 1 FROM messages WHERE id = ?', id)) {
      throw conflict(`The id ${id} belongs to a message of another session.`);
    }
    this.#waiting = undefined;
    this.#db.run(
      `INSERT OR IGNORE INTO messages (session_id, ${COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)`,
      this.#sessionId,
      id,
      kind,
      state,
      text,
      JSON.stringify(attachments),
      from ? JSON.stringify(from) : null,
    );
  }

  /** Claude reads it with the next prompt. */
  remind(text: string): void {
    const reminder = `<system-reminder>${text}</system-reminder>`;
    this.add({
      id: randomUUID(),
      kind: 'context',
      state: 'queued',
      text: reminder,
      attachments: [],
    });
  }

  /** Takes the id of a command that sends nothing as yet, so that a repeat of it is known. */
  reserve(id: string): void {
    this.add({ id, kind: 'context', state: 'cancelled', text: '', attachments: [] });
  }

  setState(id: string, state: Message['state']): void {
    const before = this.waiting;
    this.#db.run('UPDATE messages SET state = ? WHERE id = ?', state, id);
    // On a full disk, the database may show it only later.
    const hasLeft = state === 'delivered' || state === 'cancelled';
    this.#waiting = hasLeft ? before.filter((message) => message.id !== id) : undefined;
    this.#db.onRollback(() => (this.#waiting = undefined));
  }

  setText(id: string, text: string): void {
    this.#waiting = undefined;
    this.#db.run('UPDATE messages SET text = ? WHERE id = ?', text, id);
  }
}

const HISTORY_LENGTH = 100;
const HISTORY_CHARACTERS = 20_000;

/** Earlier prompts, newest first, and those of one session before the rest. */
export function promptHistory(
  db: Database,
  sessionId: string | undefined,
  among?: string[],
): string[] {
  const recent = (condition: string) =>
    db.all<{ text: string }>(
      `SELECT text FROM messages WHERE kind = 'prompt' AND sender IS NULL AND session_id ${condition} ?1
       AND (?2 IS NULL OR session_id IN (SELECT value FROM json_each(?2)))
       AND NOT EXISTS (SELECT 1 FROM hidden_text AS hidden
         WHERE hidden.session_id = messages.session_id AND instr(messages.text, hidden.text))
       AND octet_length(text) BETWEEN 1 AND ${HISTORY_CHARACTERS}
       ORDER BY position DESC LIMIT ${HISTORY_LENGTH}`,
      sessionId ?? '',
      among ? JSON.stringify(among) : null,
    );
  return [...new Set([...recent('='), ...recent('!=')].map((row) => row.text))];
}
