import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPage, say } from '../rig/browser.ts';
import { testWorld } from '../rig/start.ts';
import { writeTranscript } from '../rig/transcripts.ts';
import { dialog, HOSTILE, inLog, openId, runCommand } from './frame.ts';
import { faultsInBothThemes } from './transcript-rig.ts';

const DAY_MS = 24 * 3600_000;

const numbered = (count: number, name: string) =>
  Array.from({ length: count }, (_, index): [string, string] => [
    `${name} question ${index + 1}`,
    `${name} answer ${index + 1}`,
  ]);

/** The marked text, and whether the first of it is what one sees at its place on the screen. */
const highlighted = (page, name = 'current-match') =>
  page.evaluate((key) => {
    const ranges = [...(CSS.highlights.get(key) ?? [])] as Range[];
    const isSeen = ranges.some((range) => {
      const { x, y, height } = range.getBoundingClientRect();
      return document.elementFromPoint(x + 2, y + height / 2) === range.startContainer.parentNode;
    });
    return { texts: [...new Set(ranges.map(String))], isSeen };
  }, name);

const current = (page) => page.getByRole('log').locator('[aria-current]');

test('search finds titles and messages, filters them, and is as it was left', async () => {
  const world = await testWorld();
  const shop = join(world.env.HOME, 'shop');
  mkdirSync(shop);
  const recent = writeTranscript(world, {
    title: 'Lantern repair',
    turns: numbered(12, 'lantern'),
  });
  const old = writeTranscript(world, {
    cwd: shop,
    title: 'Old errand',
    at: Date.now() - 40 * DAY_MS,
    turns: [[`Lanterns ${HOSTILE}`, 'Noted.']],
  });
  await world.startHub();
  const page = await openPage(world.signInUrl());
  await page.getByRole('button', { name: 'Folder: project' }).waitFor();

  await page.keyboard.press('Control+Shift+F');
  const search = dialog(page, 'Search');
  const box = search.getByRole('searchbox', { name: 'Search' });
  const options = search.getByRole('listbox').getByRole('option');
  await box.pressSequentially('lantern');
  await options.getByText('More messages').waitFor();
  await expect
    .poll(() => options.locator('mark').allInnerTexts())
    .toEqual(['Lantern', ...Array(20).fill('lantern')]);
  expect(await options.first().innerText()).toContain('Lantern repair');
  expect(await options.nth(1).innerText()).toMatch(
    /lantern answer 12\s+Lantern repair\s+· project/,
  );
  expect(await faultsInBothThemes(page)).toEqual([]);

  await box.press('ArrowUp');
  await box.press('Enter');
  await search.getByRole('option', { name: 'lantern answer 2', selected: true }).waitFor();
  expect(await options.count()).toBe(26);

  const choose = (name: string, label: string) =>
    search.getByRole('combobox', { name }).selectOption({ label });
  await choose('Project', 'shop');
  await expect.poll(() => options.allInnerTexts()).toEqual([expect.stringContaining(HOSTILE)]);
  await choose('Date', 'Past 30 days');
  await search.getByText('Nothing matches with these filters.').waitFor();
  await choose('Date', 'Between dates');
  await search.getByLabel('To', { exact: true }).fill(new Date(old.at).toLocaleDateString('sv'));
  await options.waitFor();
  await choose('State', 'Failed');
  await options.waitFor({ state: 'detached' });
  await choose('State', 'Any state');
  await options.waitFor();

  await box.press('Enter');
  await expect.poll(() => highlighted(page)).toEqual({ texts: ['Lantern'], isSeen: true });
  expect(openId(page)).toBe(old.id);

  await page.keyboard.press('Control+Shift+F');
  await options.getByText('Old errand').waitFor();
  expect(await box.inputValue()).toBe('lantern');
  await page.keyboard.type('"repair');
  await search.getByText('Nothing matches with these filters.').waitFor();
  await search.getByRole('button', { name: 'Clear filters' }).press('Enter');
  await options.getByText('Lantern').waitFor();
  await page.keyboard.press('Enter');
  await inLog(page, 'lantern answer 12');
  expect(openId(page)).toBe(recent.id);

  await runCommand(page, 'CAFE');
  await options.locator('mark').getByText('café').waitFor();
  await box.fill('x'.repeat(1001));
  await search.getByText('at most 1000 characters').waitFor();
});

test('a link opens a long session at its item, and paging leads to both ends', async () => {
  const world = await testWorld();
  const transcript = writeTranscript(world, { turns: [['The very first', 'Yes']] });
  const addTurns = (count: number, name: string) =>
    numbered(count, name).map(([prompt, answer]) => [
      transcript.prompt(prompt),
      transcript.answer(answer),
    ]);
  // Whole pages of these fold into one row.
  for (let step = 0; step < 300; step++) {
    transcript.result(transcript.call('Bash', { command: `echo ${step}` }), 'done');
  }
  const [, itemId] = addTurns(300, 'middle')[50];
  await world.startHub();
  const linkTo = (id: string) => world.signInUrl(`${transcript.id}?item=${id}`);

  const page = await openPage(linkTo(itemId));
  const log = page.getByRole('log');
  const isSeen = (item) =>
    item.evaluate((element) => {
      const { x, y } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + 20, y + 15));
    });
  await expect.poll(() => isSeen(current(page))).toBe(true);
  expect(await current(page).innerText()).toBe('middle answer 51');

  /** Goes a screen at a time until `last` shows, and returns the answers as they came into view. */
  const walk = (direction: number, last: string) =>
    log.evaluate(
      async (box, [sign, text]) => {
        const seen = new Set<number>();
        for (let shown: string[] = []; !shown.some((row) => row.includes(text));) {
          await new Promise(requestAnimationFrame);
          shown = [...box.querySelectorAll('[data-item]')]
            .filter((row) => Math.abs(row.getBoundingClientRect().y) < innerHeight)
            .map((row) => row.textContent);
          for (const row of shown) seen.add(Number(/answer (\d+)/.exec(row)?.[1] ?? 0));
          box.scrollTop += sign * 0.8 * box.clientHeight;
        }
        return [...seen].filter(Boolean);
      },
      [direction, last] as const,
    );
  await log.click({ position: { x: 5, y: 5 } });
  await walk(-1, 'The very first');
  await log.getByRole('button', { name: 'Ran 300 commands' }).waitFor();
  await log.evaluate((box) => box.scrollTo(0, 0));
  await log.getByText('middle answer 1', { exact: true }).waitFor();
  expect(await walk(1, 'middle answer 300')).toEqual(
    Array.from({ length: 300 }, (_, index) => index + 1),
  );
  transcript.prompt('Written meanwhile');
  transcript.answer('And answered');
  await inLog(page, 'And answered');

  await page.reload();
  await current(page).waitFor();
  await page.getByRole('button', { name: 'Jump to latest' }).click();
  await expect.poll(() => isSeen(log.getByText('And answered'))).toBe(true);

  await page.reload();
  await current(page).waitFor();
  await say(page, 'Go on');
  await expect.poll(() => isSeen(log.getByText('Echo: Go on'))).toBe(true);

  await page.goto(linkTo('gone'));
  await page.getByRole('alert').getByText('no item gone').waitFor();
  await inLog(page, 'Echo: Go on');
});

test('find covers what is not drawn, opens it and marks it', async () => {
  const world = await testWorld();
  const transcript = writeTranscript(world, { turns: [['Where is the Café?', 'Nearby.']] });
  const lines = (count: number) => 'Nothing to see.\n\n'.repeat(count);
  transcript.result(transcript.call('Bash', { command: 'ls' }), `${lines(80)}cafe.txt`);
  transcript.answer(`${lines(1500)}A CAFE deep inside.\n\n${lines(1500)}`);
  const agent = transcript.call('Agent', { description: 'Look round', prompt: 'Look' });
  const steps = transcript.path.replace(/\.jsonl$/, '/subagents/agent-scout');
  world.write(`${steps}.meta.json`, { toolUseId: agent });
  const step = {
    type: 'assistant',
    uuid: 'step',
    isSidechain: true,
    timestamp: new Date(transcript.at).toISOString(),
    message: { id: 'step', content: [{ type: 'text', text: 'The scout saw a cafÉ.' }] },
  };
  world.write(`${steps}.jsonl`, `${JSON.stringify(step)}\n`);
  transcript.result(agent, 'Seen');
  for (const [prompt, answer] of numbered(200, 'later')) {
    transcript.prompt(prompt);
    transcript.answer(answer);
  }
  await world.startHub();
  const page = await openPage(world.signInUrl(transcript.id));
  await inLog(page, 'later answer 200');

  await page.keyboard.press('Control+F');
  await page.keyboard.type('cafe');
  const bar = page.getByRole('search');
  async function expectMatch(count: string, text: string) {
    await bar.getByText(count, { exact: true }).waitFor();
    await expect.poll(() => highlighted(page)).toEqual({ texts: [text], isSeen: true });
  }
  await expectMatch('1 of 4', 'cafÉ');
  expect(await faultsInBothThemes(page)).toEqual([]);
  await page.keyboard.press('Enter');
  await expectMatch('2 of 4', 'CAFE');
  await page.keyboard.press('Enter');
  await expectMatch('3 of 4', 'cafe');
  expect((await highlighted(page, 'match')).texts).toContain('Café');
  await bar.getByRole('button', { name: 'Next match' }).click();
  await expectMatch('4 of 4', 'Café');

  transcript.prompt('One more caFe');
  await expectMatch('5 of 5', 'Café');
  await page.keyboard.press('Control+G');
  await expectMatch('1 of 5', 'caFe');
  await bar.getByRole('searchbox').press('Shift+Enter');
  await expectMatch('5 of 5', 'Café');

  await page.keyboard.press('Escape');
  await bar.waitFor({ state: 'detached' });
  await expect.poll(() => highlighted(page)).toEqual({ texts: [], isSeen: false });
  expect(await page.locator(':focus').getAttribute('aria-label')).toBe('Message');
  await runCommand(page, 'find in');
  await expectMatch('1 of 5', 'caFe');
  await page.keyboard.type('(absent');
  await bar.getByText('No matches').waitFor();
});
