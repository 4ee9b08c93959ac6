import { expect, test } from 'vitest';
import { callTool } from '../model/scripts.ts';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { dialog, HOSTILE, openId, PHONE, sidebar } from './frame.ts';
import { faultsInBothThemes } from './transcript-rig.ts';

test('a task is made, run, triggered, paused and deleted from its page', async () => {
  const world = await borrowRopewalk({ script: callTool('Bash', { command: 'touch made' }) });
  const page = await openPage(world.signInUrl(), { timezoneId: 'Australia/Lord_Howe' });
  const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
  await sidebar(page).getByRole('link', { name: 'Scheduled' }).click();
  await page.getByText('No scheduled tasks yet').waitFor();

  await click('New task');
  const form = dialog(page, 'New task');
  await form.getByLabel('Name').fill(HOSTILE);
  await form.getByLabel('Instructions').fill('Tidy up');
  await page.keyboard.press('Escape');
  await click('New task');
  expect(await form.getByLabel('Instructions').inputValue()).toBe('Tidy up');
  const nextRuns = form.getByLabel('Next runs');
  await form.getByLabel('Repeats').selectOption('Cron');
  await form.getByLabel('Expression').fill('0 25 * * *');
  await nextRuns.getByText('not a cron expression').waitFor();
  await form.getByLabel('Expression').fill('15 7 29 2 *');
  await expect.poll(() => nextRuns.innerText()).toMatch(/^Next: (\w+,?\s29\sFeb.*07:15.*){5}/);
  await form.getByLabel('Permission mode').selectOption('Ask first');
  expect(await accessibilityFaults(page)).toEqual([]);
  world.write('.claude/settings.json', { permissions: { allow: ['WebSearch'] } });
  await click('Save');
  await page.getByRole('button', { name: /^Trust/ }).click();
  await page.getByRole('heading', { name: HOSTILE }).waitFor();
  const [task] = await world.api.schedules.list();
  expect(task).toMatchObject({
    timeZone: 'Australia/Lord_Howe',
    mode: 'default',
    prompt: 'Tidy up',
  });

  const runs = page.getByRole('region', { name: 'Runs' });
  world.write('.claude/settings.json', { permissions: { allow: ['WebFetch'] } });
  await expect(world.api.schedules.run({ schedule: task.id })).rejects.toThrow('did not start');
  await runs.getByText('needs your trust').waitFor();
  await sidebar(page).getByText('1 could not start').waitFor();
  await click('Run now');
  await page.getByRole('button', { name: /^Trust/ }).click();
  await sidebar(page).getByText('could not start').waitFor({ state: 'detached' });
  await runs.getByText('Needs you').waitFor();
  await click('Make a token');
  const token = await page.locator('code').nth(1).innerText();
  const headers = { authorization: `Bearer ${token}` };
  await fetch(await page.locator('code').first().innerText(), { method: 'POST', headers });
  await runs.getByText('Waiting', { exact: true }).waitFor();
  await click('Add a webhook');
  await click('Save');
  await page.getByText('Starts on pull_request.opened.').waitFor();
  await click('Allow anyone');
  await page
    .getByRole('alertdialog')
    .or(page.getByRole('dialog'))
    .getByText('Allow anyone')
    .click();
  await page.getByText('anyone can start it').waitFor();
  await click('Pause');
  await runs.getByText('The task was paused.').waitFor();
  expect(await faultsInBothThemes(page)).toEqual([]);

  await runs.getByRole('link').click();
  expect(openId(page)).toBe((await world.api.schedules.list())[0].lastSessionId);
  await click('Allow');
  await page.goBack();
  await runs.getByText('Done', { exact: true }).waitFor();
  expect(await page.getByText(token).count()).toBe(0);

  await page.setViewportSize(PHONE.viewport);
  await click('All tasks');
  await page.getByRole('list', { name: 'Tasks' }).getByText('Paused').click();
  await click('Edit');
  await page.getByLabel('Repeats').selectOption('Weekly');
  await page.getByLabel('Time zone').selectOption('Asia/Kolkata');
  await dialog(page, 'Edit task').getByLabel('Instructions').fill('Mine');
  await page.keyboard.press('Escape');
  await page.reload();
  await click('Edit');
  await page.getByText('Unsaved changes').waitFor();
  await world.api.schedules.update({ schedule: task.id, mode: 'plan', prompt: 'Newer' });
  await click('Save');
  await click('Overwrite');
  await page.getByRole('definition').getByText('Mondays at 09:00 (Asia/Kolkata)').waitFor();
  await runs.getByText('GMT+5:30').first().waitFor();
  expect(await world.api.schedules.list()).toMatchObject([{ mode: 'plan', prompt: 'Mine' }]);

  await page.goto(`${world.url}/schedules/unknown`);
  await page.getByText('This task does not exist').waitFor();
  expect(await page.getByRole('button', { name: 'Run now' }).count()).toBe(0);
  await click('All tasks');
  await page.getByRole('list', { name: 'Tasks' }).getByText('Paused').click();
  await click('Delete task');
  await click('Delete');
  await page.getByText('No scheduled tasks yet').waitFor();
});
