// Restoring and repairing, for which what runs must stop. Loaded only by those commands.
import { existsSync } from 'node:fs';
import { messageOf, oneLine } from '../core/format.ts';
import { isReleased, tryLock } from '../node/lock.ts';
import { paths } from '../node/paths.ts';
import { assertNoSwap } from '../node/state-database.ts';
import { DATABASES, damageIn, HOST, reading, type StateDatabase } from '../storage/databases.ts';
import { type Repaired, repair } from '../storage/repair.ts';
import { type Restored, restoreStaged } from '../storage/restore.ts';
import { finishSwap, staging } from '../storage/swap.ts';
import { unpackBackup } from '../storage/unpack.ts';
import { confirm } from './io.ts';
import { restart, shutDown, stopHub } from './lifecycle.ts';

export interface Restarted {
  restarted: boolean;
}

/** Asked of the host's records, since the hub may be down or unable to tell. */
function runningWork(): string[] {
  if (isReleased(paths.hostLock, 0)) return [];
  const sql = "SELECT record ->> 'title' AS title FROM sessions WHERE record ->> 'busy'";
  try {
    const rows = reading(HOST.path, (db) => db.prepare(sql).all() as { title: string }[]);
    return rows.map(({ title }) => `"${oneLine(title, 60)}"`);
  } catch {
    return ['any session, as far as can be told'];
  }
}

async function askToStop(yes: boolean): Promise<void> {
  const work = yes ? [] : runningWork();
  const warning = `This stops the work that runs in ${work.join(', ')}.`;
  if (work.length === 0 || (await confirm(`${warning} Go on?`))) return;
  throw new Error(`${warning} Nothing was changed. Wait for it, or add --yes.`);
}

/** Stops what uses these databases, keeps it from starting meanwhile, and starts it again. */
async function whileStopped<Result>(
  databases: StateDatabase[],
  yes: boolean,
  work: () => Promise<Result>,
): Promise<Result & Restarted> {
  const stopsHost = databases.includes(HOST);
  if (stopsHost) await askToStop(yes);
  const hadHub = !isReleased(paths.hubLock, 0);
  await (stopsHost ? shutDown() : stopHub(true));
  const releases = databases.map(({ lock }) => tryLock(lock, 0));
  const startAgain = async () => {
    for (const release of releases) release?.();
    if (hadHub) await restart();
  };
  let result: Result;
  try {
    if (releases.includes(undefined)) throw new Error('Ropewalk still runs. Nothing was changed.');
    result = await work();
  } catch (error) {
    await startAgain().catch(() => {});
    throw error;
  }
  await startAgain().catch((error: unknown) => {
    throw new Error(`That is done, but Ropewalk did not start again. ${messageOf(error)}`);
  });
  return { ...result, restarted: hadHub };
}

export function restoreBackup(
  source: string,
  passphrase: string | undefined,
  yes: boolean,
): Promise<Restored & Restarted> {
  assertNoSwap();
  return staging(async () => {
    const manifest = await unpackBackup(source, passphrase);
    return whileStopped(DATABASES, yes, () => restoreStaged(manifest));
  });
}

export function repairState(yes: boolean): Promise<Repaired & Restarted> {
  return staging(async () => {
    if (existsSync(paths.incoming)) {
      return { ...(await repair([])), replaced: finishSwap() ?? null, restarted: false };
    }
    const damaged = DATABASES.filter(damageIn);
    if (damaged.length === 0) return { ...(await repair([])), restarted: false };
    return whileStopped(damaged, yes, () => repair(damaged));
  });
}
