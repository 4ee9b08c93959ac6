import { LIMITS } from '../../contract/limits.ts';
import { DAY_MS } from '../../core/format.ts';
import type { Database } from '../../node/database.ts';
import type { FolderSnapshots } from './folder-snapshots.ts';
import type { SnapshotStore } from './store.ts';

export const DROPPED = 'Its snapshot was dropped to stay within the disk limit for snapshots.';

/** So that the next snapshot does not start the clearing all over again. */
const CLEARED_TO = 0.8;

interface Scope {
  db: Database;
  stores: SnapshotStore[];
  folders: () => FolderSnapshots[];
}

function compact({ db, folders }: Scope, store: SnapshotStore): Promise<void> {
  return store.compact(() => {
    const sql = `SELECT tree FROM checkpoints WHERE store = ?1 AND tree IS NOT NULL
                 UNION SELECT tree FROM rewinds WHERE store = ?1 AND tree IS NOT NULL`;
    const recorded = db.all<{ tree: string }>(sql, store.name).map((row) => row.tree);
    const inUse = folders().filter((each) => each.store === store && each.treesInUse.length > 0);
    return {
      trees: [...recorded, ...inUse.flatMap((each) => each.treesInUse)],
      folders: inUse.map((each) => each.folder),
    };
  });
}

/** Drops the oldest quarter, and returns the stores that it came from. */
function dropOldest(db: Database): string[] {
  const { count = 0 } =
    db.get<{ count: number }>('SELECT count(tree) AS count FROM checkpoints') ?? {};
  const dropped = db.all<{ store: string }>(
    `UPDATE checkpoints SET tree = NULL, problem = ? WHERE rowid IN
     (SELECT rowid FROM checkpoints WHERE tree IS NOT NULL ORDER BY at LIMIT ?) RETURNING store`,
    DROPPED,
    Math.ceil(count / 4),
  );
  return dropped.map((row) => row.store);
}

/**
 * Brings the stores within `limit` bytes, oldest snapshots first. What a rewind replaced may be the
 * only copy of someone's edit, so that stays for its full time, even past the limit.
 */
export async function enforceDiskLimit(scope: Scope, limit: number): Promise<void> {
  const { db, stores } = scope;
  async function total(): Promise<number> {
    let bytes = 0;
    for (const store of stores) bytes += await store.bytes();
    return bytes;
  }
  if ((await total()) <= limit) return;
  const expired = Date.now() - LIMITS.undoDays * DAY_MS;
  db.run('UPDATE rewinds SET tree = NULL WHERE at < ?', expired);
  for (let grown = stores; grown.length > 0;) {
    for (const store of grown) await compact(scope, store);
    if ((await total()) <= limit * CLEARED_TO) return;
    const names = dropOldest(db);
    grown = stores.filter((store) => names.includes(store.name));
  }
}

/** Removes from the disk what no record names any more. */
export async function dropUnrecorded(scope: Scope): Promise<void> {
  for (const store of scope.stores) await compact(scope, store);
}
