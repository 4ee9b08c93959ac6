import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** The resident memory of a process, or of its children together. */
export function residentMiB(pid: number, of: 'itself' | 'children' = 'itself'): number {
  const table = execFileSync('ps', ['-axo', 'pid=,ppid=,rss='], { encoding: 'utf8' });
  return table
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter((row) => row[of === 'itself' ? 0 : 1] === pid)
    .reduce((sum, row) => sum + row[2] / 1024, 0);
}

/** Processor time used so far. Linux only: `ps` has it to the second. */
export function cpuMs(pid: number): number {
  if (process.platform !== 'linux') return Number.NaN;
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10;
}
