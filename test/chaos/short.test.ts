import { expect, test } from 'vitest';
import { FAULTS } from './faults.ts';
import { MOMENTS } from './moments.ts';
import { runFaults } from './run.ts';

test.runIf(process.platform === 'linux')(
  'one fault of each kind, at each kind of moment, breaks no promise',
  async () => {
    const faults = Object.keys(FAULTS).length + 1;
    const { counts, violations } = await runFaults({
      seed: 1,
      faults,
      sessions: 3,
      checkEvery: faults,
      hasPage: false,
      patienceMs: 45_000,
    });
    expect(violations).toEqual([]);
    expect(Object.keys(counts.Faults).sort()).toEqual(Object.keys(FAULTS).sort());
    expect(Object.keys(counts.Moments)).toEqual(expect.arrayContaining(Object.keys(MOMENTS)));
    expect(counts.Messages.answered).toBeGreaterThan(0);
  },
  240_000,
);
