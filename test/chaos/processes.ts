// A world's processes, from /proc and with none of Ropewalk's code.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

export type Role = 'hub' | 'host' | 'watchdog' | 'claude' | 'other';

export interface WorldProcess {
  pid: number;
  parent: number;
  role: Role;
  command: string;
  sessionId?: string;
  /** Shared by a `claude` and all that it started. */
  mark?: string;
}

const ROLES: [Role, RegExp][] = [
  ['hub', /^ropewalk hub|cli\.js serve/],
  ['host', /^ropewalk host|host\.js$/],
  ['watchdog', /ropewalk watchdog/],
  ['claude', /--input-format/],
];

/** Only a process that works in the world's folder is read any further. */
function read(pid: string, root: string): WorldProcess[] {
  const file = (name: string) => readFileSync(`/proc/${pid}/${name}`, 'utf8');
  try {
    if (!readlinkSync(`/proc/${pid}/cwd`).startsWith(`${root}/`)) return [];
    const command = file('cmdline').replaceAll('\0', ' ').trim();
    const environment = file('environ');
    return [
      {
        pid: Number(pid),
        parent: Number(/^PPid:\s*(\d+)/m.exec(file('status'))[1]),
        role: ROLES.find(([, pattern]) => pattern.test(command))?.[0] ?? 'other',
        command,
        sessionId: /\0ROPEWALK_SESSION=([\w-]+)/.exec(environment)?.[1],
        mark: /\0ROPEWALK_PROCESS=([\w-]+)/.exec(environment)?.[1],
      },
    ];
  } catch {
    // It has ended, or is another user's.
    return [];
  }
}

export function processesIn(root: string, role?: Role): WorldProcess[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const all = pids.flatMap((pid) => read(pid, root));
  // Between fork and exec, a child looks like its parent.
  const isCopy = (one: WorldProcess) =>
    all.some(({ pid, role }) => pid === one.parent && role === one.role);
  return all
    .map((one): WorldProcess => (isCopy(one) ? { ...one, role: 'other' } : one))
    .filter((one) => !role || one.role === role);
}

/** The first process in that role that is not among `known`. /proc has no events. */
export async function nextProcess(
  root: string,
  role: Role,
  known: WorldProcess[],
  signal: AbortSignal,
) {
  const isNew = (one: WorldProcess) => !known.some(({ pid }) => pid === one.pid);
  while (!signal.aborted) {
    const found = processesIn(root, role).find(isNew);
    if (found) return found;
    await sleep(30);
  }
  return undefined;
}

export function kill({ pid }: WorldProcess) {
  try {
    return process.kill(pid, 'SIGKILL');
  } catch {
    return false;
  }
}
