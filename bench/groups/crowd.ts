// Twenty real sessions stream at once, while one page is in use.
import { setTimeout as sleep } from 'node:timers/promises';
import { mixedAnswer } from '../answers.ts';
import { paced } from '../pace.ts';
import { percentile, type Row, repeat, rounds } from '../report.ts';
import { clickToWord, composerOf, keyToFrame, sidebarRow, startBench } from '../rig.ts';

const SESSIONS = 20;
/** About 100 tokens a second in each session, which is fast for a real model. */
const DELTAS_PER_SECOND = 20;
const DELTA_CHARACTERS = 20;
const KEYSTROKE_MS = 100;
const GLANCE_MS = 300;

const titleOf = (n: number) => `Streamer ${n}.`;
/** In every part of its answer, so that it is on screen whenever the answer's end is. */
const wordOf = (n: number | string) => `ledger${n}x`;

function* timeRows(what: string, times: number[]): Iterable<Row> {
  const measure = `${SESSIONS} sessions streaming: ${what}, p95`;
  yield { measure, value: percentile(times, 95), unit: 'ms', target: 50 };
  yield { measure: '  median', value: percentile(times, 50), unit: 'ms' };
}

export default async function* (): AsyncIterable<Row> {
  // Twenty minutes' worth. It ends with the bench.
  const answer = mixedAnswer(480_000);
  await using bench = await startBench(({ prompt }) => {
    const text = `${wordOf(prompt)}\n\n${answer.replaceAll('ledger', wordOf(prompt))}`;
    return [{ text: paced(text, DELTA_CHARACTERS, DELTAS_PER_SECOND) }];
  });
  const { api, model, project: cwd } = bench.world;
  const ids = await repeat(SESSIONS, async (n) => {
    const { id } = await api.sessions.create({ cwd, title: titleOf(n) });
    await api.sessions.warm({ id });
    return id;
  });
  const page = await bench.newPage();
  await page.goto(bench.world.signInUrl(ids.at(-1)));
  await repeat(SESSIONS, async (n) => {
    await api.messages.send({ id: ids[n], text: String(n) });
    await model.asked(({ prompt }) => prompt === String(n));
  });
  await page
    .getByRole('log')
    .getByText(wordOf(SESSIONS - 1))
    .first()
    .waitFor();

  await composerOf(page).focus();
  const keys = await repeat(rounds(5) * 20, async () => {
    await sleep(KEYSTROKE_MS);
    return keyToFrame(page, 'a');
  });
  // The first visit of each session counts too.
  const switches = await repeat(rounds(3) * SESSIONS, async (round) => {
    await sleep(GLANCE_MS);
    // Down the list and up again, since the sidebar holds only the rows near the screen.
    const n = Math.abs(SESSIONS - 1 - ((round + 1) % (2 * SESSIONS - 2)));
    return clickToWord(sidebarRow(page, titleOf(n)), wordOf(n));
  });

  const working = (await api.sessions.list({})).filter(({ state }) => state === 'working');
  if (working.length !== SESSIONS) throw new Error(`Only ${working.length} were still streaming`);
  yield* timeRows('key to paint', keys);
  yield* timeRows('click on another to its answer', switches);
}
