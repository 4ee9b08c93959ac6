import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { completionEdit, matchCommands, tokenAt } from './completion.ts';

/** `|` marks the caret. */
function complete(marked, value) {
  const text = marked.replace('|', '');
  const token = tokenAt(text, marked.indexOf('|'));
  if (!token) return undefined;
  const { start, end, insert, caret } = completionEdit(text, token, value);
  const result = text.slice(0, start) + insert + text.slice(end);
  return `${result.slice(0, caret)}|${result.slice(caret)}`;
}

const textOf = (...units) => fc.string({ unit: fc.constantFrom(...units) });
const anyText = textOf('@', '/', '"', ' ', '\n', 'a', 'é', '.');
const path = textOf('a', 'é', ' ', '/', '.', '-').map((rest) => `d${rest}`);

test.each([
  ['/co|', 'compact', '/compact |'],
  ['/c|o now', 'compact', '/compact |now'],
  ['see @|', 'a b.txt', 'see @"a b.txt" |'],
  ['@"a |b" too', 'a b.txt', '@"a b.txt" |too'],
  ['@"a| and say "hi"', 'a b.txt', '@"a b.txt" |and say "hi"'],
  ['@s|', 'src/', '@src/|'],
  ['@m|', 'my docs/', '@"my docs/|"'],
  ['me@exam|', 'x', undefined],
  ['run /co|', 'x', undefined],
  ['/usr/b|', 'x', undefined],
  ['@"a b.txt"|', 'x', undefined],
  ['@a.txt |', 'x', undefined],
])('%j completed with %j', (marked, value, expected) => {
  expect(complete(marked, value)).toBe(expected);
});

test('a token surrounds the caret, and its query ends there', async () => {
  await fc.assert(
    fc.property(anyText, anyText, (before, after) => {
      const text = before + after;
      const token = tokenAt(text, before.length);
      fc.pre(token !== undefined);
      const sigils = token.kind === 'command' ? ['/'] : ['@', '@"'];
      expect(sigils.map((sigil) => sigil + token.query)).toContain(before.slice(token.start));
      expect(token.end).toBeGreaterThanOrEqual(before.length);
      expect(token.end).toBeLessThanOrEqual(text.length);
      expect(text.slice(token.start, token.end)).not.toContain('\n');
    }),
  );
});

test('completion goes on inside a folder and ends after a file, sparing the other text', async () => {
  const prose = textOf('a', ' ', '\n', '/');
  await fc.assert(
    fc.property(prose, path, prose, (before, value, after) => {
      const marked = complete(`${before} @|\n${after}`, value)!;
      expect(marked.startsWith(`${before} @`) && marked.endsWith(`\n${after}`)).toBe(true);
      const next = tokenAt(marked.replace('|', ''), marked.indexOf('|'));
      expect(next?.query).toBe(value.endsWith('/') ? value : undefined);
    }),
  );
});

test('a word that is cut by the reach is not taken for a token', () => {
  for (let length = 490; length < 510; length++) {
    const text = `x@${'a'.repeat(length)}`;
    expect(tokenAt(text, text.length)).toBeUndefined();
  }
});

test('commands rank by exact name, then by where the query stands', () => {
  const commands = ['preview', 'review-pr', 'init', 'review'].map((name) => ({ name }));
  const names = matchCommands(commands, 'review').map(({ name }) => name);
  expect(names).toEqual(['review', 'review-pr', 'preview']);
});
