import { byName, nameKey } from '../core/format.ts';
import type { Database } from '../node/database.ts';
import { nameTaken, notFound } from '../node/errors.ts';
import { Wakeup } from '../node/wakeup.ts';

/** Things that the user names, in memory and in a table of ids and JSON alike. */
export class NamedStore<Each extends { id: string; name: string }> {
  readonly changed = new Wakeup();
  readonly #db: Database;
  readonly #table: string;
  readonly #noun: string;
  readonly #byId = new Map<string, Each>();

  constructor(db: Database, table: string, noun: string) {
    this.#db = db;
    this.#table = table;
    this.#noun = noun;
    for (const { json } of db.all<{ json: string }>(`SELECT json FROM ${table}`)) {
      const each = JSON.parse(json) as Each;
      this.#byId.set(each.id, each);
    }
  }

  all(): Each[] {
    return [...this.#byId.values()].sort((a, b) => byName(a.name, b.name));
  }

  get(id: string | null | undefined): Each | undefined {
    return id ? this.#byId.get(id) : undefined;
  }

  named(name: string): Each | undefined {
    return this.first((each) => nameKey(each.name) === nameKey(name));
  }

  find(nameOrId: string): Each {
    const found = this.get(nameOrId) ?? this.named(nameOrId);
    if (!found) throw notFound(`There is no ${this.#noun} "${nameOrId}".`);
    return found;
  }

  /** Throws if another than `id` has the name. */
  assertFree(name: string, id: string): void {
    const namesake = this.named(name);
    if (namesake && namesake.id !== id) throw nameTaken(this.#noun, namesake.name);
  }

  /** What `alongside` writes is committed with it, or neither is. */
  put(each: Each, alongside?: () => void): Each {
    this.#db.transaction(() => {
      const sql = `INSERT INTO ${this.#table} VALUES (?1, ?2) ON CONFLICT DO UPDATE SET json = ?2`;
      this.#db.run(sql, each.id, JSON.stringify(each));
      alongside?.();
    });
    this.#byId.set(each.id, each);
    this.changed.notify();
    return each;
  }

  change(nameOrId: string, change: Partial<Each>, alongside?: () => void): Each {
    return this.put({ ...this.find(nameOrId), ...change }, alongside);
  }

  /** With the rows that refer to it. */
  remove(id: string): void {
    this.#db.run(`DELETE FROM ${this.#table} WHERE id = ?`, id);
    this.#byId.delete(id);
    this.changed.notify();
  }

  protected first(matches: (each: Each) => boolean): Each | undefined {
    return [...this.#byId.values()].find(matches);
  }
}
