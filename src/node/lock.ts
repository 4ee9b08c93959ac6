import { existsSync, statSync, truncateSync } from 'node:fs';
import { getResultCode, openPrivately, SQLITE } from './database.ts';

/** Collecting a connection would release its lock. */
const held = new Map<string, object>();

/**
 * Takes an exclusive lock, waiting up to `waitMs`, and returns the function that releases it.
 * SQLite's file lock is portable, and the system drops it however the process ends.
 */
export function tryLock(path: string, waitMs: number): (() => void) | undefined {
  // Whatever it holds is damage, which SQLite would refuse to lock.
  if (statSync(path, { throwIfNoEntry: false })?.size) truncateSync(path);
  const connection = openPrivately(path);
  try {
    // A journal on disk would need free space, and SQLite's defensive mode refuses `OFF`.
    connection.exec(
      `PRAGMA busy_timeout = ${waitMs}; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE`,
    );
  } catch (error) {
    connection.close();
    if (getResultCode(error) === SQLITE.BUSY) return undefined;
    throw error;
  }
  held.set(path, connection);
  return () => {
    held.delete(path);
    connection.close();
  };
}

/** No other process holds it. That tells one that has ended from one that has not, where a pid cannot. */
export function isReleased(path: string, waitMs: number): boolean {
  if (held.has(path) || !existsSync(path)) return true;
  const release = tryLock(path, waitMs);
  release?.();
  return release !== undefined;
}
