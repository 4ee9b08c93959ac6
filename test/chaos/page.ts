import { mkdirSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { Turns } from '../../src/node/turns.ts';
import { launchChromium } from '../rig/chromium.ts';
import type { World } from '../rig/world.ts';
import { difference } from './checks/copies.ts';
import type { Ledger, Violation } from './ledger.ts';
import { startProxy } from './proxy.ts';

export type ChaosPage = Awaited<ReturnType<typeof startPage>>;

/** Only what is in view is drawn, and how much lies above it depends on how the page got there. */
const LINES_COMPARED = 16;

/** Without the clocks, which tick on. */
const linesOf = (text: string) =>
  text
    .replace(/\b(\d+[smh]\b ?)+|\bnow\b/g, '')
    .split('\n')
    .filter((line) => line.trim());

async function shownIn(page: Page) {
  const main = linesOf(await page.getByRole('main').innerText());
  const log = linesOf(await page.getByRole('log').innerText());
  const sidebar = page.getByRole('navigation', { name: 'Sessions' });
  // A page that loads scrolls to the row of its session.
  await sidebar.getByRole('list').evaluate((list) => list.parentElement.scrollTo(0, 0));
  return {
    log: log.slice(-LINES_COMPARED),
    around: main.filter((line) => !log.includes(line)),
    sidebar: linesOf(await sidebar.innerText()).slice(0, LINES_COMPARED * 2),
  };
}

/** The real page in Chromium, open on one session for the whole run. */
export async function startPage(world: World, ledger: Ledger, sessionId: string) {
  const proxy = await startProxy(world, ledger);
  const home = `${world.root}/browser`;
  mkdirSync(home);
  const browser = await launchChromium(home, { isWhole: false });
  const violation = (detail: string): Violation => ({ check: 'page', subject: sessionId, detail });

  async function open(origin: string) {
    const viewport = { width: 1440, height: 900 };
    const opened = await browser.newPage({
      viewport,
      reducedMotion: 'reduce',
      serviceWorkers: 'block',
    });
    opened.setDefaultTimeout(120_000);
    opened.on('pageerror', (error) => ledger.violations.push(violation(`threw ${error.stack}`)));
    await opened.goto(world.signInUrl(sessionId).replace(world.url, origin));
    await opened.getByRole('textbox', { name: 'Message', exact: true }).waitFor();
    return opened;
  }

  const page = await open(proxy.url);
  page.on('load', () => ledger.violations.push(violation('loaded itself anew')));
  const composer = page.getByRole('textbox', { name: 'Message', exact: true });
  const keyboard = new Turns();
  let fresh: Page | undefined;
  let lastDetail: string | undefined;

  return {
    proxy,
    wake: () => void page.evaluate(() => dispatchEvent(new Event('online'))).catch(() => {}),
    say: (text: string) =>
      keyboard.take(async () => {
        await composer.fill(text);
        await composer.press('Enter');
      }),
    /** With a page in a new profile, which stays open until the two agree. */
    async compare() {
      fresh ??= await open(world.url);
      const both = [await shownIn(page), await shownIn(fresh)] as const;
      const detail = difference(...both);
      if (detail && detail !== lastDetail) ledger.note(`pages: ${JSON.stringify(both)}`);
      lastDetail = detail;
      if (detail) return [violation(detail)];
      await fresh.close();
      fresh = undefined;
      return [];
    },
    async close() {
      await browser.close();
      proxy.close();
    },
  };
}
