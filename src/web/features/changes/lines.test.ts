import { structuredPatch } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { gapAt, type Line, withContext, withPart } from './lines.ts';
import { piecesOf } from './pieces.ts';
import { locate, quoteOf, reviewMessage } from './review.ts';
import { changedWords, markSpans } from './words.ts';

const texts = fc.constantFrom('a', 'b', '', 'c\r', '@@ -1 +1 @@', '\\ x', '-- y');
const edits = fc.array(
  fc.record({ text: texts, sign: fc.constantFrom(...Array(10).fill(' '), '+', '-') }),
  { maxLength: 90, size: 'max' },
);

/** Two files, and the rows of their diff as git prints them. */
const files = edits.map((all) => {
  const without = (sign: string) => all.filter((e) => e.sign !== sign).map((e) => e.text);
  const [before, after] = [without('+'), without('-')];
  const whole = (lines: string[]) => lines.map((line) => `${line}\n`).join('');
  const { hunks } = structuredPatch('', '', whole(before), whole(after), '', '', { context: 3 });
  const rows = hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@ heading\n`,
    ...hunk.lines.map((line) => `${line}\n`),
  ]);
  return { before, after, rows };
});

const side = (lines: Line[], other: string, number: 'before' | 'after') =>
  lines.filter(({ sign }) => sign !== other).map((line) => [line[number], line.text]);
const numbered = (lines: string[]) => lines.map((text, index) => [index + 1, text]);

test('a diff read in parts, with every gap opened in any steps, gives back both files', async () => {
  await fc.assert(
    fc.property(files, fc.nat(), fc.integer({ min: 1, max: 9 }), (file, at, step) => {
      const { before, after, rows } = file;
      let cut = at % (rows.length + 1);
      // The host never ends a part on a header.
      if (rows[cut - 1]?.startsWith('@@')) cut++;
      let lines = withPart(withPart([], rows.slice(0, cut).join('')), rows.slice(cut).join(''));
      for (let round = 0; ; round++) {
        const gap = [...lines, 0].map((_, i) => gapAt(lines, i, after.length)).find(Boolean);
        if (!gap) break;
        const count = Math.min(step, gap.count);
        const from = round % 2 ? gap.from : gap.from + gap.count - count;
        const context = after.slice(from - 1, from - 1 + count);
        // Twice, as after a double click.
        lines = withContext(withContext(lines, from, context), from, context);
      }
      expect(side(lines, '+', 'before')).toEqual(numbered(before));
      expect(side(lines, '-', 'after')).toEqual(numbered(after));
    }),
  );
});

test('the split view has each line once on its own side, in order', async () => {
  await fc.assert(
    fc.property(files, ({ rows, after }) => {
      const lines = withPart([], rows.join(''));
      const shown = piecesOf(lines, after.length, 'split').flatMap(
        (piece: any) => piece.rows ?? [],
      );
      const column = (at: number) => shown.flatMap((row) => lines[row[at]] ?? []);
      expect(column(0)).toEqual(lines.filter(({ sign }) => sign !== '+'));
      expect(column(1)).toEqual(lines.filter(({ sign }) => sign !== '-'));
    }),
  );
});

test('a missing last line end belongs to the line before it, across parts too', () => {
  const lines = withPart(withPart([], '@@ -1 +1 @@\n-a\n'), '\\ No newline at end of file\n+a\n');
  expect(lines).toMatchObject([
    { sign: '-', isUnended: true },
    { sign: '+', number: 1 },
  ]);
});

test('only the words that differ are marked, and marking loses no text', () => {
  const marks = changedWords('const total = a + b;', 'const sum = a + b;');
  expect(marks).toEqual({ '-': [[6, 11]], '+': [[6, 9]] });
  expect(changedWords('import fs from "fs";', 'return 42')).toEqual({});
  const spans = ['const s', 'um = a + b;'].map((text) => ({ text, role: 'plain' }));
  const marked = markSpans(spans, marks['+']).map((s) => (s.isMarked ? `[${s.text}]` : s.text));
  expect(marked.join('')).toBe('const [s][um] = a + b;');
});

test('a comment follows its lines, and its message quotes them as a clean file would', () => {
  const lines = withPart([], '@@ -1,2 +1,3 @@\n \uFEFFtop\r\n-old\r\n+```\r\n+new\r\n');
  const quote = quoteOf(lines);
  expect(locate(withPart([], '@@ -1,2 +1,4 @@\n+x\n top\n-old\n+```\n+new\n'), quote)).toBe(1);
  expect(
    locate(withPart([], '@@ -1,2 +1,3 @@\n top\n-old\n+```\n+newer\n'), quote),
  ).toBeUndefined();
  const comment = { id: '', sessionId: '', path: 'a.md' };
  const message = reviewMessage([
    { ...comment, quote: quoteOf([lines[1]]), text: 'Why? ' },
    { ...comment, quote, text: 'Reword' },
  ]);
  expect(message).toContain(
    '`a.md`, lines 1-3:\n````diff\n top\n-old\n+```\n+new\n````\nReword\n\n' +
      '`a.md`, removed line 2:\n```diff\n-old\n```\nWhy?',
  );
});
