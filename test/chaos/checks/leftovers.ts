import type { Evidence } from '../evidence.ts';
import type { WorldProcess } from '../processes.ts';

export const describeProcess = ({ pid, command }: WorldProcess) => `${pid} ${command.slice(0, 80)}`;

/** Every process is the hub, the host, or at work for one of them. */
export function* checkProcesses({ processes }: Evidence) {
  function isOwned(one: WorldProcess | undefined): boolean {
    if (!one) return false;
    if (one.role === 'hub' || one.role === 'host') return true;
    const claude = processes.find(({ role, mark }) => role === 'claude' && mark === one.mark);
    const parent = processes.find(({ pid }) => pid === one.parent);
    return isOwned(parent) || (claude !== one && isOwned(claude));
  }
  for (const one of processes) {
    const first = processes.find(
      ({ role, sessionId }) => role === one.role && sessionId === one.sessionId,
    );
    if (!isOwned(one)) yield [describeProcess(one), 'was left behind'];
    else if (one.role !== 'other' && first !== one)
      yield [describeProcess(one), `is a second ${one.role}`];
  }
}
