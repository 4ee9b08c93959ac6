import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { gate, pausedText } from '../model/scripts.ts';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { startRopewalk } from '../rig/start.ts';
import {
  dialog,
  expectState,
  finishedSession,
  HOSTILE,
  header,
  inLog,
  loopingAnimations,
  openId,
  pickFromMenu,
  runCommand,
  sidebar,
} from './frame.ts';

test('the header shows a session as it is, and its switchers apply mid-session', async () => {
  const world = await borrowRopewalk();
  execFileSync('git', ['init', '-qb', '$(x)<b>é'], { cwd: world.project, env: world.env });
  const { id } = await finishedSession(world, 'first');
  const session = () => world.api.sessions.get({ id });
  const page = await openPage(world.signInUrl(id.slice(0, 8)));
  const button = (name) => header(page).getByRole('button', { name });

  await button('Folder: project $(x)<b>é').waitFor();
  await expect.poll(() => openId(page)).toBe(id);
  const usage = () => header(page).getByRole('list', { name: 'Usage' }).textContent();
  expect(await usage()).toMatch(/\d\.\dk tokens.*\$0\.\d*[1-9].*\d\.\ds/);
  const usageBefore = await usage();

  await runCommand(page, 'model');
  await page.getByRole('menuitemradio', { name: /^Sonnet/ }).click();
  await button(/^Effort/).press('Enter');
  await page.locator('[role=menu]:focus-within').waitFor();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Home');
  await page.keyboard.press('Enter');
  await button('Effort: Low').and(page.locator(':focus')).waitFor();
  await pickFromMenu(page, /^Permission mode/, /^Accept edits/);
  await expect.poll(session).toMatchObject({ model: 'sonnet', effort: 'low', mode: 'acceptEdits' });
  await button(/^Model: Sonnet/).waitFor();
  await say(page, 'second');
  const second = await world.model.asked(({ prompt }) => prompt === 'second');
  expect(second).toMatchObject({ model: expect.stringContaining('sonnet'), effort: 'low' });
  await inLog(page, 'Echo: second');
  await expect.poll(usage).not.toBe(usageBefore);

  await pickFromMenu(page, /^Model/, 'Other…');
  await page.getByRole('textbox', { name: 'Model name' }).fill('my-gateway/model-7');
  await page.keyboard.press('Enter');
  await button('Model: my-gateway/model-7').click();
  await page.getByRole('menuitemradio', { name: 'my-gateway/model-7', checked: true }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.press('Escape');

  await button((await session()).title).click();
  const title = page.getByRole('textbox', { name: 'Title' });
  await title.fill('x'.repeat(301));
  await title.press('Enter');
  await dialog(page, 'Rename session').getByText('at most 300 characters').waitFor();
  expect(await title.inputValue()).toHaveLength(301);
  await title.fill(HOSTILE);
  await title.press('Enter');
  await page.getByRole('heading', { name: HOSTILE }).waitFor();
  await sidebar(page).getByText(HOSTILE).waitFor();
  await expect.poll(() => page.title()).toBe(`${HOSTILE} · Ropewalk`);
  expect(await page.locator('img[onerror]').count()).toBe(0);
});

// IS_SANDBOX, since Claude Code otherwise refuses to bypass when the tests run as root.
test('bypass asks first and is red, and a refused mode is not shown as chosen', async () => {
  const world = await startRopewalk({ env: { IS_SANDBOX: '1' } });
  const settings = { permissions: { disableAutoMode: 'disable' } };
  world.write(`${world.env.CLAUDE_CONFIG_DIR}/settings.json`, settings);
  const { id } = await finishedSession(world, 'first');
  const page = await openPage(world.signInUrl(id));
  const switcher = (mode) => page.getByRole('button', { name: `Permission mode: ${mode}` });

  await pickFromMenu(page, /^Permission mode/, /^Auto/);
  await page.getByRole('alert').getByText(/auto/i).waitFor();
  await switcher('Ask first').waitFor();

  await pickFromMenu(page, /^Permission mode/, /^Bypass/);
  await dialog(page, 'Bypass permissions?').getByRole('button', { name: 'Cancel' }).click();
  await switcher('Ask first').waitFor();
  expect((await world.api.sessions.get({ id })).mode).toBe('default');

  await pickFromMenu(page, /^Permission mode/, /^Bypass/);
  await dialog(page, 'Bypass permissions?').getByRole('button', { name: 'Bypass' }).click();
  const colour = () => switcher('Bypass').evaluate((element) => getComputedStyle(element).color);
  await expect.poll(colour).toBe('rgb(185, 37, 37)');
  await expect
    .poll(() => world.api.sessions.get({ id }))
    .toMatchObject({ mode: 'bypassPermissions' });
});

test('Stop stops, closing a working pane asks, and leaving it stops nothing', async () => {
  const never = gate();
  const world = await borrowRopewalk({
    script: ({ prompt }) => [{ text: pausedText(`Began ${prompt}`, never, '') }],
  });
  const page = await openPage(world.signInUrl());
  await say(page, 'one');
  await inLog(page, 'Began one');
  const id = openId(page);
  const session = () => world.api.sessions.get({ id });
  const stop = header(page).getByRole('button', { name: 'Stop', exact: true });
  await expectState(page, 'Working');
  await expect.poll(() => header(page).getByTitle('Elapsed').textContent()).toMatch(/[1-9]/);
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await expect.poll(() => loopingAnimations(page)).toBeGreaterThan(0);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await expect.poll(() => loopingAnimations(page)).toBe(0);
  await stop.click();
  await expectState(page, 'Idle');
  expect(await stop.isDisabled()).toBe(true);

  await say(page, 'two');
  await inLog(page, 'Began two');
  async function close(answer: string) {
    await pickFromMenu(page, 'More actions', 'Close pane');
    await dialog(page, 'Stop this session?').getByRole('button', { name: answer }).click();
  }
  await close('Cancel');
  expect(openId(page)).toBe(id);
  await close('Keep running');
  await page.getByRole('heading', { name: 'New session' }).waitFor();
  await page.goBack();
  await inLog(page, 'Began two');
  await page.reload();
  await inLog(page, 'Began two');
  expect((await session()).state).toBe('working');

  await close('Stop and close');
  await page.getByRole('heading', { name: 'New session' }).waitFor();
  await expect.poll(session).toMatchObject({ pid: null, turnStartedAt: null });
});

test('background work is shown until the session is ended', async () => {
  const input = { command: 'tail -f /dev/null', description: 'Watch', run_in_background: true };
  const world = await borrowRopewalk({
    script: ({ results }) => (results.length > 0 ? 'Started' : [{ tool: 'Bash', input }]),
  });
  world.write(`${world.env.CLAUDE_CONFIG_DIR}/settings.json`, { permissions: { allow: ['Bash'] } });
  const { id } = await finishedSession(world, 'watch');
  const page = await openPage(world.signInUrl(id));
  await expectState(page, 'Background');
  const tasks = header(page).getByRole('button', { name: '1 background task' });
  await tasks.click();
  await page.getByText('Command · Running').waitFor();

  await pickFromMenu(page, 'More actions', 'End session');
  await page.getByText('Session ended').waitFor();
  await tasks.waitFor({ state: 'detached' });
  await page.getByText('Command · Stopped').waitFor();
  expect(await world.api.sessions.get({ id })).toMatchObject({ pid: null, background: [] });
});
