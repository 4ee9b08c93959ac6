import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import type { Reply } from '../model/reply.ts';
import type { Script } from '../model/server.ts';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';

/** A page on an empty session. */
export async function openTranscript(script?: Script, choices: object = {}) {
  const world = await borrowRopewalk({ script });
  const { id } = await world.api.sessions.create({ cwd: world.project, ...choices });
  const page = await openPage(world.signInUrl(id));
  const log = page.getByRole('log');
  await log.getByText('No messages yet').waitFor();
  return { world, id, page, log };
}

/** One reply after another, each once the tools of those before it have answered. */
export const inSteps =
  (...replies: Reply[]): Script =>
  ({ results }) =>
    replies[Math.min(results.length, replies.length - 1)];

/** Clicks a copy button and returns what it copied. */
export async function copiedBy(page: Page, button): Promise<string> {
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await page.evaluate(() => navigator.clipboard.writeText('nothing yet'));
  await button.click();
  await expect.poll(read).not.toBe('nothing yet');
  return read();
}

export async function faultsInBothThemes(page: Page): Promise<string[]> {
  const faults: string[] = [];
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    faults.push(...(await accessibilityFaults(page)));
  }
  return faults;
}

/** Lets the page lay itself out and answer its resize observers. */
export const twoFrames = (page: Page) =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
