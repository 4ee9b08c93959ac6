import { stat } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Wakeup } from '../../node/wakeup.ts';
import { FolderWatch } from '../history/folder-watch.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { inReach } from './access.ts';

const PAUSE_MS = 300;

async function watcherOf(real: string, onChange: () => void): Promise<FolderWatch> {
  const stats = await stat(real).catch(() => undefined);
  // A file is watched through its folder, since saving often replaces it.
  return stats?.isDirectory()
    ? new FolderWatch(real, (_, event) => event !== 'change' && onChange())
    : new FolderWatch(dirname(real), (name) => (!name || name === basename(real)) && onChange());
}

/** Yields once the watchers stand, and then after changes. What cannot be watched is left out. */
export async function* watchPaths(session: SessionRunner, paths: string[], signal?: AbortSignal) {
  const changed = new Wakeup();
  let count = 0;
  const onChange = () => {
    count++;
    changed.notify();
  };
  const watchers = await Promise.allSettled(
    paths.map(async (path) => watcherOf((await inReach(session, path)).real, onChange)),
  );
  try {
    while (!signal?.aborted) {
      const told = count;
      yield told;
      if (count === told) await changed.next(signal);
      // Also lets a program that empties a file and then fills it finish.
      await pause(PAUSE_MS);
    }
  } finally {
    for (const watcher of watchers) if (watcher.status === 'fulfilled') watcher.value.close();
  }
}
