import { openBarePage } from './bare-page.ts';
import { traceMainThread } from './main-thread.ts';
import { paced } from './pace.ts';
import { type Bench, openSession, watchFor } from './rig.ts';

export const LAST_WORD = 'Finis';

/** Streams `text` into a page at a steady pace, and records what the page does meanwhile. */
export async function streamAnswer(
  bench: Bench,
  text: string,
  deltaCharacters: number,
  { isBare = false } = {},
) {
  const { api, model } = bench.world;
  let lastDeltaAt = 0;
  async function* deltas() {
    yield* paced(text, deltaCharacters);
    lastDeltaAt = Date.now();
    yield `\n\n${LAST_WORD}`;
  }
  model.script = () => [{ text: deltas() }];

  const { id, page } = await (isBare ? openBarePage : openSession)(bench);
  const watcher = await watchFor(page, LAST_WORD);
  let paintedAt = 0;
  const tasks = await traceMainThread(page, async () => {
    await api.messages.send({ id, text: 'Go on' });
    paintedAt = await watcher.painted();
    await api.sessions.wait({ id });
    if (isBare) return;
    // Not a locator: searching so large a page would be the longest task of all.
    await page.waitForFunction(() => document.querySelector('[data-ends-turn]'), null, {
      polling: 100,
    });
  });
  if (!isBare && text.includes('```ts'))
    await page.locator('.code-keyword').last().waitFor({ state: 'attached' });
  await page.close();
  await api.sessions.end({ id });
  return { id, tasks, lastDeltaToPaint: paintedAt - lastDeltaAt };
}
