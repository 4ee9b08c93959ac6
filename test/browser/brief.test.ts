import { expect, test } from 'vitest';
import { interview } from '../../demo/interview.ts';
import { CLOSING } from '../../src/core/brief/text.ts';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { boxOf, expectText, shown } from './composing.ts';
import { dialog, HOSTILE, openId, runCommand } from './frame.ts';

const formOf = (page) => page.getByRole('form', { name: 'Brief' });
const field = (page, name) => formOf(page).getByRole('textbox', { name, exact: true });
const click = (within, name) => within.getByRole('button', { name, exact: true }).click();

async function promptsOf(world, id) {
  const { items } = await world.api.conversation.page({ id });
  return items.filter(({ kind }) => kind === 'user');
}

test('a brief is written, kept, saved, sent with its goal and reused', async () => {
  const world = await borrowRopewalk({ script: () => 'On it' });
  const page = await openPage(world.signInUrl());
  await page.getByText(`Claude starts in ${world.project}`).waitFor();
  await boxOf(page).fill('Price the menu. Think carefully.');
  await click(page, 'Write a brief');
  await formOf(page).getByText('“think carefully” adds nothing').waitFor();
  await page.keyboard.type(' Now.');
  await expectText(field(page, 'Outcome'), 'Price the menu. Think carefully. Now.');
  await field(page, 'Context').fill(HOSTILE);
  await formOf(page).getByText('No finish line yet').waitFor();
  await formOf(page).getByRole('switch').click();
  await click(page, 'Send');
  await page.getByRole('alert').getByText('no "Done when"').waitFor();
  await field(page, 'Outcome').fill('Price the menu.');
  await field(page, 'Done when').fill('menu.csv has 12 rows');
  await page.locator('input[type=file]').setInputFiles(world.write('dishes.txt', 'soup'));
  await page.getByText('4 B').waitFor();
  await click(page, 'Check and caps');
  await formOf(page).getByLabel('Max turns').fill('0');
  expect(await accessibilityFaults(page)).toEqual([]);

  await click(page, 'Save the brief');
  await dialog(page, 'Save this brief').getByRole('textbox').fill('Menu');
  await page.keyboard.press('Enter');
  await formOf(page).getByText('Menu', { exact: true }).waitFor();
  await field(page, 'Format').press('Escape');
  await page.reload();
  await click(page, 'Continue the brief');

  // The hub refuses this cap, and the form comes back whole.
  await field(page, 'Format').press('Control+Enter');
  await page.getByRole('alert').getByText('must be above 0').waitFor();
  await formOf(page).getByLabel('Max turns').fill('3');
  await field(page, 'Format').press('Control+Enter');
  await shown(page, 'On it');
  const id = openId(page);
  const head = '## Outcome\nPrice the menu.\n\nDone when:';
  const tail = `\n\n## Context\n${HOSTILE}\n\n${CLOSING}`;
  expect(await promptsOf(world, id)).toMatchObject([
    { text: `${head} menu.csv has 12 rows${tail}`, attachments: [{ name: 'dishes.txt' }] },
  ]);
  const goal = async () => (await world.api.sessions.wait({ id })).session.goal;
  expect(await goal()).toMatchObject({ condition: 'menu.csv has 12 rows', maxTurns: 3 });

  await say(page, '/brief menu');
  await expectText(field(page, 'Context'), HOSTILE);
  await field(page, 'Done when').fill('it has 14 rows');
  await formOf(page).getByRole('switch').click();
  await world.killHub();
  await field(page, 'Format').press('Control+Enter');
  await expectText(boxOf(page), '');
  await world.startHub();
  await expect.poll(goal, { timeout: 20_000 }).toMatchObject({ condition: 'it has 14 rows' });
  expect((await promptsOf(world, id)).slice(1)).toMatchObject([
    { text: `${head} it has 14 rows${tail}` },
  ]);

  await click(page, 'Write a brief');
  await formOf(page).getByRole('switch').click();
  await click(page, 'Check and caps');
  await formOf(page).getByLabel('Check command').fill('make check');
  await click(page, 'Saved briefs');
  await dialog(page, 'Saved briefs').getByText('Menu', { exact: true }).click();
  await expectText(field(page, 'Context'), HOSTILE);
  await expectText(formOf(page).getByLabel('Check command'), 'make check');
  await world.api.briefs.save({ name: 'Menu', brief: 'Newer', replace: true });
  await click(page, 'Save the brief');
  await click(dialog(page, 'Save this brief'), 'Save');
  await click(dialog(page, 'Overwrite the newer change?'), 'Cancel');
  await page.getByText('Nothing was saved').waitFor();
  await click(dialog(page, 'Save this brief'), 'Cancel');
  expect(await world.api.briefs.list()).toMatchObject([{ summary: 'Newer' }]);

  await runCommand(page, 'saved briefs');
  await click(dialog(page, 'Saved briefs'), 'Delete Menu');
  await page.getByText('No brief is saved yet').waitFor();
  expect(await world.api.briefs.list()).toEqual([]);
});

test('an interview ends in a card, from which a fresh session starts', async () => {
  const world = await borrowRopewalk({
    script: (request) => (request.prompt.startsWith('Interview') ? interview(request) : 'On it'),
  });
  const page = await openPage(world.signInUrl());
  await page.getByText(`Claude starts in ${world.project}`).waitFor();
  await say(page, '/brief the cart is wrong');
  await click(page, 'Interview me');
  for (const answer of ['The test passes', 'The prices']) {
    await page.getByRole('radio', { name: answer }).check();
    await click(page, 'Answer');
  }
  const card = page.getByRole('article', { name: 'Brief' });
  await card.getByText('Leave unchanged: The prices').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  const interviewId = openId(page);
  expect((await promptsOf(world, interviewId))[0].text).toContain('the cart is wrong');

  await click(card, 'Edit first');
  await expectText(field(page, 'Done when'), 'The test passes');
  await field(page, 'Format').fill('Half written');
  await page.goBack();

  await card.getByRole('switch').click();
  await click(card, 'Start a fresh session');
  await shown(page, 'On it');
  const id = openId(page);
  expect(id).not.toBe(interviewId);
  const { text } = await world.api.briefs.written({ id: interviewId });
  expect(await promptsOf(world, id)).toMatchObject([{ text }]);
  expect(await world.api.sessions.get({ id })).toMatchObject({
    cwd: world.project,
    goal: { condition: 'The test passes' },
  });
  await page.keyboard.press('Control+Shift+O');
  await expectText(field(page, 'Format'), 'Half written');
});
