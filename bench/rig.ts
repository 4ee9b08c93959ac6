import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Locator, Page } from 'playwright-core';
import type { Api } from '../src/contract/index.ts';
import type { Script } from '../test/model/server.ts';
import { launchChromium } from '../test/rig/chromium.ts';
import { createWorld, type World } from '../test/rig/world.ts';

export const DIST = join(import.meta.dirname, `../test-results/bench-${process.pid}`);

/** No other address resolves. Intercepting requests instead would slow down every one of them. */
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';

/** How long anything is waited for. */
export const PATIENCE_MS = 120_000;

const REST = { stepMs: 100, cpuMs: 10, mostSteps: 40 };

/** A new window spends up to a second loading its own address bar, which is no product's time. */
async function cameToRest(browser: Browser): Promise<void> {
  const devtools = await browser.newBrowserCDPSession();
  for (let step = 0, before = -Infinity; step < REST.mostSteps; step++) {
    const { processInfo } = await devtools.send('SystemInfo.getProcessInfo');
    const usedMs = processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
    if (Math.abs(usedMs - before) <= REST.cpuMs) break;
    before = usedMs;
    await sleep(REST.stepMs);
  }
  await devtools.detach();
}

export type Bench = Awaited<ReturnType<typeof prepareBench>>;

/** A throw-away world, with no hub yet. Hold it with `await using`. */
export async function prepareBench(script?: Script) {
  const world = await createWorld({ cli: join(DIST, 'cli.js'), script });
  let browser: Browser | undefined;
  return {
    world,

    /** A blank page with an empty cache. */
    newPage: async (): Promise<Page> => {
      browser ??= await launchChromium(world.root, { args: [LOOPBACK_ONLY] });
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      page.setDefaultTimeout(PATIENCE_MS);
      await cameToRest(browser);
      return page;
    },

    closePages: () => Promise.all(browser?.contexts().map((context) => context.close()) ?? []),

    async [Symbol.asyncDispose]() {
      await browser?.close();
      await world.dispose();
    },
  };
}

/** The same, with Ropewalk running. */
export async function startBench(script?: Script) {
  const bench = await prepareBench(script);
  await bench.world.startHub();
  return bench;
}

export const sourcePath = (n: number) =>
  `pkg${Math.floor(n / 1000)}/mod${Math.floor(n / 25) % 40}/file${n}.ts`;

/** Adds that many source files to the project, and commits it. */
export function fillRepository(world: World, files: number): void {
  for (let n = 0; n < files; n++) {
    world.write(sourcePath(n), `export const value${n} = ${n};\n`.repeat(40));
  }
  world.commitAll();
  // As a clone is.
  world.git(['repack', '-adq']);
  // Or the disk is still being written while the first figures are taken.
  execFileSync('sync');
}

/** The time at which a session's conversation first held `text`. */
export async function whenStreamed(api: Api, id: string, text: string): Promise<number> {
  for await (const update of await api.conversation.watch({ id })) {
    if (JSON.stringify(update).includes(text)) return performance.now();
  }
  throw new Error('The conversation ended without an answer');
}

/** Starts watching. `at` gives the time of the next such input event. */
export async function inputTime(page: Page, type: 'keydown' | 'pointerdown') {
  const input = await page.evaluateHandle((name) => {
    const seen = { at: 0 };
    const note = ({ timeStamp }: Event) => {
      seen.at = Date.now() - (performance.now() - timeStamp);
    };
    addEventListener(name, note, { capture: true, once: true });
    return seen;
  }, type);
  return { at: () => input.evaluate(({ at }) => at) };
}

/** From the input event that `act` causes to the frame that shows `word`. */
export async function inputToWord(
  page: Page,
  type: 'keydown' | 'pointerdown',
  act: () => Promise<unknown>,
  ...sign: Sign
): Promise<number> {
  const [watcher, input] = [await watchFor(page, ...sign), await inputTime(page, type)];
  await act();
  return (await watcher.painted()) - (await input.at());
}

export const keyToWord = (page: Page, key: string, word: string) =>
  inputToWord(page, 'keydown', () => page.keyboard.press(key), word);

export const clickToWord = (target: Locator, word: string) =>
  inputToWord(target.page(), 'pointerdown', () => target.click(), word);

/** From a key to the end of the next frame, for what adds no node, such as typing in a field. */
export async function keyToFrame(page: Page, key: string, event = 'input'): Promise<number> {
  const watcher = await page.evaluateHandle((name) => {
    const painted = new Promise<number>((resolve) => {
      const afterFrame = () => requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
      addEventListener(name, afterFrame, { capture: true, once: true });
    });
    return { painted };
  }, event);
  const input = await inputTime(page, 'keydown');
  await page.keyboard.press(key);
  return (await watcher.evaluate(({ painted }) => painted)) - (await input.at());
}

export const composerOf = (page: Page) =>
  page.getByRole('textbox', { name: 'Message', exact: true });

export const sidebarRow = (page: Page, title: string) =>
  page.getByRole('navigation', { name: 'Sessions' }).getByText(title).first();

/** A page on a new session, whose Claude Code runs and waits. */
export async function openSession({ world, newPage }: Bench) {
  const { id } = await world.api.sessions.create({ cwd: world.project });
  await world.api.sessions.warm({ id });
  const page = await newPage();
  await page.goto(world.signInUrl(id));
  await page.getByText('No messages yet').waitFor();
  return { id, page };
}

/** A word, and the elements in which it counts; by default any that are new. */
export type Sign = [word: string, selector?: string];

/** Runs in the page. */
function whenPainted([patience, text, selector]: readonly [number, ...Sign]) {
  const painted = new Promise<number>((resolve, reject) => {
    setTimeout(() => reject(new Error(`Timeout: "${text}" was not shown`)), patience);
    const observer = new MutationObserver((records) => {
      const changed = records.flatMap((record) =>
        record.type === 'characterData' ? [record.target] : [...record.addedNodes],
      );
      const nodes = selector ? [...document.querySelectorAll(selector)] : changed;
      if (!nodes.some((node) => node.textContent?.includes(text))) return;
      observer.disconnect();
      // A task queued from a frame's callback runs once that frame is painted.
      requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.addEventListener('message', () => resolve(Date.now()));
        port1.start();
        port2.postMessage(null);
      });
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true });
  });
  return { painted };
}

/** Starts watching. `painted` resolves with the time at which a frame showed `word`. */
export async function watchFor(page: Page, ...sign: Sign) {
  const watcher = await page.evaluateHandle(whenPainted, [PATIENCE_MS, ...sign] as const);
  return { painted: () => watcher.evaluate(({ painted }) => painted) };
}

/** The same for the document that the page loads next. */
export async function watchFromLoad(page: Page, ...sign: Sign) {
  const start = `(${String(whenPainted)})(${JSON.stringify([PATIENCE_MS, ...sign])})`;
  await page.addInitScript(`globalThis.watcher = ${start}`);
  return { painted: () => page.evaluate<number>('watcher.painted') };
}
