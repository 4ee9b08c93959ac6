import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { timed } from '../report.ts';
import { clickToWord, composerOf, keyToWord, sourcePath } from '../rig.ts';
import type { Feature } from './feature.ts';
import type { Stage } from './stage.ts';

const LONG = 'a-long-file.ts';

/** Changes many files, and every other line of the long one. */
function changeFiles({ world, cwd, size, text, fresh }: Stage) {
  const word = fresh();
  for (let n = 0; n < size.changed; n++) appendFileSync(join(cwd, sourcePath(n)), `// ${word}\n`);
  const lines = text.split('\n').map((line, n) => (n % 2 ? line : `// ${word} ${n}`));
  world.write(LONG, lines.join('\n'));
  return word;
}

const listChanges = ({ api, id }: Stage) => api.changes.list({ id, scope: 'uncommitted' });

async function goToLongFile(page: Page): Promise<number> {
  await page.keyboard.press('Control+Shift+E');
  await page.getByRole('treeitem').first().click();
  await page.keyboard.press('Control+P');
  await page.getByRole('combobox', { name: /File name/ }).fill(LONG);
  await page.getByRole('option', { name: LONG, selected: true }).waitFor();
  return keyToWord(page, 'Enter', 'of text');
}

export const REPOSITORY: Feature[] = [
  {
    name: 'Find a file for an @-mention',
    API: ({ api, cwd }) => api.folders.findFiles({ cwd, query: 'file49' }),
    async web(page) {
      await composerOf(page).fill('@mod1/file49#');
      await page.getByText('No file matches').waitFor();
      return keyToWord(page, 'Backspace', 'file49.ts');
    },
  },
  {
    name: 'Open a file of the text',
    API: ({ api, id }) => api.files.open({ id, path: LONG }),
    web: goToLongFile,
  },
  {
    name: 'Save it',
    before: ({ api, id }) => api.files.open({ id, path: LONG }),
    API: ({ api, id, text, fresh }, { version }) =>
      api.files.save({ id, path: LONG, base64: btoa(text + fresh()), replaces: version }),
    async web(page) {
      await goToLongFile(page);
      await page.getByRole('textbox', { name: 'File content' }).press('x');
      const button = await page.getByRole('button', { name: /^Save/ }).elementHandle();
      return timed(async () => {
        await page.keyboard.press('Control+S');
        await page.waitForFunction((element) => !element.isConnected, button);
      });
    },
  },
  {
    name: 'A diff of many files and a long one',
    before: changeFiles,
    async API(stage) {
      const { before, after } = (await listChanges(stage)).files.find(({ path }) => path === LONG);
      const sides = { before: before.blob, after: after.blob };
      await stage.api.changes.hunks({ id: stage.id, scope: 'uncommitted', ...sides });
    },
    CLI: ({ id }) => ['changes', id, '--scope', 'uncommitted', '--patch'],
    web: (page) => keyToWord(page, 'Control+Shift+D', LONG),
  },
  {
    name: 'Commit them',
    before(stage) {
      changeFiles(stage);
      return listChanges(stage);
    },
    API: ({ api, id }, { files }) => api.changes.commit({ id, message: 'Change', files }),
    async web(page) {
      await page.keyboard.press('Control+Shift+D');
      await page.getByRole('button', { name: 'Commit…' }).click();
      await page.getByRole('textbox', { name: 'Commit message' }).fill('Change');
      await page.getByRole('checkbox', { name: 'All uncommitted files' }).check();
      return clickToWord(page.getByRole('button', { name: /^Commit [\d,]+ file/ }), 'Committed');
    },
  },
];
