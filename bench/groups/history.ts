import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator } from 'playwright-core';
import { type History, writeHistory } from '../history/write.ts';
import { options } from '../options.ts';
import { cpuMs, residentMiB } from '../processes.ts';
import { answerTo, openChat } from '../products/chat.ts';
import { comparing } from '../products/compare.ts';
import { leastProduct } from '../products/least.ts';
import type { Product } from '../products/product.ts';
import { ropewalk } from '../products/ropewalk.ts';
import { median, type Row, repeat, rounds, timed } from '../report.ts';
import { type Bench, clickToWord, inputToWord, prepareBench, watchFromLoad } from '../rig.ts';

const IS_SCALED = options.scale > 1;
const SLACK = IS_SCALED ? 1.5 : 1;
/** Until the indexer has gone, and V8 has given back what it will. */
const SETTLE_MS = 15_000;
const IDLE_MS = 10_000;
const COMMON_WORDS = ['request', 'session', 'migration', 'schema', 'socket'];

type Scene = History & { bench: Bench; product: Product };

/** From a stopped product to its list, in a page with an empty cache. */
async function startToList({ bench, product, big }: Scene, { isFirstRun = false } = {}) {
  await bench.closePages();
  await product.stop();
  if (isFirstRun) product.forget();
  const page = await bench.newPage();
  const list = await watchFromLoad(page, ...product.listSign(big));
  const startedAt = Date.now();
  await product.start();
  await product.visit(page);
  return { page, seconds: ((await list.painted()) - startedAt) / 1000 };
}

async function* idleRows({ bench, product }: Scene, when: string): AsyncIterable<Row> {
  await bench.closePages();
  await product.caughtUp();
  const pids = await product.pids();
  const sum = (measure: (pid: number) => number) =>
    pids.reduce((all, pid) => all + measure(pid), 0);
  await sleep(SETTLE_MS);
  const cpuBefore = sum(cpuMs);
  await sleep(IDLE_MS);
  const measure = `Idle memory of hub and host, ${when}`;
  yield { measure, value: sum(residentMiB), unit: 'MiB', target: IS_SCALED ? undefined : 130 };
  const share = (100 * (sum(cpuMs) - cpuBefore)) / IDLE_MS;
  yield { measure: '  their share of a core', value: share, unit: '%', target: 0.5 };
}

async function* firstRuns(scene: Scene): AsyncIterable<Row> {
  const runs = await repeat(rounds(3), () => startToList(scene, { isFirstRun: true }));
  const measure = `Process start to a list of ${scene.sessions.length} sessions, first run`;
  const value = median(runs.map((run) => run.seconds));
  yield { measure, value, unit: 's', target: 1.6 * SLACK, targetRatio: 4 };
  yield* idleRows(scene, 'after a first run');
}

async function* laterRuns(scene: Scene): AsyncIterable<Row> {
  const runs = await repeat(rounds(5), () => startToList(scene));
  const measure = 'Process start to that list, later runs';
  const value = median(runs.map((run) => run.seconds));
  yield { measure, value, unit: 's', target: 0.9 * SLACK, targetRatio: 3 };
}

async function startAndOpen(scene: Scene): Promise<number> {
  const { product, big } = scene;
  const { page } = await startToList(scene);
  const row = await product.rowOf(page, big);
  await row.hover();
  return clickToWord(row, big.marker);
}

async function* openings(scene: Scene): AsyncIterable<Row> {
  const times = await repeat(rounds(5), () => startAndOpen(scene));
  const megabytes = Math.round(scene.big.bytes / 1e6);
  const measure = `Click on the ${megabytes} MB session to its last message, fresh server`;
  yield { measure, value: median(times), unit: 'ms', target: 130 * SLACK, targetRatio: 10 };
}

/** The query finds nothing with its last key replaced, so the result is that keystroke's own. */
async function keystrokeToResult(product: Product, field: Locator, query: string) {
  const page = field.page();
  await field.fill(`${query.slice(0, -1)}9`);
  await page.getByText(product.nothingFound).waitFor();
  await page.keyboard.press('Shift+ArrowLeft');
  const press = () => page.keyboard.press(query.at(-1));
  return inputToWord(page, 'keydown', press, query.split(' ').at(-1), product.hitMarks);
}

async function* use(scene: Scene): AsyncIterable<Row> {
  const { bench, product, sessions } = scene;
  const { page } = await startToList(scene);
  const field = await product.openSearch(page);
  const queries = {
    'a rare word': [1, 2, 3, 4, 5].map(
      (n) => sessions[Math.floor((n * sessions.length) / 6)].marker,
    ),
    'a common word': COMMON_WORDS.map((word) => `the ${word}`),
  };
  for (const [name, all] of Object.entries(queries)) {
    const times = await repeat(rounds(5), (n) => keystrokeToResult(product, field, all[n % 5]));
    const measure = `Search for ${name}, keystroke to result`;
    yield { measure, value: median(times), unit: 'ms', target: 60 * SLACK, targetRatio: 12 };
  }
  const chat = await openChat(bench, product);
  await chat.say('Hello 1');
  await chat.close();
  yield* idleRows(scene, 'after searches and a turn');
}

/** What CloudCLI has no counterpart of. */
async function* ownRows({ world }: Bench): AsyncIterable<Row> {
  const product = ropewalk(world);
  product.forget();
  let peak = 0;
  let host = 0;
  const children = () => residentMiB(host, 'children');
  const time = await timed(async () => {
    await product.start();
    [, host] = await product.pids();
    const sampling = setInterval(() => (peak = Math.max(peak, children())), 250);
    await product.caughtUp().finally(() => clearInterval(sampling));
  });
  yield { measure: 'First index build, in the background', value: time / 1000, unit: 's' };
  yield { measure: "  the indexer's peak memory", value: peak, unit: 'MiB', target: 300 };
  await world.api.sessions.prepare({ cwd: world.project });
  await sleep(SETTLE_MS);
  yield { measure: 'Memory of a warm spare claude', value: children(), unit: 'MiB' };
}

async function* floorRows(scene: Scene): AsyncIterable<Row> {
  const { bench, product } = scene;
  for await (const { value, unit } of laterRuns(scene)) {
    yield { measure: 'The floor: process start to a page of one word', value, unit };
  }
  const chat = await openChat(bench, product);
  await chat.say('Hello 1');
  await chat.close();
  await sleep(SETTLE_MS);
  const [pid] = await product.pids();
  yield { measure: '  its one process, after a turn', value: residentMiB(pid), unit: 'MiB' };
  await product.stop();
}

export default async function* (): AsyncIterable<Row> {
  await using bench = await prepareBench(({ prompt }) => answerTo(prompt));
  const history = await writeHistory(bench.world, options.scale);
  const compare = await comparing(bench);
  // Apart, so that what the peer cannot do costs it no other figure.
  for (const measure of [firstRuns, laterRuns, openings, use]) {
    yield* compare((product) => measure({ ...history, bench, product }));
  }
  await using least = leastProduct(bench.world);
  yield* floorRows({ ...history, bench, product: least });
  yield* ownRows(bench);
}
