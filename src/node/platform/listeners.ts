// Parses each system's list of listening sockets.
import { parseRows } from './output.ts';
import type { Listener } from './types.ts';

const V4 = ['127.0.0.1'];
const V6 = ['::1'];
const BOTH = [...V6, ...V4];

/** By the local address as /proc, lsof and netstat write it. */
const HOSTS: Record<string, string[] | undefined> = {
  '00000000': V4,
  '0100007F': V4,
  '0000000000000000FFFF00000100007F': V4,
  '00000000000000000000000000000000': BOTH,
  '00000000000000000000000001000000': V6,
  '0.0.0.0': V4,
  '127.0.0.1': V4,
  '[::]': BOTH,
  '[::1]': V6,
};

function parseListener(pid: number, address: string, radix: number): Listener[] {
  const colon = address.lastIndexOf(':');
  const hosts = HOSTS[address.slice(0, colon)];
  return hosts ? [{ pid, hosts, port: Number.parseInt(address.slice(colon + 1), radix) }] : [];
}

const LISTENING = '0A';

/** From /proc/net/tcp. `pidsByLink` is keyed by the link targets in /proc/PID/fd. */
export function parseProcNet(text: string, pidsByLink: Map<string, number>): Listener[] {
  return parseRows(text).flatMap((row) => {
    const pid = pidsByLink.get(`socket:[${row[9]}]`);
    return pid && row[3] === LISTENING ? parseListener(pid, row[1] ?? '', 16) : [];
  });
}

/** From `lsof -F ptn`: a field a line, named by its first letter. */
export function parseLsof(text: string): Listener[] {
  let pid = 0;
  let anywhere = '';
  return text.split('\n').flatMap((line) => {
    if (line.startsWith('p')) pid = Number(line.slice(1));
    if (line.startsWith('t')) anywhere = line === 'tIPv6' ? '[::]' : '0.0.0.0';
    return line.startsWith('n') ? parseListener(pid, line.slice(1).replace('*', anywhere), 10) : [];
  });
}

/** From `netstat -ano`. The state's name is translated, but only a listener has no remote port. */
export function parseNetstat(text: string): Listener[] {
  return parseRows(text).flatMap(([protocol, local = '', remote, , pid]) =>
    protocol === 'TCP' && remote?.endsWith(':0') ? parseListener(Number(pid), local, 10) : [],
  );
}
