import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { confineOnMacos } from './macos.ts';

// This checks what macOS would be asked for, not that it obeys.

test('the profile denies reads, has one port, and ends with the rules that tighten it', () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), `ropewalk it's $(x) `)));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const temporaryDirectory = join(root, 'temporary');
  mkdirSync(temporaryDirectory);
  const line = confineOnMacos(
    { command: 'echo "hello"', root, temporaryDirectory, readable: [] },
    4321,
  );
  const words = execFileSync('/bin/sh', ['-c', `printf '%s\\0' ${line}`], { env: {} })
    .toString()
    .split('\0');
  const [profile, , , command] = words.slice(words.indexOf('/usr/bin/sandbox-exec') + 2);

  expect(command).toBe('echo "hello"');
  expect(profile).toMatch(/^\(version 1\)\n\(deny default/);
  expect(profile).toContain('(deny file-read*\n  (subpath "/")');
  expect(profile.match(/network-outbound.*/g)).toEqual([
    `network-outbound (remote unix-socket (subpath "${root}")))`,
    `network-outbound (remote unix-socket (subpath "${temporaryDirectory}")))`,
    'network-outbound (remote ip "localhost:4321"))',
  ]);
  expect(profile).toContain(
    `file-write-unlink (subpath "${root}") (subpath "${temporaryDirectory}"))`,
  );
  expect(profile).not.toContain('no-sandbox');
  expect(profile.split('\n').findLast((rule) => rule.includes('SecurityServer'))).toMatch(
    /^\(deny/,
  );
  expect(() =>
    confineOnMacos({ command: ':', root: '/a[1]', temporaryDirectory, readable: [] }),
  ).toThrow('pattern');
});
