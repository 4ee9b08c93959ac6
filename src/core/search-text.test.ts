import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { INDEX_FORMAT } from '../host/search/index-format.ts';
import { indexedForm, matchExpression, snippetMaker } from './search-text.ts';

const db = new DatabaseSync(':memory:');
db.exec(INDEX_FORMAT.schema);

function finds(text, query) {
  db.exec('DELETE FROM words');
  db.prepare('INSERT INTO words (rowid, text, source) VALUES (1, ?, ?)').run(
    indexedForm(text),
    's1',
  );
  const expression = matchExpression(query);
  const sql = 'SELECT rowid FROM words WHERE words MATCH ?';
  return expression !== undefined && db.prepare(sql).all(`text : (${expression})`).length > 0;
}

test('no query is an error, and marks lie within the snippet', async () => {
  const piece = fc.oneof(
    fc.constantFrom(
      '"',
      "'",
      '*',
      '(',
      ')',
      ' AND ',
      'OR',
      'NEAR',
      '-',
      '^',
      ':',
      '{',
      '\\',
      '\0',
      ' ',
    ),
    fc.string({ unit: 'grapheme', maxLength: 4 }),
  );
  const text = fc.array(piece).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.property(text, text, (whole, query) => {
      finds(whole, query);
      const { snippet, marks } = snippetMaker(query)(whole);
      expect(marks.filter(([start, end]) => start >= end || end > snippet.length)).toEqual([]);
    }),
    { numRuns: 500 },
  );
});

test('any word of a text, and any start of one, finds it and is marked', async () => {
  const word = fc.oneof(
    fc.stringMatching(/^[a-zA-Z0-9]{2,12}$/),
    fc.constantFrom(
      'naïve',
      'Ångström',
      'snake_case_name',
      'a/b.ts',
      '数据库连接',
      'ひらがな',
      'Straße',
    ),
  );
  await fc.assert(
    fc.property(
      fc.array(word, { minLength: 1, maxLength: 60, size: 'max' }),
      fc.nat(),
      (words, index) => {
        const wanted = words[index % words.length];
        const start = wanted.slice(0, Math.max(2, index % 7));
        const text = words.join(' ');
        expect(finds(text, wanted)).toBe(true);
        expect(finds(text, start) || /[_/.]\w?$/.test(start)).toBe(true);
        expect(snippetMaker(wanted)(text).marks).not.toEqual([]);
      },
    ),
    { numRuns: 300 },
  );
});
