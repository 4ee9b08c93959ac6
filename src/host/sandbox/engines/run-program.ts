import { execFile } from 'node:child_process';
import { isAbsolute } from 'node:path';
import { oneLine } from '../../../core/format.ts';
import { findOnPath, isProgram } from '../../../node/programs.ts';

const TIMEOUT_MS = 120_000;
/** A service's PATH can lack these. */
const USUAL_FOLDERS = ['/usr/bin', '/usr/local/bin', '/opt/homebrew/bin', '/opt/podman/bin'];

export function findProgram(name: string): string | undefined {
  if (isAbsolute(name)) return isProgram(name) ? name : undefined;
  return findOnPath(name, USUAL_FOLDERS);
}

/** Its output. Rejects with the program's own words. */
export function runProgram(program: string, args: string[], env = process.env): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { env, timeout: TIMEOUT_MS, windowsHide: true };
    execFile(program, args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const fallback = error.killed ? 'it did not answer' : `it ended with ${error.code}`;
      // Podman's warnings come first, and would crowd out the cause.
      const complaint = stderr.replace(/^time=.* level=warning .*/gm, '');
      reject(new Error(oneLine(complaint, 600) || fallback));
    }).stdin?.end();
  });
}
