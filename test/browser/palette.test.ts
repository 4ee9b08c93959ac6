import { expect, test } from 'vitest';
import { gate } from '../model/scripts.ts';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { dialog, runCommand, sidebar } from './frame.ts';

test('the palette reaches the theme, the settings and the saved rules', async () => {
  const world = await borrowRopewalk();
  const settingsFile = `${world.env.CLAUDE_CONFIG_DIR}/settings.json`;
  world.write(settingsFile, { permissions: { allow: ['Bash(echo <b>:*)'], deny: ['WebFetch'] } });
  const page = await openPage(world.signInUrl());
  await page.getByRole('button', { name: 'Folder: project' }).waitFor();
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();

  await page.keyboard.press('Control+Shift+P');
  const palette = dialog(page, 'Command palette');
  await palette.getByRole('option', { name: 'New session', selected: true }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.type('theme');
  await page.keyboard.press('ArrowUp');
  await palette.getByRole('option', { name: 'Theme: Dark', selected: true }).waitFor();
  await page.keyboard.press('Enter');
  await expect.poll(background).not.toBe(light);
  await page.reload();
  await page.getByRole('button', { name: 'Folder: project' }).waitFor();
  expect(await background()).not.toBe(light);

  await runCommand(page, 'hide sidebar');
  await sidebar(page).waitFor({ state: 'detached' });

  await runCommand(page, 'rules');
  const rules = dialog(page, 'Permission rules');
  await rules.getByText('Bash(echo <b>:*)').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await rules.getByRole('button', { name: 'Revoke Bash(echo <b>:*)' }).click();
  await rules.getByText('Bash(echo <b>:*)').waitFor({ state: 'detached' });
  expect(JSON.parse(world.read(settingsFile)).permissions).toEqual({
    allow: [],
    deny: ['WebFetch'],
  });
  await rules.getByRole('button', { name: 'Revoke WebFetch' }).click();
  await rules.getByText('No saved rules').waitFor();
  await page.keyboard.press('Escape');

  await runCommand(page, 'settings');
  const settings = dialog(page, 'Settings');
  const approval = settings.getByRole('spinbutton', { name: 'Approval timeout' });
  expect(await approval.inputValue()).toBe('12');
  expect(await accessibilityFaults(page)).toEqual([]);
  await approval.fill('1.5');
  await settings.getByLabel('Approval timeout, unit').selectOption('minutes');
  await settings.getByRole('spinbutton', { name: 'Idle timeout' }).fill('0');
  await settings.getByRole('tab', { name: 'Storage' }).click();
  const snapshotLimit = settings.getByLabel('Disk for snapshots, in MB');
  await snapshotLimit.fill('777');
  await page.keyboard.press('Escape');
  await runCommand(page, 'settings');
  await settings.getByRole('tab', { name: 'Storage' }).click();
  expect(await snapshotLimit.inputValue()).toBe('777');
  await settings.getByRole('tab', { name: 'General' }).click();
  await settings.getByRole('radio', { name: 'System' }).check();
  await settings.getByRole('button', { name: 'Save' }).click();
  await settings.waitFor({ state: 'detached' });
  expect(await world.api.hub.settings()).toMatchObject({
    approvalTimeoutSeconds: 90,
    idleTimeoutSeconds: 0,
    snapshotMegabytes: 2048,
  });
  expect(await background()).toBe(light);
});

test('what is typed while the palette loads goes to the palette, not to Claude', async () => {
  const world = await borrowRopewalk();
  const page = await openPage(world.signInUrl());
  const composer = page.getByRole('textbox', { name: 'Message', exact: true });
  await composer.click();
  const loading = gate();
  await page.route(/Palette-.*\.js/, (route) => loading.opened.then(() => route.continue()));
  await page.keyboard.press('Control+K');
  await page.keyboard.type('usagx');
  await page.keyboard.press('Backspace');
  await page.keyboard.press('Enter');
  loading.open();
  await page.getByRole('option', { name: /Usage and cost/ }).waitFor();
  await expect.poll(() => page.getByRole('dialog').locator('input').inputValue()).toBe('usag');
  await page.keyboard.press('Escape');
  expect(await composer.inputValue()).toBe('');
  expect(await world.api.sessions.list({})).toEqual([]);
});
