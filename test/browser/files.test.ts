import { readFileSync, rmSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { pdfOf } from '../fixtures/pdf.ts';
import { accessibilityFaults, say } from '../rig/browser.ts';
import { faultsInBothThemes, inSteps, openTranscript } from './transcript-rig.ts';

function partsOf(page: Page) {
  const pane = page.getByRole('region', { name: 'Files' });
  const editor = pane.getByRole('textbox', { name: 'File content' });
  return {
    pane,
    editor,
    button: (name: string) => pane.getByRole('button', { name, exact: true }),
    shows: (text: string) => editor.getByText(text).waitFor(),
    /** Enter comes before the answer does. */
    goTo: async (query: string) => {
      await page.keyboard.press('ControlOrMeta+p');
      await page.getByRole('combobox', { name: /File name/ }).fill(query);
      await page.keyboard.press('Enter');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    },
    type: async (text: string) => {
      await editor.press('ControlOrMeta+End');
      await page.keyboard.insertText(text);
    },
  };
}

async function downloadedBy(page: Page, button): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent('download'), button.click()]);
  return readFileSync(await download.path());
}

test('a file is found by keys, edited, and saved in its own bytes, and no edit is lost', async () => {
  const { world, page } = await openTranscript();
  const { pane, editor, button, shows, goTo, type } = partsOf(page);
  const legacy = world.write('src/legacy.txt', Buffer.from('caf\xe9 \x80\r\nunix\nlast', 'latin1'));
  const code = world.write('src/main.ts', 'const a = 1;\nconst b = 2;\n');
  for (let index = 1; index <= 300; index++) world.write(`many/${index}.txt`, `Number ${index}`);

  await page.keyboard.press('ControlOrMeta+Shift+E');
  await pane.getByRole('treeitem', { name: 'many' }).waitFor();
  world.write('new.txt', '');
  await pane.getByRole('treeitem', { name: 'new.txt' }).waitFor();
  await page.keyboard.press('ArrowRight');
  await pane.getByRole('treeitem', { name: '10.txt' }).waitFor();
  expect(await pane.getByRole('treeitem').count()).toBeLessThan(60);
  for (const key of ['End', 'ArrowUp', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
  await shows('Number 300');

  await goTo('legacy');
  await shows('café €');
  await type(' 😀');
  await page.keyboard.press('ControlOrMeta+s');
  await pane.getByText(/Line 3 has “😀”.*Windows-1252, cannot hold/).waitFor();
  await page.keyboard.press('Backspace');
  await type('€');
  await page.keyboard.press('ControlOrMeta+s');
  await expect.poll(() => readFileSync(legacy, 'latin1')).toBe('caf\xe9 \x80\r\nunix\nlast \x80');

  await goTo('main:2');
  await pane.locator('.cm-activeLine', { hasText: 'const b' }).locator('.code-keyword').waitFor();
  await page.evaluate(
    () =>
      // There is no editor here to answer the link.
      (HTMLAnchorElement.prototype.click = function () {
        document.body.dataset.link = this.href;
      }),
  );
  for (const isFirst of [true, false]) {
    await page.evaluate(() => delete document.body.dataset.link);
    await button('File actions').click();
    await page.getByRole('menuitem', { name: 'Open in your editor' }).click();
    if (isFirst) {
      await page.getByRole('dialog').getByRole('combobox').selectOption('Zed');
      await page.getByRole('button', { name: 'Open', exact: true }).click();
    }
    await expect.poll(() => page.getAttribute('body', 'data-link')).toBe(`zed://file${code}:2`);
  }

  world.write(code, 'followed\n');
  await shows('followed');
  await type('mine');
  await page.reload();
  await shows('mine');
  const other = await world.api.sessions.create({ cwd: world.project });
  await page.locator(`nav a[href$="${other.id}"]`).click();
  await pane.getByRole('list', { name: 'Unsaved files' }).getByText('main.ts').click();
  await shows('mine');
  await editor.press('ControlOrMeta+Shift+E');
  await pane.waitFor({ state: 'detached' });
  world.write(code, 'theirs\n');
  await page.keyboard.press('ControlOrMeta+Shift+E');
  await pane.getByRole('treeitem', { name: 'src' }).or(editor).first().waitFor();
  await goTo('main');
  await button('Compare').click();
  await pane.locator('del', { hasText: 'theirs' }).waitFor();
  await pane.locator('ins', { hasText: 'mine' }).waitFor();
  expect(await faultsInBothThemes(page)).toEqual([]);
  await page.keyboard.press('ControlOrMeta+s');
  await button('Take theirs').click();
  await shows('theirs');
  expect(world.read(code)).toBe('theirs\n');
  await page.getByRole('button', { name: 'Undo', exact: true }).click();
  await button('Keep mine').click();
  await expect.poll(() => world.read(code)).toBe('followed\nmine');

  // A long draft is kept in another way.
  const long = 'a long line\n'.repeat(10_000);
  await button('Keep mine').waitFor({ state: 'detached' });
  world.write(code, long);
  await editor.getByText('a long line').first().waitFor();
  await type('the end');
  await page.waitForFunction(() => Object.keys(localStorage).some((key) => /file-edits/.test(key)));
  rmSync(code);
  await page.reload();
  await pane.getByText('This file was deleted while you edited it').waitFor();
  await button('Keep mine').click();
  await expect.poll(() => world.read(code) === `${long}the end`).toBe(true);
});

const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"></svg>`;

test('previews, downloads, and the ways in from a tool card and from Outputs', async () => {
  const { world, page, log } = await openTranscript(undefined, { mode: 'acceptEdits' });
  const { pane, button, shows, goTo } = partsOf(page);
  const report = `${world.project}/docs/report.md`;
  const content =
    '# Findings\n\n![chart](../art/my%20chart.svg) [Prices](prices.csv) <img onerror=x>';
  const rows = Array.from({ length: 20_000 }, (_, index) => `"tea; no. ${index}";1,50\r\n`);
  const binary = Buffer.from([1, 0, 255, 2]);
  world.write('art/my chart.svg', SVG);
  world.write('docs/prices.csv', `\ufeffitem;price\r\n${rows.join('')}`);
  world.write('book.pdf', pdfOf(200));
  world.write('data.bin', binary);
  world.write('huge.log', 'x'.repeat(5_000_001));
  world.model.script = inSteps([{ tool: 'Write', input: { file_path: report, content } }], 'Done.');
  await say(page, 'Report');
  await log.getByText('Done.').waitFor();

  await page.keyboard.press('Control+o');
  await page.keyboard.press('Control+o');
  await log.getByText('docs/report.md', { exact: true }).click();
  await pane.getByRole('heading', { name: 'Findings' }).waitFor();
  await pane.getByText('<img onerror=x>').waitFor();
  const image = pane.locator('img');
  await expect.poll(() => image.evaluate((each: any) => each.naturalWidth)).toBe(40);
  expect(await image.getAttribute('src')).toMatch(/^data:/);
  await button('Edit').click();
  await shows('Findings');
  await button('Preview').click();

  await button('Prices').click();
  await pane.getByRole('columnheader', { name: 'item', exact: true }).waitFor();
  await pane.getByRole('cell', { name: 'tea; no. 0', exact: true }).waitFor();
  expect(await pane.getByRole('row').count()).toBeLessThan(80);
  expect(await accessibilityFaults(page)).toEqual([]);
  await pane.getByRole('table').locator('..').press('End');
  await pane.getByRole('cell', { name: 'tea; no. 19999' }).waitFor();

  await goTo('chart');
  expect(await pane.getByAltText('my chart.svg').getAttribute('src')).toMatch(/^data:/);

  await goTo('book');
  await pane.getByText('Sheet 1', { exact: true }).waitFor();
  const corner = (canvas) => [
    ...canvas.getContext('2d').getImageData(5, canvas.height - 5, 1, 1).data,
  ];
  await expect
    .poll(() => pane.locator('canvas').first().evaluate(corner))
    .toEqual([0, 0, 255, 255]);
  const readFaxPixel = (canvas) => [
    ...canvas.getContext('2d').getImageData(canvas.width * 0.89, canvas.height * 0.94, 1, 1).data,
  ];
  await expect
    .poll(() => pane.locator('canvas').first().evaluate(readFaxPixel))
    .toEqual([0, 255, 0, 255]);
  expect(await pane.getByRole('figure').count()).toBeLessThan(6);

  await goTo('data.bin');
  await pane.getByText('This is not a text file').waitFor();
  expect(await downloadedBy(page, button('Download'))).toEqual(binary);
  await goTo('huge');
  await pane.getByText('This file is too large to show').waitFor();
  expect((await downloadedBy(page, button('Download'))).length).toBe(5_000_001);

  await page.getByRole('button', { name: 'Show rail' }).click();
  const card = page.locator('[data-card=outputs]');
  const download = card.getByRole('button', { name: 'Download report.md' });
  expect(String(await downloadedBy(page, download))).toBe(content);
  rmSync(report);
  await card.getByRole('button', { name: 'report.md docs' }).click();
  await pane.getByText('This file is gone').waitFor();
  await page.evaluate(() => dispatchEvent(new Event('focus')));
  await card.getByText('Gone').waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
});
