import type { Item } from '../../contract/items.ts';
import type { JournalPlace } from '../../core/timeline/merge-journal.ts';
import type { Database } from '../../node/database.ts';

/** One session's items that its transcripts lack, or tell differently, each with its place. */
export class Journal {
  readonly #db: Database;
  readonly #sessionId: string;

  constructor(db: Database, sessionId: string) {
    this.#db = db;
    this.#sessionId = sessionId;
  }

  /** An item that is there already keeps its place. */
  write(segment: number, item: Item, after: string | null): void {
    this.#db.run(
      `INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?, NULL)
       ON CONFLICT (session_id, id) DO UPDATE SET item = excluded.item`,
      this.#sessionId,
      segment,
      item.id,
      after,
      item.at,
      JSON.stringify(item),
    );
  }

  /** The whole output of a call whose item holds only the start. */
  writeOutput(id: string, output: string): void {
    const sql = 'UPDATE journal SET output = ? WHERE session_id = ? AND id = ?';
    this.#db.eventually(() => this.#db.run(sql, output, this.#sessionId, id));
  }

  readOutput(id: string): string | undefined {
    const sql = 'SELECT output FROM journal WHERE session_id = ? AND id = ?';
    return this.#db.get<{ output: string | null }>(sql, this.#sessionId, id)?.output ?? undefined;
  }

  remove(id: string): void {
    this.#db.run('DELETE FROM journal WHERE session_id = ? AND id = ?', this.#sessionId, id);
  }

  /** The item that others follow took its lasting id. */
  follow(oldId: string, newId: string): void {
    const sql = 'UPDATE journal SET after = ? WHERE session_id = ? AND after = ?';
    this.#db.run(sql, newId, this.#sessionId, oldId);
  }

  places(segment: number): JournalPlace[] {
    const sql = `SELECT id, after, at FROM journal WHERE session_id = ? AND segment = ?
                 ORDER BY rowid`;
    return this.#db.all(sql, this.#sessionId, segment);
  }

  read(id: string): Item {
    const sql = 'SELECT item FROM journal WHERE session_id = ? AND id = ?';
    return JSON.parse(this.#db.get<{ item: string }>(sql, this.#sessionId, id)?.item ?? '') as Item;
  }

  /** The last items whose ids start with `prefix`, oldest first. */
  lastWithPrefix(prefix: string, count: number): Item[] {
    const sql = `SELECT item FROM journal WHERE session_id = ?1 AND id > ?2 AND id < ?2 || '~'
                 ORDER BY rowid DESC LIMIT ?3`;
    const rows = this.#db.all<{ item: string }>(sql, this.#sessionId, prefix, count);
    return rows.map(({ item }) => JSON.parse(item) as Item).reverse();
  }

  size(): { count: number; bytes: number } {
    const sql = `SELECT count(*) AS count, total(octet_length(item)) + total(octet_length(output)) AS bytes
                 FROM journal WHERE session_id = ?`;
    return this.#db.get(sql, this.#sessionId) ?? { count: 0, bytes: 0 };
  }

  segmentOf(id: string): number | undefined {
    const sql = 'SELECT segment FROM journal WHERE session_id = ? AND id = ?';
    return this.#db.get<{ segment: number }>(sql, this.#sessionId, id)?.segment;
  }

  /** Removes an item, if it is here, and all that came after it. */
  dropFrom({ segment, first }: { segment: number; first: Item }): void {
    this.#db.run(
      `DELETE FROM journal WHERE session_id = ?1 AND (segment > ?2 OR segment = ?2 AND (at > ?3
       OR at = ?3 AND rowid >= (SELECT rowid FROM journal WHERE session_id = ?1 AND id = ?4)))`,
      this.#sessionId,
      segment,
      first.at,
      first.id,
    );
  }

  replaceWith(sessionId: string): void {
    this.#db.run('DELETE FROM journal WHERE session_id = ?', this.#sessionId);
    new Journal(this.#db, sessionId).copyTo(this.#sessionId);
  }

  copyTo(sessionId: string): void {
    this.#db.run(
      `INSERT INTO journal SELECT ?, segment, id, after, at, item, output FROM journal
       WHERE session_id = ? ORDER BY rowid`,
      sessionId,
      this.#sessionId,
    );
  }
}
