import { spawn } from 'node:child_process';
import { getErrorReason, oneLine } from '../../core/format.ts';
import { errorCode } from '../../node/files.ts';
import { paths } from '../../node/paths.ts';
import { platform } from '../../node/platform/index.ts';
import type { SleepInhibitor } from '../../node/platform/types.ts';

const PATIENCE_MS = 15_000;

export interface Inhibitor {
  name: string;
  /** Resolves, with a reason, when it no longer holds. */
  ended: Promise<string>;
  release(): void;
}

/** The system closes the program's stdin however the host exits, which releases the lock. */
function hold({ name, program: [program, args] }: SleepInhibitor): Promise<Inhibitor> {
  const child = spawn(program, args, { cwd: paths.home, windowsHide: true });
  function release(): void {
    child.stdin.destroy();
    child.kill();
  }
  let complaint = '';
  child.stderr.on('data', (chunk) => (complaint += chunk));
  const ended = new Promise<string>((resolve) => {
    child.once('error', (error) =>
      resolve(errorCode(error) === 'ENOENT' ? `${program} was not found` : getErrorReason(error)),
    );
    child.once('close', () => resolve(`${program}: ${oneLine(complaint, 300) || 'it ended'}`));
  });
  // A program that failed has closed its input, and `ended` says why.
  child.stdin.on('error', () => {});
  child.stdin.write('held\n');
  const patience = setTimeout(() => {
    complaint ||= 'no answer';
    release();
  }, PATIENCE_MS);
  return new Promise<Inhibitor>((resolve, reject) => {
    child.stdout.on('data', () => resolve({ name, ended, release }));
    void ended.then((reason) => reject(new Error(reason)));
  }).finally(() => clearTimeout(patience));
}

/** Resolves once the system has agreed not to sleep. */
export async function inhibitSleep(): Promise<Inhibitor> {
  let refusal: unknown;
  for (const method of platform.sleepInhibitors) {
    try {
      return await hold(method);
    } catch (error) {
      refusal = error;
    }
  }
  throw refusal;
}
