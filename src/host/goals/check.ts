import { randomUUID } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import type { CheckResult } from '../../contract/items.ts';
import { LIMITS } from '../../contract/limits.ts';
import { formatDuration } from '../../core/format.ts';
import { LongTimer } from '../../node/long-timer.ts';
import type { ShellCommands } from '../sessions/shell-commands.ts';

/**
 * Runs a check as a shell command of the session: it shows in the conversation, and Claude reads
 * its output with the next prompt. Null if `signal` called it off.
 */
export async function runCheck(
  shell: ShellCommands,
  command: string,
  seconds: number,
  signal: AbortSignal,
): Promise<CheckResult | null> {
  if (signal.aborted) return null;
  const started = shell.start(randomUUID(), command);
  const stop = () => void started.end();
  const timer = new LongTimer();
  let overTime: string | undefined;
  timer.set(seconds > 0 ? Date.now() + seconds * 1000 : null, () => {
    overTime = `Still running after ${formatDuration(seconds * 1000)}`;
    stop();
  });
  signal.addEventListener('abort', stop);
  const { failure, tail } = await started.finished.finally(() => timer.clear());
  signal.removeEventListener('abort', stop);
  // Or a server that it started would stand in the next check's way.
  await started.end();
  if (signal.aborted) return null;
  const ending = overTime ?? failure;
  const output = stripVTControlCharacters(tail).trimEnd().slice(-LIMITS.goalCheckCharacters);
  return { passed: !ending, ending: ending || 'Exit code 0', output };
}
