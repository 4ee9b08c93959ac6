import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { startRopewalk } from '../rig/start.ts';
import { dialog, HOSTILE, header, inLog, openId, pickFromMenu, runCommand } from './frame.ts';

test('a session starts in the chosen folders, with only the choices that were changed', async () => {
  const world = await borrowRopewalk();
  const home = world.env.HOME;
  const folder = dirname(world.write(join(home, HOSTILE, 'file'), ''));
  const extra = dirname(world.write(join(home, 'extra', 'file'), ''));
  const page = await openPage(world.signInUrl());
  const sent: string[] = [];
  page.on('websocket', (socket) =>
    socket.on('framesent', ({ payload }) => sent.push(String(payload))),
  );
  await page.getByText(`Claude starts in ${world.project}`).waitFor();
  await page.getByRole('button', { name: 'Effort: Medium' }).waitFor();
  await page.getByRole('button', { name: 'Permission mode: Ask first' }).waitFor();

  await pickFromMenu(page, /^Folder/, 'Browse…');
  const browser = dialog(page, 'Choose a folder');
  await browser.getByRole('combobox').fill(`${home}/missing`);
  await page.keyboard.press('Enter');
  await browser.getByRole('status').getByText(`${home}/missing`).waitFor();
  await browser.getByRole('combobox').fill(`${world.project}/`);
  await browser.getByRole('option', { name: 'Parent folder' }).click();
  await browser.getByRole('option', { name: HOSTILE }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await browser.getByRole('option', { name: HOSTILE }).click();
  await browser.getByRole('option', { name: `Choose ${HOSTILE}` }).click();
  await page.getByText(`Claude starts in ${folder}`).waitFor();

  await runCommand(page, 'add a folder');
  await dialog(page, 'Add a folder').getByRole('combobox').fill('~/extra');
  await page.keyboard.press('Enter');
  await page.getByRole('list', { name: 'Extra folders' }).getByText('extra').waitFor();
  await pickFromMenu(page, /^Effort/, /^High/);

  await page.reload();
  await page.getByRole('button', { name: 'Effort: High' }).waitFor();
  const composer = await page.getByRole('textbox', { name: 'Message' }).elementHandle();
  // Notifications load on a timer, whatever the user does.
  await page.waitForFunction(() =>
    performance.getEntriesByType('resource').some(({ name }) => name.includes('/push-')),
  );
  const scripts: string[] = [];
  page.on('request', (request) => request.url().endsWith('.js') && scripts.push(request.url()));
  await say(page, 'hello');
  await inLog(page, 'Echo: hello');
  expect(scripts).toEqual([]);
  expect(await composer.evaluate((box) => box === document.activeElement)).toBe(true);
  const creation = sent.find((frame) => frame.includes('sessions/create'));
  expect(creation).toContain('"effort"');
  expect(creation).not.toMatch(/"model"|"mode"/);
  const id = openId(page);
  const session = () => world.api.sessions.get({ id });
  expect(await session()).toMatchObject({ cwd: folder, extraDirs: [extra], effort: 'high' });

  await pickFromMenu(page, /^Folder/, 'Remove folder extra');
  await expect.poll(session).toMatchObject({ extraDirs: [] });

  const other = await world.api.sessions.create({ cwd: extra, title: 'Elsewhere' });
  await page.getByRole('link', { name: other.title }).click();
  await header(page).getByRole('button', { name: 'New', exact: true }).click();
  await page.getByText(`Claude starts in ${extra}`).waitFor();
  await page.getByRole('button', { name: 'Effort: Medium' }).waitFor();
  await pickFromMenu(page, /^Folder/, HOSTILE);
  await page.getByText(`Claude starts in ${folder}`).waitFor();
  expect(await page.locator('img[onerror]').count()).toBe(0);
});

test('an untrusted folder runs nothing, and asks only when the user acts', async () => {
  const world = await borrowRopewalk();
  const marker = join(world.root, 'hook-ran');
  const command = `touch ${marker} # <b>bold</b>`;
  world.write('.claude/settings.json', {
    hooks: { SessionStart: [{ hooks: [{ type: 'command', command }] }] },
  });
  const page = await openPage(world.signInUrl());
  await page.getByText('project brings settings of its own').waitFor();
  const trust = dialog(page, 'Trust this folder?');
  const composer = page.getByRole('textbox', { name: 'Message' });
  await composer.fill('hello');
  expect(await trust.count()).toBe(0);

  await composer.press('Enter');
  await trust.getByText(command).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  // A second Enter, as from a finger that bounced, lands on Cancel.
  await page.keyboard.press('Enter');
  await expect.poll(() => composer.inputValue()).toBe('hello');
  expect(existsSync(marker)).toBe(false);
  expect(await world.api.sessions.list({})).toEqual([]);

  await composer.press('Enter');
  await trust.getByRole('button', { name: 'Trust folder' }).click();
  await inLog(page, 'Echo: hello');
  expect(existsSync(marker)).toBe(true);

  world.write('.mcp.json', { mcpServers: { pulled: { command: 'true' } } });
  await header(page).getByRole('button', { name: 'New', exact: true }).click();
  await page.getByRole('button', { name: 'Review' }).click();
  await trust.getByRole('listitem').filter({ hasText: 'pulled' }).getByText('New').waitFor();
  await trust.getByRole('button', { name: 'Trust folder' }).click();
  await page.getByRole('button', { name: 'Effort: Medium' }).waitFor();
});

test('the first screen says what is missing and how to mend it', async () => {
  const world = await startRopewalk({ env: { ANTHROPIC_API_KEY: undefined } });
  const problems = (await world.api.machine.doctor({})).filter(
    ({ status, minor }) => status !== 'ok' && !minor,
  );
  expect(problems.length).toBeGreaterThan(0);
  const page = await openPage(world.signInUrl(), { colorScheme: 'dark' });
  const shown = page.getByRole('region', { name: 'Set-up problems' });
  for (const { detail, fix } of problems) {
    await shown.getByText(detail).waitFor();
    await shown.getByText(fix.replaceAll('`', '')).waitFor();
  }
  expect(await accessibilityFaults(page)).toEqual([]);
});
