import { once } from 'node:events';
import { nextProcess, processesIn } from './processes.ts';
import type { Stage, Workload } from './workload.ts';

interface Moment {
  weight: number;
  /** Work that leads to it. */
  provoke(workload: Workload, stage: Stage): void;
  /** Half of the faults strike at once, and the others up to this much later. */
  spreadMs: number;
}

function startProcess(workload: Workload, { world, ids }: Stage) {
  const running = processesIn(world.root, 'claude').map(({ sessionId }) => sessionId);
  const resting = ids.find((id) => !running.includes(id));
  if (resting) workload.ask('say', resting);
  else workload.schedule(false);
}

export const MOMENTS = {
  sending: { weight: 3, spreadMs: 30, provoke: (work) => work.ask('say') },
  unacknowledged: { weight: 4, spreadMs: 0, provoke: (work) => work.ask('say') },
  'starting claude': { weight: 3, spreadMs: 800, provoke: startProcess },
  streaming: { weight: 4, spreadMs: 80, provoke: (work) => work.ask('stream') },
  answered: { weight: 3, spreadMs: 40, provoke: (work) => work.ask('say') },
  asking: { weight: 3, spreadMs: 0, provoke: (work) => work.ask('tool') },
  approving: { weight: 3, spreadMs: 300, provoke: (work) => work.ask('tool') },
  'a run is due': {
    weight: 2,
    spreadMs: 100,
    provoke: (work, { dice }) => work.schedule(dice.oneIn(2)),
  },
  'starting a child': {
    weight: 1,
    spreadMs: 300,
    provoke: (work, { dice }) => work.ask(dice.oneIn(4) ? 'grandchild' : 'child'),
  },
  reporting: { weight: 1, spreadMs: 200, provoke: (work) => work.ask('child') },
} satisfies Record<string, Moment>;

export type MomentName = keyof typeof MOMENTS;

/** Resolves at that moment with the session that it concerns, or with nothing if `signal` aborts. */
export async function momentComes(name: MomentName, { world, ledger }: Stage, signal: AbortSignal) {
  if (name === 'starting claude') {
    return nextProcess(world.root, 'claude', processesIn(world.root, 'claude'), signal);
  }
  return once(ledger.moments, name, { signal }).then(
    ([sessionId]) => ({ sessionId }),
    () => undefined,
  );
}
