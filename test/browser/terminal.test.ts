import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { DARK, dialog, finishedSession, PHONE } from './frame.ts';

const pane = (page: Page) => page.locator('[data-kind=terminal]');
const screen = (page: Page) => pane(page).locator('.xterm-rows').innerText();
const shows = (page: Page, text: string | RegExp) => expect.poll(() => screen(page)).toMatch(text);
const run = (page: Page, line: string) =>
  page.keyboard.insertText(line).then(() => page.keyboard.press('Enter'));
const button = (page: Page, name: string) => pane(page).getByRole('button', { name, exact: true });

test('a terminal keeps its keys, its scrollback and its screen, for two viewers', async () => {
  const world = await borrowRopewalk();
  world.write(`${world.env.HOME}/.bash_profile`, "PS1='ready> '\n");
  // A full-screen program that asks the terminal questions, and records all that it is sent.
  world.write(
    'full.sh',
    `stty raw -echo; printf '\\033[?1049h\\033[3;5HFull screen\\033[6n\\033[c'
     head -c 15 > got; stty sane; printf '\\033[?1049l'`,
  );
  const { id } = await finishedSession(world, 'Hello');
  const page = await openPage(world.signInUrl(id));
  await page.getByRole('textbox', { name: 'Message', exact: true }).press('Control+`');
  await shows(page, 'ready>');

  // Ctrl+K and Ctrl+B are the page's shortcuts elsewhere.
  await page.keyboard.type('echo first$((1+1))xx');
  for (const key of ['Control+b', 'Control+b', 'Control+k', 'Enter'])
    await page.keyboard.press(key);
  await shows(page, /^first2$/m);
  await pane(page).getByText('first2', { exact: true }).dblclick({ force: true });
  await page.keyboard.press('Control+Shift+C');
  await page.keyboard.type('echo pasted-');
  await page.keyboard.press('Control+Shift+V');
  await run(page, '; seq 60; sh full.sh');
  await shows(page, 'Full screen');

  await page.reload();
  await shows(page, 'Full screen');
  // A new window takes up the layout that was last worked in.
  await expect.poll(async () => (await world.api.layouts.last())?.panes.length).toBe(2);
  const phone = await openPage(world.signInUrl(id), { ...PHONE, ...DARK, hasTouch: true });
  await shows(phone, 'Full screen');
  await world.killHub();
  await pane(page).locator('.xterm-screen').click();
  await page.keyboard.type('!');
  await world.startHub();
  await shows(page, 'ready>');
  expect(world.read('got')).toBe('\x1b[3;16R\x1b[?1;2c!');

  await run(page, 'echo wide $(tput cols)');
  await shows(phone, /wide \d{3}/);
  await expect
    .poll(() => page.keyboard.press('Shift+PageUp').then(() => screen(page)))
    .toContain('pasted-first2');
  expect(await accessibilityFaults(page)).toEqual([]);

  await button(phone, 'New terminal').click();
  await shows(phone, /^ready>\s*$/);
  // The other page follows to the new terminal, and leaves its size alone.
  await shows(page, /^ready>\s*$/);
  const { terminalId } = (await world.api.terminals.list({ id }))[1];
  const columns = async () => (await world.api.terminals.read({ id, terminalId })).cols;
  expect(await columns()).toBeLessThan(50);
  await pane(page).locator('.xterm-screen').click();
  await expect.poll(columns).toBeGreaterThan(100);
  // A soft keyboard sends text, and no keys.
  await phone.keyboard.insertText('echo narrow $(tput cols); cat -v');
  await expect.poll(columns).toBeLessThan(50);
  await phone.keyboard.press('Enter');
  await shows(phone, /narrow 4\d/);
  for (const name of ['Esc', 'Up', 'Ctrl']) await button(phone, name).click();
  await phone.keyboard.type('bb');
  await shows(phone, '^[^[[A^Bb');
  expect(await accessibilityFaults(phone)).toEqual([]);

  await button(page, 'Close terminal 2').click();
  await dialog(page, 'Close this terminal?').getByRole('button', { name: 'End it' }).click();
  await button(phone, 'Close terminal 2').waitFor({ state: 'detached' });
  await world.api.sessions.end({ id });
  await pane(page).getByText('No terminal is open').waitFor();
});
