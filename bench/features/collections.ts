// What the hub keeps many of, and the settings.
import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { timed } from '../report.ts';
import { clickToWord, keyToWord, watchFor } from '../rig.ts';
import { command, type Feature } from './feature.ts';

const openOverview = (page: Page) =>
  clickToWord(page.getByRole('button', { name: 'Overview' }), 'Invoice ');

const tab = (name: string, word: string) => async (page: Page) => {
  await openOverview(page);
  return clickToWord(page.getByRole('tab', { name }), word);
};

export const COLLECTIONS: Feature[] = [
  {
    name: 'List briefs',
    API: ({ api }) => api.briefs.list(),
    CLI: () => ['brief', 'ls'],
    web: command('Saved briefs…', 'Chore 0'),
  },
  {
    name: 'Check and save a brief',
    before: ({ world, text }) => world.write(`${world.env.HOME}/brief.md`, text.slice(0, 90_000)),
    API: ({ api, world, fresh }, file) =>
      api.briefs.save({ name: fresh(), brief: world.read(file) }),
    CLI: ({ fresh }, file) => ['brief', 'save', fresh(), file],
  },
  {
    name: 'Add a scheduled task',
    before: ({ fresh }) => fresh(),
    API: ({ api, cwd }, name) => api.schedules.create({ name, prompt: 'Look', cwd }),
    CLI: (_, name) => ['schedule', 'add', name, 'Look', '--manual'],
    after: ({ api }, name) => api.schedules.remove({ schedule: name }),
  },
  { name: 'The scheduled tasks', web: command('Scheduled tasks', 'Task 0') },
  {
    name: "A project's overview",
    API: ({ api, project }) => api.projects.threads({ project }),
    CLI: ({ project }) => ['project', 'show', project],
    on: 'projectSession',
    web: openOverview,
  },
  {
    name: 'List its Library',
    API: ({ api, project }) => api.library.list({ project }),
    CLI: ({ project }) => ['project', 'library', 'ls', project],
    on: 'projectSession',
    web: tab('Library', 'bill-'),
  },
  {
    name: 'Add a file to it',
    API: ({ api, project, attachment }) =>
      api.library.upload({
        project,
        path: 'attached.log',
        base64: readFileSync(attachment, 'base64'),
      }),
    CLI: ({ project, attachment }) => ['project', 'library', 'add', project, attachment],
    on: 'projectSession',
    async web(page, { attachment }) {
      await tab('Library', 'bill-')(page);
      const listed = await watchFor(page, 'attached.log', '[aria-label=Files]');
      return timed(async () => {
        await page
          .locator('[data-kind=overview] input[type=file]')
          .first()
          .setInputFiles(attachment);
        await listed.painted();
      });
    },
    after: ({ api, project }) => api.library.remove({ project, path: 'attached.log' }),
  },
  {
    name: 'Show its memory',
    API: ({ api, project }) => api.memory.get({ project }),
    CLI: ({ project }) => ['project', 'memory', 'show', project],
    on: 'projectSession',
    web: tab('Memory', 'is paid on Mondays'),
  },
  {
    name: 'Add to it',
    API: ({ api, project, fresh }) => api.memory.write({ project, text: fresh() }),
    CLI: ({ project, fresh }) => ['project', 'memory', 'add', project, fresh()],
  },
  {
    name: 'List mods',
    API: ({ api }) => api.mods.list({}),
    CLI: () => ['mod', 'ls'],
    web: command('Mods', 'On everywhere'),
  },
  {
    name: 'Show the settings',
    API: ({ api }) => api.hub.settings(),
    CLI: () => ['config', 'get'],
    web: (page) => keyToWord(page, 'Control+,', 'Approval timeout'),
  },
  {
    name: 'Change one',
    API: ({ api }) => api.hub.configure({ idleTimeoutSeconds: 3600 }),
    CLI: () => ['config', 'set', 'idleTimeoutSeconds', '3000'],
  },
  {
    name: 'Measure the storage',
    API: ({ api }) => api.machine.storage({}),
    CLI: () => ['storage'],
  },
  { name: 'The doctor', API: ({ api }) => api.machine.doctor({}) },
];
