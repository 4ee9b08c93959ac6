import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gate, pausedText } from '../model/scripts.ts';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { boxOf, expectText, PHONE, shown } from './composing.ts';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

test('keys: lines, IME, history, modes and the way out of the box', async () => {
  const world = await borrowRopewalk();
  const page = await openPage(world.signInUrl());
  const box = boxOf(page);

  await box.fill('one');
  const { height } = (await box.boundingBox())!;
  await box.press('Shift+Enter');
  await box.pressSequentially('two');
  expect((await box.boundingBox())!.height).toBeGreaterThan(height);
  await box.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await box.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
  expect(await box.inputValue()).toBe('one\ntwo');
  await box.press('Enter');
  await shown(page, 'Echo: one');
  await say(page, 'three');
  await shown(page, 'Echo: three');
  expect(world.model.requests.at(-1)!.prompts).toEqual(['one\ntwo', 'three']);

  await box.fill('a draft');
  for (const [key, text] of [
    ['ArrowUp', 'three'],
    ['ArrowUp', 'one\ntwo'],
    ['ArrowDown', 'three'],
    ['s', 'threes'],
    ['ArrowDown', 'a draft'],
    ['ArrowUp', 'threes'],
  ]) {
    await box.press(key);
    await expectText(box, text);
  }
  await page.reload();
  await expectText(box, 'threes');
  await box.press('ArrowDown');
  await expectText(box, 'a draft');

  const mode = async () => (await world.api.sessions.list({}))[0].mode;
  await shown(page, 'Echo: three');
  for (const next of ['acceptEdits', 'plan', 'default']) {
    await box.press('Shift+Tab');
    await expect.poll(mode).toBe(next);
  }
  const hasFocus = () => box.evaluate((element) => element === document.activeElement);
  for (const [key, isInBox] of [
    ['Tab', false],
    ['Shift+Tab', true],
    ['Shift+Tab', false],
  ] as const) {
    await page.keyboard.press(key);
    expect(await hasFocus()).toBe(isInBox);
  }
  expect(await mode()).toBe('default');
});

test('a shell command starts a session; commands, files and extra folders complete', async () => {
  const world = await borrowRopewalk();
  world.write('my docs/a b.txt', 'the password is swordfish');
  world.write('.claude/commands/greet.md', '---\ndescription: Say hello\n---\nGreet $ARGUMENTS');
  const elsewhere = join(world.env.HOME, 'elsewhere');
  world.write(join(elsewhere, 'far.txt'), 'far away');
  const page = await openPage(world.signInUrl());
  const box = boxOf(page);
  const option = (name) => page.getByRole('option', { name, selected: true }).waitFor();

  await box.fill('!echo $((6 * 7))th');
  await page.getByText('Shell command', { exact: true }).waitFor();
  await box.press('Enter');
  await page.waitForURL(/\/s\//);
  const [{ id }] = await world.api.sessions.list({});
  await expect
    .poll(async () => (await world.api.conversation.page({ id })).items.at(-1)?.tool)
    .toMatchObject({ name: 'Shell', status: 'ok', output: expect.stringContaining('42th') });
  expect(world.model.requests).toEqual([]);

  await box.pressSequentially('/gree');
  await option(/greet.*Say hello/);
  expect(await accessibilityFaults(page)).toEqual([]);
  await box.press('Enter');
  await expectText(box, '/greet ');
  await box.pressSequentially('everyone');
  await box.press('Enter');
  await shown(page, /Echo:.*Greet everyone/);

  await box.pressSequentially('Read @my');
  await page.getByRole('option', { name: 'my docs/', exact: true }).click();
  await expectText(box, 'Read @"my docs/"');
  await box.pressSequentially('a');
  await option('my docs/a b.txt');
  await box.press('Tab');
  await expectText(box, 'Read @"my docs/a b.txt" ');
  await box.press('Enter');
  await shown(page, 'Echo: Read');
  expect(world.model.requests.at(-1)!.raw).toContain('swordfish');

  await world.api.sessions.update({ id, extraDirs: [elsewhere] });
  const removeFolder = page.getByRole('button', { name: `Remove folder ${elsewhere}` });
  await removeFolder.waitFor();
  await box.pressSequentially('@far');
  await option(join(elsewhere, 'far.txt'));
  await removeFolder.click();
  await expect.poll(async () => (await world.api.sessions.get({ id })).extraDirs).toEqual([]);
  await page.getByRole('button', { name: 'Add a folder' }).click();
  await page.getByRole('dialog').waitFor();
});

test('files and a 2 MB paste survive a reload and reach the model; limits keep the draft', async () => {
  const world = await borrowRopewalk({ script: () => 'Got it' });
  const page = await openPage(world.signInUrl());
  const box = boxOf(page);
  const chips = page.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
  const paste = async (lines: number) => {
    await page.evaluate((n) => navigator.clipboard.writeText('a log line\n'.repeat(n)), lines);
    await box.press('Control+V');
  };
  const drop = (sizes: number[]) =>
    box.evaluate((element, all) => {
      const dataTransfer = new DataTransfer();
      for (const size of all) dataTransfer.items.add(new File(['x'.repeat(size)], `${size}.txt`));
      element.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    }, sizes);

  await box.fill('Before ');
  await paste(200_000);
  await page.getByText('2,200,000 characters').waitFor();
  await box.pressSequentially('after');
  const text = await box.inputValue();
  expect(text).toMatch(/^Before \[Pasted text #\w+\]after$/);

  await page.evaluate(async (base64) => {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    const image = new Blob([bytes], { type: 'image/png' });
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': image })]);
  }, PIXEL);
  await box.press('Control+V');
  await chips.locator('img').waitFor();
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Attach files' }).click();
  const picked = { name: '$(x) é.txt', mimeType: 'text/plain', buffer: Buffer.from('picked') };
  await (await chooser).setFiles(picked);
  await drop([5, 30 * 1024 * 1024 + 1]);
  await page.getByRole('alert').getByText('at most 30 MB').waitFor();
  await expect.poll(() => chips.count()).toBe(4);
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.reload();
  await expectText(box, text);
  await chips.locator('img').waitFor();
  await page.getByRole('button', { name: 'Remove 5.txt' }).click();
  await paste(200_000);
  await expect.poll(() => chips.count()).toBe(4);
  await box.press('Enter');
  await page.getByRole('alert').getByText('at most 4,000,000 characters').waitFor();
  await chips.last().getByRole('button').click();
  await expectText(box, text);

  await box.press('Enter');
  const { raw } = await world.model.asked(() => true);
  expect(raw.includes(`Before ${'a log line\\n'.repeat(200_000)}after`)).toBe(true);
  expect(raw.includes('"type":"image"')).toBe(true);
  const [{ id }] = await world.api.sessions.list({});
  const { items } = await world.api.conversation.page({ id });
  const sent = items.find((item) => item.kind === 'user')!.attachments!;
  expect(sent.map(({ name }) => name)).toEqual(['image.png', '$(x) é.txt']);

  await page.waitForURL(/\/s\//);
  await drop(Array.from({ length: 21 }, (_, size) => size + 1));
  await page.getByRole('alert').getByText('at most 20 attachments').waitFor();
  await expect.poll(() => chips.count()).toBe(20);
});

/** The second click of a double click, at the pointer's position. */
async function clickAgain(page) {
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

test('the queue: edit, cancel, send now, Esc, double clicks, and an edit that loses the race', async () => {
  const [step, never] = [gate(), gate()];
  const world = await borrowRopewalk({
    script: ({ prompt }) => {
      if (prompt === 'hang') return [{ text: pausedText('Hanging', never, '') }];
      if (prompt !== 'work') return `Echo: ${prompt}`;
      const look = { tool: 'Bash', input: { command: 'ls' } };
      return [{ text: pausedText('Working', step, '.') }, look];
    },
  });
  const page = await openPage(world.signInUrl());
  const box = boxOf(page);
  const rows = page.getByRole('list', { name: 'Queue' }).getByRole('listitem');
  const press = (text, name) =>
    rows.filter({ hasText: text }).getByRole('button', { name }).click();
  const editor = page.getByRole('textbox', { name: 'Queued text' });

  await say(page, 'work');
  await shown(page, 'Working');
  for (const text of ['typo', 'needless', 'urgent']) await say(page, text);
  // The second click lands on whichever row has moved under the pointer.
  await press('needless', 'Cancel');
  await expect.poll(() => rows.count()).toBe(2);
  await clickAgain(page);
  await press('typo', 'Edit');
  await editor.fill('mended');
  await editor.press('Enter');
  await press('urgent', 'Send now');
  await expect
    .poll(async () => (await rows.allTextContents()).toSorted())
    .toEqual(['Nexturgent', 'Queuedmended']);
  expect(await accessibilityFaults(page)).toEqual([]);
  step.open();
  await shown(page, 'Echo: mended');
  expect(world.model.requests[1].raw).toContain('urgent');
  expect(world.model.requests.at(-1)!.raw).not.toMatch(/typo\b"|needless/);

  await say(page, 'hang');
  await shown(page, 'Hanging');
  await say(page, 'as it was');
  await press('as it was', 'Edit');
  await editor.fill('in time');
  const [{ id }] = await world.api.sessions.list({});
  const getQueue = () => world.api.messages.queue({ id });
  await expect.poll(getQueue).toMatchObject([{ isEditing: true }]);
  await page.keyboard.press('Control+F');
  await page.getByRole('search').waitFor();
  await box.press('Escape');
  await page.getByRole('search').waitFor({ state: 'detached' });
  await box.pressSequentially('@');
  await page.getByText('No file matches').waitFor();
  await box.press('Escape');
  await page.getByText('No file matches').waitFor({ state: 'detached' });
  expect((await world.api.sessions.list({}))[0]).toMatchObject({ queued: 1, activity: null });
  await box.press('Escape');
  await page.getByText('Waiting for your edit').first().waitFor();
  await editor.press('Enter');
  await shown(page, 'Echo: in time');

  await world.api.messages.send({ id, text: 'hang' });
  await world.model.asked(({ prompts }) => prompts.slice(-2).join() === 'in time,hang');
  const { messageId } = await world.api.messages.send({ id, text: 'as it was' });
  await press('as it was', 'Edit');
  await editor.fill('too late');
  await expect.poll(getQueue).toMatchObject([{ isEditing: true }]);
  await world.api.messages.setEditing({ id, messageId, isEditing: false });
  await page.getByRole('button', { name: 'Stop', exact: true }).dblclick();
  await shown(page, 'Echo: as it was');
  await expectText(box, 'too late\n\n@');
  await page.getByRole('alert').getByText('Your edit did not reach').waitFor();

  await say(page, 'hang');
  await world.model.asked(({ prompts }) => prompts.slice(-2).join() === 'as it was,hang');
  await say(page, 'afterwards');
  await rows.getByRole('button', { name: 'Edit' }).waitFor();
  await world.api.sessions.end((await world.api.sessions.list({}))[0]);
  await press('Held', 'Send now');
  await shown(page, 'Echo: afterwards');

  await page
    .getByRole('main')
    .getByRole('button', { name: 'More actions' })
    .dblclick({ delay: 60 });
  await page.getByRole('menuitem', { name: 'Pin' }).click({ trial: true });
});

test('on a phone, Enter breaks the line and the button sends', async () => {
  const world = await borrowRopewalk();
  const page = await openPage(world.signInUrl(), PHONE);
  await page.getByRole('button', { name: 'New session' }).tap();
  await boxOf(page).pressSequentially('up\ndown');
  await page.getByRole('button', { name: 'Send', exact: true }).tap();
  expect((await world.model.asked(() => true)).prompt).toBe('up\ndown');
});
