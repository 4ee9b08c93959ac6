import { ONE_BLOCK } from '../answers.ts';
import { longest, total } from '../main-thread.ts';
import type { Row } from '../report.ts';
import { startBench } from '../rig.ts';
import { streamAnswer } from '../stream.ts';

/** 1 MB then takes 10 seconds. */
const DELTA_CHARACTERS = 200;

export default async function* (): AsyncIterable<Row> {
  await using bench = await startBench();
  for (const [kind, write] of Object.entries(ONE_BLOCK)) {
    const quarter = await streamAnswer(bench, write(250_000), DELTA_CHARACTERS);
    const { tasks, lastDeltaToPaint } = await streamAnswer(
      bench,
      write(1_000_000),
      DELTA_CHARACTERS,
    );
    // 1 at linear cost, 4 at quadratic cost.
    yield {
      measure: `One 1 MB ${kind}: CPU time per byte, against one of 250 KB`,
      value: total(tasks, 'cpu') / total(quarter.tasks, 'cpu') / 4,
      unit: 'x',
      target: 1.25,
    };
    // A page that cannot keep up would show a ratio of 1 as well, but not these.
    yield { measure: '  CPU time in those 10 s', value: total(tasks, 'cpu') / 1000, unit: 's' };
    yield { measure: '  longest task, as CPU time', value: longest(tasks, 'cpu'), unit: 'ms' };
    yield { measure: '  last delta to paint', value: lastDeltaToPaint, unit: 'ms' };
  }
}
