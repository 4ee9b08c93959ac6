import { existsSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { LIMITS } from '../../contract/limits.ts';
import { formatBytes } from '../../core/format.ts';
import { statOf } from '../../node/files.ts';
import { OutputTooLong } from '../git/run.ts';
import { listFolder } from './listing.ts';
import type { SnapshotStore } from './store.ts';

/** The folder is past a limit. The message is a sentence for the user. */
export class TooLarge extends Error {
  constructor(why: string) {
    super(
      `This folder is too large for snapshots: ${why}. Name what can be left out in a .gitignore.`,
    );
  }
}

/** How a folder differs from its last snapshot. */
export interface Survey {
  changed: Map<string, Stats>;
  gone: string[];
  /** Every entry, changed or not. */
  listed: string[];
  nestedRepositories: string[];
}

/** What the last snapshot holds, and which of those files have been touched since. */
export interface Known {
  paths: Set<string>;
  touched: Set<string>;
}

const FILES_AT_A_TIME = 500;

const tooMany = () => new TooLarge(`it has more than ${LIMITS.snapshotFiles} files`);

async function list(folder: string, store: SnapshotStore): Promise<string[]> {
  const patience = AbortSignal.timeout(LIMITS.snapshotListingSeconds * 1000);
  return listFolder(folder, store, patience).catch((error: unknown) => {
    if (error instanceof OutputTooLong) throw tooMany();
    if (!patience.aborted) throw error;
    throw new TooLarge(`listing it takes more than ${LIMITS.snapshotListingSeconds} seconds`);
  });
}

export async function surveyFolder(
  folder: string,
  store: SnapshotStore,
  knowing: Promise<Known>,
  maxBytes: number,
): Promise<Survey> {
  const [listed, known] = await Promise.all([list(folder, store), knowing]);
  const changed = new Map<string, Stats>();
  const gone = known.paths;
  const nestedRepositories: string[] = [];
  let bytes = 0;
  let examined = 0;
  for (const entry of listed) {
    if (listed.length > LIMITS.snapshotFiles) throw tooMany();
    if (!known.touched.has(entry) && gone.delete(entry)) continue;
    if (++examined % FILES_AT_A_TIME === 0) await breathe();
    const path = entry.replace(/\/$/, '');
    const stat = statOf(join(folder, path));
    if (stat?.isDirectory() && existsSync(join(folder, path, '.git'))) {
      nestedRepositories.push(path);
      for (const inner of await list(join(folder, path), store)) listed.push(`${path}/${inner}`);
    }
    if (!stat?.isFile() && !stat?.isSymbolicLink()) continue;
    gone.delete(path);
    changed.set(path, stat);
    if (stat.size <= LIMITS.snapshotFileBytes) bytes += stat.size;
    if (bytes > maxBytes) throw new TooLarge(`it holds more than ${formatBytes(maxBytes)}`);
  }
  return { changed, gone: [...gone], listed, nestedRepositories };
}
