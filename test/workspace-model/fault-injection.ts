// Runs inside the host. It counts the host's side effects, and fails or kills it at a chosen one.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { StatementSync } from 'node:sqlite';

export interface Fault {
  /** `kill-after` leaves a process that was just started running. */
  kind: 'kill-before' | 'kill-after' | 'error';
  /** Which side effect, from 0. */
  index: number;
  /** Counting starts once an operation has stored its intent. */
  isAfterIntent: boolean;
}

let fault: Fault | undefined;
let hasFired = false;

/** Returns whether the previous fault fired. */
export function armFault(next: Fault | undefined): boolean {
  const result = hasFired;
  fault = next && { ...next };
  hasFired = false;
  return result;
}

function runSideEffect(effect: () => unknown, canFail: boolean) {
  if (!fault || fault.isAfterIntent || (fault.kind === 'error' && !canFail)) return effect();
  if (fault.index-- > 0) return effect();
  const { kind } = fault;
  fault = undefined;
  hasFired = true;
  if (kind === 'error') throw Object.assign(new Error('EIO: injected error'), { code: 'EIO' });
  if (kind === 'kill-after') effect();
  return process.kill(process.pid, 'SIGKILL');
}

function intercept(target: object, names: string, suffix = '') {
  for (const name of names.split(' ')) {
    const original = target[name + suffix];
    // Node reports a watchdog that cannot start by an event, and never throws.
    const wrapper = (...args) => runSideEffect(() => original(...args), args[0] !== '/bin/sh');
    const isAsync = target === fs.promises;
    // Keeps the symbol by which `promisify` knows `execFile`.
    Object.defineProperties(wrapper, Object.getOwnPropertyDescriptors(original));
    target[name + suffix] = isAsync ? async (...args) => wrapper(...args) : wrapper;
  }
}

const FILE_CALLS = 'rename unlink rm rmdir mkdir writeFile symlink chmod copyFile cp link';
intercept(fs, FILE_CALLS, 'Sync');
intercept(fs.promises, FILE_CALLS);
intercept(childProcess, 'spawn execFile');
syncBuiltinESMExports();

const { run } = Object.getOwnPropertyDescriptors(StatementSync.prototype);
StatementSync.prototype.run = function (...values) {
  const result = runSideEffect(() => run.value.apply(this, values), false);
  if (fault && this.sourceSQL.startsWith('INSERT INTO operations')) fault.isAfterIntent = false;
  return result as never;
};
