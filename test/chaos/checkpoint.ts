import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { gate } from '../model/scripts.ts';
import { violationsIn } from './checks/all.ts';
import { conversationDifference } from './checks/copies.ts';
import { describeProcess } from './checks/leftovers.ts';
import { type Evidence, gatherEvidence } from './evidence.ts';
import type { Violation } from './ledger.ts';
import { processesIn } from './processes.ts';
import type { Stage, Workload } from './workload.ts';

const LOOK_EVERY_MS = 500;

/** Compares what Ropewalk shows with the evidence. What it finds goes into the ledger. */
export function createChecker(stage: Stage, workload: Workload, patienceMs: number) {
  const { world, ledger, page } = stage;
  let evidence: Evidence | undefined;

  /** News takes time to travel, so a difference counts once it has stood still for `patienceMs`. */
  async function settle(look: () => Promise<Violation[]>) {
    const isNew = (one: Violation) => !ledger.violations.some((old) => isDeepStrictEqual(old, one));
    let last: Violation[] = [];
    for (let changedAt = Date.now(); ;) {
      const began = Date.now();
      const found = (await look()).filter(isNew);
      if (found.length === 0) return;
      if (!isDeepStrictEqual(found, last)) changedAt = Date.now();
      if (began - changedAt > patienceMs) return void ledger.violations.push(...found);
      last = found;
      await sleep(LOOK_EVERY_MS);
    }
  }

  async function look(): Promise<Violation[]> {
    const { openCalls } = workload;
    if (openCalls > 0)
      return [{ check: 'calls', subject: `${openCalls}`, detail: 'got no answer' }];
    evidence = await gatherEvidence(stage, evidence?.loaded ?? []);
    return violationsIn(evidence);
  }

  async function check() {
    await settle(look);
    if (page) await settle(() => page.compare());
  }

  async function shutDown() {
    await world.stopHub();
    const detail = 'outlived the shutdown';
    await settle(async () =>
      processesIn(world.root).map((one) => ({
        check: 'processes',
        subject: describeProcess(one),
        detail,
      })),
    );
  }

  return {
    get evidence() {
      return evidence;
    },

    /** With answers half-streamed and requests unanswered, so that not every state is one of rest. */
    async atStandstill(fault: () => Promise<unknown>) {
      const standstill = gate();
      ledger.standstill = standstill;
      for (const job of ['stream', 'tool'] as const) workload.ask(job, stage.dice.pick(stage.ids));
      await settle(look);
      await fault();
      await check();
      ledger.standstill = undefined;
      standstill.open();
    },

    atRest: check,

    /** Nothing outlives a shutdown, and a new host reads from the disk what the last one showed. */
    async afterShutdown() {
      const before = evidence.loaded;
      await shutDown();
      await world.startHub();
      evidence = undefined;
      await settle(async () => {
        const found = await look();
        const changes = evidence.loaded.flatMap((fresh) => {
          const old = before.find(({ row }) => row.id === fresh.row.id);
          const detail = conversationDifference(old && { ...old, session: fresh.session }, fresh);
          return detail ? { check: 'disk', subject: fresh.row.id, detail } : [];
        });
        return [...found, ...changes];
      });
      await shutDown();
    },
  };
}
