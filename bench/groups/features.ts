// Each feature through the API, the CLI and the page, on a small input and on a large one.
import { COLLECTIONS } from '../features/collections.ts';
import { CONVERSATION } from '../features/conversation.ts';
import { SURFACES, timeFeature } from '../features/feature.ts';
import { REPOSITORY } from '../features/repository.ts';
import { SESSIONS } from '../features/sessions.ts';
import { ABOUT_SIZES, SIZES, script, setStage } from '../features/stage.ts';
import { options } from '../options.ts';
import { amount, firstLine, median, type Row, repeat, rounds } from '../report.ts';
import { prepareBench } from '../rig.ts';

const ROUNDS = { API: rounds(3), CLI: rounds(3), web: rounds(1) };

const wanted = new RegExp(options.feature, 'i');
const CASES = [...CONVERSATION, ...REPOSITORY, ...COLLECTIONS, ...SESSIONS]
  .flatMap((feature) => SURFACES.map((surface) => ({ feature, surface })))
  .filter(({ feature, surface }) => feature[surface])
  .map((each) => ({ ...each, measure: `${each.feature.name}, ${each.surface}` }))
  .filter(({ measure }) => wanted.test(measure));

async function* timeAll(size: keyof typeof SIZES): AsyncIterable<Row> {
  await using bench = await prepareBench(script);
  const stage = await setStage(bench, SIZES[size]);
  for (const { feature, surface, measure } of CASES) {
    let value = Number.NaN;
    try {
      value = median(await repeat(ROUNDS[surface], () => timeFeature(feature, surface, stage)));
    } catch (error) {
      console.error(`${measure} failed on the ${size} input: ${firstLine(error)}`);
      process.exitCode = 1;
    }
    yield { measure, value, unit: 'ms' };
  }
}

export default async function* (): AsyncIterable<Row> {
  console.log(ABOUT_SIZES);
  const small = new Map<string, number>();
  for await (const { measure, value } of timeAll('small')) small.set(measure, value);
  for await (const row of timeAll('large')) {
    yield { ...row, note: `small: ${amount(small.get(row.measure), 'ms')}` };
  }
}
