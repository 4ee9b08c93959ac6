import type { Brief, ListedBrief } from '../../contract/briefs.ts';
import { LIMITS } from '../../contract/limits.ts';
import { byName, nameKey, oneLine } from '../../core/format.ts';
import type { Database } from '../../node/database.ts';
import { conflict, nameTaken, notFound } from '../../node/errors.ts';

const SUMMARY_CHARACTERS = 120;

/** The briefs that the user saved, by name. */
export class SavedBriefs {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  all(): ListedBrief[] {
    const sql = 'SELECT name, summary, saved_at AS savedAt FROM briefs';
    return this.#db.all<ListedBrief>(sql).sort((a, b) => byName(a.name, b.name));
  }

  get(name: string): { name: string; brief: Brief } {
    const row = this.#row(name);
    if (!row) throw notFound(`There is no brief named "${name}".`);
    return { name: row.name, brief: JSON.parse(row.json) as Brief };
  }

  save(name: string, brief: Brief, replace: boolean): void {
    const json = JSON.stringify(brief);
    const twin = this.#row(name);
    // The same again is a repeat of a call whose answer was lost.
    if (twin && twin.json !== json && !replace) throw nameTaken('brief', twin.name);
    if (!twin && this.#db.all('SELECT key FROM briefs').length >= LIMITS.savedBriefs) {
      throw conflict(`At most ${LIMITS.savedBriefs} briefs can be saved. Delete one first.`);
    }
    const summary = oneLine(brief.outcome, SUMMARY_CHARACTERS);
    const sql = 'INSERT OR REPLACE INTO briefs VALUES (?, ?, ?, ?, ?)';
    this.#db.run(sql, nameKey(name), name, summary, Date.now(), json);
  }

  remove(name: string): void {
    this.#db.run('DELETE FROM briefs WHERE key = ?', nameKey(this.get(name).name));
  }

  #row(name: string) {
    const sql = 'SELECT name, json FROM briefs WHERE key = ?';
    return this.#db.get<{ name: string; json: string }>(sql, nameKey(name));
  }
}
