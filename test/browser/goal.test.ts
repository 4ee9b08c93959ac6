import { expect, test } from 'vitest';
import { gate, SUBSCRIPTION, usageLimit } from '../model/scripts.ts';
import { met, notMet } from '../model/verdicts.ts';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { startRopewalk } from '../rig/start.ts';
import { dialog, expectState, HOSTILE, inLog, runCommand } from './frame.ts';

const click = (within, name) => within.getByRole('button', { name, exact: true }).click();

test('a goal is set, paused, capped, checked and met, and a usage limit is waited for', async () => {
  const answer = gate();
  const script = () => answer.opened.then(() => 'Working on it.');
  const world = await startRopewalk({ env: SUBSCRIPTION, script });
  world.model.judge = () => notMet(HOSTILE);
  const page = await openPage(world.signInUrl());
  const card = page.getByRole('region', { name: 'Goal' });
  await page.getByText(`Claude starts in ${world.project}`).waitFor();
  await say(page, '/goal the shop opens');
  await world.model.asked(() => true);
  await click(card, 'Pause');
  await card.getByText('You paused it.').waitFor();
  answer.open();
  await inLog(page, `Goal not met yet. ${HOSTILE}`);
  await click(card, 'Clear');
  await card.waitFor({ state: 'detached' });

  world.model.judge = () => met('It looks open');
  await runCommand(page, 'Set a goal');
  const form = dialog(page, 'Set a goal');
  await form.getByLabel('Check command').fill('cat sign');
  await form.getByLabel('Max turns').fill('1');
  await click(form, 'Start');
  await form.getByText('Say what must hold').waitFor();
  await form.getByRole('textbox', { name: 'Goal' }).fill('the sign is up');
  expect(await accessibilityFaults(page)).toEqual([]);
  await click(form, 'Start');
  await card.getByText('It reached its cap of 1 turn.').waitFor();
  await card.getByText('the sign is up').click();
  await card.getByText('The check failed: Exit code 1.').click();
  await card.getByText('cat: sign: No such file').waitFor();

  world.write('other-sign', 'Open');
  await click(card, 'Edit check…');
  await dialog(page, 'Edit the check').getByLabel('Check command').fill('cat other-sign');
  await click(dialog(page, 'Edit the check'), 'Save');
  await click(card, 'Resume');
  await click(dialog(page, 'Raise the cap'), 'Resume');
  await card.getByText('Goal met').waitFor();
  await card.getByText('The check passed.').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  const verdicts = () => card.getByRole('listitem').allTextContents();
  const streamed = await verdicts();
  await page.reload();
  await card.getByText('Goal met').click();
  await expect.poll(verdicts).toEqual(streamed);
  await card.getByText('2 of 2').waitFor();

  world.model.script = () => usageLimit(3600);
  await say(page, 'Now paint the door');
  await page.getByText('It goes on by itself on').waitFor();
  await expectState(page, 'Usage limit');
  await click(page, 'Cancel');
  await expectState(page, 'Idle');
  expect(await card.count()).toBe(0);
});
