import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { ownPort } from '../rig/ports.ts';
import { startRopewalk } from '../rig/start.ts';
import { makeCertificate, PUBLIC_NAME } from '../rig/tls.ts';
import { boxOf } from './composing.ts';
import { dialog, finishedSession, header, inLog, rowOf } from './frame.ts';

/** The calls of the page that the hub refuses. */
function recordRefusals(page: Page) {
  const refusals: string[] = [];
  page.on('websocket', (socket) => {
    const calls = new Map<string, string>();
    socket.on('framesent', ({ payload }) => {
      const { i: id, p: call } = JSON.parse(String(payload));
      if (call?.u) calls.set(id, call.u);
    });
    socket.on('framereceived', ({ payload }) => {
      const { i: id, p: answer } = JSON.parse(String(payload));
      if (answer?.s === 403) refusals.push(calls.get(id));
    });
  });
  return refusals;
}

async function openPalette(page: Page) {
  await page.locator('[role=dialog]').waitFor({ state: 'detached' });
  await page.keyboard.press('Control+K');
  const rows = dialog(page, 'Command palette').getByRole('option');
  await rows.first().waitFor();
  return rows;
}

const stored = (page: Page) =>
  page.evaluate(async () => [
    ...Object.keys(localStorage),
    ...Object.keys(sessionStorage),
    ...(await indexedDB.databases()).map(({ name }) => name),
  ]);

test('a remote device pairs by a typed code, is offered nothing refused, and is revoked', async () => {
  const world = await startRopewalk();
  const file_path = world.write('greeting.txt', 'Hello\n');
  world.commitAll();
  world.model.script = ({ prompt, results }) => {
    if (prompt !== 'Change it') return `Echo: ${prompt}`;
    const steps = [
      [{ tool: 'Read', input: { file_path } }],
      [{ tool: 'Bash', input: { command: 'touch made; echo Ahoy > greeting.txt' } }],
    ];
    return steps[results.length] ?? 'Changed.';
  };
  const { id } = await finishedSession(world, 'Change it', { title: 'Shared' });
  const connect = (remoteControl: boolean) => world.api.sessions.file({ ids: [id], remoteControl });
  const button = (name: string) => page.getByRole('button', { name, exact: true });

  const cancelled = await world.api.devices.pair({});
  await world.api.devices.cancelPairing({ deviceId: cancelled.deviceId });
  const page = await openPage(cancelled.url, { reducedMotion: 'reduce' });
  const refusals = recordRefusals(page);
  await page.getByRole('alert').getByText('wrong, used, expired or cancelled').waitFor();
  const { code, url, deviceId } = await world.api.devices.pair({});
  // In the owner's browser the link changes nothing, and its code stays valid.
  const ownerPage = await openPage(world.signInUrl());
  await rowOf(ownerPage, 'Shared').waitFor();
  await ownerPage.goto(url);
  await ownerPage.getByRole('alert').getByText('open it on that device').waitFor();
  expect(await ownerPage.evaluate(() => localStorage.getItem('ropewalk.token'))).toBe(world.token);
  await ownerPage.close();
  await page.getByLabel('Pairing code or link').fill(` ${code.toLowerCase().replaceAll('-', ' ')}`);
  await button('Sign in').click();
  await page.getByText('switch on Remote Control in its Environment card').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.goto(url);
  await page.getByRole('alert').getByText('You are still signed in').waitFor();
  await page.goto(`${world.url}/usage`);
  await page.waitForURL('**/inbox');

  await connect(true);
  await button('Allow').waitFor();
  expect(await page.getByText('Always allow').count()).toBe(0);
  await button('Allow').click();
  await rowOf(page, 'Shared').click();
  await inLog(page, 'Changed.');
  await page.locator('input[type=file]').setInputFiles(file_path);
  await page.getByRole('main').getByText('greeting.txt').last().waitFor();
  await say(page, 'See this');
  await inLog(page, /Echo: .*See this/s as any);

  // What is the owner's has no key, and typed out it stays in the box.
  for (const keys of ['ArrowUp', 'Shift+Tab', 'Control+Shift+O', 'Control+Shift+E', 'Control+\\']) {
    await boxOf(page).press(keys);
  }
  await boxOf(page).pressSequentially('@gr');
  for (const text of ['!ls', '/rewind now']) {
    await say(page, text);
    await page
      .getByRole('alert')
      .getByText(/needs a device that is paired as owner/)
      .waitFor();
    expect(await boxOf(page).inputValue()).toBe(text);
  }
  await boxOf(page).fill('An idea');
  for (const keys of ['F2', 'Delete', 'Space']) await rowOf(page, 'Shared').press(keys);
  const ownersOnly = /^(New|Fork|Rewind|Rename|Add a|Model|Effort|Permission|Commit|Revert|Open )/;
  await button('Show rail').click();
  await button('Changes pane').click();
  await page.locator('[data-kind=changes]').getByText('Ahoy').waitFor();
  expect(await page.getByRole('button', { name: ownersOnly }).allInnerTexts()).toEqual([]);
  await header(page).getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menu').waitFor();
  expect(await page.getByRole('menuitem').allInnerTexts()).toEqual([
    'Mark as unread',
    'Set a goal…',
    'Export as Markdown',
    'Close pane',
    'End session',
  ]);
  await page.keyboard.press('Escape');
  await button('Close Changes').click();

  // Every command that is on offer, whoever adds one; with an ellipsis it opens a dialog.
  // These only rearrange the page.
  const local = /^(Close pane|Show (or|only|all|arch)|Board in|Theme|Next|Previous|Group)| view:/;
  const titles = await (await openPalette(page)).evaluateAll((rows) =>
    rows.map((row) => (row as HTMLElement).innerText.split('\n')[0]),
  );
  await page.keyboard.press('Escape');
  expect(titles).toContain('Search all sessions…');
  for (const title of titles.filter((each) => !local.test(each) && !each.startsWith('Shared'))) {
    const row = (await openPalette(page)).filter({ has: page.getByText(title, { exact: true }) });
    if ((await row.count()) > 0) await row.first().click();
    else await page.keyboard.press('Escape');
    if (/…$|^Show context/.test(title) && !title.startsWith('Attach')) {
      await page.locator('[role=dialog]:not([aria-label="Command palette"])').waitFor();
      await page.keyboard.press('Escape');
    }
    if (!page.url().includes(id)) await page.goBack();
  }
  await page.reload();
  await inLog(page, 'Changed.');
  expect(refusals).toEqual([]);
  expect(await page.getByRole('alert').allInnerTexts()).toEqual([]);

  await boxOf(page).fill('A private draft');
  await connect(false);
  await page
    .locator('[data-kind=conversation]')
    .getByText('no longer connected to Remote Control')
    .waitFor();
  await expect.poll(() => page.locator('body').innerText()).not.toMatch(/Changed\.|Shared|Ahoy/);
  await connect(true);
  await inLog(page, 'Changed.');
  expect(await boxOf(page).inputValue()).toBe('A private draft');

  await Promise.all([page.waitForEvent('load'), world.api.devices.revoke({ deviceId })]);
  await page.getByRole('heading', { name: 'This device was revoked' }).waitFor();
  await expect.poll(() => stored(page)).toEqual(['ropewalk.revoked']);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByLabel('Pairing code or link').fill((await world.api.devices.pair({})).url);
  await button('Sign in').click();
  await rowOf(page, 'Shared').waitFor();

  // An owner elsewhere has every pane, but the preview is served on loopback.
  const { certFile, keyFile } = makeCertificate(world);
  const address = `https://${PUBLIC_NAME}:${await ownPort()}`;
  await world.api.access.set({ url: address, tls: { certFile, keyFile, bind: '127.0.0.1' } });
  world.write('index.html', '<h1>Hello</h1>');
  await world.json('dev', 'start', id);
  const pairing = await world.api.devices.pair({ role: 'owner' });
  const owner = await openPage(`${address}/s/${id}#code=${pairing.code}`, {
    ignoreHTTPSErrors: true,
  });
  await boxOf(owner).press('Control+Shift+B');
  await owner.getByText('The preview cannot load on this device').waitFor();
});
