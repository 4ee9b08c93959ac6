import { expect, test } from 'vitest';
import type { ProcessEntry } from '../../node/platform/types.ts';
import { findMembers, type ProcessTree } from './tree-members.ts';

/** Above any real pid, so that none is this process's. */
const [ROOT, FIRST, SECOND, THIRD] = [1, 2, 3, 4].map((offset) => 2 ** 23 + offset);

/** The root started at 100 and exited at 200. */
async function findPids(
  table: ProcessEntry[],
  overrides: Partial<ProcessTree> = {},
  markedPids = [],
) {
  const tree = {
    pid: ROOT,
    started: 100,
    mark: 'mark',
    isRootRunning: false,
    lastSeen: { [ROOT]: 200 },
  };
  const members = await findMembers({ ...tree, ...overrides }, table, {
    filterByEnvironment: async (pids) => pids.filter((pid) => markedPids.includes(pid)),
    needsSampling: false,
    toleranceSeconds: 2,
  });
  return members.map(({ pid }) => pid);
}

test('a reused pid or process group id makes no member', async () => {
  const leader = { pid: ROOT, parent: 1, group: ROOT, started: 300 };
  const daemon = { pid: FIRST, parent: 1, group: ROOT, started: 301 };
  expect(await findPids([leader, daemon])).toEqual([]);
  expect(await findPids([daemon])).toEqual([]);
  const orphan = { pid: SECOND, parent: 1, group: ROOT, started: 199 };
  expect(await findPids([orphan, daemon])).toEqual([SECOND, FIRST]);
});

test('a marked process does not bring in a group or session that is older than the tree', async () => {
  const table = [
    { pid: FIRST, parent: 1, group: FIRST, session: 'shared', started: 50 },
    { pid: SECOND, parent: 1, group: FIRST, session: 'shared', started: 150 },
    { pid: THIRD, parent: 1, group: FIRST, session: 'shared', started: 150 },
  ];
  expect(await findPids(table, { lastSeen: {} }, [SECOND])).toEqual([SECOND]);
});

test('on Windows, an orphan is found by the pid of the exited root', async () => {
  const table = [
    { pid: FIRST, parent: ROOT, started: 150 },
    { pid: SECOND, parent: FIRST, started: 400 },
    { pid: THIRD, parent: ROOT, started: 300 },
  ];
  expect(await findPids(table)).toEqual([FIRST, SECOND]);
});
