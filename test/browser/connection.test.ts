import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { gate, pausedText } from '../model/scripts.ts';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { followSession } from '../rig/sessions.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { startRopewalk } from '../rig/start.ts';
import { dialog, expectState, header, inLog, loopingAnimations, openId, sidebar } from './frame.ts';

test('reloaded, offline and with the hub killed mid-answer, the page catches up and equals a fresh load', async () => {
  const [middle, rest] = [gate(), gate()];
  async function* answer() {
    yield* pausedText('Ha', middle, 'lf');
    yield* pausedText('', rest, ' and whole');
  }
  const world = await borrowRopewalk({
    script: ({ prompt }) => (prompt === 'first' ? [{ text: answer() }] : `Echo: ${prompt}`),
  });
  const page = await openPage(world.signInUrl(), { reducedMotion: 'no-preference' });
  await say(page, 'first');
  await inLog(page, 'Ha');
  await page.waitForURL(/\/s\//);
  await page.reload();
  await inLog(page, 'Ha');
  const id = openId(page);
  await page.context().setOffline(true);
  middle.open();
  await (await followSession(world, id)).sees('Half');
  await page.context().setOffline(false);
  await inLog(page, 'Half');
  await say(page, 'second');
  await expect.poll(() => world.api.messages.queue({ id })).toHaveLength(1);
  let loads = 0;
  page.on('load', () => loads++);

  await world.killHub();
  const banner = page.getByRole('alert').getByText('The connection to Ropewalk is lost');
  await banner.waitFor();
  await expectState(page, 'Unknown');
  await expect.poll(() => page.locator('body').innerText()).not.toContain('Working');
  await expect.poll(() => loopingAnimations(page)).toBe(0);
  expect(await header(page).getByRole('button', { name: 'Stop' }).isDisabled()).toBe(true);
  await page.keyboard.press('Control+K');
  await page.getByText('This opens once the connection to Ropewalk is back').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  rest.open();
  await world.model.asked(({ prompt }) => prompt === 'second');
  await world.startHub();
  await inLog(page, 'Half and whole');
  await inLog(page, 'Echo: second');
  await expectState(page, 'Idle');
  expect(await banner.count()).toBe(0);
  expect(loads).toBe(0);
  expect(world.model.requests.map(({ prompt }) => prompt)).toEqual(['first', 'second']);

  const fresh = await openPage(world.signInUrl(id));
  await inLog(fresh, 'Echo: second');
  const shown = async (one) => [
    await one.getByRole('main').innerText(),
    await sidebar(one).innerText(),
  ];
  // Both are read anew, since a title or an age can still change.
  await vi.waitFor(async () => expect(await shown(fresh)).toEqual(await shown(page)), 20_000);

  await page.keyboard.press('Control+K');
  await dialog(page, 'Command palette').waitFor();
});

test('the page says when the host is out of reach, and reloads for another build', async () => {
  // A copy of the build that this test may break and change.
  const copy = `${process.env.ROPEWALK_TEST_DIST}-copy`;
  cpSync(process.env.ROPEWALK_TEST_DIST, copy, { recursive: true });
  onTestFinished(() => rmSync(copy, { recursive: true }));
  const world = await startRopewalk({
    cli: join(copy, 'cli.js'),
    env: { ROPEWALK_DEMO: '1' },
    script: () => [{ text: pausedText('Half', gate(), '') }],
  });
  const page = await openPage(world.signInUrl());
  await page.getByText('Demo: scripted model').waitFor();
  await say(page, 'first');
  await inLog(page, 'Half');

  const { build, hosts } = await world.api.hub.status();
  const host = join(copy, 'host.js');
  renameSync(host, `${host}.away`);
  process.kill(hosts[0].pid, 'SIGKILL');
  const banner = page.getByRole('alert').getByText('cannot reach the sessions on this machine');
  await banner.waitFor();
  await expectState(page, 'Unknown');
  renameSync(`${host}.away`, host);
  await expectState(page, 'Failed');
  expect(await banner.count()).toBe(0);

  const draft = page.getByRole('textbox', { name: 'Message' });
  await draft.fill('half a thought');
  await world.killHub();
  for (const program of [host, join(copy, 'hub.js')]) {
    writeFileSync(program, readFileSync(program, 'utf8').replaceAll(build, 'another-build'));
  }
  await Promise.all([page.waitForEvent('load'), world.startHub()]);
  await expect.poll(() => draft.inputValue()).toBe('half a thought');
});

test('a browser with no sign-in is told how to get one, and the link lets it in', async () => {
  const world = await borrowRopewalk();
  const page = await openPage(world.url);
  await page.getByText('ropewalk url').waitFor();
  expect(await sidebar(page).count()).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.goto((await world.json('url')).url);
  await sidebar(page).getByText('No sessions yet').waitFor();
  expect(page.url()).toBe(`${world.url}/`);
  expect(await page.getByText('Demo: scripted model').count()).toBe(0);
});
