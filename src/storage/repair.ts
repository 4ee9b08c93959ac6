import { join } from 'node:path';
import { Database } from '../node/database.ts';
import { spendReserve } from '../node/disk.ts';
import { paths } from '../node/paths.ts';
import { filesOf, HOST, type StateDatabase } from './databases.ts';
import { type Held, holdSchedules, holdSessions } from './hold.ts';
import { type Salvaged, salvage } from './salvage.ts';
import { STAGED, swapIn } from './swap.ts';

const REASON = 'Its records were damaged, and it may have run already.';

export interface Repaired extends Held {
  databases: (Salvaged & { file: string })[];
  /** The folder that holds the damaged files. */
  replaced: string | null;
}

/** What runs on them must have stopped. */
export async function repair(damaged: StateDatabase[]): Promise<Repaired> {
  spendReserve(true);
  const databases: Repaired['databases'] = [];
  let held: Held = { heldMessages: 0, pausedGoals: 0 };
  for (const database of damaged) {
    const { name, path, migrations } = database;
    databases.push({ file: path, ...salvage(path, join(STAGED, name), migrations) });
    const db = new Database(join(STAGED, name), migrations);
    try {
      if (database === HOST) held = await holdSessions(db, paths.kept, REASON);
      else holdSchedules(db, REASON);
    } finally {
      db.flush().close();
    }
  }
  const names = damaged.flatMap(filesOf);
  return { ...held, databases, replaced: names[0] ? await swapIn(names) : null };
}
