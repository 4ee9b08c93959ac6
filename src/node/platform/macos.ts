import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseLsof } from './listeners.ts';
import { parseRows, readOutput } from './output.ts';
import { posix } from './posix.ts';
import type { Platform, ProcessEntry, ProcessTable } from './types.ts';
import { wallClock } from './wall-clock.ts';

const NO_TERMINAL = '??';

/** Both exit with 1 if something that was requested is not found. */
const runLsof = (args: string[]) =>
  readOutput(['/usr/sbin/lsof', ['-nPw', ...args]], { acceptedExitCode: 1 });
const runPs = (args: string[]) =>
  readOutput(['/bin/ps', args], { env: { LC_ALL: 'C', TZ: 'UTC' }, acceptedExitCode: 1 });

/** An empty table would make every tree look as if it had exited. */
function requireOwnProcess(entries: ProcessEntry[], programName: string): ProcessEntry[] {
  if (entries.some(({ pid }) => pid === process.pid)) return entries;
  throw new Error(`Cannot list processes: the output of ${programName} lacks pid ${process.pid}.`);
}

const psTable: ProcessTable = {
  ...wallClock,
  async list() {
    // ps has no session ids here, but a controlling terminal belongs to one session.
    const rows = parseRows(await runPs(['-axo', 'pid=,ppid=,pgid=,tdev=,stat=,lstart=']));
    const entries = rows
      .filter((row) => !row[4]?.startsWith('Z'))
      .map(([pid, parent, group, terminal, , ...startTime]) => ({
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        session: terminal === NO_TERMINAL ? undefined : terminal,
        started: Date.parse(`${startTime.join(' ')} UTC`) / 1000,
      }));
    return requireOwnProcess(entries, 'ps');
  },
  async filterByEnvironment(pids, prefix) {
    if (pids.length === 0) return [];
    const rows = parseRows(await runPs(['-Eww', '-o', 'pid=,command=', '-p', pids.join(',')]));
    return rows.flatMap(([pid, ...words]) =>
      words.some((word) => word.startsWith(prefix)) ? Number(pid) : [],
    );
  },
  // ps shows no environment for system binaries, nor for a process that has set its title.
  needsSampling: true,
  toleranceSeconds: 2,
};

/**
 * Seatbelt refuses to run the setuid ps, and an exemption would let a sandbox read the environment
 * of the user's other processes. lsof reports no start times, but signals cannot leave the sandbox.
 */
const seatbeltTable: ProcessTable = {
  ...psTable,
  async list() {
    const output = await runLsof(['-b', '-d', 'cwd', '-F', 'pgR']);
    const entries = [...output.matchAll(/^p(\d+)\ng(\d+)\nR(\d+)$/gm)].map(
      ([, pid, group, parent]) => ({
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
      }),
    );
    return requireOwnProcess(entries, 'lsof');
  },
  filterByEnvironment: async () => [],
};

export const macos: Platform = {
  ...posix,
  processTable: process.env.ROPEWALK_SANDBOX ? seatbeltTable : psTable,
  listListeners: async (pids) =>
    parseLsof(await runLsof(['-a', '-p', pids.join(','), '-iTCP', '-sTCP:LISTEN', '-F', 'ptn'])),
  hasRecursiveWatch: true,
  defaultLocale: 'en_US.UTF-8',
  sleepInhibitors: [{ name: 'caffeinate', program: ['/usr/bin/caffeinate', ['-i', '/bin/cat']] }],
  getDefaultStateDirectory: () => join(homedir(), 'Library/Application Support/Ropewalk'),
  getLinkOpener: (url) => ['/usr/bin/open', [url]],
};
