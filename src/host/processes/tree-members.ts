// Decides which processes belong to a supervised tree.
import type { ProcessEntry, ProcessTable } from '../../node/platform/types.ts';

/** Inherited by all that a supervised process starts, so that its orphans can be found. */
export const MARK_VARIABLE = 'ROPEWALK_PROCESS';

/** Times are in seconds, on the clock of `ProcessTable.getTime`. */
export interface ProcessTree {
  /** Of the root, which on POSIX systems leads a session and a process group of its own. */
  pid: number;
  started: number;
  mark: string;
  /** True until the root is reaped. Until then its pid cannot be reused. */
  isRootRunning: boolean;
  /**
   * When each pid or process group id last belonged to the tree. A process that started later
   * may have a reused id, so that id alone does not make it a member.
   */
  lastSeen: Record<number, number>;
}

type Inspector = Pick<ProcessTable, 'filterByEnvironment' | 'needsSampling' | 'toleranceSeconds'>;

/** init, and our ancestors, any of which can be a subreaper. */
function findReaperPids(table: ProcessEntry[]): Set<number> {
  const pids = new Set([1]);
  let pid: number | undefined = process.ppid;
  while (pid && !pids.has(pid)) {
    pids.add(pid);
    pid = table.find((entry) => entry.pid === pid)?.parent;
  }
  return pids;
}

/**
 * The entries that can be in the tree. A group or session that has an older process, or this one,
 * is not the tree's own, and is removed from its entries.
 */
function listCandidates(tree: ProcessTree, table: ProcessEntry[], tolerance: number) {
  const isForeign = ({ pid, started = Infinity }: ProcessEntry) =>
    pid === process.pid || started < tree.started - tolerance;
  const foreignEntries = table.filter(isForeign);
  const groups = new Set(foreignEntries.map(({ group }) => group));
  const sessions = new Set(foreignEntries.map(({ session }) => session));
  return table
    .filter((entry) => !isForeign(entry))
    .map((entry) => ({
      ...entry,
      group: groups.has(entry.group) ? undefined : entry.group,
      session: sessions.has(entry.session) ? undefined : entry.session,
    }));
}

function hasKnownId(tree: ProcessTree, entry: ProcessEntry, tolerance: number): boolean {
  // On Windows an orphan keeps the pid of its exited parent.
  const ids = [entry.pid, entry.group, entry.parent === tree.pid ? tree.pid : undefined];
  return ids.some((id) => {
    if (id === undefined) return false;
    const lastSeen = id === tree.pid && tree.isRootRunning ? Infinity : tree.lastSeen[id];
    return lastSeen !== undefined && (entry.started ?? 0) <= lastSeen + tolerance;
  });
}

function isRelative(entry: ProcessEntry, member: ProcessEntry, tolerance: number): boolean {
  if (entry.group !== undefined && entry.group === member.group) return true;
  if (entry.session !== undefined && entry.session === member.session) return true;
  // An older process is the orphan of an earlier holder of that pid.
  return entry.parent === member.pid && (entry.started ?? 0) >= (member.started ?? 0) - tolerance;
}

/**
 * The processes that have a known id or the tree's mark, with their descendants, process groups
 * and sessions. Never a process that reused an id.
 */
export async function findMembers(
  tree: ProcessTree,
  table: ProcessEntry[],
  inspector: Inspector,
): Promise<ProcessEntry[]> {
  const tolerance = inspector.toleranceSeconds;
  const remaining = new Set<ProcessEntry>(listCandidates(tree, table, tolerance));
  const members: ProcessEntry[] = [];
  function addMembers(isMember: (entry: ProcessEntry) => boolean): void {
    const added = [...remaining].filter(isMember);
    for (const entry of added) remaining.delete(entry);
    members.push(...added);
    for (const member of added) addMembers((entry) => isRelative(entry, member, tolerance));
  }
  addMembers((entry) => hasKnownId(tree, entry, tolerance));

  // Where an orphan's environment can be hidden, that of its children may still be readable.
  const reaperPids = findReaperPids(table);
  const pidsToInspect = [...remaining]
    .filter(
      ({ pid, parent }) => inspector.needsSampling || pid === tree.pid || reaperPids.has(parent),
    )
    .map(({ pid }) => pid);
  const markPrefix = `${MARK_VARIABLE}=${tree.mark}`;
  const markedPids = await inspector.filterByEnvironment(pidsToInspect, markPrefix);
  addMembers(({ pid }) => markedPids.includes(pid));
  return members;
}

/** `members` are from a table that was requested at `time`. */
export function recordMembers(tree: ProcessTree, members: ProcessEntry[], time: number): void {
  for (const { pid, group = pid, started = time } of members) {
    for (const id of [pid, group]) {
      tree.lastSeen[id] = Math.max(time, started, tree.lastSeen[id] ?? time);
    }
  }
}
