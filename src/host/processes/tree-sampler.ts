import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HubAddress } from '../../node/addresses.ts';
import { readJson } from '../../node/files.ts';
import { logFailure } from '../../node/log.ts';
import { paths } from '../../node/paths.ts';
import { platform } from '../../node/platform/index.ts';
import { findMembers, type ProcessTree, recordMembers } from './tree-members.ts';

const TICK_MS = 1000;
/** A root's output usually announces new processes, so this many ticks after it are sampled. */
const ACTIVE_TICK_COUNT = 5;
/** Otherwise only every nth tick is, since each sample runs a program. */
const IDLE_TICK_INTERVAL = 15;

const { processTable } = platform;
/** A readable mark can be found later, so a sample need not look for it. */
const WITHOUT_MARKS = { ...processTable, filterByEnvironment: async () => [] };

/** Records the members of trees periodically, so that they are still known once orphaned. */
export class TreeSampler {
  /** With the stdout of each root. */
  readonly #trees: ReadonlyMap<ProcessTree, Readable>;
  readonly #onSample: () => void;
  #isRunning = false;

  constructor(trees: ReadonlyMap<ProcessTree, Readable>, onSample: () => void) {
    this.#trees = trees;
    this.#onSample = onSample;
  }

  /** Samples until no tree is left, on platforms that need it. */
  async start(): Promise<void> {
    if (!processTable.needsSampling || this.#isRunning) return;
    this.#isRunning = true;
    let previousByteCounts = '';
    for (let idleTickCount = 0; this.#trees.size > 0; idleTickCount++) {
      await sleep(TICK_MS, undefined, { ref: false });
      const byteCounts = [...this.#trees.values()].map((out) => (out as Socket).bytesRead).join();
      if (byteCounts !== previousByteCounts) idleTickCount = 0;
      previousByteCounts = byteCounts;
      if (idleTickCount < ACTIVE_TICK_COUNT || idleTickCount % IDLE_TICK_INTERVAL === 0) {
        await this.#takeSample().catch(logFailure('Sampling processes'));
      }
    }
    this.#isRunning = false;
  }

  async #takeSample(): Promise<void> {
    const time = processTable.getTime();
    const allEntries = await processTable.list();
    // After `ropewalk restart` in a terminal, the new hub is briefly that terminal's descendant.
    const hubPid = readJson<HubAddress>(paths.hubAddress)?.pid;
    const table = allEntries.filter(({ group }) => group !== hubPid);
    for (const tree of this.#trees.keys()) {
      recordMembers(tree, await findMembers(tree, table, WITHOUT_MARKS), time);
      const currentIds = Object.entries(tree.lastSeen).filter(([, lastSeen]) => lastSeen >= time);
      tree.lastSeen = Object.fromEntries(currentIds);
    }
    this.#onSample();
  }
}
