import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { startRopewalk } from '../rig/start.ts';

test('files are added, previewed and downloaded, and memory is edited and rolled back', async () => {
  const world = await startRopewalk();
  const { api } = world;
  const { id: project, sessionId } = await api.projects.create({ name: 'Pay', cwd: world.project });
  const page = await openPage(world.signInUrl(sessionId));
  const button = (name) => page.getByRole('button', { name, exact: true });
  await button('Overview').click();
  await page.getByRole('tab', { name: 'Library' }).click();
  await page.getByText('No files yet').waitFor();

  const scan = randomBytes(700_000);
  world.write('Bills/scan.bin', scan);
  world.write('Bills/.env', 'KEY=1');
  world.write('Bills/notes.md', '# Week 12\r\n\r\n[The page](../page.html)');
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button('Upload a folder').click(),
  ]);
  await chooser.setFiles(`${world.project}/Bills`);
  await page.getByText('Bills/.env may hold credentials').waitFor();
  const html = '<script>throw new Error("It ran")</script>';
  const dataTransfer = await page.evaluateHandle((text) => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([text], 'page.html'));
    return dropped;
  }, html);
  await page.getByRole('searchbox').dispatchEvent('drop', { dataTransfer });
  const rows = page.getByRole('list', { name: 'Files' }).getByRole('listitem');
  await expect.poll(() => rows.count()).toBe(3);
  await expect.poll(() => page.getByText('page.html').count()).toBe(1);
  expect(await accessibilityFaults(page)).toEqual([]);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button('Download Bills/scan.bin').click(),
  ]);
  expect(readFileSync(await download.path()).equals(scan)).toBe(true);
  await page.getByRole('searchbox').fill('bills/n');
  await expect.poll(() => rows.count()).toBe(1);
  await button('notes.md Bills').click();
  await page.getByRole('heading', { name: 'Week 12' }).waitFor();
  await button('The page').click();
  await page.getByRole('dialog', { name: 'page.html' }).getByText(html).waitFor();
  await button('Remove…').click();
  await button('Remove').click();
  await page.getByText(/^2 files · /).waitFor();

  await api.memory.write({ project, text: 'Pay on **Fridays**' });
  await page.getByRole('tab', { name: 'Memory' }).click();
  await button('Edit entry').click();
  await page.getByRole('textbox', { name: 'Entry' }).fill('Pay on Mondays');
  await page.keyboard.press('Escape');
  await button('Edit entry').click();
  await api.memory.write({ project, text: 'Net 30', replaces: 1 });
  await button('Save').click();
  await page.getByText('That entry was changed meanwhile').waitFor();
  await button('Save').click();
  const entries = page.getByRole('list', { name: 'Entries' }).locator('p');
  await expect.poll(() => entries.allTextContents()).toEqual(['Net 30', 'Pay on Mondays']);

  await button('History').click();
  await page.getByRole('button', { name: /Version 1$/ }).click();
  await button('Roll back to this').click();
  await button('Undo').click();
  await page.getByRole('button', { name: /Version 5$/ }).waitFor();
  // The offer to undo stays for as long as it has the focus, and must not lie over the toolbar.
  await button('Undo').focus();
  await button('Back to entries').click();
  await expect.poll(() => entries.allTextContents()).toEqual(['Net 30', 'Pay on Mondays']);
}, 120_000);
