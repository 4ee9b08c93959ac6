// Ways to the parts of the page around the conversation.
import type { Page } from 'playwright-core';
import { expect } from 'vitest';

export const PHONE = { viewport: { width: 390, height: 844 } };

/** With no motion, or axe would measure colours halfway between the themes. */
export const DARK = { colorScheme: 'dark', reducedMotion: 'reduce' } as const;

export const HOSTILE = '<img src=x onerror=alert(1)> $(x) café';

export const header = (page: Page) =>
  page.locator('main > header, [data-kind=conversation] > header');

export const sidebar = (page: Page) => page.getByRole('navigation', { name: 'Sessions' });

/** The sidebar's sessions, without its links to other pages. */
export const sessionLinks = (page: Page) => sidebar(page).getByRole('list').getByRole('link');

export const rowOf = (page: Page, title: string) =>
  sessionLinks(page).filter({ has: page.getByText(title, { exact: true }) });

/** The sidebar's list: "# Heading count" and titles. */
export const outline = (page: Page) =>
  sidebar(page)
    .locator('[data-row]')
    .evaluateAll((rows) =>
      rows.map((row) =>
        row.matches('a') ? row.getAttribute('title').split('\n')[0] : `# ${row.textContent}`,
      ),
    );

export const menuItem = (page: Page, name: string) =>
  page.getByRole('menuitem').filter({ has: page.getByText(name, { exact: true }) });

export const dialog = (page: Page, name: string) => page.getByRole('dialog', { name });

/** The first match, since the scripted model's echo of a prompt may or may not be there yet. */
export const inLog = (page: Page, text: string) =>
  page.getByRole('log').getByText(text).first().waitFor();

export const openId = (page: Page) => new URL(page.url()).pathname.split('/')[2];

/** How many spinners, pulses and cursors are moving. */
export const loopingAnimations = (page: Page) =>
  page.evaluate(
    () =>
      document.getAnimations().filter(({ effect }) => effect.getTiming().iterations === Infinity)
        .length,
  );

export async function expectState(page: Page, word: string) {
  await expect.poll(() => header(page).getByLabel('State').innerText()).toBe(word);
}

export async function pickFromMenu(page: Page, button: string | RegExp, item: string | RegExp) {
  await page.getByRole('main').getByRole('button', { name: button }).click();
  const menu = page.getByRole('menu');
  const named = { name: item };
  await menu.getByRole('menuitem', named).or(menu.getByRole('menuitemradio', named)).click();
}

/** Runs the first match in the palette, by keyboard alone. */
export async function runCommand(page: Page, query: string) {
  // One that is still closing would have the keys.
  await page.locator('dialog, [role=dialog], [role=menu]').first().waitFor({ state: 'detached' });
  await page.keyboard.press('Control+K');
  const field = dialog(page, 'Command palette').getByRole('combobox');
  await field.fill(query);
  await field.press('Enter');
}

/** A session whose first turn has ended. */
export async function finishedSession(world, text: string, more: object = {}) {
  const { id } = await world.api.sessions.create({ cwd: world.project, text, ...more });
  return (await world.api.sessions.wait({ id })).session;
}
