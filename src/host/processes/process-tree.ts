import { setTimeout as sleep } from 'node:timers/promises';
import { platform } from '../../node/platform/index.ts';
import type { ProcessEntry } from '../../node/platform/types.ts';
import { findMembers, type ProcessTree, recordMembers } from './tree-members.ts';

const GRACE_MS = 2000;
const GIVE_UP_MS = 10_000;

const { processTable } = platform;

async function listMembers(tree: ProcessTree): Promise<ProcessEntry[]> {
  return findMembers(tree, await processTable.list(), processTable);
}

/** Call it as soon as the root has exited: from then on its pid can be reused. */
export function recordRootExit(tree: ProcessTree): void {
  if (tree.isRootRunning) tree.lastSeen[tree.pid] = processTable.getTime();
  tree.isRootRunning = false;
}

export async function listPids(tree: ProcessTree): Promise<number[]> {
  return (await listMembers(tree)).map(({ pid }) => pid);
}

/** Whether it left something running on its own, as `nohup server &` does. */
export async function hasOrphans(tree: ProcessTree): Promise<boolean> {
  const members = await listMembers(tree);
  const pids = new Set(members.map(({ pid }) => pid));
  return members.some(({ pid, parent }) => pid !== tree.pid && !pids.has(parent));
}

function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has exited since it was listed.
  }
}

/** Sends each member SIGTERM, then SIGKILL after `GRACE_MS`. Resolves when none is left. */
export async function endTree(tree: ProcessTree): Promise<void> {
  const startTime = performance.now();
  const signaledPids = new Set<number>();
  for (;;) {
    const time = processTable.getTime();
    const members = await listMembers(tree);
    if (members.length === 0) return;
    // A member that ignores SIGTERM can lose its parent before the next listing.
    recordMembers(tree, members, time);
    const elapsedMs = performance.now() - startTime;
    if (elapsedMs > GIVE_UP_MS) throw new Error(`Process ${members[0]?.pid} cannot be ended`);
    for (const { pid } of members) {
      if (elapsedMs > GRACE_MS) sendSignal(pid, 'SIGKILL');
      else if (!signaledPids.has(pid)) sendSignal(pid, 'SIGTERM');
      signaledPids.add(pid);
    }
    await sleep(20);
  }
}
