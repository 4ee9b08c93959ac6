// `npm run test:workspace -- --seed 1 --sequences 2000`. See docs/reliability.md.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { bundle } from '../../scripts/bundle.ts';
import { runModel } from './run.ts';

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    sequences: { type: 'string', default: '2000' },
    workers: { type: 'string', default: '2' },
  },
});
const [firstSeed, sequenceCount, workerCount] = ['seed', 'sequences', 'workers'].map((name) => {
  if (/^[1-9]\d*$/.test(values[name])) return Number(values[name]);
  throw new Error(`--${name} must be a whole number above 0, not "${values[name]}".`);
});

const dist = join(import.meta.dirname, '../../dist');
await bundle(dist);
const startedAt = Date.now();
const getSeconds = () => Math.round((Date.now() - startedAt) / 1000);
const { counts, violations } = await runModel({
  dist,
  seeds: Array.from({ length: sequenceCount }, (_, index) => firstSeed + index),
  workerCount,
  keepsFailures: true,
  onBatch(result) {
    for (const { seed, log } of result.violations)
      console.log(`VIOLATION with seed ${seed}\n${log}\n`);
    console.error(`A batch is done after ${getSeconds()} s`);
  },
});
for (const name of Object.keys(counts).sort()) console.log(`${counts[name]}\t${name}`);
console.log(`${violations.length} violations in ${sequenceCount} sequences, in ${getSeconds()} s`);
process.exitCode = violations.length > 0 ? 1 : 0;
