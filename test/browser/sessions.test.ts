import { expect, test } from 'vitest';
import { callTool } from '../model/scripts.ts';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import {
  DARK,
  dialog,
  expectState,
  finishedSession,
  HOSTILE,
  header,
  inLog,
  openId,
  PHONE,
  runCommand,
  sessionLinks,
  sidebar,
} from './frame.ts';

test('the sidebar tells the states, and holds its rows still under the pointer', async () => {
  const world = await borrowRopewalk();
  const page = await openPage(world.signInUrl());
  await sidebar(page).getByText('No sessions yet').waitFor();
  const older = await finishedSession(world, 'one', { title: 'Older' });
  await finishedSession(world, 'two', { title: 'Newer' });
  const links = sessionLinks(page);
  const rows = async () =>
    (await links.allInnerTexts()).map((text) => text.replace(/\s+(now|\d+m)?\s*/g, ' '));
  await expect.poll(rows).toEqual(['Newer Done · project', 'Older Done · project']);

  await links.first().hover();
  world.model.script = callTool('Bash', { command: 'touch made' });
  await world.api.messages.send({ id: older.id, text: 'make it' });
  await expect.poll(rows).toEqual(['Newer Done · project', 'Older Needs you · project']);
  await expect.poll(() => page.title()).toBe('(1) Ropewalk');
  await page.mouse.move(900, 400);
  await expect.poll(rows).toEqual(['Older Needs you · project', 'Newer Done · project']);

  await links.first().focus();
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect.poll(rows).toEqual(['Older Needs you · project', 'Newer Idle · project']);
  await page.keyboard.press('Alt+ArrowUp');
  await expectState(page, 'Needs you');
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.emulateMedia(DARK);
  expect(await accessibilityFaults(page)).toEqual([]);

  // Headless Chromium shows every page, so this one is told that it is hidden.
  const setHidden = (value: boolean) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  await setHidden(true);
  await world.json('approve', older.id);
  await expectState(page, 'Done');
  await expect.poll(() => page.title()).toBe('Older · Ropewalk');
  expect((await world.json('show', older.id)).session.state).toBe('done');
  await setHidden(false);
  await expectState(page, 'Idle');
});

test('a long list draws only the rows in sight, and the palette reaches the rest', async () => {
  const world = await borrowRopewalk();
  const create = (title) => world.api.sessions.create({ cwd: world.project, title });
  const oldest = await create(HOSTILE);
  for (let count = 0; count < 60; count++) await create(`Session ${count}`);
  const page = await openPage(world.signInUrl());
  await sidebar(page).getByText('Session 59').waitFor();
  expect(await sessionLinks(page).count()).toBeLessThan(30);

  await runCommand(page, 'CAFE onerror');
  await sidebar(page).locator('[aria-current=page]').getByText(HOSTILE).waitFor();
  expect(openId(page)).toBe(oldest.id);

  await page.goto(`${world.url}/s/no-such-session`);
  await page.getByRole('alert').getByText('This session cannot be shown').waitFor();
  await page.getByRole('button', { name: 'Start a new one' }).click();
  await page.getByRole('textbox', { name: 'Message', exact: true }).waitFor();
});

test('the picker resumes a session with its context, or forks it and leaves it alone', async () => {
  const world = await borrowRopewalk();
  const { id } = await finishedSession(world, 'remember tar', { title: 'Rigging' });
  await world.api.sessions.end({ id });
  await world.api.sessions.create({ cwd: world.project, title: 'Another' });
  const page = await openPage(world.signInUrl());
  const picker = dialog(page, 'Sessions');
  const openPicker = () => header(page).getByRole('button', { name: 'Sessions' }).click();

  await openPicker();
  await picker.getByRole('row', { name: 'Another' }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await picker.getByRole('combobox').fill('nothing like it');
  await picker.getByText('No title, folder or branch matches').waitFor();
  await picker.getByRole('combobox').fill('rigg');
  await page.keyboard.press('Enter');
  await page.getByText('Resumed session').waitFor();
  await inLog(page, 'Echo: remember tar');
  // Typed with no click: the focus has gone to the message box.
  await page.keyboard.type('go on');
  await page.keyboard.press('Enter');
  await inLog(page, 'Echo: go on');
  expect(world.model.requests.at(-1).prompts).toEqual(['remember tar', 'go on']);
  await expectState(page, 'Idle');

  await openPicker();
  await picker.getByRole('row', { name: 'Rigging' }).getByRole('button', { name: 'Fork' }).click();
  await page.getByText('Resumed session, as a fork').waitFor();
  expect(openId(page)).not.toBe(id);
  await say(page, 'branch off');
  await inLog(page, 'Echo: branch off');
  expect(world.model.requests.at(-1).prompts).toEqual(['remember tar', 'go on', 'branch off']);
  expect(JSON.stringify(await world.api.conversation.page({ id }))).not.toContain('branch off');

  await expectState(page, 'Idle');
  await runCommand(page, 'fork');
  await expect.poll(() => sessionLinks(page).count()).toBe(4);
});

test('on a phone the sidebar is a drawer, and nothing overflows', async () => {
  const world = await borrowRopewalk();
  await finishedSession(world, 'hello', { title: HOSTILE.repeat(6) });
  const page = await openPage(world.signInUrl(), { ...PHONE, hasTouch: true });
  await page.getByRole('button', { name: 'New session' }).tap();
  await page.getByRole('button', { name: 'Folder: project' }).waitFor();
  expect(await sidebar(page).count()).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);

  const showSidebar = page.getByRole('button', { name: 'Show sidebar' });
  await showSidebar.tap();
  await sessionLinks(page).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.touchscreen.tap(380, 400);
  await sidebar(page).waitFor({ state: 'detached' });
  await showSidebar.tap();
  await sessionLinks(page).tap();
  await inLog(page, 'Echo: hello');
  expect(await sidebar(page).count()).toBe(0);

  for (const button of await header(page).locator(':not(h1) > button:visible').all()) {
    const box = await button.boundingBox();
    expect(box.x + box.width).toBeLessThanOrEqual(390);
    expect(box.height).toBeGreaterThanOrEqual(40);
  }
  await page.emulateMedia(DARK);
  expect(await accessibilityFaults(page)).toEqual([]);
});
