import type { Exchange } from '../../contract/side-chats.ts';
import type { Database } from '../../node/database.ts';

export const SELECT_EXCHANGES =
  'SELECT id, chat_id AS chatId, question, text, status, at FROM side_exchanges';

/** Oldest first. */
export const listExchanges = (db: Database, sessionId: string): Exchange[] =>
  db.all<Exchange>(`${SELECT_EXCHANGES} WHERE session_id = ? ORDER BY rowid`, sessionId);
