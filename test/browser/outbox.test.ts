import type { Page, WebSocketRoute } from 'playwright-core';
import { expect, test } from 'vitest';
import { gate, pausedText } from '../model/scripts.ts';
import { openPage, say } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { boxOf, expectText, shown } from './composing.ts';

/** From now on, notes each change in how many times a frame shows `text`. */
async function watchFrames(page: Page, text: string) {
  const counts = await page.evaluateHandle((wanted) => {
    const seen = [0];
    requestAnimationFrame(function look() {
      const elements = [...document.querySelectorAll('main :not(textarea, header *)')];
      const holders = elements.filter((one) => !one.children.length && one.textContent === wanted);
      if (holders.length !== seen.at(-1)) seen.push(holders.length);
      requestAnimationFrame(look);
    });
    return seen;
  }, text);
  return () => counts.jsonValue();
}

const storedMessages = (page: Page) =>
  page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes('.outbox.')).length);

test('a message shows once from Enter on, even if its acknowledgement is lost', async () => {
  const turn = gate();
  const world = await borrowRopewalk({
    script: ({ prompt }) =>
      prompt === 'slow' ? [{ text: pausedText('Busy', turn, '.') }] : `Echo: ${prompt}`,
  });
  const page = await openPage('about:blank');
  let socket!: WebSocketRoute;
  let isDeaf = false;
  await page.routeWebSocket('**/ws', (route) => {
    socket = route;
    isDeaf = false;
    route.connectToServer().onMessage((message) => isDeaf || route.send(message));
  });
  await page.goto(world.signInUrl());
  await boxOf(page).waitFor();
  const texts = ['first', 'unheard', 'slow', 'queued'];
  const frames = await Promise.all(texts.map((text) => watchFrames(page, text)));

  await say(page, 'first');
  await shown(page, 'Echo: first');
  isDeaf = true;
  await say(page, 'unheard');
  await world.model.asked(({ prompt }) => prompt === 'unheard');
  expect(await storedMessages(page)).toBe(1);
  await socket.close();
  await shown(page, 'Echo: unheard');
  await say(page, 'slow');
  await shown(page, 'Busy');
  await say(page, 'queued');
  await page.getByRole('button', { name: 'Send now' }).waitFor();
  turn.open();
  await shown(page, 'Echo: queued');

  expect(world.model.requests.at(-1)!.prompts).toEqual(texts);
  for (const counts of frames) expect(await counts()).toEqual([0, 1]);
  await expect.poll(() => storedMessages(page)).toBe(0);
});

test('messages outlive the hub, a closed tab and a reload, and run once, in order', async () => {
  const world = await borrowRopewalk();
  const { id } = await world.json('new', 'hello');
  const page = await openPage(world.signInUrl(id));
  const other = await page.context().newPage();
  await other.goto(world.signInUrl(id));
  for (const tab of [page, other]) await shown(tab, 'Echo: hello');

  await world.killHub();
  await say(other, 'one');
  await other.getByText('Kept in this browser').waitFor();
  await say(other, 'two');
  await expect.poll(() => storedMessages(page)).toBe(2);
  await say(page, 'three');
  await other.close();
  await shown(page, /^one$/);
  await world.startHub();
  await shown(page, 'Echo: three');
  expect(world.model.requests.at(-1)!.prompts).toEqual(['hello', 'one', 'two', 'three']);

  // A first message and its follow-up, for a session that does not exist yet.
  await page.goto(world.url);
  await page.getByText('Shift+Tab').waitFor();
  await boxOf(page).press('Shift+Tab');
  await world.killHub();
  await say(page, 'fresh');
  await say(page, 'and more');
  await boxOf(page).fill('not yet sent');
  await page.goto('about:blank');
  await world.startHub();
  await page.goto(world.url);
  await shown(page, 'Echo: and more');
  await expectText(boxOf(page), 'not yet sent');
  expect(world.model.requests.at(-1)!.prompts).toEqual(['fresh', 'and more']);
  const sessions = await world.api.sessions.list({});
  expect(sessions.map(({ mode }) => mode)).toEqual(['acceptEdits', 'default']);

  await page.goto(world.signInUrl(id));
  await shown(page, 'Echo: three');
  expect(await boxOf(page).inputValue()).toBe('');
});

test('a refused message comes back to the box with its file and the reason', async () => {
  const world = await borrowRopewalk();
  world.write('.claude/settings.json', { permissions: { allow: ['Bash'] } });
  const page = await openPage(world.signInUrl());
  await page.locator('input[type=file]').setInputFiles(world.write('notes.txt', 'notes'));
  await page.getByText('5 B').waitFor();
  await say(page, 'take care');
  await page.getByRole('dialog').getByRole('button', { name: 'Close' }).click();

  await page
    .getByRole('alert')
    .getByText(/Not sent: .*trust/i)
    .waitFor();
  await expectText(boxOf(page), 'take care');
  await page.getByRole('button', { name: 'Remove notes.txt' }).waitFor();
  expect(await storedMessages(page)).toBe(0);
  expect(await world.api.sessions.list({})).toEqual([]);

  await boxOf(page).press('Enter');
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Trust/ })
    .click();
  expect((await world.model.asked(() => true)).raw).toContain('notes.txt');
});
