// The long answer of streaming.ts, asked for from the page so that the peer can be asked too.
import { setTimeout as sleep } from 'node:timers/promises';
import { mixedAnswer } from '../answers.ts';
import { longest, total, traceMainThread } from '../main-thread.ts';
import { options } from '../options.ts';
import { paced } from '../pace.ts';
import { openChat } from '../products/chat.ts';
import { comparing } from '../products/compare.ts';
import type { Product } from '../products/product.ts';
import { median, type Row, repeat, rounds } from '../report.ts';
import { type Bench, prepareBench, watchFor } from '../rig.ts';
import { LAST_WORD } from '../stream.ts';

const DELTA_CHARACTERS = 20;
/** For the work that follows the last word, such as colouring the last code block. */
const AFTERMATH_MS = 2000;

async function streamInto(bench: Bench, product: Product) {
  let lastDeltaAt = 0;
  async function* deltas() {
    yield* paced(mixedAnswer(200_000), DELTA_CHARACTERS);
    lastDeltaAt = Date.now();
    yield `\n\n${LAST_WORD}`;
  }
  bench.world.model.script = () => [{ text: deltas() }];

  const chat = await openChat(bench, product);
  const { page } = chat;
  await chat.type('Tell me all about it');
  const watcher = await watchFor(page, LAST_WORD);
  let lastDeltaToPaint = 0;
  const tasks = await traceMainThread(page, async () => {
    await page.keyboard.press('Enter');
    lastDeltaToPaint = (await watcher.painted()) - lastDeltaAt;
    await sleep(AFTERMATH_MS);
  });
  await chat.close();
  return { busy: total(tasks, 'wall') / 1000, longest: longest(tasks, 'wall'), lastDeltaToPaint };
}

export default async function* (): AsyncIterable<Row> {
  if (!options.peer) return;
  await using bench = await prepareBench();
  const compare = await comparing(bench);
  yield* compare(async function* (product) {
    await product.start();
    const runs = await repeat(rounds(3), () => streamInto(bench, product));
    const of = (figure: keyof (typeof runs)[number]) => median(runs.map((run) => run[figure]));
    const measure = '200 KB at 500 deltas/s in a new session: main thread busy';
    yield { measure, value: of('busy'), unit: 's', target: 3, targetRatio: 3 };
    yield { measure: '  longest task', value: of('longest'), unit: 'ms', target: 50 };
    yield {
      measure: '  last delta to paint',
      value: of('lastDeltaToPaint'),
      unit: 'ms',
      target: 50,
    };
  });
}
