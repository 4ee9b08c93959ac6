import type { Section } from '../../contract/sections.ts';
import type { Database } from '../../node/database.ts';
import { conflict, notFound } from '../../node/errors.ts';
import { Wakeup } from '../../node/wakeup.ts';

interface Change {
  name?: string;
  collapsed?: boolean;
  position?: number;
}

/** The sidebar's named sections, in order. */
export class Sections {
  readonly changed = new Wakeup();
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  all(): Section[] {
    const sql = 'SELECT id, name, collapsed FROM sections ORDER BY position';
    const rows = this.#db.all<{ id: string; name: string; collapsed: number }>(sql);
    return rows.map(({ id, name, collapsed }) => ({ id, name, collapsed: collapsed === 1 }));
  }

  get(id: string): Section {
    const section = this.all().find((each) => each.id === id);
    if (!section) throw notFound('That section no longer exists.');
    return section;
  }

  create(id: string, name: string): Section {
    const all = this.all();
    if (!all.some((each) => each.id === id)) this.#store([...all, { id, name, collapsed: false }]);
    return this.get(id);
  }

  update(id: string, { name, collapsed, position }: Change): Section {
    const old = this.get(id);
    const all = this.all();
    const section = { id, name: name ?? old.name, collapsed: collapsed ?? old.collapsed };
    const index = position ?? all.findIndex((each) => each.id === id);
    this.#store(all.filter((each) => each.id !== id).toSpliced(index, 0, section));
    return section;
  }

  remove(id: string): void {
    this.#store(this.all().filter((each) => each.id !== id));
  }

  #store(sections: Section[]): void {
    const names = sections.map((section) => section.name.toLowerCase());
    const twin = sections.find((_, index) => names.indexOf(names[index] ?? '') !== index);
    if (twin) throw conflict(`There is a section named "${twin.name}" already.`);
    this.#db.transaction(() => {
      this.#db.run('DELETE FROM sections');
      for (const [position, { id, name, collapsed }] of sections.entries()) {
        this.#db.run(
          'INSERT INTO sections VALUES (?, ?, ?, ?)',
          id,
          name,
          position,
          Number(collapsed),
        );
      }
    });
    this.changed.notify();
  }
}
