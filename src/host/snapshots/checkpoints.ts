import type { Database } from '../../node/database.ts';
import type { PermissionTable } from './permissions.ts';

/** The folder as it was when a user message was delivered. */
export interface Checkpoint {
  itemId: string;
  at: number;
  /** False for a message that joined a running turn. */
  opensTurn: boolean;
  folder: string;
  store: string;
  /** The commit that was checked out, in a repository. */
  head: string | null;
  permissions?: PermissionTable;
  /** One of these two is set. */
  tree: string | null;
  problem: string | null;
}

const COLUMNS = 'item_id, at, opens_turn, folder, store, head, permissions, tree, problem';
const SELECT = `SELECT item_id AS itemId, checkpoints.at, opens_turn AS opensTurn, folder, store, head,
                permissions, tree, problem FROM checkpoints WHERE session_id = ?1`;

/** Rows outlive a rewind, so that they are there again when it is undone. */
export class Checkpoints {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(sessionId: string, point: Checkpoint): void {
    const { itemId, at, opensTurn, folder, store, head, permissions, tree, problem } = point;
    const sql = `INSERT OR REPLACE INTO checkpoints (session_id, ${COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`;
    const values = [sessionId, itemId, at, Number(opensTurn), folder, store, head];
    this.#db.eventually(() =>
      this.#db.run(sql, ...values, JSON.stringify(permissions ?? null), tree, problem),
    );
  }

  at(sessionId: string, itemId: string): Checkpoint | undefined {
    return this.#get(`${SELECT} AND item_id = ?2`, sessionId, itemId);
  }

  first(sessionId: string, folder: string): Checkpoint | undefined {
    return this.#get(`${SELECT} AND folder = ?2 ORDER BY at LIMIT 1`, sessionId, folder);
  }

  /** Of the last turn that has not been rewound; failing that, of the last. */
  lastTurn(sessionId: string, folder: string): Checkpoint | undefined {
    const isShown = 'EXISTS (SELECT 1 FROM journal WHERE journal.session_id = ?1 AND id = item_id)';
    const sql = `${SELECT} AND folder = ?2 ORDER BY ${isShown} DESC, opens_turn DESC, at DESC LIMIT 1`;
    return this.#get(sql, sessionId, folder);
  }

  /** The errors of those after `since` that have no snapshot. */
  listErrorsSince(sessionId: string, since: number): string[] {
    const sql =
      'SELECT DISTINCT problem FROM checkpoints WHERE session_id = ? AND at > ? AND tree IS NULL';
    return this.#db.all<{ problem: string }>(sql, sessionId, since).map((row) => row.problem);
  }

  findStore(folder: string): string | undefined {
    const sql = 'SELECT store FROM checkpoints WHERE folder = ? ORDER BY at DESC LIMIT 1';
    return this.#db.get<{ store: string }>(sql, folder)?.store;
  }

  /** Gives a fork those of the messages that it has, as if they had been in `folder`. */
  copy(from: { id: string; cwd: string }, to: { id: string; cwd: string }): void {
    this.#db.run(
      `INSERT INTO checkpoints (session_id, ${COLUMNS})
       SELECT ?3, item_id, at, opens_turn, ?4, store, head, permissions, tree, problem FROM checkpoints
       WHERE session_id = ?1 AND folder = ?2
       AND item_id IN (SELECT id FROM journal WHERE session_id = ?3)`,
      from.id,
      from.cwd,
      to.id,
      to.cwd,
    );
  }

  #get(sql: string, ...values: string[]): Checkpoint | undefined {
    const row = this.#db.get<Omit<Checkpoint, 'permissions'> & { permissions: string }>(
      sql,
      ...values,
    );
    const permissions = JSON.parse(row?.permissions ?? 'null') as PermissionTable | null;
    return row && { ...row, permissions: permissions ?? undefined };
  }
}
