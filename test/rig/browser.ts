import { mkdtempSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { launchChromium } from './chromium.ts';

const require = createRequire(import.meta.url);
const AXE = readFileSync(require.resolve('axe-core/axe.min.js'), 'utf8');

/** By whether it is the whole browser. They serve every file of this worker, and end with it. */
const browsers = new Map<boolean, Promise<Browser>>();

function browserFor(isWhole: boolean) {
  // In the run's own folder, which is cleared away at its end.
  const home = () => mkdtempSync(join(process.env.ROPEWALK_TEST_SCRATCH, 'browser-'));
  // A page here lives too briefly for optimised code to pay.
  const args = ['--js-flags=--max-opt=1'];
  if (!browsers.has(isWhole)) browsers.set(isWhole, launchChromium(home(), { isWhole, args }));
  return browsers.get(isWhole);
}

/** A page in a profile of its own. An uncaught error or a breach of the CSP fails the test. */
export async function openPage(url: string, options: BrowserContextOptions = {}) {
  // Only the whole browser has notifications.
  const browser = await browserFor(options.serviceWorkers === 'allow');
  const context = await browser.newContext({
    viewport: { width: 1440, height: 900 },
    permissions: ['clipboard-read', 'clipboard-write'],
    // Both only cost time where they are not the subject.
    serviceWorkers: 'block',
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(20_000);
  const faults: string[] = [];
  context.on('weberror', (fault) => faults.push(String(fault.error().stack)));
  context.on('console', (message) => {
    if (message.text().includes('Content Security Policy')) faults.push(message.text());
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** Types into the composer and presses Enter. */
export async function say(page: Page, text: string) {
  const composer = page.getByRole('textbox', { name: 'Message', exact: true });
  await composer.fill(text);
  await composer.press('Enter');
}

/** What axe finds wrong with the page as it stands. */
export async function accessibilityFaults(page: Page): Promise<string[]> {
  // A colour in mid-transition is not the one that people read.
  await page.evaluate(() => {
    const finite = document
      .getAnimations()
      .filter((each) => each.effect?.getTiming().iterations === 1);
    return Promise.allSettled(finite.map((each) => each.finished));
  });
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(AXE);
  const violations = await page.evaluate(
    async () => (await (globalThis as any).axe.run({ resultTypes: ['violations'] })).violations,
  );
  return violations.flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html}`));
}
