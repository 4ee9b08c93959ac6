import { posix, win32 } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../contract/limits.ts';
import { chooseFiles } from './choose.ts';
import { fileProblem, numbered, tidyPath } from './names.ts';

const piece = fc.oneof(fc.constantFrom('..', '.', '/', '\\', ' ', '\0', 'C:', 'é'), fc.string());

test('a tidied path stays below its folder, and tidying it again changes nothing', async () => {
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const path = tidyPath(pieces.join(''));
      expect(tidyPath(path)).toBe(path);
      expect(posix.join('/a/b/', path)).toMatch(/^\/a\/b\//);
      expect(win32.join('D:\\a\\b\\', path)).toMatch(/^D:\\a\\b\\/);
    }),
  );
});

test('names keep their accents, however they were composed', () => {
  expect(tidyPath('../Re\u0301sume\u0301s\\a\u202efdp.exe')).toBe('Résumés/a_fdp.exe');
  expect(fileProblem('../..', 1)).toContain('no name');
  expect(fileProblem('a.iso', LIMITS.libraryFileBytes + 1)).toContain('the limit is 500.0 MB');
});

test('a number goes before the extension', () => {
  const names = ['a.pdf', 'v1.2/notes', 'x/.profile'].map((path) => numbered(path, 2));
  expect(names).toEqual(['a (2).pdf', 'v1.2/notes (2)', 'x/.profile (2)']);
});

test('of 5,000 source files and a report, the report is taken and the rest is accounted for', () => {
  const file = (path, bytes = 10, isNamed = false) => ({ path, bytes, isNamed });
  const { chosen, leftOut } = chooseFiles([
    ...Array.from({ length: 5000 }, (_, index) => file(`src/${index}.ts`, 10, true)),
    file('report.pdf'),
    file('film.zip', LIMITS.libraryFileBytes + 1),
    file('app/.env.local'),
    file('node_modules/a/README.md'),
  ]);
  expect(chosen).toHaveLength(200);
  expect(chosen[0].path).toBe('report.pdf');
  expect(leftOut).toEqual([
    '1 file over 500.0 MB: film.zip',
    '1 file of installed packages or of git: node_modules/a/README.md',
    '4801 files past the limit of 200 for a turn: src/199.ts, src/200.ts, src/201.ts, …',
    '1 file that may hold secrets: app/.env.local',
  ]);
});
