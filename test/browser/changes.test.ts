import { expect, test } from 'vitest';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { checkRun, nameAuthor, startGitHub } from '../rig/github.ts';
import { borrowRopewalk } from '../rig/shared.ts';
import { dialog, finishedSession, HOSTILE, inLog, pickFromMenu } from './frame.ts';

const EDIT = "sed -i 's/v50 = 50/v50 = fifty/' code.ts; sed -i 's/\\r//' dos.txt";

const script = ({ prompt, results }) => {
  if (prompt !== 'Edit') return 'Noted.';
  return results.length > 0 ? 'Edited.' : [{ tool: 'Bash', input: { command: EDIT } }];
};

const code = (count: number) =>
  Array.from({ length: count }, (_, i) => `export const v${i + 1} = ${i + 1};\n`).join('');

async function openChanges(world, id: string) {
  const page = await openPage(world.signInUrl(id));
  await page.getByRole('textbox', { name: 'Message', exact: true }).press('Control+Shift+D');
  const pane = page.locator('[data-kind=changes]');
  const button = (name: string | RegExp) => pane.getByRole('button', { name, exact: true });
  return { page, pane, button };
}

test('a turn is reviewed, commented on, reverted, committed and proposed', async () => {
  const world = await borrowRopewalk({ script });
  world.write('code.ts', code(100));
  world.write('dos.txt', 'same\r\n');
  world.commitAll();
  nameAuthor(world);
  const github = await startGitHub(world);
  github.logIn();
  world.git(['push', '--quiet', 'origin', 'main']);
  world.write('dos.txt', 'same\r\nedited before the session\r\n');
  world.write('mine.txt', 'not from the session\n');
  const { id } = await finishedSession(world, 'Hello');
  const { page, pane, button } = await openChanges(world, id);
  await pane.getByText('No changes since the session began.').waitFor();

  await world.api.messages.send({ id, text: 'Edit' });
  await page.getByRole('button', { name: 'Allow', exact: true }).click();
  await pane.locator('ins mark', { hasText: /^fifty$/ }).waitFor();
  await pane.locator('del .code-keyword').first().waitFor();
  await pane.locator('del', { hasText: 'sameCRLF' }).waitFor();
  await button('Show the 20 lines before').click();
  await button('Show 26 unchanged lines').waitFor();

  const field = pane.getByRole('textbox', { name: 'Comment' });
  await button('Comment on line 49').dragTo(button('Comment on line 50'));
  await field.fill(HOSTILE);
  await field.press('Enter');
  for (const key of ['ArrowDown', 'Shift+ArrowDown', 'Enter']) await page.keyboard.press(key);
  await field.fill('Half a thought');
  expect(await accessibilityFaults(page)).toEqual([]);

  await button('Show split diffs').click();
  await page.reload();
  await button('Show unified diffs').waitFor();
  await pane.getByText('Half a thought').waitFor();
  await button('Send comments').click();
  await inLog(page, 'Half a thought');
  await page.getByRole('log').getByText('Noted.').nth(1).waitFor();
  const { items } = await world.json('show', id);
  expect(items.findLast(({ kind }) => kind === 'user').text).toContain(
    '`code.ts`, lines 49-50:\n```diff\n export const v49 = 49;\n-export const v50 = 50;\n' +
      `+export const v50 = fifty;\n\`\`\`\n${HOSTILE}\n\n\`code.ts\`, lines 51-52:`,
  );
  await button('Send comments').waitFor({ state: 'detached' });

  await button('Revert dos.txt').click();
  await dialog(page, 'Revert dos.txt?').getByRole('button', { name: 'Revert' }).click();
  await button('Revert dos.txt').waitFor({ state: 'detached' });
  expect(world.read('dos.txt')).toBe('same\r\nedited before the session\r\n');
  world.write('dos.txt', 'a newer edit\r\n');
  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  await page.getByRole('checkbox', { name: 'Restore dos.txt' }).check();
  expect(world.read('dos.txt')).toBe('a newer edit\r\n');
  await page.getByRole('button', { name: 'Undo revert' }).click();
  await dialog(page, 'Undo the revert').waitFor({ state: 'detached' });
  await button('Revert dos.txt').waitFor();

  await button('Commit…').click();
  expect(await page.getByRole('checkbox', { name: /dos\.txt/ }).isChecked()).toBe(false);
  await page.getByRole('textbox', { name: 'Commit message' }).fill('Spell it out');
  await page.getByRole('textbox', { name: 'New branch' }).fill('words');
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole('button', { name: 'Commit 1 file' }).click();
  await button('Push 1').click();
  await page.getByText('Pushed words to origin').waitFor();
  expect(world.git(['show', '--format=%s', '--name-only', 'words'], github.bare)).toBe(
    'Spell it out\n\ncode.ts\n',
  );

  github.checks = [checkRun('lint', 'SUCCESS'), checkRun('test', 'FAILURE')];
  await button('Pull request').click();
  await page.getByRole('button', { name: 'Push and open' }).click();
  await button(/#1.*1 failed, 1 passed/).click();
  const checks = dialog(page, '#1 Spell it out').getByRole('listitem');
  await expect.poll(() => checks.allTextContents()).toEqual(['testfailed', 'lintpassed']);
  await page.keyboard.press('Escape');

  await pickFromMenu(page, /^Compare/, /^Uncommitted/);
  await button('Revert mine.txt').waitFor();
  expect(await button('Revert code.ts').count()).toBe(0);
});

test('1,000 files and a 50,000-line diff are drawn only where they are looked at', async () => {
  const world = await borrowRopewalk();
  world.commitAll();
  for (let n = 1000; n < 2000; n++) world.write(`many/${n}.txt`, `file ${n}\n`);
  world.write('zz.ts', code(50_000));
  const { id } = await world.api.sessions.create({ cwd: world.project });
  const { page, pane, button } = await openChanges(world, id);
  await pane.getByText('This is the branch instead.').waitFor();

  await button('Go to a changed file').click();
  await dialog(page, 'Changed files').getByRole('combobox').fill('1700');
  await page.keyboard.press('Enter');
  await pane.getByText('file 1705').waitFor();
  const list = pane.locator('[data-diffs]');
  const top = (await list.boundingBox())!.y;
  await expect
    .poll(async () => (await button('Revert many/1700.txt').boundingBox())!.y - top)
    .toBeLessThan(10);
  expect((await pane.getByText('file 1700').boundingBox())!.y).toBeGreaterThan(top + 30);

  await expect
    .poll(async () => {
      await list.press('End');
      return pane.getByText('export const v50000 =').count();
    })
    .toBe(1);
  expect(await list.locator('[data-line]').count()).toBeLessThan(300);
  expect((await button('Revert zz.ts').boundingBox())!.y - top).toBeGreaterThan(0);

  await page.getByRole('button', { name: 'Show rail' }).click();
  await page
    .locator('[data-card=changes]')
    .getByRole('button', { name: /^1003\.txt/ })
    .click();
  await pane.getByText('file 1003').waitFor();
});
