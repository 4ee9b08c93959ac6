import { rmSync } from 'node:fs';
import type { Page } from 'playwright-core';
import type { World } from '../../test/rig/world.ts';
import { composerOf, sidebarRow } from '../rig.ts';
import type { Product } from './product.ts';

async function sessionOn(page: Page) {
  await page.waitForURL(/\/s\//);
  return { id: page.url().split('/').at(-1) };
}

export const ropewalk = (world: World): Product => ({
  start: () => world.startHub(),
  stop: () => world.json('shutdown'),
  forget: () => rmSync(world.env.ROPEWALK_HOME, { recursive: true, force: true }),
  caughtUp: () => world.api.history.search({ query: 'anything', wait: true }),
  async pids() {
    const { pid, hosts } = await world.api.hub.status();
    return [pid, hosts[0].pid];
  },

  visit: (page, sessionId) => page.goto(world.signInUrl(sessionId), { waitUntil: 'commit' }),
  listSign: ({ title }) => [title],
  rowOf: async (page, { title }) => sidebarRow(page, title),

  async openSearch(page) {
    await page.keyboard.press('Control+Shift+F');
    return page.getByRole('searchbox', { name: 'Search' });
  },
  // Titles are marked too, and without asking the hub.
  hitMarks: '[role=option] .line-clamp-2 mark',
  nothingFound: 'Nothing matches',

  newSession: async (page) => composerOf(page),
  turnEnded: async (page) => world.api.sessions.wait(await sessionOn(page)),
  endSession: async (page) => world.api.sessions.end(await sessionOn(page)),
});
