import type { Database } from '../../node/database.ts';
import type { FileEdits } from '../operations/file-transaction.ts';
import type { VersionChange } from '../snapshots/file-versions.ts';
import type { PermissionTable } from '../snapshots/permissions.ts';

/** Why a change that was made during a turn may not be the session's own. */
export type Uncertainty =
  'git' | 'other-session' | 'outside-tool-call' | 'preexisting' | 'shared' | 'unrecorded';

export interface OwnChange extends VersionChange {
  uncertainty?: Uncertainty;
}

export interface SkippedPath {
  path: string;
  reason: string;
}

export interface OwnChanges extends FileEdits {
  changes: OwnChange[];
  /** What changed too, but cannot be taken back. */
  skipped: SkippedPath[];
}

/** Work whose end has not been recorded: it is running, or its host was killed. */
export interface UnrecordedChanges {
  startTree: string;
  /** The session's next snapshot, once there is one. */
  endTree?: string | null;
  permissions?: PermissionTable;
  onlyPaths?: string[] | null;
}

/** What one stretch of a session's work, one rewind or one revert changed in one directory. */
export interface ChangeSet<Content = OwnChanges> {
  /** For a rewind or a revert, its id. */
  id: string;
  kind: 'turn' | 'rewind' | 'revert';
  at: number;
  directory: string;
  store: string;
  /** Keeps the blobs in the store. Null once they have been dropped. */
  tree: string | null;
  content: Content;
}

export type StoredChangeSet = ChangeSet<OwnChanges | UnrecordedChanges>;

const COLUMNS = 'id, kind, at, directory, store, tree, data';

export class ChangeSetStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  save(sessionId: string, changeSet: StoredChangeSet): void {
    const { id, kind, at, directory, store, tree, content } = changeSet;
    const sql = `INSERT OR REPLACE INTO change_sets (session_id, ${COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`;
    const values = [sessionId, id, kind, at, directory, store, tree, JSON.stringify(content)];
    this.#db.eventually(() => this.#db.run(sql, ...values));
  }

  remove(sessionId: string, id: string): void {
    const sql = 'DELETE FROM change_sets WHERE session_id = ? AND id = ?';
    this.#db.eventually(() => this.#db.run(sql, sessionId, id));
  }

  /** Oldest first. */
  listSince(sessionId: string, since: number): StoredChangeSet[] {
    const sql = `SELECT ${COLUMNS} FROM change_sets WHERE session_id = ? AND at >= ? ORDER BY at, rowid`;
    return this.#db
      .all<Omit<ChangeSet, 'content'> & { data: string }>(sql, sessionId, since)
      .map(({ data, ...row }) => ({ ...row, content: JSON.parse(data) as OwnChanges }));
  }

  /** Makes `endTree` the end of any work in `directory` whose own end was never recorded. */
  endUnrecorded(sessionId: string, directory: string, endTree: string): void {
    const sql = `UPDATE change_sets SET data = json_set(data, '$.endTree', ?)
                 WHERE session_id = ? AND directory = ? AND data LIKE '{"startTree"%' AND data ->> 'endTree' IS NULL`;
    this.#db.eventually(() => this.#db.run(sql, endTree, sessionId, directory));
  }

  /** Gives a fork the change sets from before `until`, as if they had been made in its directory. */
  copy(from: { id: string; cwd: string }, to: { id: string; cwd: string }, until: number): void {
    const sql = `INSERT INTO change_sets (session_id, ${COLUMNS})
                 SELECT ?3, id, kind, at, ?4, store, tree, data FROM change_sets
                 WHERE session_id = ?1 AND directory = ?2 AND at < ?5 AND kind != 'revert'`;
    this.#db.run(sql, from.id, from.cwd, to.id, to.cwd, until);
  }
}
