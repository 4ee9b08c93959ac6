import { appendFileSync, renameSync, statSync } from 'node:fs';
import { format } from 'node:util';
import { paths } from './paths.ts';

const ROTATE_AT_BYTES = 5_000_000;

export function log(...parts: unknown[]): void {
  const line = `${new Date().toISOString()} [${process.pid}] ${format('%s', ...parts)}\n`;
  try {
    appendFileSync(paths.log, line, { mode: 0o600 });
    if (statSync(paths.log).size > ROTATE_AT_BYTES) renameSync(paths.log, `${paths.log}.old`);
  } catch {
    // A full disk must not turn one error into two.
  }
}

/** For a promise that nobody waits for. */
export const logFailure = (what: string) => (error: unknown) => log(`${what} failed:`, error);
