// `npm run test:faults -- --seed 7 --faults 200`. See docs/reliability.md.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { InvalidArgumentError, Option, program } from 'commander';
import { bundle } from '../../scripts/bundle.ts';
import { FAULTS } from './faults.ts';
import { MOMENTS } from './moments.ts';
import { type RunOptions, runFaults } from './run.ts';

function count(text: string) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

const { page, patience, ...options } = program
  .name('npm run test:faults --')
  .option('--seed <n>', 'decides the faults and their moments', count, 1)
  .option('--faults <n>', 'how many', count, 1000)
  .addOption(new Option('--kinds <name...>', 'only these faults').choices(Object.keys(FAULTS)))
  .addOption(new Option('--moments <name...>', 'only then').choices(Object.keys(MOMENTS)))
  .option('--sessions <n>', 'those that users write to', count, 10)
  .option('--check-every <n>', 'faults from one check to the next', count, 50)
  .option('--patience <seconds>', 'how long a difference may last', count, 45)
  .option('--no-page', 'without Chromium')
  .option('--cli <path>', 'a built cli.js, instead of a new build')
  .parse()
  .opts();

const results = join(import.meta.dirname, '../../test-results');
const dist = join(results, `faults-build-${process.pid}`);
const keepIn = join(results, `faults-${options.seed}`);
rmSync(keepIn, { recursive: true, force: true });
if (!options.cli) await bundle(dist);

const began = Date.now();
const seconds = () => Math.round((Date.now() - began) / 1000);
let told = 0;
function tellViolations(violations) {
  for (const { check, subject, detail } of violations.slice(told)) {
    console.log(`VIOLATION ${check}: ${subject} ${detail}`);
  }
  told = violations.length;
}

const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => stop.abort());

const { counts, violations } = await runFaults({
  cli: join(dist, 'cli.js'),
  ...(options as RunOptions),
  hasPage: page,
  patienceMs: patience * 1000,
  keepIn,
  signal: stop.signal,
  onCheck(faults, ledger) {
    console.log(`${faults} faults, ${ledger.sent.length} messages, ${seconds()} s`);
    tellViolations(ledger.violations);
  },
});
rmSync(dist, { recursive: true, force: true });

tellViolations(violations);
for (const [heading, byName] of Object.entries(counts)) {
  console.log(
    `\n${heading}: ${Object.values<number>(byName).reduce((sum, each) => sum + each, 0)}`,
  );
  for (const [name, each] of Object.entries(byName))
    console.log(`${String(each).padStart(6)} ${name}`);
}
console.log(`\nSeed ${options.seed}: ${violations.length} violations in ${seconds()} s.`);
if (violations[0]) console.log(`The run's diary, the log and the stored state are in ${keepIn}.`);
process.exit(violations[0] ? 1 : 0);
