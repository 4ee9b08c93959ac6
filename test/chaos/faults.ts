import { setTimeout as sleep } from 'node:timers/promises';
import { kill, nextProcess, processesIn, type Role } from './processes.ts';
import type { Stage } from './workload.ts';

interface Fault {
  weight: number;
  /** Resolves with whether it hit anything. */
  strike(stage: Stage, sessionId: string | undefined): Promise<boolean> | boolean;
}

const RESTART_PATIENCE_MS = 60_000;
/** About as long as hub and host take to start. */
const START_MS = 600;
/** Past the time for which the hub keeps collecting for a reader. */
const LONGEST_STALL_MS = 4000;

/** Kills nothing unless there is a process in each role. */
function killAll({ world, ledger }: Stage, ...roles: Role[]) {
  const victims = processesIn(world.root).filter(({ role }) => roles.includes(role));
  if (!roles.every((role) => victims.some((victim) => victim.role === role))) return [];
  const at = Date.now();
  if (roles.includes('host')) ledger.blows.push({ kind: 'kill', from: at, until: at });
  return victims.filter(kill);
}

function killClaude({ world, ledger, dice }: Stage, wanted: string | undefined) {
  const all = processesIn(world.root, 'claude');
  const any = dice.pick(all);
  const victim = all.find(({ sessionId }) => sessionId === wanted) ?? any;
  if (!victim) return false;
  const { sessionId } = victim;
  ledger.blows.push({ kind: 'kill', sessionId, from: Date.now(), until: Date.now() });
  ledger.note(`killed: claude ${victim.pid} of ${sessionId}`);
  return kill(victim);
}

/** As a service manager would. Nobody restarts the host: that is the hub's job. */
async function killWithHub(stage: Stage, ...others: Role[]) {
  if (killAll(stage, 'hub', ...others).length === 0) return false;
  await stage.world.startHub();
  return true;
}

/** Kills it, and its successor while that recovers. */
async function killTwice(stage: Stage, role: 'hub' | 'host') {
  const { world, dice } = stage;
  const first = killAll(stage, role);
  if (first.length === 0) return false;
  const cutOff = role === 'hub' && world.startHub().catch(() => {});
  await nextProcess(world.root, role, first, AbortSignal.timeout(RESTART_PATIENCE_MS));
  await sleep(dice.below(START_MS));
  const second = killAll(stage, role);
  await cutOff;
  if (role === 'hub') await world.startHub();
  return second.length > 0;
}

const anyClient = ({ dice, clients, page }: Stage) =>
  dice.pick(page ? [...clients, page] : clients);

export const FAULTS = {
  'kill claude': { weight: 26, strike: killClaude },
  'kill the hub': { weight: 9, strike: (stage) => killWithHub(stage) },
  'kill the hub twice': { weight: 2, strike: (stage) => killTwice(stage, 'hub') },
  'kill the host': { weight: 4, strike: (stage) => killAll(stage, 'host').length > 0 },
  'kill the host twice': { weight: 2, strike: (stage) => killTwice(stage, 'host') },
  'kill host and watchdog': {
    weight: 1,
    strike: (stage) => killAll(stage, 'watchdog', 'host').length > 0,
  },
  'kill hub and claude': {
    weight: 3,
    strike: (stage, sessionId) => killClaude(stage, sessionId) && killWithHub(stage),
  },
  'kill hub and host': { weight: 1, strike: (stage) => killWithHub(stage, 'host') },
  'kill them all': {
    weight: 2,
    strike: (stage) => killWithHub(stage, 'host', 'watchdog', 'claude'),
  },
  'cut a socket': {
    weight: 18,
    strike: (stage) => anyClient(stage).proxy.cut(),
  },
  'cut every socket': {
    weight: 12,
    strike: ({ clients, page }) =>
      [...clients, page].map((client) => client?.proxy.cut()).includes(true),
  },
  'stall a client': {
    weight: 14,
    strike: (stage) => anyClient(stage).proxy.stall(stage.dice.below(LONGEST_STALL_MS)),
  },
  'silence a client': {
    weight: 6,
    strike(stage) {
      const client = anyClient(stage);
      const isHit = client.proxy.silence();
      client.wake();
      return isHit;
    },
  },
} satisfies Record<string, Fault>;
