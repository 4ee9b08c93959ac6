// The temporary file that a backup is written to before it gets its name.
import { rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { errorCode, namesIn } from '../node/files.ts';
import { sha256 } from '../node/identity.ts';

/** Several machines can share a backup directory, and a pid means something only on its own. */
const PREFIX = `.ropewalk-backup-${sha256(hostname()).slice(0, 8)}-`;
const PATTERN = new RegExp(`^${RegExp.escape(PREFIX)}(\\d+)\\.partial$`);

function isOtherProcessRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Also deletes the partial files that killed backups have left in `directory`. */
export function reservePartialFile(directory: string): string {
  for (const name of namesIn(directory)) {
    const pid = PATTERN.exec(name)?.[1];
    if (pid && !isOtherProcessRunning(Number(pid))) rmSync(join(directory, name), { force: true });
  }
  const path = join(directory, `${PREFIX}${process.pid}.partial`);
  process.once('exit', () => rmSync(path, { force: true }));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(1));
  return path;
}
