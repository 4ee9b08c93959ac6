import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOf, readTextFile } from './text-file.ts';

async function edited(bytes: Buffer, change: (text: string) => string) {
  const file = readTextFile(bytes)!;
  return Buffer.from(await bytesOf(change(file.text), file));
}

const lineEnd = fc.constantFrom('\n', '\r\n', '\r');
const WRITERS = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with BOM': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16 LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16 BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'Windows-1252': (text) => Buffer.from(text, 'latin1'),
};

test('whatever opens as text is saved as the same bytes', async () => {
  const mark = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff]);
  const byte = fc.oneof(fc.integer({ min: 1, max: 255 }), fc.constantFrom(10, 13, 97));
  await fc.assert(
    fc.property(mark, mark, fc.array(byte), async (first, second, rest) => {
      const bytes = Buffer.from([...first, ...second, ...rest]);
      expect(await edited(bytes, (text) => text)).toEqual(bytes);
    }),
    { numRuns: 500 },
  );
});

test('changing, adding or removing a line leaves the bytes of all others', async () => {
  await fc.assert(
    fc.property(
      fc.array(lineEnd, { minLength: 2 }),
      fc.constantFrom('', 'no end'),
      fc.constantFrom(...Object.keys(WRITERS)),
      fc.nat(),
      async (ends, tail, encoding, pick) => {
        const write = (parts: string[]) => WRITERS[encoding](parts.join('') + tail);
        const lines = ends.map((end, index) => `é ${index}.${end}`);
        const at = pick % lines.length;
        const line = `é ${at}.`;
        expect(readTextFile(write(lines))?.encoding).toBe(encoding);
        expect(await edited(write(lines), (text) => text.replace(line, 'ü'))).toEqual(
          write(lines.with(at, `ü${ends[at]}`)),
        );
        expect(await edited(write(lines), (text) => text.replace(`${line}\n`, ''))).toEqual(
          write(lines.toSpliced(at, 1)),
        );
        const usual = readTextFile(write(lines))!.lineEnd;
        expect(await edited(write(lines), (text) => text.replace(line, `new\n${line}`))).toEqual(
          write(lines.toSpliced(at, 0, `new${usual}`)),
        );
      },
    ),
  );
});

test('a moved line takes its end along, and a new empty line is not swallowed', async () => {
  const moved = await edited(Buffer.from('a\r\nb\nc\nd\n'), () => 'b\nc\nd\na\n');
  expect(moved.toString()).toBe('b\nc\nd\na\r\n');
  const spaced = await edited(Buffer.from('a\rb\nc\n'), () => 'a\n\nb\nc\n');
  expect(readTextFile(spaced)?.text).toBe('a\n\nb\nc\n');
});

test('a character that the encoding cannot hold is named, with its line', async () => {
  await expect(edited(Buffer.from('é\r\n', 'latin1'), (text) => `${text}ok 😀`)).rejects.toThrow(
    "Line 2 has “😀”, which this file's encoding, Windows-1252, cannot hold.",
  );
  await expect(edited(Buffer.from('a'), () => '\ud83d')).rejects.toThrow('cannot hold');
});

test('a file with a null byte is binary', () => {
  expect(readTextFile(Buffer.from([0x50, 0x4b, 3, 4, 0, 0]))).toBeUndefined();
});
