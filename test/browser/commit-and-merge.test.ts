import { join } from 'node:path';
import { expect, test } from 'vitest';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { nameAuthor } from '../rig/github.ts';
import { followSession } from '../rig/sessions.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { dialog, finishedSession, inLog } from './frame.ts';

test("the Changes pane follows a terminal's edits and switches, and commits only where it says", async () => {
  const world = await borrowRopewalk();
  nameAuthor(world);
  world.write('a.txt', 'one\ntwo\n');
  world.commitAll();
  world.git(['switch', '--quiet', '--create', 'feature']);
  const { id } = await finishedSession(world, 'Hello');
  const page = await openPage(world.signInUrl(id));
  await page.getByRole('textbox', { name: 'Message', exact: true }).press('Control+Shift+D');
  const pane = page.locator('[data-kind=changes]');
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  await pane.getByText('No changes since the session began.').waitFor();

  world.write('a.txt', 'one\ntwo\nthree\n');
  await button('Comment on line 3').click();
  await pane.getByRole('textbox', { name: 'Comment' }).fill('Why three?');
  await page.keyboard.press('Enter');
  world.write('a.txt', 'minus one\nzero\none\ntwo\nthree\n');
  await pane.getByText('line 5', { exact: true }).waitFor();
  await button('Send comments').dblclick();
  await inLog(page, 'Why three?');
  const session = await followSession(world, id);
  await session.sees('Why three?');
  await session.settled();
  expect(session.texts('user')).toEqual(['Hello', expect.stringContaining('`a.txt`, line 5:')]);

  await button('Commit…').click();
  await dialog(page, 'Commit to feature')
    .getByRole('textbox', { name: 'Commit message' })
    .fill('Count');
  world.git(['switch', '--quiet', 'main']);
  await button('Commit 1 file').click();
  await dialog(page, 'Commit to main')
    .getByText(/Nothing was committed.*now on main/)
    .waitFor();
  await button('Commit 1 file').dblclick();
  await page.getByText('Committed 1 file to main').waitFor();
  expect(world.git(['log', '--format=%s%d'])).toBe('Count (HEAD -> main)\nStart (feature)\n');

  world.git(['switch', '--quiet', '--create', 'from-terminal']);
  await expect.poll(() => page.getByText('from-terminal').count()).toBe(2);
});

test('the merge dialog names commits and files, and shows them again if they change', async () => {
  const world = await borrowRopewalk();
  nameAuthor(world);
  world.commitAll();
  const { id, cwd } = await finishedSession(world, 'Hello', { worktree: true });
  const page = await openPage(world.signInUrl(id));
  await page.getByRole('button', { name: 'Show rail' }).click();
  const card = page.locator('[data-card=worktree]');
  await card.getByRole('button', { name: 'Merge back…', disabled: true }).waitFor();
  world.write(join(cwd, 'src/first.txt'), 'first\n');
  world.commitAll(cwd);
  world.write(join(cwd, 'second.txt'), 'second\n');
  await card.getByText('1 file').waitFor();
  await card.getByText('1 commit').waitFor();

  await card.getByRole('button', { name: 'Merge back…' }).dblclick();
  const merge = dialog(page, 'Merge into main');
  await merge.getByRole('list', { name: '1 commit' }).getByText('Start').waitFor();
  await merge.getByRole('list', { name: '2 files' }).getByText('first.txt').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  world.write(join(cwd, 'late.txt'), 'late\n');
  await merge.getByRole('button', { name: 'Commit and merge' }).click();
  await merge.getByText('has changed since the plan was shown').waitFor();
  await merge.getByRole('list', { name: '3 files' }).getByText('late.txt').waitFor();
  await merge.getByRole('button', { name: 'Commit and merge' }).dblclick();
  await page.getByText('Merged 2 commits into main').waitFor();
  expect(world.read('late.txt')).toBe('late\n');
  await card.getByRole('button', { name: 'Merge back…', disabled: true }).waitFor();
});
