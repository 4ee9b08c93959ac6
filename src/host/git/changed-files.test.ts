import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseChangedFiles } from './changed-files.ts';

const path = fc.string({
  unit: fc.constantFrom('a', ':', '\t', '\n', ' ', '-', '1', 'é'),
  minLength: 1,
});
const file = fc.record({
  path,
  oldPath: path,
  letter: fc.constantFrom('A', 'M', 'T', 'D', 'R087'),
  lines: fc.option(fc.tuple(fc.nat(), fc.nat())),
});
const STATUS = { A: 'added', M: 'modified', T: 'modified', D: 'deleted', R087: 'renamed' };

test('every file gets its own status and counts, whatever its name', async () => {
  await fc.assert(
    fc.property(fc.array(file), (files) => {
      const names = (f) => (f.letter === 'R087' ? `\0${f.oldPath}\0${f.path}` : undefined);
      const raw = files.map((f) => `:100644 100644 1 2 ${f.letter}${names(f) ?? `\0${f.path}`}\0`);
      const counts = files.map((f) => `${f.lines?.join('\t') ?? '-\t-'}\t${names(f) ?? f.path}\0`);
      expect(parseChangedFiles([...raw, ...counts].join(''))).toEqual(
        files.map(({ path, oldPath, letter, lines }) => ({
          path,
          status: STATUS[letter],
          oldPath: letter === 'R087' ? oldPath : undefined,
          added: lines?.[0] ?? null,
          removed: lines?.[1] ?? null,
        })),
      );
    }),
  );
});
