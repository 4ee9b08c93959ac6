import { cpSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createWorld, type World } from '../rig/world.ts';
import { answerRequests } from './approver.ts';
import { createChecker } from './checkpoint.ts';
import { startClient } from './clients.ts';
import { createDice } from './dice.ts';
import { FAULTS } from './faults.ts';
import { createLedger, type Ledger } from './ledger.ts';
import { chaosScript } from './model.ts';
import { MOMENTS, type MomentName, momentComes } from './moments.ts';
import { startPage } from './page.ts';
import { kill, processesIn } from './processes.ts';
import { summarise } from './summary.ts';
import { createWorkload, type Stage, type Workload } from './workload.ts';

export interface RunOptions {
  seed: number;
  faults: number;
  /** By default all. */
  kinds?: (keyof typeof FAULTS)[];
  moments?: MomentName[];
  sessions: number;
  /** Faults from one check to the next. */
  checkEvery: number;
  hasPage: boolean;
  /** How long a difference may last. */
  patienceMs: number;
  cli?: string;
  /** Where the world and the run's diary are kept if it finds anything. */
  keepIn?: string;
  /** Ends the run early. */
  signal?: AbortSignal;
  onCheck?(faults: number, ledger: Ledger): void;
}

const CLIENTS = ['laptop', 'phone'];
/** A moment that has not come by then is provoked again: Stop or a late kill can take its message. */
const PROVOKE_AGAIN_MS = 15_000;
const MOST_PROVOCATIONS = 12;

async function setStage(world: World, ledger: Ledger, options: RunOptions, own) {
  world.model.script = chaosScript(world, ledger);
  world.commitAll();
  await world.startHub();
  await world.api.hub.configure({
    idleTimeoutSeconds: 20,
    childrenSpendCapUsd: 0,
    keepAwake: false,
  });
  const ids: string[] = [];
  for (let count = 1; count <= options.sessions; count++) {
    ids.push(
      (await world.api.sessions.create({ cwd: world.project, title: `Session ${count}` })).id,
    );
  }
  const clients = await Promise.all(CLIENTS.map((name) => startClient(world, ledger, name, ids)));
  own.push(...clients);
  for (const client of clients) void answerRequests(world, ledger, client, options.seed);
  const page = options.hasPage ? await startPage(world, ledger, ids[0]) : undefined;
  if (page) own.push(page);
  return { world, ledger, dice: createDice(`${options.seed}`), ids, clients, page };
}

/** Resolves with the session that it concerns. */
async function reach(name: MomentName, stage: Stage, workload: Workload) {
  for (let tries = 0; tries < MOST_PROVOCATIONS; tries++) {
    const coming = momentComes(name, stage, AbortSignal.timeout(PROVOKE_AGAIN_MS));
    MOMENTS[name].provoke(workload, stage);
    const moment = await coming;
    if (moment) return moment.sessionId;
  }
  throw new Error(`The work has come to a halt: it never got to "${name}".`);
}

function keep({ root }: World, ledger: Ledger, evidence: unknown, folder: string) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'diary.txt'), ledger.diary.join('\n'));
  writeFileSync(join(folder, 'evidence.json'), JSON.stringify(evidence ?? null));
  const filter = (path: string) => !statSync(path, { throwIfNoEntry: false })?.isSocket();
  for (const part of ['state', 'home/.claude/projects']) {
    cpSync(join(root, part), join(folder, part), { recursive: true, filter });
  }
}

/** Drives real sessions while it strikes at them, and checks the promises of docs/reliability.md. */
export async function runFaults(options: RunOptions) {
  const world = await createWorld({ cli: options.cli });
  const ledger = createLedger();
  const own = [];
  const struck: { fault: string; moment: string }[] = [];
  let checker: ReturnType<typeof createChecker> | undefined;
  try {
    const stage = await setStage(world, ledger, options, own);
    const workload = createWorkload(stage);
    checker = createChecker(stage, workload, options.patienceMs);
    // Dice of their own, so that a seed's faults do not depend on how the work goes.
    const plan = createDice(`${options.seed} plan`);
    const [nextFault, nextMoment] = [
      plan.deck(FAULTS, options.kinds),
      plan.deck(MOMENTS, options.moments),
    ];

    async function strike(fault: keyof typeof FAULTS, moment: string, sessionId?: string) {
      ledger.note(`FAULT ${struck.length + 1}: ${fault}, at: ${moment} (${sessionId})`);
      const isHit = await FAULTS[fault].strike(stage, sessionId);
      if (isHit) struck.push({ fault, moment });
      return isHit;
    }

    async function strikeMidWork() {
      const [fault, moment] = [nextFault(), nextMoment()];
      const delayMs = plan.below(2) * plan.below(MOMENTS[moment].spreadMs + 1);
      for (;;) {
        options.signal?.throwIfAborted();
        workload.stir();
        const sessionId = await reach(moment, stage, workload);
        if (delayMs > 0) await sleep(delayMs);
        if (await strike(fault, moment, sessionId)) return;
        // Its victim was not there, so soon after the last fault.
        await reach('answered', stage, workload);
      }
    }

    while (struck.length < options.faults) {
      const next = Math.min(struck.length + options.checkEvery, options.faults);
      while (struck.length < next - 1) await strikeMidWork();
      await checker.atStandstill(() => strike(nextFault(), 'standstill'));
      options.onCheck?.(struck.length, ledger);
      await workload.removeTasks();
    }
    await checker.atRest();
    await checker.afterShutdown();
  } catch (error) {
    ledger.violations.push({
      check: 'run',
      subject: `fault ${struck.length + 1}`,
      detail: error.stack,
    });
  } finally {
    for (const each of own) await each.close();
    if (options.keepIn && ledger.violations[0])
      keep(world, ledger, checker?.evidence, options.keepIn);
    for (const left of processesIn(world.root)) kill(left);
    await world.dispose();
  }
  return summarise(struck, ledger, checker?.evidence);
}
