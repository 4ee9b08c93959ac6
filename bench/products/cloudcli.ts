// Written from what its page shows, as a user would see it.
import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Page } from 'playwright-core';
import type { World } from '../../test/rig/world.ts';
import { cloudCliServer } from './cloudcli-server.ts';
import type { Product } from './product.ts';

const openProject = (page: Page, cwd: string) =>
  page.getByRole('button', { name: new RegExp(`^${basename(cwd)} \\d`) }).click();

export async function cloudCli(world: World): Promise<Product> {
  const server = await cloudCliServer(world);
  let token: string | undefined;
  return {
    async start() {
      await server.start();
      token ??= await server.register();
    },
    stop: () => server.stop(),
    forget() {
      rmSync(join(world.env.HOME, '.cloudcli'), { recursive: true, force: true });
      token = undefined;
    },
    // It shows no work that goes on once the list is there.
    caughtUp: async () => {},
    pids: async () => [server.pid()],

    async visit(page, sessionId) {
      await page.addInitScript((value) => localStorage.setItem('auth-token', value), token);
      const path = sessionId ? `/session/${sessionId}` : '/';
      await page.goto(server.url + path, { waitUntil: 'commit' });
    },
    // Its first screen lists projects. The click that shows their sessions is not counted.
    listSign: ({ cwd }) => [basename(cwd), 'button'],
    async rowOf(page, { title, cwd }) {
      await openProject(page, cwd);
      return page.getByRole('link', { name: title });
    },

    async openSearch(page) {
      await page.getByRole('button', { name: 'Conversations' }).click();
      return page.getByRole('textbox', { name: 'Search in conversations' });
    },
    hitMarks: 'mark',
    nothingFound: 'No results found',

    async newSession(page) {
      await openProject(page, world.project);
      return page.getByRole('textbox', { name: 'Type / for commands' });
    },
    turnEnded: (page) => page.getByRole('button', { name: 'Send', exact: true }).waitFor(),
    // Its `claude` ends with each turn.
    endSession: async () => {},
  };
}
