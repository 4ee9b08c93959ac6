import * as fc from 'fast-check';
import { Lexer, Parser } from 'marked';
import { describe, expect, test } from 'vitest';
import { runs } from '../../../test/rig/seed.ts';
import { inParts, toBlocks } from './blocks.ts';
import { lexBlocks, lexInline, OPTIONS } from './lex.ts';
import { appendText, documentOf, LONGEST_OPEN, startStream } from './stream.ts';

const read = (chunks: string[], limits?) =>
  documentOf(chunks.reduce(appendText, startStream(limits)));

function chunked(text: string, sizes: number[]): string[] {
  const chunks: string[] = [];
  for (let at = 0; at < text.length; at += chunks.at(-1)!.length) {
    chunks.push(text.slice(at, at + sizes[chunks.length % sizes.length]));
  }
  return chunks;
}

const indent = (text: string, first: string, other: string) =>
  text
    .split('\n')
    .map((line, index) => (index === 0 ? first + line : line ? other + line : other.trimEnd()))
    .join('\n');

const some = (arbitrary, maxLength: number) =>
  fc.array<any>(arbitrary, { minLength: 1, maxLength, size: 'max' });

const WORDS = [
  'rope',
  'walk.',
  '**bold words**',
  '*em*',
  '`a|b`',
  '[x](https://x.dev)',
  '[ref]',
  'é😀',
];
const line = some(fc.constantFrom(...WORDS), 4).map((words) => `a ${words.join(' ')}`);
const codeLine = fc.constantFrom(
  'let a = 1;',
  '',
  '\tgo()',
  '  # no',
  '- no',
  '``',
  '| a |',
  '> no',
);

/** Documents as a model writes them, with every kind of block inside every other. */
const { blocks: wellFormed } = fc.letrec<any>((tie) => ({
  blocks: some(tie('block'), 4).map((blocks) => blocks.join('\n\n')),
  block: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(
      some(line, 4).map((lines) => lines.join('\n')),
      line.map((text) => `## ${text}`),
      fc.constantFrom(
        '***',
        'Title\n===',
        '[ref]: https://x.dev/ref "Title"',
        '<div>\nraw\n</div>',
      ),
      fc
        .tuple(fc.constantFrom('```', '~~~~'), some(codeLine, 9))
        .map(([fence, lines]) => [`${fence}ts`, ...lines, fence].join('\n')),
      some(line, 7).map((rows) =>
        ['| a | b |', '|---|--:|', ...rows.map((row) => `| ${row} | 1 |`)].join('\n'),
      ),
    ),
    tie('blocks').map((text) => indent(text, '> ', '> ')),
    fc
      .tuple(
        fc.constantFrom('- ', '1. ', '*   '),
        fc.constantFrom('', '[ ] ', '[x] '),
        fc.constantFrom('\n', '\n\n'),
        some(fc.tuple(line, fc.option(tie('blocks'), { freq: 2 })), 4),
      )
      .map(([marker, box, gap, items]) =>
        items
          .map(([first, rest]) => box + first + (rest ? `\n\n${rest}` : ''))
          .map((item) => indent(item, marker, ' '.repeat(marker.length)))
          .join(gap),
      ),
  ),
}));

const MARKS = [
  '\n',
  '\n',
  '\n\n',
  '\r\n',
  '\r',
  ' ',
  '    ',
  '\t',
  '> ',
  '- ',
  '1. ',
  '[ ] ',
  '```',
];
const noise = fc
  .array(
    fc.constantFrom(...MARKS, ...WORDS, '# ', '|', '|-|', '---', '<div>', '[ref]: ', '"', '\\'),
    {
      maxLength: 150,
      size: 'max',
    },
  )
  .map((marks) => marks.join(''));

const anyText = fc.oneof(wellFormed, noise) as fc.Arbitrary<string>;
const sizes = some(fc.integer({ min: 1, max: 60 }), 8);
const lines = fc.integer({ min: 1, max: 8 });
const tinyLimits = fc.record({ lines, characters: fc.integer({ min: 8, max: 200 }) });

function readByMarked(text: string) {
  const tokens = Lexer.lex(text, { ...OPTIONS });
  return { parts: inParts(toBlocks(tokens)), links: { ...tokens.links } };
}

const { numRuns } = runs(200);

test('any chunking gives the same document as the whole text', async () => {
  await fc.assert(
    fc.property(anyText, sizes, tinyLimits, (text, chunkSizes, limits) => {
      expect(read(chunked(text, chunkSizes), limits)).toEqual(read([text], limits));
    }),
    { numRuns },
  );
});

test('it agrees with marked, wherever the windows fall', async () => {
  await fc.assert(
    fc.property(wellFormed, lines, (text: any, count) => {
      expect(read([text], { lines: count, characters: 8000 })).toEqual(readByMarked(text));
    }),
    { numRuns },
  );
});

test('text read later, on its own, is what marked reads in its place', async () => {
  const textsOf = (block) => (typeof block === 'string' ? [block] : [block.text ?? []]);
  const drawn = (tokens) => Parser.parseInline(tokens.filter(({ type }) => type !== 'checkbox'));
  const ours = (block) =>
    block.type === 'paragraph' || block.type === 'heading'
      ? (block.parts?.flat() ?? textsOf(block))
      : /list|item|quote/.test(block.type)
        ? block.parts.flat().flatMap(ours)
        : [];
  const theirs = (token) =>
    /paragraph|text|heading/.test(token.type)
      ? [drawn(token.tokens)]
      : (token.items ?? token.tokens ?? []).flatMap(theirs);
  await fc.assert(
    fc.property(wellFormed, (text: any) => {
      const { parts, links } = read([text]);
      const texts = parts.flat().flatMap(ours);
      expect(texts.map((source) => drawn(lexInline(source, links)))).toEqual(
        Lexer.lex(text, { ...OPTIONS }).flatMap(theirs),
      );
    }),
  );
});

test('CRLF reads as LF, even when a chunk ends between the two', async () => {
  await fc.assert(
    fc.property(anyText, sizes, tinyLimits, (text, chunkSizes, limits) => {
      const unix = text.replaceAll('\r', '');
      const chunks = chunked(unix.replaceAll('\n', '\r\n'), chunkSizes);
      expect(read(chunks, limits)).toEqual(read([unix], limits));
    }),
  );
});

test('it never throws, at any point of any text', async () => {
  await fc.assert(
    fc.property(
      fc.oneof(noise, fc.string({ unit: 'binary' })),
      sizes,
      tinyLimits,
      (text, chunkSizes, limits) => {
        let stream = startStream(limits);
        for (const chunk of chunked(text, chunkSizes)) {
          stream = appendText(stream, chunk);
          expect(documentOf(stream).parts.every((part) => part.length > 0)).toBe(true);
        }
      },
    ),
    { numRuns },
  );
  for (const mark of ['> ', '- ', '[', '*a ']) {
    const text = `${mark.repeat(3000)}deep`;
    expect(JSON.stringify(read([text]))).toContain('deep');
    expect(lexInline(text).at(-1)?.raw).toContain('deep');
  }
});

/** A model that is stuck says a few marks again and again, for longer than any window. */
const stuck = fc
  .tuple(noise, some(fc.constantFrom(...MARKS, ...'*_~`[]()<>|#&@!'.split(''), 'www.', 'a'), 4))
  .map(([start, marks]) => start.slice(0, 40) + ''.padEnd(LONGEST_OPEN + 12_000, marks.join('')));

test('a text that repeats itself reads the same in chunks, and only its end is read again', async () => {
  await fc.assert(
    fc.property(stuck, fc.integer({ min: 500, max: 9000 }), (text, size) => {
      const stream = chunked(text, [size]).reduce(appendText, startStream());
      expect(stream.open.length + stream.waiting.length).toBeLessThan(LONGEST_OPEN + 9000);
      expect(JSON.stringify(documentOf(stream))).toBe(JSON.stringify(read([text])));
    }),
    runs(4),
  );
});

test('what would take marked quadratic time stays plain text', () => {
  const tangle = '**www.'.repeat(2000);
  expect(lexInline(tangle)).toMatchObject([{ type: 'html', text: tangle }]);
  const depthOf = ([token]) => (token ? 1 + depthOf(token.items ?? token.tokens ?? []) : 0);
  const { tokens } = lexBlocks(`${'- '.repeat(500)}deep`);
  expect(tokens[0].type).toBe('list');
  expect(depthOf(tokens as any)).toBeLessThan(60);
});

const numbered = (count: number, write: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => write(index)).join('');

const LONG_BLOCKS = {
  table: `| a | b |\n|---|---|\n${numbered(3000, (n) => `| row ${n} | **x** |\n`)}`,
  list: numbered(3000, (n) => `${n + 1}. item ${n}\n`),
  code: `\`\`\`go\n${numbered(3000, (n) => `\tline(${n})\n\n`)}`,
  'nested list': `- all\n${numbered(3000, (n) => `    - item ${n}\n`)}`,
  'code in an item': `1. Run:\n   \`\`\`sh\n${numbered(3000, (n) => `   \techo ${n}\n`)}`,
  quote: numbered(3000, (n) => `> paragraph ${n}\n>\n`),
};

const UNBROKEN = {
  paragraph: numbered(5000, (n) => `Sentence **number ${n}** ends. `),
  'paragraph of lines': numbered(5000, (n) => `line *number ${n}* ends\n`),
  'quoted paragraph': numbered(5000, (n) => `> line \`number ${n}\` ends\n`),
  word: 'x'.repeat(100_000),
  'line of code': `\`\`\`json\n${numbered(9000, (n) => `{"n": ${n}}, `)}0`,
};

/** The most that a delta makes marked read again. */
function longestOpen(text: string): number {
  let stream = startStream();
  let longest = 0;
  for (const chunk of chunked(text, [500])) {
    stream = appendText(stream, chunk);
    longest = Math.max(longest, stream.open.length + stream.waiting.length);
  }
  return longest;
}

describe('one long block', () => {
  test.each(Object.keys(LONG_BLOCKS))('%s: stays one block with a short open end', (name) => {
    expect(read([LONG_BLOCKS[name]])).toEqual(readByMarked(LONG_BLOCKS[name]));
    expect(longestOpen(LONG_BLOCKS[name])).toBeLessThan(2000);
  });

  test.each(Object.keys(UNBROKEN))('%s: is cut without harm to its text', (name) => {
    const textOf = (block) =>
      typeof block === 'string' ? [block] : block.parts.flat().flatMap(textOf);
    const text = UNBROKEN[name];
    const blocks = read([text]).parts.flat();
    const pieces = textOf(blocks[0]);
    const [whole] = textOf(toBlocks(Lexer.lex(text, { ...OPTIONS }))[0]);
    expect(blocks).toHaveLength(1);
    expect(pieces.join('')).toBe(whole);
    const asHtml = (source) => Parser.parseInline(lexInline(source));
    expect(pieces.map(asHtml).join('')).not.toMatch(/[*`]/);
    expect(longestOpen(text)).toBeLessThan(20_000);
  });

  test('what offers no cut is ended by force, and stays text', () => {
    const text = `<pre>\n${numbered(9000, (n) => `<b>${n}</b> raw\n`)}`;
    expect(longestOpen(text)).toBeLessThan(LONGEST_OPEN + 9000);
    expect(JSON.stringify(read([text])).match(/raw/g)).toHaveLength(9000);
  });

  test('its sealed parts keep their identity', () => {
    const stream = appendText(startStream(), LONG_BLOCKS.table);
    const rowsOf = (state) => (documentOf(state).parts[0][0] as any).parts;
    const [before, after] = [rowsOf(stream), rowsOf(appendText(stream, '| more | x |\n'))];
    expect(before.filter((part, index) => part !== after[index]).length).toBeLessThanOrEqual(3);
  });
});
