import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findClaude } from './executable.ts';

/** A home of its own, and no system folders, so that nothing of this machine's is found. */
async function machine() {
  const home = mkdtempSync(join(tmpdir(), 'ropewalk-find-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const env = { HOME: home, CLAUDE_CONFIG_DIR: join(home, '.claude'), PATH: join(home, 'bin') };
  const find = (more = {}) => findClaude({ ...env, ...more }, home, []);
  const bundled = await find({ ROPEWALK_CLAUDE: 'bundled' });
  function install(folder, script?) {
    const path = join(home, folder, 'claude');
    mkdirSync(dirname(path), { recursive: true });
    if (script) writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    else symlinkSync(bundled.path, path);
    return path;
  }
  return { find, install };
}

test("the user's own is found outside the PATH, and one on the PATH comes first", async () => {
  const { find, install } = await machine();
  expect(await find()).toMatchObject({ source: 'bundled', passedOver: undefined });
  install('.nvm/versions/node/v9.0.0/bin');
  const path = install('.nvm/versions/node/v22.1.0/bin');
  expect(await find()).toMatchObject({
    source: 'installed',
    path,
    searchPath: expect.stringContaining(dirname(path)),
  });
  const onPath = install('bin');
  expect((await find()).path).toBe(onPath);
  expect((await find({ ROPEWALK_CLAUDE: path })).path).toBe(path);
});

test('one that is too old or broken is passed over, with the reason', async () => {
  const { find, install } = await machine();
  const old = install('.local/bin', 'echo "2.0.14 (Claude Code)"');
  expect(await find()).toMatchObject({
    source: 'bundled',
    passedOver: expect.stringContaining('is version 2.0.14'),
  });
  await expect(find({ ROPEWALK_CLAUDE: old })).rejects.toThrow('Ropewalk needs');
  install('bin', 'exit 1');
  expect((await find()).passedOver).toContain('does not run');
});
