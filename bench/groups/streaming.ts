import { mixedAnswer } from '../answers.ts';
import { longest, total, traceMainThread } from '../main-thread.ts';
import { median, type Row, repeat } from '../report.ts';
import { type Bench, openSession, startBench } from '../rig.ts';
import { LAST_WORD, streamAnswer } from '../stream.ts';

/** A few tokens, as the API sends them. The stream then lasts 20 seconds. */
const DELTA_CHARACTERS = 20;

/** From another session, as by a click in the sidebar, until every part is drawn and coloured. */
async function openFinished(bench: Bench, id: string) {
  const { page } = await openSession(bench);
  const link = await page.locator(`nav a[href="/s/${id}"]`).elementHandle();
  const tasks = await traceMainThread(page, async () => {
    await link?.click();
    await page.waitForFunction(
      (word) =>
        document.querySelector('.markdown > :last-child')?.textContent?.includes(word) &&
        document.querySelector('.md-code')?.closest('.markdown > :first-child') &&
        document.querySelector('.md-code')?.querySelector('.code-keyword'),
      LAST_WORD,
      { polling: 100 },
    );
  });
  await page.close();
  return tasks;
}

export default async function* (): AsyncIterable<Row> {
  await using bench = await startBench();
  const runs = await repeat(3, () => streamAnswer(bench, mixedAnswer(200_000), DELTA_CHARACTERS));
  const of = (figure: (run: (typeof runs)[number]) => number) => median(runs.map(figure));
  yield {
    measure: '200 KB of Markdown and code at 500 deltas/s: main thread busy',
    value: of(({ tasks }) => total(tasks, 'wall')) / 1000,
    unit: 's',
    target: 3,
  };
  yield {
    measure: '  as CPU time',
    value: of(({ tasks }) => total(tasks, 'cpu')) / 1000,
    unit: 's',
  };
  yield {
    measure: '  longest task',
    value: of(({ tasks }) => longest(tasks, 'wall')),
    unit: 'ms',
    target: 50,
  };
  yield {
    measure: '  last delta to paint',
    value: of((run) => run.lastDeltaToPaint),
    unit: 'ms',
    target: 50,
  };

  const bare = await repeat(3, () =>
    streamAnswer(bench, mixedAnswer(200_000), DELTA_CHARACTERS, { isBare: true }),
  );
  yield {
    measure: 'The floor, a page that only appends the text: main thread busy',
    value: median(bare.map(({ tasks }) => total(tasks, 'wall'))) / 1000,
    unit: 's',
  };
  yield {
    measure: '  last delta to paint',
    value: median(bare.map((run) => run.lastDeltaToPaint)),
    unit: 'ms',
  };

  const openings = await repeat(3, (round) => openFinished(bench, runs[round]?.id ?? ''));
  yield {
    measure: 'Opening that answer once it is finished: longest task',
    value: median(openings.map((tasks) => longest(tasks, 'wall'))),
    unit: 'ms',
    target: 50,
  };
  yield {
    measure: '  as CPU time',
    value: median(openings.map((tasks) => longest(tasks, 'cpu'))),
    unit: 'ms',
  };
}
