import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { remoteScript } from './remote-script.ts';

test('it finds a Node that is recent enough, or says what the machine has', () => {
  const home = mkdtempSync(join(tmpdir(), 'ropewalk home-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const bin = join(home, 'bin');
  mkdirSync(bin);
  for (const name of ['tr', 'grep', 'tail']) symlinkSync(`/usr/bin/${name}`, join(bin, name));
  const wanted = { hubId: "it's $(x)", build: 'b', sdkVersion: '1' };
  const input = remoteScript(`console.log('Got', process.argv[1])`, wanted);
  const env = { HOME: home, PATH: bin, SHELL: '/bin/false' };
  const run = () => spawnSync('/bin/sh', { input, env, encoding: 'utf8' }).stdout;

  expect(run()).toContain('Install Node.js 26 or later there: it has none.');
  const old = '#!/bin/sh\n[ "$1" = --version ] && echo v18.19.0\n';
  writeFileSync(join(bin, 'node'), old, { mode: 0o755 });
  expect(run()).toContain('it has v18.19.0.');
  const nvm = join(home, '.nvm/versions/node/v26.0.0/bin');
  mkdirSync(nvm, { recursive: true });
  symlinkSync(process.execPath, join(nvm, 'node'));
  expect(run()).toBe(`Got ${JSON.stringify(wanted)}\n`);
});
