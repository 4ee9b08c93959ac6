import { expect, test } from 'vitest';
import { KEPT_ITEMS } from '../../src/core/forget-oldest.ts';
import { gate } from '../model/scripts.ts';
import { openPage, say } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { openTranscript, twoFrames } from './transcript-rig.ts';

const paragraphs = (name: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${name} ${index + 1}.\n\n`).join('');

const distanceFromEnd = (log) =>
  log.evaluate((box) => Math.round(box.scrollHeight - box.scrollTop - box.clientHeight));

const topOf = async (locator) => Math.round((await locator.boundingBox()).y);

test('the view follows the answer until the reader scrolls up, and comes back', async () => {
  const gates = [gate(), gate(), gate()];
  async function* answer() {
    for (const [index, name] of ['First', 'Second', 'Third'].entries()) {
      yield paragraphs(name, 60);
      await gates[index].opened;
    }
  }
  const { page, log } = await openTranscript(({ prompt }) =>
    prompt === 'Begin' ? [{ text: answer() }] : 'Once more.',
  );
  const latest = page.getByRole('button', { name: 'Jump to latest' });
  await say(page, 'Begin');
  await log.getByText('First 60.').waitFor();
  await expect.poll(() => distanceFromEnd(log)).toBe(0);
  expect(await latest.count()).toBe(0);

  // A banner goes and something taller comes, both within one frame of a slow device.
  await log.evaluate((box) => {
    box.style.bottom = '-30px';
    box.getBoundingClientRect();
    box.style.bottom = '20px';
  });
  await twoFrames(page);
  expect([await distanceFromEnd(log), await latest.count()]).toEqual([0, 0]);
  await log.evaluate((box) => box.style.removeProperty('bottom'));
  await twoFrames(page);

  await log.hover();
  await page.mouse.wheel(0, -300);
  await latest.waitFor();
  await expect.poll(() => distanceFromEnd(log)).toBe(300);
  const reading = log.getByText('First 40.');
  const place = await topOf(reading);
  gates[0].open();
  await log.getByText('Second 60.').waitFor();
  await twoFrames(page);
  expect(await topOf(reading)).toBe(place);

  await latest.click();
  gates[1].open();
  await log.getByText('Third 60.').waitFor();
  await expect.poll(() => distanceFromEnd(log)).toBe(0);
  gates[2].open();
  await log.getByText(/tokens in/).waitFor();
  await page.setViewportSize({ width: 390, height: 700 });
  await twoFrames(page);
  await expect.poll(() => distanceFromEnd(log)).toBe(0);

  await log.press('Home');
  await expect.poll(() => log.evaluate((box) => box.scrollTop)).toBe(0);
  await latest.waitFor();
  await say(page, 'Again');
  await log.getByText('Once more.').waitFor();
  await expect.poll(() => distanceFromEnd(log)).toBe(0);
  expect(await latest.count()).toBe(0);
});

test('a list of thousands keeps a part of them in the page, and scrolling brings the rest', async () => {
  const items = Array.from({ length: 4000 }, (_, index) => `- item ${index + 1}\n`);
  const { page, log } = await openTranscript(() => items.join(''));
  await say(page, 'List them');
  await log.getByText('item 4000').waitFor();
  await expect.poll(() => distanceFromEnd(log)).toBe(0);
  await expect.poll(() => log.getByText('item 1', { exact: true }).count()).toBe(1);
  expect(await log.locator('li').count()).toBeLessThan(2000);

  await log.evaluate((box) => box.scrollTo(0, box.scrollHeight / 2));
  const numberInView = () =>
    log.evaluate((box) => {
      const { x, y, width } = box.getBoundingClientRect();
      const item = document.elementFromPoint(x + width / 2, y + 100)?.closest('li');
      return Number(item?.textContent?.slice('item '.length));
    });
  await expect.poll(async () => Math.abs((await numberInView()) - 2000)).toBeLessThan(300);
});

test('earlier pages load without a jump, and an opened step stays open', async () => {
  const TURNS = 24;
  const world = await borrowRopewalk({
    // The thinking fills pages without making rows tall.
    script: ({ prompt }) => [
      { thinking: `Pondering ${prompt}. ${'hm '.repeat(20_000)}` },
      { text: paragraphs(`Answer to ${prompt}, part`, 4) },
    ],
  });
  const { id } = await world.api.sessions.create({ cwd: world.project });
  for (let turn = 1; turn <= TURNS; turn++) {
    await world.api.messages.send({ id, text: `question ${turn}` });
  }
  await world.api.sessions.wait({ id });
  await world.api.sessions.end({ id });
  expect((await world.api.conversation.page({ id })).before).not.toBeNull();

  const page = await openPage(world.signInUrl(id));
  const log = page.getByRole('log');
  await log.getByText(`Answer to question ${TURNS}, part 4.`).waitFor();
  await expect.poll(() => distanceFromEnd(log)).toBe(0);
  await log.getByRole('button', { name: 'Thought' }).last().click();
  const opened = log.getByText(`Pondering question ${TURNS}.`);
  await opened.waitFor();

  // Each step up must move what is on screen by just that much, whatever loads meanwhile.
  const stepUp = () =>
    log.evaluate(async (box) => {
      const middle = box.getBoundingClientRect();
      const row = document.elementFromPoint(middle.x + middle.width / 2, middle.y + 60)!;
      const [before, step] = [row.getBoundingClientRect().y, Math.min(400, box.scrollTop)];
      box.scrollTop -= step;
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
      return Math.abs(row.getBoundingClientRect().y - before - step);
    });
  while ((await log.getByText('question 1', { exact: true }).count()) === 0) {
    expect(await stepUp()).toBeLessThan(2);
  }
  expect(await log.locator('[data-index]').count()).toBeLessThan(TURNS * 2);
  expect(await opened.count()).toBe(0);

  await page.getByRole('button', { name: 'Jump to latest' }).click();
  await opened.waitFor();
  await expect.poll(() => distanceFromEnd(log)).toBe(0);
});

test('a conversation that stays open forgets its oldest rows, and reads them again', async () => {
  const parts = Array.from({ length: 2 * KEPT_ITEMS + 20 }, (_, index) => `Part ${index + 1}.`);
  const { page, log } = await openTranscript(() => parts.map((text) => ({ text })));
  await say(page, 'Go on and on');
  await log.getByText(/tokens in/).waitFor();
  const rowsHeld = async () =>
    Number(await log.locator('[data-index]').last().getAttribute('data-index')) + 1;
  await expect.poll(rowsHeld).toBeLessThan(KEPT_ITEMS + 50);
  await expect.poll(() => distanceFromEnd(log)).toBe(0);

  while ((await log.getByText('Go on and on').count()) === 0) {
    await log.evaluate((box) => box.scrollTo(0, 0));
    await twoFrames(page);
  }
  await log.getByText('Part 1.').waitFor();
  // Past the place where the two were joined, no row is missing or there twice.
  await log.evaluate((box) => box.scrollTo(0, box.scrollHeight * 0.75));
  await log.getByText('Part 1.').waitFor({ state: 'detached' });
  const row = await log.evaluate((box) => {
    const first = box.querySelector<HTMLElement>('[data-index]')!;
    return { index: first.dataset.index, text: first.textContent };
  });
  expect(row.text).toBe(`Part ${row.index}.`);
});
