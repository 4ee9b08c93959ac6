import { userInfo } from 'node:os';
import type { Platform } from './types.ts';

/** What Linux and macOS have in common. */
export const posix = {
  hasProcessGroups: true,
  executableSuffix: '',
  getLoginShell: () => [process.env.SHELL || userInfo().shell || '/bin/sh', ['-l']],
  getShellProgram: (command) => [process.env.SHELL || '/bin/sh', ['-c', command]],
  getToolProgram: (program) => program,
} satisfies Partial<Platform>;
