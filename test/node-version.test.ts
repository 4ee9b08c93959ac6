import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import { MIN_NODE_MAJOR } from '../src/node/node-version.js';
import { testWorld } from './rig/start.ts';

const checkout = join(import.meta.dirname, '..');
const OVERRIDE_VERSION = `
  Object.defineProperty(process, 'version', { value: 'v20.19.0' });
  Object.defineProperty(process.versions, 'node', { value: '20.19.0' });`;

test('an older Node.js gets one sentence from the command and from the npm scripts', async () => {
  const world = await testWorld();
  // As on that version, neither node:sqlite nor TypeScript can be loaded.
  const flags = ['--no-experimental-sqlite', '--no-strip-types'];
  const preload = `--import=data:text/javascript,${encodeURIComponent(OVERRIDE_VERSION)}`;
  for (const script of [world.cliPath, join(checkout, 'scripts/install.js')]) {
    const options = { env: world.env, encoding: 'utf8' } as const;
    expect(
      spawnSync(process.execPath, [...flags, preload, script, '--version'], options),
    ).toMatchObject({
      status: 1,
      stdout: '',
      stderr: `Ropewalk needs Node.js 26 or later, but ${process.execPath} is v20.19.0.\n`,
    });
  }
});

test('package.json and the sandbox image name the minimum version', () => {
  expect(manifest.engines.node).toBe(`>=${MIN_NODE_MAJOR}`);
  const containerfile = readFileSync(join(checkout, 'deploy/image/Containerfile'), 'utf8');
  expect(containerfile).toContain(`/node:${MIN_NODE_MAJOR}-`);
});
