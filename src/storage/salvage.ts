import { Database } from '../node/database.ts';
import { COLUMNS_SQL, type Column, JSON_COLUMNS } from './databases.ts';
import { Pages, type Row } from './pages.ts';

/** A loose page may hold deleted rows, and none of these may come back. */
const GRANTS = new Set(['agent_approvals', 'devices', 'hosts', 'push_subscriptions', 'trust']);

export interface Salvaged {
  rows: number;
  /** The tables that may have lost rows. */
  incomplete: string[];
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

class Table {
  readonly name: string;
  readonly columns: Column[];
  /** The column that is the row's id, which a record leaves empty. */
  readonly #alias: Column | undefined;

  constructor(name: string, columns: Column[]) {
    this.name = name;
    this.columns = columns;
    const [key, second] = columns.filter((column) => column.pk > 0);
    this.#alias = key?.type === 'INTEGER' && !second ? key : undefined;
  }

  get jsonColumns(): number {
    return this.columns.filter(({ name }) => JSON_COLUMNS.has(name)).length;
  }

  fits({ values }: Row): boolean {
    return this.columns.every((column, index) => {
      const value = values[index] ?? null;
      if (index >= values.length && column.dflt_value !== null) return true;
      if (column === this.#alias) return value === null;
      if (value === null) return !column.notnull;
      if (typeof value === 'number') return column.type !== 'TEXT';
      return column.type === 'TEXT' && (!JSON_COLUMNS.has(column.name) || isJson(value));
    });
  }

  /** Returns whether it went in. A row from before a column was added is shorter, and gets its default. */
  insert(db: Database, row: Row | undefined): boolean {
    if (!row || !this.fits(row)) return false;
    const cells = new Map(
      this.columns
        .slice(0, row.values.length)
        .map(({ name }, index) => [`"${name}"`, row.values[index] ?? null]),
    );
    cells.set(this.#alias ? `"${this.#alias.name}"` : 'rowid', row.rowid);
    const sql = `INSERT OR IGNORE INTO "${this.name}" (${[...cells.keys()].join()})
                 VALUES (${Array(cells.size).fill('?').join()})`;
    try {
      return db.run(sql, ...cells.values()) > 0;
    } catch (error) {
      if (/datatype mismatch|cannot store/.test(String(error))) return false;
      throw error;
    }
  }
}

/** Each table's first page. Where the schema is damaged, its pages are known by what they hold. */
function rootsIn(pages: Pages, inUse: number[]): Map<unknown, number> {
  const schema = pages.tree(1);
  const rows = [];
  for (const leaf of schema.isWhole ? schema.leaves : inUse) {
    rows.push(...pages.rows(leaf).filter((row) => row?.values[0] === 'table'));
  }
  return new Map(rows.map((row) => [row?.values[1], Number(row?.values[3])]));
}

/** The one table that a loose page must be of, if its rows tell. */
function ownerOf(rows: Row[], tables: Table[]): Table | undefined {
  const [best, second] = tables
    .filter((table) =>
      rows.every((row) => row.values.length === table.columns.length && table.fits(row)),
    )
    .sort((a, b) => b.jsonColumns - a.jsonColumns);
  return second && second.jsonColumns === best?.jsonColumns ? undefined : best;
}

function copyRows(pages: Pages, db: Database): Salvaged {
  const columns = Map.groupBy(db.all<Column>(COLUMNS_SQL), ({ table }) => table);
  const tables = [...columns].map(([name, own]) => new Table(name, own));
  const free = pages.free();
  const loose = new Set(pages.leaves().filter((leaf) => !free.has(leaf)));
  const roots = rootsIn(pages, [...loose]);
  const [broken, incomplete] = [new Set<Table>(), new Set<string>()];
  let rows = 0;

  for (const table of tables) {
    const { leaves, isWhole } = pages.tree(roots.get(table.name) ?? 0);
    if (!isWhole) broken.add(table);
    if (!isWhole) incomplete.add(table.name);
    // A migration can have put a row there, which stays only if nothing takes its place.
    if (leaves.some((leaf) => pages.rows(leaf)[0])) db.run(`DELETE FROM "${table.name}"`);
    for (const leaf of leaves) {
      loose.delete(leaf);
      for (const row of pages.rows(leaf)) {
        if (table.insert(db, row)) rows++;
        else incomplete.add(table.name);
      }
    }
  }
  for (const leaf of broken.size > 0 ? loose : []) {
    const found = pages.rows(leaf).filter((row) => row !== undefined);
    const owner = ownerOf(found, [...broken]);
    if (!owner || GRANTS.has(owner.name)) continue;
    rows += found.filter((row) => owner.insert(db, row)).length;
  }
  for (const { table, rowid } of db.all<Row & { table: string }>('PRAGMA foreign_key_check')) {
    rows -= db.run(`DELETE FROM "${table}" WHERE rowid = ?`, rowid);
    incomplete.add(table);
  }
  return { rows, incomplete: [...incomplete] };
}

/** Copies every row that can be read into a new database, and only reads the damaged one. */
export function salvage(damaged: string, target: string, migrations: string[]): Salvaged {
  const pages = new Pages(damaged);
  const db = new Database(target, migrations.slice(0, pages.format || undefined));
  try {
    db.run('PRAGMA foreign_keys = OFF');
    return db.transaction(() => copyRows(pages, db));
  } finally {
    db.flush().close();
    pages.close();
  }
}
