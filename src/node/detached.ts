import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { log } from './log.ts';
import { makeStateFolder, paths } from './paths.ts';

/** With `refusal`, starting it again would end the same way. */
type Report = { error?: string; refusal?: string };

/** Has glibc give back what V8 needed only for parsing: 13 MB after the SDK alone. */
const THRIFTY_MALLOC = { MALLOC_MMAP_THRESHOLD_: '32768' };

/** Starts a Node program that outlives this one, and waits for its `reportStart`. */
export function startDetached(args: string[], cwd: string): Promise<void> {
  makeStateFolder();
  const logFile = openSync(paths.log, 'a', 0o600);
  // Without the marks of a session that started it, or it would be ended with that session.
  const { ROPEWALK_SESSION: _, ROPEWALK_PROCESS: __, ...env } = process.env;
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...env, ...THRIFTY_MALLOC, ROPEWALK_HOME: paths.home },
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', logFile, 'ipc'],
  });
  closeSync(logFile);
  child.once('exit', (_, signal) => signal && log(`Process ${child.pid} was ended by ${signal}`));
  return new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('close', () => reject(new Error(`It stopped while starting. See ${paths.log}`)));
    child.once('message', ({ error, refusal }: Report) => {
      child.disconnect();
      child.unref();
      if (error === undefined) resolve();
      else reject(Object.assign(new Error(error), { refusal }));
    });
  });
}

/** Tells the process that called `startDetached`, if one did, how the start went. */
export function reportStart(report: Report): Promise<void> {
  return new Promise((resolve) => {
    if (process.send) process.send(report, () => resolve());
    else resolve();
  });
}
