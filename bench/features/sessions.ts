// On the history, and its longest session.
import { BIG_TITLE } from '../history/write.ts';
import { longest, traceMainThread } from '../main-thread.ts';
import { repeat, timed } from '../report.ts';
import { keyToWord } from '../rig.ts';
import { command, type Feature, findCommand } from './feature.ts';

export const SESSIONS: Feature[] = [
  {
    name: 'List the recent sessions',
    API: ({ api }) => api.sessions.list({}),
    CLI: () => ['ls'],
  },
  {
    name: 'List all sessions',
    API: ({ api }) => api.sessions.list({ all: true }),
    CLI: () => ['ls', '--all'],
  },
  {
    name: 'Show the end of a session',
    API: ({ api, big }) => api.conversation.page({ id: big }),
    CLI: ({ big }) => ['show', big, '--last', '20'],
  },
  { name: 'Show all of a session', CLI: ({ big }) => ['show', big] },
  {
    name: 'Load an earlier page',
    before: ({ api, big }) => api.conversation.page({ id: big }),
    API: ({ api, big }, { before }) =>
      api.conversation.page({ id: big, before: before ?? undefined }),
  },
  {
    name: 'Scroll back by 30 screens: longest task',
    on: 'big',
    async web(page) {
      await page.getByRole('log').hover();
      const tasks = await traceMainThread(page, async () => {
        await repeat(30, async () => {
          await page.mouse.wheel(0, -800);
          await page.evaluate(() => new Promise(requestAnimationFrame));
        });
      });
      return longest(tasks, 'wall');
    },
  },
  {
    name: 'Find the first message of a session',
    async API({ api, big }) {
      for await (const ids of await api.conversation.find({ id: big, query: BIG_TITLE })) {
        if (ids.length > 0) return;
      }
      throw new Error('It was not found');
    },
    on: 'big',
    async web(page) {
      await page.keyboard.press('Control+F');
      await page.getByRole('search').getByLabel('Find in this session').fill(`${BIG_TITLE}#`);
      await page.keyboard.press('Shift+ArrowLeft');
      return keyToWord(page, '.', '1 of 1');
    },
  },
  {
    name: 'Search all sessions',
    API: ({ api }) => api.history.search({ query: 'the request' }),
    CLI: () => ['search', 'the request'],
  },
  {
    name: 'Export a session',
    API: ({ api, big }) => api.conversation.export({ id: big }),
    CLI: ({ big }) => ['export', big],
    on: 'big',
    async web(page) {
      await findCommand(page, 'Export as Markdown');
      return timed(() =>
        Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')]),
      );
    },
  },
  {
    name: 'Rename a session',
    API: ({ api, big, fresh }) => api.sessions.update({ id: big, title: fresh() }),
    CLI: ({ big, fresh }) => ['set', big, '--title', fresh()],
    on: 'big',
    async web(page) {
      await command('Rename…', 'Rename session')(page);
      await page.getByRole('textbox', { name: 'Title' }).fill('Renamed');
      return keyToWord(page, 'Enter', 'Renamed');
    },
    after: ({ api, big }) => api.sessions.update({ id: big, title: BIG_TITLE }),
  },
  {
    name: 'Archive a session',
    API: ({ api, big }) => api.sessions.file({ ids: [big], archived: true }),
    CLI: ({ big }) => ['archive', big],
    on: 'big',
    web: command('Archive', 'Archived “'),
    after: ({ api, big }) => api.sessions.file({ ids: [big], archived: false }),
  },
  {
    name: 'Delete a session',
    API: ({ api, big }) => api.sessions.remove({ id: big }),
    CLI: ({ big }) => ['rm', big],
    on: 'big',
    web: command('Delete', 'Deleted “'),
    after: ({ api, big }) => api.trash.restore({ trashedId: big }),
  },
  {
    name: 'Restore it',
    before: ({ api, big }) => api.sessions.remove({ id: big }),
    API: ({ api, big }) => api.trash.restore({ trashedId: big }),
    CLI: ({ big }) => ['trash', 'restore', big],
  },
  {
    name: 'Usage of a year',
    API: ({ api }) => api.history.usage({ days: 365 }),
    CLI: () => ['usage', '--days', '365'],
  },
  { name: 'The usage page', web: command('Usage and cost', 'Totals') },
  { name: 'Open the palette', web: (page) => keyToWord(page, 'Control+K', 'New session') },
  {
    name: 'Find a session in the palette',
    async web(page) {
      await page.keyboard.press('Control+K');
      await page.getByRole('dialog').getByRole('combobox').fill(`${BIG_TITLE}#`);
      await page
        .getByRole('option', { name: BIG_TITLE, exact: true })
        .waitFor({ state: 'detached' });
      return keyToWord(page, 'Backspace', BIG_TITLE);
    },
  },
  { name: 'The board', web: command('Board of live sessions', 'At work') },
  { name: 'The inbox', CLI: () => ['inbox'] },
  {
    name: 'Fork a session',
    API: ({ api, big }) => api.sessions.fork({ id: big }),
    CLI: ({ big }) => ['fork', big],
    on: 'big',
    async web(page, { big, marker }) {
      await findCommand(page, 'Fork');
      return timed(async () => {
        await page.keyboard.press('Enter');
        await page.waitForURL(({ pathname }) => !pathname.includes(big));
        await page.getByText(marker).waitFor();
      });
    },
    // Or the copy is being indexed while the next figure is taken.
    after: ({ api }) => api.history.search({ query: 'anything', wait: true }),
  },
];
