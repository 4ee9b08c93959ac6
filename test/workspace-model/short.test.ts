import { expect, test } from 'vitest';
import { runModel } from './run.ts';

test.runIf(process.platform === 'linux')(
  'random sequences of workspace operations, with faults, lose nothing and report truly',
  async () => {
    const seeds = Array.from({ length: 16 }, (_, index) => index + 1);
    const dist = process.env.ROPEWALK_TEST_DIST;
    const { counts, violations } = await runModel({ dist, seeds, workerCount: 1 });
    expect(violations.map(({ seed, log }) => `Seed ${seed}:\n${log}`)).toEqual([]);
    expect(Object.keys(counts)).toEqual(
      expect.arrayContaining([
        'sequences as an ordinary user',
        'recoveries after a kill',
        'undos that prove a version restorable',
        'rewinds.apply: completed',
        'changes.commit: completed',
        'worktrees.merge: completed',
      ]),
    );
  },
  240_000,
);
