import type { Todo } from '../../contract/items.ts';
import type { Rewind } from '../../contract/rewinds.ts';
import type { Database } from '../../node/database.ts';
import type { GoalRecord } from '../goals/record.ts';

/** What a rewind replaced. The journal of that conversation is filed under the rewind's id. */
export interface Replaced {
  conversation: {
    claudeIds: string[];
    plan: Todo[];
    goal?: GoalRecord | null;
    promptIds: string[];
    contextIds: string[];
  } | null;
  /** What it did to files is in the change sets with its id. */
  files: { isRevert: boolean } | null;
}

export interface Entry {
  rewind: Rewind;
  replaced: Replaced;
}

/** Every rewind, with what is needed to undo it. */
export class Ledger {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  write(sessionId: string, entry: Entry): void {
    const { id, at } = entry.rewind;
    this.#db.run(
      'INSERT INTO rewinds VALUES (?, ?, ?, ?)',
      id,
      sessionId,
      at,
      JSON.stringify(entry),
    );
  }

  /** Newest first. */
  of(sessionId: string): Entry[] {
    const sql = 'SELECT entry FROM rewinds WHERE session_id = ? ORDER BY rowid DESC';
    return this.#db
      .all<{ entry: string }>(sql, sessionId)
      .map((row) => JSON.parse(row.entry) as Entry);
  }
}
