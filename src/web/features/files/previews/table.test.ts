import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTable } from './table.ts';

const rowsOf = (text: string) => parseTable(text, false).rows;

test('quoted cells come back as written, whatever separates them', async () => {
  const cell = fc.string({ unit: fc.constantFrom('a', 'é', ' ', '"', ',', ';', '\n') });
  const rows = fc.array(fc.tuple(cell, cell, cell), { minLength: 1 });
  await fc.assert(
    fc.property(rows, fc.constantFrom(',', ';', '\t', '|'), (body, delimiter) => {
      const quoted = body.map((row) => row.map((text) => `"${text.replaceAll('"', '""')}"`));
      const header = ['x', 'y', 'z'];
      const text = [header, ...quoted].map((row) => row.join(delimiter)).join('\n');
      expect(rowsOf(text)).toEqual([header, ...body]);
    }),
  );
});

test('files as spreadsheets save them', () => {
  expect(rowsOf('Prices, 2026\n\nitem;price\ntea;1,50\nbun;2,25\n')).toEqual([
    ['Prices, 2026'],
    ['item', 'price'],
    ['tea', '1,50'],
    ['bun', '2,25'],
  ]);
  expect(rowsOf('name,tags\na,x;y\nb,z;w\n')[1]).toEqual(['a', 'x;y']);
  expect(rowsOf('sep=|\na,b|c\n')).toEqual([['a,b', 'c']]);
  expect(rowsOf('name\nLee\n')).toEqual([['name'], ['Lee']]);
  expect(parseTable('a,b\tc\n', true).rows).toEqual([['a,b', 'c']]);
});

test('a quote that is left open is reported', () => {
  expect(parseTable('a,b\n1,2\n3,"4\n5,6\n', false).remark).toBe(
    'A quote on line 3 is not closed properly.',
  );
});
