import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compare } from './compare.ts';
import { hunkLines } from './diff-lines.ts';
import { countOf, inPieces, relativePath, stripAnsi } from './text.ts';

test('pieces add up to the text, and split no character', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', '\n', '😀'), size: 'medium' });
  await fc.assert(
    fc.property(text, fc.integer({ min: 2, max: 20 }), (whole, size) => {
      const pieces = inPieces(whole, size);
      expect(pieces.join('')).toBe(whole);
      expect(pieces.filter((piece) => piece.length > size || !piece.isWellFormed())).toEqual([]);
    }),
  );
});

test('colours, cursor moves, titles and links are stripped, even when cut short', () => {
  const styled =
    '\x1b[1;31mred\x1b[0m \x1b[2K\x1b]8;;https://x.dev\x07link\x1b]8;;\x1b\\\x1b(B [ok]\x1b[3';
  expect(stripAnsi(styled)).toBe('red link [ok]');
});

test.each([
  ['/work/app/src/a.ts', '/work/app', 'src/a.ts'],
  ['/work/app-old/a.ts', '/work/app', '/work/app-old/a.ts'],
  ['/work/app/../secret', '/work/app', '/work/app/../secret'],
  ['/work/app', '/work/app', '/work/app'],
  ['C:\\app\\a.ts', 'C:\\app', 'a.ts'],
])('%s seen from %s is %s', (path, folder, shown) => {
  expect(relativePath(path, folder)).toBe(shown);
});

test('both texts can be read back from their diff', async () => {
  const lines = fc.array(fc.constantFrom('a', 'b', ' c'), { minLength: 1 });
  await fc.assert(
    fc.property(lines, lines, (before, after) => {
      const diff = compare(before.join('\n'), after.join('\n'))!;
      const without = (sign) => diff.filter((line) => line.sign !== sign).map(({ text }) => text);
      expect([without('+'), without('-')]).toEqual([before, after]);
    }),
  );
});

test('a removed line has its old number, the others their new one', () => {
  const lines = hunkLines([{ oldStart: 7, newStart: 9, lines: [' a', '-b', '+c', '+d', ' e'] }]);
  expect(lines.map((line) => line.number)).toEqual([9, 8, 10, 11, 12]);
});

test('a count is grouped as in English', async () => {
  await fc.assert(
    fc.property(fc.maxSafeNat(), (count) => {
      expect(countOf(count)).toBe(count.toLocaleString('en'));
    }),
  );
});
