import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isOurs } from '../../node/addresses.ts';
import { badRequest } from '../../node/errors.ts';
import { linkOpener } from '../../node/open-link.ts';
import { desktopFolder } from './desktop-stores.ts';

/** The app is built on Electron, which holds a lock in its data folder while it runs. */
export async function isDesktopAppRunning(): Promise<boolean> {
  if (process.platform === 'win32') return existsSync(join(desktopFolder(), 'lockfile'));
  const holder = await readlink(join(desktopFolder(), 'SingletonLock')).catch(() => '');
  const pid = Number(/-(\d+)$/.exec(holder)?.[1]);
  if (pid > 0) return isOurs(pid);
  const name = process.platform === 'darwin' ? 'Claude' : 'claude-desktop';
  return promisify(execFile)('pgrep', ['-x', '-U', String(process.getuid?.()), name]).then(
    () => true,
    () => false,
  );
}

/** Opens a Code tab conversation; with no id, only raises the app. */
export async function showInDesktopApp(linkId: string | undefined): Promise<void> {
  const link = linkId ? `claude://code/continue?session=${linkId}` : 'claude://';
  const [program, args] = linkOpener(link);
  const opener = spawn(program, args, { detached: true, stdio: 'ignore' });
  opener.unref();
  // Where the opener becomes the app itself, it does not exit.
  const [code] = await once(opener, 'exit', { signal: AbortSignal.timeout(3000) }).catch(
    (error: Error) => [error.name === 'AbortError' ? 0 : 1],
  );
  if (code !== 0) throw badRequest(`${program} could not open the Claude app. Is it installed?`);
}
