import { expect, test } from 'vitest';
import { libraryFlags } from './linux.ts';

test("only Node's libraries outside the system's folders are put in, file by file", () => {
  const loaded = [
    'linux-vdso.so.1',
    '/lib/x86_64-linux-gnu/libc.so.6',
    '/library/conda/bin/../lib/./libuv.so.1',
    '/home/me/node_modules/sqlite.node',
  ];
  expect(libraryFlags(loaded, ['/lib'])).toEqual([
    '--ro-bind-try /library/conda/lib/libuv.so.1 /library/conda/lib/libuv.so.1',
  ]);
});
