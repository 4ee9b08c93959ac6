import { readdirSync, readFileSync } from 'node:fs';
import { readdir, readFile, readlink } from 'node:fs/promises';
import { homedir, uptime } from 'node:os';
import { join } from 'node:path';
import { parseProcNet } from './listeners.ts';
import { posix } from './posix.ts';
import type { Listener, Platform, ProcessEntry, SleepInhibitor } from './types.ts';

const TICKS_PER_SECOND = 100;

function readProcFile(path: string): string {
  try {
    // Node reads this encoding in one native call, and every process's file is read.
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    // The process has exited, or is another user's.
    return '';
  }
}

/** The fields after the command name, which can hold any character. Empty for a zombie. */
function readStatFields(pid: string | number): string[] {
  const stat = readProcFile(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return stat === '' || fields[0] === 'Z' ? [] : fields;
}

export const readStartTicks = (pid: number): string | undefined => readStatFields(pid)[19];

function readProcessEntry(pid: string): ProcessEntry | [] {
  const fields = readStatFields(pid);
  if (fields.length === 0) return [];
  return {
    pid: Number(pid),
    parent: Number(fields[1]),
    group: Number(fields[2]),
    session: fields[3],
    started: Number(fields[19]) / TICKS_PER_SECOND,
  };
}

async function listListeners(pids: number[]): Promise<Listener[]> {
  // A process or a file descriptor can disappear at any moment.
  const getEmptyText = () => '';
  const pidsByLink = new Map<string, number>();
  for (const pid of pids) {
    const names = await readdir(`/proc/${pid}/fd`).catch(() => []);
    const links = names.map((name) => readlink(`/proc/${pid}/fd/${name}`).catch(getEmptyText));
    for (const link of await Promise.all(links)) pidsByLink.set(link, pid);
  }
  const tables = ['tcp', 'tcp6'].map((name) =>
    readFile(`/proc/net/${name}`, 'utf8').catch(getEmptyText),
  );
  return parseProcNet((await Promise.all(tables)).join('\n'), pidsByLink);
}

const createInhibitor = (lockType: string): SleepInhibitor => ({
  name: `systemd-inhibit (${lockType})`,
  program: [
    'systemd-inhibit',
    [`--what=${lockType}`, '--mode=block', '--who=Ropewalk', '--why=Work is running', 'cat'],
  ],
});

let bootId: string | undefined;

export const linux: Platform = {
  ...posix,
  processTable: {
    list: async () =>
      readdirSync('/proc')
        .filter((name) => /^\d+$/.test(name))
        .flatMap(readProcessEntry),
    filterByEnvironment: async (pids, prefix) =>
      pids.filter((pid) => `\0${readProcFile(`${pid}/environ`)}`.includes(`\0${prefix}`)),
    needsSampling: false,
    getTime: uptime,
    getClockId: () =>
      (bootId ??= readProcFile('sys/kernel/random/boot_id').trim() || crypto.randomUUID()),
    toleranceSeconds: 2,
  },
  listListeners,
  hasRecursiveWatch: false,
  defaultLocale: 'C.UTF-8',
  // Outside a local login, as over ssh, polkit's defaults grant only the weaker lock.
  sleepInhibitors: ['sleep', 'idle'].map(createInhibitor),
  getDefaultStateDirectory: () =>
    join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'ropewalk'),
  getLinkOpener: (url) => ['xdg-open', [url]],
};
