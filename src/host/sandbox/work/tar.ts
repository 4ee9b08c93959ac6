// Writes the ustar format, with GNU long names, which every tar reads and which may hold any bytes.
import { bytesOf, type Entry, type RawPath } from './archive.ts';

export type TarEntry = Exclude<Entry, { kind: 'gone' }> & { size?: number };

const BLOCK_BYTES = 512;
const MAX_NAME_BYTES = 100;
const MAX_OCTAL_SIZE = 8 ** 11 - 1;
const TYPE_FLAGS = { file: '0', link: '2', folder: '5' };

const createPadding = (size: number) => Buffer.alloc(-size & (BLOCK_BYTES - 1));

function createHeader(type: string, path: RawPath, size: number, mode = 0, mtime = 0, target = '') {
  const header = Buffer.alloc(BLOCK_BYTES);
  const writeOctal = (value: number, offset: number, digits: number) =>
    header.write(value.toString(8).padStart(digits, '0'), offset);
  bytesOf(path).copy(header, 0, 0, MAX_NAME_BYTES);
  writeOctal(mode, 100, 7);
  writeOctal(0, 108, 7);
  writeOctal(0, 116, 7);
  if (size <= MAX_OCTAL_SIZE) writeOctal(size, 124, 11);
  // GNU's base-256 form.
  else header.fill(0x80, 124, 125).writeBigUInt64BE(BigInt(size), 128);
  writeOctal(Math.min(Math.max(Math.floor(mtime / 1000), 0), MAX_OCTAL_SIZE), 136, 11);
  header.write(`        ${type}`, 148);
  bytesOf(target).copy(header, 157, 0, MAX_NAME_BYTES);
  header.write('ustar  ', 257);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  writeOctal(checksum, 148, 7);
  return header;
}

function* createLongName(type: 'L' | 'K', name: RawPath): Generator<Buffer> {
  if (name.length <= MAX_NAME_BYTES) return;
  const content = bytesOf(`${name}\0`);
  yield createHeader(type, '././@LongLink', content.length);
  yield Buffer.concat([content, createPadding(content.length)]);
}

/** A file's `content` must have exactly `size` bytes. */
export async function* writeTar(entries: Iterable<TarEntry>): AsyncGenerator<Buffer> {
  const now = Date.now();
  for (const entry of entries) {
    const { kind, path, size = 0, content = [] } = entry;
    const target = kind === 'link' ? entry.target : '';
    const mode = kind === 'link' ? 0o777 : entry.mode & 0o777;
    const mtime = (kind === 'file' && entry.modifiedMs) || now;
    yield* createLongName('L', path);
    yield* createLongName('K', target);
    yield createHeader(TYPE_FLAGS[kind], path, size, mode, mtime, target);
    yield* content;
    yield createPadding(size);
  }
  yield Buffer.alloc(2 * BLOCK_BYTES);
}
