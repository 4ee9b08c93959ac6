import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { gate } from '../model/scripts.ts';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { chromiumOptions } from '../rig/chromium.ts';
import { startRelay } from '../rig/relay.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { startRopewalk } from '../rig/start.ts';
import { boxOf, PHONE } from './composing.ts';
import { finishedSession, HOSTILE, inLog } from './frame.ts';

const options = ['SQLite', 'Paper'].map((label) => ({ label, description: `Use ${label}` }));
const questions = [{ question: 'Which store?', header: 'Store', multiSelect: false, options }];

function script({ prompt, results }) {
  if (results.length > 0) return `Tool said: ${results[0].text}`;
  if (prompt === 'ask') return [{ tool: 'AskUserQuestion', input: { questions } }];
  if (prompt.startsWith('touch')) return [{ tool: 'Bash', input: { command: prompt } }];
  return `${'A line.\n\n'.repeat(40)}The last word.`;
}

const card = (page: Page, name: string) => page.getByRole('article', { name });
const allowIn = (page: Page, name: string) =>
  card(page, name).getByRole('button', { name: 'Allow', exact: true });
const bottomOf = async (locator) => {
  const { y, height } = await locator.boundingBox();
  return y + height;
};

/** Hides and freezes the page, as a phone does. Returns the way to bring it back. */
async function freeze(page: Page) {
  // Playwright keeps a page in view, and so awake. Only its own session can lift that.
  const devtools = (page as any)._connection.toImpl(page).delegate._mainFrameSession._client;
  await page.evaluate("document.addEventListener('freeze', () => (window.wasFrozen = true))");
  await devtools.send('Emulation.setFocusEmulationEnabled', { enabled: false });
  await devtools.send('Page.setWebLifecycleState', { state: 'frozen' });
  return async () => {
    await devtools.send('Page.setWebLifecycleState', { state: 'active' });
    await devtools.send('Emulation.setFocusEmulationEnabled', { enabled: true });
    expect(await page.evaluate('window.wasFrozen')).toBe(true);
  };
}

test('the inbox answers in one tap, holds still, and catches up after sleep', async () => {
  const world = await borrowRopewalk({ script });
  const start = (text: string, title: string) => finishedSession(world, text, { title });
  const settle = ({ id, pending }, answer) =>
    world.api.requests.settle({ id, requestId: pending[0].id, answer });
  const first = await start('touch first', 'First');
  const second = await start('touch second', HOSTILE);
  const asking = await start('ask', 'Asking');
  const listed = await world.run(['inbox']);
  expect(listed.stdout).toMatch(/Needs you \(3\).*"touch first".*"touch second".*Which store/s);

  const relay = await startRelay(world.url);
  const page = await openPage('about:blank', PHONE);
  await page.addInitScript(() => {
    navigator.setAppBadge = async (count) => void Object.assign(window, { badge: count });
  });
  const badge = () => page.evaluate('window.badge');
  await page.goto(`${relay.url}/#token=${world.token}`);
  await card(page, 'First').getByText('touch first').first().waitFor();
  expect(page.url()).toBe(`${relay.url}/inbox`);
  await allowIn(page, HOSTILE).tap({ trial: true });
  await expect.poll(badge).toBe(3);
  expect(await accessibilityFaults(page)).toEqual([]);
  // With no card in focus, the key that allows means none of them.
  await page.keyboard.press('Control+Shift+Enter');

  // Answered elsewhere: a gap keeps the next card in place, and it takes no tap as it moves up.
  await page.locator('[data-inbox]').evaluate((list) => list.scrollTo(0, 0));
  const moving = await allowIn(page, HOSTILE).evaluateHandle((button) => {
    const { top } = button.getBoundingClientRect();
    const outcome = new Promise((resolve) => {
      let sawGap = false;
      new ResizeObserver(() => {
        if (button.getBoundingClientRect().top === top) return;
        resolve({ sawGap, isDisabled: button.matches(':disabled') });
      }).observe(button.closest('ul'));
      new MutationObserver(() => {
        const hasGap = document.body.textContent.includes('No longer waiting');
        sawGap ||= hasGap && button.getBoundingClientRect().top === top;
      }).observe(button.closest('ul'), { childList: true, subtree: true });
    });
    return { outcome };
  });
  await settle(first, { type: 'deny' });
  expect(await moving.evaluate(({ outcome }) => outcome)).toEqual({
    sawGap: true,
    isDisabled: true,
  });
  expect(await card(page, 'First').count()).toBe(0);

  await card(page, 'Asking').getByRole('button', { name: 'Paper' }).tap();
  await world.model.asked(({ results }) => /Which store.*"Paper"/.test(results[0]?.text));
  await page.getByRole('region', { name: 'Done' }).getByText('Asking').waitFor();

  // The network changes, the link dies with no word, and the world moves on.
  const network = gate();
  relay.dropInSilence(network.opened);
  await settle(second, { type: 'deny' });
  await page.evaluate("dispatchEvent(new Event('online'))");
  // Sooner than the heartbeat would.
  await page.getByText('Checking the connection').waitFor({ timeout: 5000 });
  expect(await allowIn(page, HOSTILE).isDisabled()).toBe(true);
  expect(await page.getByRole('region', { name: 'Done' }).innerText()).toContain('Unknown');
  network.open();
  await page.getByRole('region', { name: 'Done' }).getByText(HOSTILE).waitFor();

  // The same in sleep, where Chromium drops the socket itself and the page must come back.
  const wake = await freeze(page);
  relay.dropInSilence();
  await world.api.messages.send({ id: asking.id, text: 'touch third' });
  await world.api.sessions.wait({ id: asking.id });
  await wake();
  await card(page, 'Asking').getByText('touch third').first().waitFor({ timeout: 10_000 });
  const fresh = await openPage(world.signInUrl(), PHONE);
  const shown = async (one: Page) =>
    (await one.getByRole('main').innerText()).replace(/Times out in .*|^(now|\dm)$/gm, '');
  await expect.poll(async () => (await shown(page)) === (await shown(fresh))).toBe(true);
  await expect.poll(badge).toBe(1);

  await allowIn(page, 'Asking').tap();
  await page.getByText('Nothing needs you').waitFor();
  const made = () => ['first', 'second', 'third'].filter((n) => existsSync(join(world.project, n)));
  await expect.poll(made).toEqual(['third']);
  await expect.poll(async () => (await world.json('inbox')).done).toHaveLength(3);
  await page.getByRole('region', { name: 'Working' }).waitFor({ state: 'detached' });
  await page.getByRole('button', { name: 'Mark all as read' }).tap();
  await page.getByRole('region', { name: 'Done' }).waitFor({ state: 'detached' });
});

test('Chromium can install it, and the composer stays above a keyboard', async () => {
  const world = await startRopewalk({ script });
  // Only a profile on disk can install anything.
  const profile = await chromium.launchPersistentContext(join(world.root, 'profile'), {
    ...chromiumOptions(world.env.HOME),
    ...PHONE,
  });
  onTestFinished(() => profile.close());
  const [page] = profile.pages();
  const devtools = await profile.newCDPSession(page);
  const obstacles = async () =>
    (await devtools.send('Page.getInstallabilityErrors')).installabilityErrors;
  await page.goto(`${world.url}/icon-192.png`);
  expect(await obstacles()).not.toEqual([]);

  const { id } = await finishedSession(world, 'Say a lot');
  await page.goto(world.signInUrl(id));
  await inLog(page, 'The last word.');
  expect(await obstacles()).toEqual([]);
  const { errors, data } = await devtools.send('Page.getAppManifest');
  expect(errors).toEqual([]);
  const apples = await page.locator('link[rel=apple-touch-icon]').getAttribute('href');
  for (const { src, sizes } of [...JSON.parse(data).icons, { src: apples, sizes: '180x180' }]) {
    const png = Buffer.from(await (await fetch(world.url + src)).arrayBuffer());
    expect(`${png.readUInt32BE(16)}x${png.readUInt32BE(20)}`).toBe(sizes);
  }

  const send = page.getByRole('button', { name: 'Send', exact: true });
  const { width, height } = PHONE.viewport;
  await devtools.send('Emulation.setSafeAreaInsetsOverride' as any, { insets: { bottom: 34 } });
  await expect.poll(() => bottomOf(send)).toBeLessThan(height - 34);
  await boxOf(page).fill('!ls');
  expect(await boxOf(page).evaluate((box) => getComputedStyle(box).fontSize)).toBe('16px');

  async function expectInView(top: number, bottom: number) {
    await expect.poll(() => bottomOf(send)).toBeLessThan(bottom);
    expect(await bottomOf(send)).toBeGreaterThan(bottom - 60);
    expect((await page.locator('header').boundingBox()).y).toBe(top);
    const log = page.getByRole('log');
    await expect
      .poll(() => bottomOf(log.getByText('The last word.')))
      .toBeLessThan(await bottomOf(log));
  }
  // Android shrinks the window.
  await page.setViewportSize({ width, height: 420 });
  await expectInView(0, 420);
  await page.setViewportSize({ width, height });
  await expect.poll(() => bottomOf(send)).toBeGreaterThan(600);
  // iOS covers it and slides it. Chromium cannot, so the test reports what Safari would.
  await page.evaluate(() => {
    Object.defineProperties(visualViewport, { height: { value: 420 }, offsetTop: { value: 90 } });
    visualViewport.dispatchEvent(new Event('resize'));
  });
  await expectInView(90, 510);
});
