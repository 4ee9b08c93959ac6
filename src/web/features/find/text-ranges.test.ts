import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { placesOf } from './text-ranges.ts';

const found = (words: string[], text: string) =>
  placesOf(words, text).map(([start, end]) => text.slice(start, end));

test('words are found whatever their case and accents, the longest first', () => {
  expect(found(['cafe'], 'CAFÉ, cafe\u0301 and İ café')).toEqual(['CAFÉ', 'cafe\u0301', 'café']);
  expect(found(['log', 'login', ''], 'Login log')).toEqual(['Login', 'log']);
  expect(found(['a.c', '東京'], 'abc a.c 東京都')).toEqual(['a.c', '東京']);
  expect(found([], 'anything')).toEqual([]);
});

test('any characters are plain text', async () => {
  await fc.assert(
    fc.property(fc.string({ minLength: 1 }), (word) => {
      expect(found([word], `😀${word}😀`)).toEqual([word]);
    }),
  );
});
