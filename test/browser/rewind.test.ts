import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allowBash } from '../rig/bash.ts';
import { accessibilityFaults, openPage, say } from '../rig/browser.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { testWorld } from '../rig/start.ts';
import { writeTranscript } from '../rig/transcripts.ts';
import { boxOf, expectText, PHONE } from './composing.ts';
import { dialog, finishedSession, inLog, openId, runCommand } from './frame.ts';

/** "write x" has Bash write x to notes.txt and to x.txt. */
function writer({ prompts, results }) {
  const word = [...prompts.join('\n').matchAll(/^write (\w+)/gm)].at(-1)[1];
  const command = `echo ${word} | tee notes.txt > ${word}.txt`;
  return results.length > 0 ? `Wrote ${word}` : [{ tool: 'Bash', input: { command } }];
}

async function startWriter() {
  const world = await borrowRopewalk({ script: writer });
  allowBash(world);
  world.write('notes.txt', 'start\n');
  return world;
}

async function sendWithFile(world, id: string, text: string) {
  const file = await world.api.messages.upload({
    attachmentId: crypto.randomUUID(),
    name: 'plan.csv',
    mediaType: 'text/csv',
    base64: btoa('a,b\n'),
  });
  await world.api.messages.send({ id, text, attachmentIds: [file.id] });
  await world.api.sessions.wait({ id });
}

const message = (page, text: string) =>
  page.getByRole('log').locator('[data-item]').filter({ hasText: text });

const attached = (page) => page.getByRole('list', { name: 'Attachments' }).getByRole('listitem');

test('a rewind shows what will change, reaches every tab, and can be undone', async () => {
  const world = await startWriter();
  const { id } = await finishedSession(world, 'write one');
  await sendWithFile(world, id, 'write two');
  await finishedSession(world, 'write other', { title: 'The neighbour' });
  const [page, otherTab] = await Promise.all([0, 1].map(() => openPage(world.signInUrl(id))));
  await inLog(otherTab, 'Wrote two');
  await boxOf(page).fill('my draft');

  await message(page, 'write two').hover();
  await message(page, 'write two').getByRole('button', { name: 'Rewind to here' }).click();
  const rewind = dialog(page, 'Rewind to before this message');
  const fates = (scope) =>
    scope.getByRole('list', { name: 'Files that will change' }).getByRole('listitem');
  await expect.poll(() => fates(rewind).allTextContents()).toEqual(['Deleted two.txt −1']);
  const restoreNotes = rewind.getByRole('checkbox', { name: 'Restore notes.txt' });
  await restoreNotes.check();
  expect(await rewind.innerText()).toMatch(/The neighbour[^]*Removes 1 message[^]*Ignored files/);
  expect(await accessibilityFaults(page)).toEqual([]);

  world.write('two.txt', 'typed meanwhile\n');
  await rewind.getByRole('button', { name: 'Rewind', exact: true }).click();
  await rewind.getByRole('checkbox', { name: 'Delete two.txt' }).waitFor();
  await rewind.getByRole('alert').waitFor();
  expect(world.read('notes.txt')).toBe('other\n');
  expect(await restoreNotes.isChecked()).toBe(false);
  await rewind.getByRole('button', { name: 'Select all' }).click();
  await rewind.getByRole('button', { name: 'Rewind', exact: true }).click();
  await expectText(boxOf(page), 'write two\n\nmy draft');
  await attached(page).getByText('4 B').waitFor();
  await boxOf(page).and(page.locator(':focus')).waitFor();
  for (const tab of [page, otherTab])
    await message(tab, 'Wrote two').waitFor({ state: 'detached' });
  expect(world.read('notes.txt')).toBe('one\n');
  expect(['two.txt', 'other.txt'].map((path) => existsSync(join(world.project, path)))).toEqual([
    false,
    true,
  ]);

  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  const undo = dialog(page, 'Undo the rewind');
  await fates(undo).getByText('two.txt').waitFor();
  await undo.getByRole('button', { name: 'Undo rewind' }).click();
  await inLog(otherTab, 'Wrote two');
  await undo.waitFor({ state: 'detached' });
  expect(world.read('two.txt')).toBe('typed meanwhile\n');

  await say(page, '/rewind ');
  await dialog(page, 'Rewind')
    .getByRole('option', { name: /^write one/ })
    .waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.keyboard.type('write one');
  await page.keyboard.press('Enter');
  await rewind.getByRole('radio', { name: 'Files' }).check();
  await restoreNotes.check();
  await rewind.getByRole('button', { name: 'Rewind', exact: true }).click();
  await rewind.waitFor({ state: 'detached' });
  expect(world.read('notes.txt')).toBe('start\n');
  expect(await message(page, 'Wrote two').count()).toBe(1);
  expect(await boxOf(page).inputValue()).toBe('');

  await page.reload();
  await inLog(page, 'Wrote two');
  await runCommand(page, 'undo a rewind');
  await dialog(page, 'Undo a rewind').getByRole('option').first().click();
  await undo.getByRole('button', { name: 'Undo rewind' }).click();
  await undo.waitFor({ state: 'detached' });
  expect(world.read('notes.txt')).toBe('other\n');

  await runCommand(page, 'settings');
  await page.getByRole('tab', { name: 'Storage' }).click();
  await page.getByRole('spinbutton', { name: 'Disk for snapshots' }).fill('750');
  await page.keyboard.press('Enter');
  await expect.poll(() => world.api.hub.settings()).toMatchObject({ snapshotMegabytes: 750 });
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('a rewind far back leaves nothing of what followed, and needs no snapshot', async () => {
  const world = await testWorld();
  const transcript = writeTranscript(world);
  const prompts = Array.from({ length: 400 }, (_, turn) => {
    const itemId = transcript.prompt(`Prompt ${turn}.`);
    transcript.answer(`Answer ${turn}.`);
    return itemId;
  });
  await world.startHub();
  const link = world.signInUrl(`${transcript.id}?item=${prompts[20]}`);
  const [page, otherTab] = await Promise.all([openPage(link), openPage(link)]);
  await inLog(otherTab, 'Prompt 20.');

  await message(page, 'Prompt 20.').getByRole('button', { name: 'Rewind to here' }).click();
  const rewind = dialog(page, 'Rewind to before this message');
  await rewind.getByText('Removes 380 messages').waitFor();
  expect(await rewind.innerText()).toMatch(/no snapshot/i);
  expect(await rewind.getByRole('radio').count()).toBe(0);
  await rewind.getByRole('button', { name: 'Rewind', exact: true }).click();
  await expectText(boxOf(page), 'Prompt 20.');
  for (const tab of [page, otherTab]) {
    await message(tab, 'Prompt 20.').waitFor({ state: 'detached' });
    await tab.getByRole('log').locator('[data-item]').last().getByText('Answer 19.').waitFor();
  }
});

test('a fork starts from any message, and its worktree merges back and is removed', async () => {
  const world = await startWriter();
  world.write('.gitignore', '*.log\n');
  world.write(
    '.ropewalk/setup.sh',
    'echo Installing; until [ -e ready.log ]; do sleep 0.05; done; rm ready.log\n',
  );
  world.commitAll();
  world.git(['config', 'user.name', 'Ropewalk test']);
  world.git(['config', 'user.email', 'test@example.com']);
  const { id } = await finishedSession(world, 'write one', { trust: true });
  await sendWithFile(world, id, 'write two');

  const phone = await openPage(world.signInUrl(id), PHONE);
  await message(phone, 'Wrote one').getByRole('button', { name: 'Fork from here' }).tap();
  await dialog(phone, 'Fork from here').getByRole('button', { name: 'Fork' }).tap();
  await message(phone, 'write two').waitFor({ state: 'detached' });
  await inLog(phone, 'Wrote one');
  expect(openId(phone)).not.toBe(id);

  const page = await openPage(world.signInUrl(id));
  await message(page, 'write two').getByRole('button', { name: 'Fork from here' }).press('Enter');
  await page.getByRole('checkbox', { name: 'In a new worktree' }).check();
  expect(await accessibilityFaults(page)).toEqual([]);
  await dialog(page, 'Fork from here').getByRole('button', { name: 'Fork' }).click();
  await expectText(boxOf(page), 'write two');
  await attached(page).getByText('plan.csv').waitFor();
  await boxOf(page).and(page.locator(':focus')).waitFor();
  const { cwd } = await world.api.sessions.get({ id: openId(page) });
  expect(world.read(join(cwd, 'notes.txt'))).toBe('one\n');
  const setUp = page.locator('[data-tool=Shell]');
  await setUp.getByText('Installing').waitFor();
  await setUp.getByRole('img', { name: 'Running' }).waitFor();
  world.write(join(cwd, 'ready.log'), '');
  await setUp.getByRole('img', { name: 'Done' }).waitFor();

  await page.keyboard.press('Control+.');
  const card = page.locator('[data-card=worktree]');
  await card.getByText('2 files').waitFor();
  await say(page, 'write three');
  await card.getByText('3 files').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await card.getByRole('button', { name: 'Remove…' }).click();
  await dialog(page, 'This worktree is kept')
    .getByText(/commit/)
    .waitFor();
  await page.keyboard.press('Escape');

  await card.getByRole('button', { name: 'Merge back…' }).click();
  const merge = dialog(page, 'Merge into main');
  await merge.getByRole('textbox', { name: 'Commit message' }).fill('--help $(x)');
  await page.keyboard.press('Enter');
  // The project's own uncommitted edit is in the way.
  await merge.getByRole('alert').waitFor();
  expect(world.read('notes.txt')).toBe('two\n');
  expect(await accessibilityFaults(page)).toEqual([]);
  world.git(['stash', '--include-untracked']);
  await merge.getByRole('button', { name: /merge/i }).click();
  await page.getByText('Merged 1 commit into main').waitFor();
  expect(world.read('notes.txt')).toBe('three\n');
  expect(world.git(['log', '--format=%s'])).toContain('--help $(x)\n');
  await card.getByRole('button', { name: 'Merge back…', disabled: true }).waitFor();

  world.write(join(cwd, 'only-here.log'), 'x');
  await runCommand(page, 'remove worktree');
  const remove = dialog(page, 'Remove this worktree?');
  await remove.getByText('only-here.log').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await remove.getByLabel('Delete them instead').check();
  await remove.getByRole('button', { name: 'Delete them and remove' }).click();
  await card.getByText('The worktree was removed').waitFor();
  expect(existsSync(cwd)).toBe(false);
});
