import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import type { Script } from '../model/server.ts';
import { borrowRopewalk } from './shared.ts';
import { testWorld } from './start.ts';
import type { World } from './world.ts';

/** The last two are simulated. In `seatbelt` the host runs as the guest of a Mac's sandbox does. */
export type TestPlatform = 'linux' | 'macos' | 'seatbelt';
export const PLATFORMS: TestPlatform[] = ['linux', 'macos'];

const PRELOAD = join(import.meta.dirname, '../fixtures/simulated-macos.mjs');
const SDK = '@anthropic-ai/claude-agent-sdk';

const getWatchdogCopyPath = (world: World) => join(world.root, 'watchdog-input.json');

/** Call it before the hub starts. */
export function simulatePlatform(world: World, platform: TestPlatform) {
  if (platform === 'linux') return;
  // The host looks for the bundled `claude` in the package for its platform.
  const modulesDirectory = join(world.root, 'modules');
  const linkPath = join(modulesDirectory, `${SDK}-darwin-${process.arch}`);
  mkdirSync(dirname(linkPath), { recursive: true });
  symlinkSync(
    join(import.meta.dirname, `../../node_modules/${SDK}-linux-${process.arch}`),
    linkPath,
  );
  Object.assign(world.env, {
    NODE_OPTIONS: `--import=${JSON.stringify(PRELOAD)}`,
    NODE_PATH: modulesDirectory,
    WATCHDOG_COPY: getWatchdogCopyPath(world),
    ...(platform === 'seatbelt' && { ROPEWALK_SANDBOX: world.root }),
  });
}

export async function startOnPlatform(platform: TestPlatform, options: { script?: Script } = {}) {
  if (platform === 'linux') return borrowRopewalk(options);
  const world = await testWorld(options);
  simulatePlatform(world, platform);
  await world.startHub();
  return world;
}

/** On macOS, a process outside its root's group can be found as an orphan only once it is sampled. */
export async function waitUntilSampled(world: World, pids: number[]) {
  if (!('WATCHDOG_COPY' in world.env)) return;
  const listSampledIds = () =>
    JSON.parse(world.read(getWatchdogCopyPath(world)))
      .flatMap(({ lastSeen }) => Object.keys(lastSeen))
      .map(Number);
  await expect.poll(listSampledIds).toEqual(expect.arrayContaining(pids));
}
