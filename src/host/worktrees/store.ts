import { projectOf } from '../../core/folder-label.ts';
import type { Database } from '../../node/database.ts';

/** A worktree's top directory, and the main checkout of its repository. */
export interface WorktreeLocation {
  path: string;
  project: string;
}

export interface WorktreeRow extends WorktreeLocation {
  branch: string | null;
  base: string | null;
  /** Set while it is removed: the commit to recreate it at. */
  removedAt: string | null;
  /** Who created it. `hook-directory`: a WorktreeCreate hook, and it is not a git worktree. */
  origin: 'ropewalk' | 'hook' | 'hook-directory' | 'external';
  /** The generated name, which a hook need not use as the directory's name. */
  name: string | null;
  /** Set from its creation until a session uses it. */
  pending: 'session' | 'trust' | null;
}

type StoredRow = Omit<WorktreeRow, 'project'> & { project: string | null };

const SELECT = `SELECT path, project, branch, base, removed_at AS removedAt, origin, name, pending
  FROM worktrees`;

/** Rows of the first release have no `project`, and all lie in `.claude/worktrees`. */
const toRow = (row: StoredRow): WorktreeRow => ({
  ...row,
  project: row.project ?? projectOf(row.path),
});

export const createExternalRow = (location: WorktreeLocation): WorktreeRow => ({
  ...location,
  branch: null,
  base: null,
  removedAt: null,
  origin: 'external',
  name: null,
  pending: null,
});

/** The worktrees that Ropewalk created, removed or ran a session in. */
export class WorktreeStore {
  /** Changes with every write, for caches. */
  version = 0;
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  list(): WorktreeRow[] {
    return this.#db.all<StoredRow>(SELECT).map(toRow);
  }

  get(path: string): WorktreeRow | undefined {
    const row = this.#db.get<StoredRow>(`${SELECT} WHERE path = ?`, path);
    return row && toRow(row);
  }

  save({ path, branch, base, removedAt, project, origin, name, pending }: WorktreeRow): void {
    const values = [path, branch, base, removedAt, project, origin, name, pending];
    this.#db.run('INSERT OR REPLACE INTO worktrees VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...values);
    this.version++;
  }

  delete(path: string): void {
    this.#db.run('DELETE FROM worktrees WHERE path = ?', path);
    this.version++;
  }
}
