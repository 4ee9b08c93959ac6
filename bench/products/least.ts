import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Page } from 'playwright-core';
import type { World } from '../../test/rig/world.ts';
import { composerOf } from '../rig.ts';

/** The floor for any product on Node and the SDK. It has the parts of a `Product` that it can. */
export function leastProduct({ env, project }: World) {
  let child: ChildProcess;
  let url = '';
  async function stop() {
    if (child?.kill()) await once(child, 'exit');
  }
  return {
    async start() {
      child = spawn(process.execPath, [join(import.meta.dirname, 'least-server.js')], {
        cwd: project,
        env,
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      [url] = await once(createInterface(child.stdout), 'line');
    },
    stop,
    [Symbol.asyncDispose]: stop,
    pids: async () => [child.pid],
    visit: (page: Page) => page.goto(url, { waitUntil: 'commit' }),
    listSign: () => ['Ready', 'h1'],
    newSession: async (page: Page) => composerOf(page),
    turnEnded: (page: Page) => page.waitForFunction(() => !document.querySelector('input').value),
    // Its `claude` ends with the page.
    endSession: async () => {},
  };
}
