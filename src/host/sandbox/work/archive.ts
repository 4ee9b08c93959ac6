// Files as one stream. Unlike in tar, a file's length is not stated first, so it may change as it is read.
import { constants, fstatSync, openSync, readSync } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';

/** A path with one character for each byte, since a name need not be UTF-8. */
export type RawPath = string;
export const toRaw = (text: string): RawPath => Buffer.from(text).toString('latin1');
export const bytesOf = (path: RawPath): Buffer => Buffer.from(path, 'latin1');
export const fromRaw = (path: RawPath): string => bytesOf(path).toString();

export type Header = { path: RawPath } & (
  | { kind: 'file'; mode: number; modifiedMs?: number }
  | { kind: 'folder'; mode: number }
  | { kind: 'link'; target: RawPath }
  | { kind: 'gone' }
);
export type Entry = Header & { content?: Iterable<Buffer> | AsyncIterable<Buffer> };

const PART_BYTES = 256 * 1024;
const LENGTH_BYTES = 4;
const END = Buffer.alloc(0);

export const fileEntry = (path: RawPath, content: Buffer | string, mode = 0o644): Entry => ({
  kind: 'file',
  path,
  mode,
  content: [Buffer.from(content)],
});

/** Follows no link, and does not wait on what has become a pipe. */
export const openToRead = (path: RawPath): number =>
  openSync(bytesOf(path), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);

/** Up to the length that it has now, or a growing log would never end. */
export function* partsOf(file: number): Generator<Buffer> {
  for (let left = fstatSync(file).size; left > 0;) {
    const part = Buffer.allocUnsafe(Math.min(left, PART_BYTES));
    const length = readSync(file, part);
    if (length === 0) return;
    left -= length;
    yield part.subarray(0, length);
  }
}

/** Each header, and each part of a file, follows its length. An empty one ends a file, and the whole. */
export async function* pack(entries: AsyncIterable<Entry> | Iterable<Entry>) {
  let waiting: Buffer[] = [];
  let bytes = 0;
  const add = (frame: Buffer) => {
    const length = Buffer.allocUnsafe(LENGTH_BYTES);
    length.writeUInt32BE(frame.length);
    waiting.push(length, frame);
    bytes += frame.length;
  };
  const take = async () => {
    const all = Buffer.concat(waiting);
    [waiting, bytes] = [[], 0];
    await breathe();
    return all;
  };
  for await (const { content = [], ...header } of entries) {
    add(Buffer.from(JSON.stringify(header)));
    for await (const part of content) {
      if (part.length > 0) add(part);
      if (bytes >= PART_BYTES) yield await take();
    }
    if (header.kind === 'file') add(END);
    if (waiting.length >= 1000) yield await take();
  }
  add(END);
  yield await take();
}

/** Reads what `pack` made: headers, and after a file's its parts and then null. Archives may follow each other. */
export async function* unpack(
  stream: AsyncIterable<Buffer>,
): AsyncGenerator<Header | Buffer | null> {
  let rest: Buffer = END;
  let isInFile = false;
  let isWhole = false;
  for await (const chunk of stream) {
    rest = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    while (rest.length >= LENGTH_BYTES) {
      const end = LENGTH_BYTES + rest.readUInt32BE();
      if (rest.length < end) break;
      const frame = rest.subarray(LENGTH_BYTES, end);
      rest = rest.subarray(end);
      isWhole = !isInFile && frame.length === 0;
      if (isInFile) {
        isInFile = frame.length > 0;
        yield isInFile ? frame : null;
      } else if (!isWhole) {
        const header = JSON.parse(frame.toString()) as Header;
        isInFile = header.kind === 'file';
        yield header;
      }
    }
  }
  if (!isWhole || rest.length > 0) throw new Error('The copy was cut off.');
}
