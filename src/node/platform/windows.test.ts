import { win32 } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { windows } from './windows.ts';

// This checks what Windows would be asked for, not that it obeys.

test('system programs are run by absolute path', () => {
  const programs = [
    windows.getLoginShell(),
    windows.getShellProgram('dir'),
    windows.getToolProgram(['npm', ['start']]),
    windows.getLinkOpener('https://example.com'),
    ...windows.sleepInhibitors.map(({ program }) => program),
  ];
  expect(programs.filter(([command]) => !win32.isAbsolute(command))).toEqual([]);
});

test('the search in the working directory is turned off', async () => {
  const descriptor = Object.getOwnPropertyDescriptor(process, 'platform')!;
  vi.stubEnv('NoDefaultCurrentDirectoryInExePath', undefined);
  onTestFinished(() => {
    Object.defineProperty(process, 'platform', descriptor);
    vi.unstubAllEnvs();
  });
  Object.defineProperty(process, 'platform', { value: 'win32' });
  await import('./safe-program-search.ts');
  expect(process.env.NoDefaultCurrentDirectoryInExePath).toBe('1');
});
