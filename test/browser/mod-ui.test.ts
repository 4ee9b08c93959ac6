import { expect, test } from 'vitest';
import { gate } from '../model/scripts.ts';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { writeMod } from '../rig/mods.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { HOSTILE } from './frame.ts';
import { BOARD, clientsOfBoard } from './mod-ui-mod.ts';

test('a mod draws around the conversation and in a pane, and its controls work', async () => {
  const turn = gate();
  const world = await borrowRopewalk({
    async script({ results }) {
      await turn.opened;
      if (results.length > 0) return 'All **fast**';
      return [{ tool: 'Bash', input: { command: 'touch rope && echo taut' } }];
    },
  });
  writeMod(world, 'board', BOARD, clientsOfBoard(world.model.url));
  const { id } = await world.api.sessions.create({ cwd: world.project, text: 'Fetch twine' });
  const page = await openPage(world.signInUrl(id));
  page.setDefaultTimeout(60_000);
  const pane = page.locator('[data-kind=mod]');
  const composer = page.getByRole('textbox', { name: 'Message', exact: true });
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const sees = (text: string, within = page) => within.getByText(text).first().waitFor();

  await sees('3 lines rigged');
  await sees('Fetch twine (thin)');
  await sees('Splicing…');
  turn.open();
  // The strip's red box is placed over this button, and the click would not get through it.
  await sees('Count 0');
  await page
    .getByRole('button', { name: /^Allow/ })
    .first()
    .click();
  await sees('12 characters');
  await page.locator('[data-site=AssistantMessage] strong').waitFor();
  await sees('Hauled 1');
  await button('Show the steps').click();
  await sees('It said taut');
  await sees('Via Bash');

  await button('Up').click();
  await sees('Count 1');
  await button('Ask').click();
  await sees('Think: Which side?');
  await page.getByRole('radio', { name: 'Port' }).check();
  await button('Answer').click();
  await sees('Chose Port');
  await button('Draft').click();
  await composer.and(page.locator(':text("Coil the rope")')).waitFor();
  await composer.fill('/boa');
  await page.getByRole('option', { name: /Show the board/ }).waitFor();
  await say(page, '/board ');
  await pane.getByText('Tied with a bowline').click();
  await page.keyboard.press('t');
  await sees('Count 11');
  await pane.getByRole('textbox', { name: 'Note' }).fill(HOSTILE);
  await page.keyboard.press('Enter');
  await sees(`- ${HOSTILE}`);
  await pane.getByRole('combobox', { name: 'Knot' }).selectOption('hitch');
  await sees('Tied with a hitch');
  await button('Take').click();
  await sees('board: Copied');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('hitch');

  await sees('High tide');
  await pane.getByRole('img', { name: 'A raster' }).getByText('K').waitFor();
  await button('Dial at 0').click();
  await button('Dial at 5').waitFor();
  await sees('dial ["null",false]');
  await sees('board cannot draw this: Error: Snapped');
  expect(await accessibilityFaults(page)).toEqual([]);

  expect(await page.getByText('Its ui.render hook failed').count()).toBe(0);
  await page.reload();
  await sees('Tied with a hitch');
  await sees('Count 11');
  await world.api.sessions.end({ id });
  await pane.getByRole('button', { name: 'Start it' }).waitFor();
  await button('Up').click();
  await sees('board had stopped, so nothing was done');
  await sees('Count 0');

  await say(page, '/board ');
  await sees('Tied with a bowline');
  await pane.getByRole('button', { name: /^Close/ }).click();
  await button('Show Board').waitFor({ state: 'detached' });
}, 180_000);
