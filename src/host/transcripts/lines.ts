import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { dropMistyped, type TranscriptRecord } from '../../core/timeline/record.ts';

export interface Line {
  bytes: Buffer;
  offset: number;
  /** False for a last line with no line end, which may still be being written. */
  complete: boolean;
}

const NEWLINE = 10;
const CHUNK_BYTES = 256 * 1024;
/** Most lines are shorter. */
export const NEAR_BYTES = 16 * 1024;

/** The lines before `end`, last first, so that the cost does not depend on the file's size. */
export async function* linesBackward(
  path: string,
  end?: number,
  chunkBytes = CHUNK_BYTES,
): AsyncGenerator<Line> {
  const file = await open(path);
  try {
    let position = Math.min(end ?? Infinity, (await file.stat()).size);
    let tail: Buffer[] = [];
    let complete = false;
    while (position > 0) {
      const chunk = Buffer.allocUnsafe(Math.min(chunkBytes, position));
      position -= chunk.length;
      await file.read(chunk, 0, chunk.length, position);
      let rest = chunk;
      for (let at = rest.lastIndexOf(NEWLINE); at >= 0; at = rest.lastIndexOf(NEWLINE)) {
        const head = rest.subarray(at + 1);
        const bytes = tail.length > 0 ? Buffer.concat([head, ...tail]) : head;
        if (bytes.length > 0) yield { bytes, offset: position + at + 1, complete };
        complete = true;
        tail = [];
        rest = rest.subarray(0, at);
      }
      tail.unshift(rest);
    }
    const bytes = Buffer.concat(tail);
    if (bytes.length > 0) yield { bytes, offset: 0, complete };
  } finally {
    await file.close();
  }
}

/** The lines from `start`, a chunk's worth at a time. `start` must begin a line. */
export async function* linesForward(
  path: string,
  start = 0,
  chunkBytes = CHUNK_BYTES,
): AsyncGenerator<Line[]> {
  const file = await open(path);
  try {
    let offset = start;
    let head: Buffer[] = [];
    for (let position = start; ;) {
      const buffer = Buffer.allocUnsafe(chunkBytes);
      const { bytesRead } = await file.read(buffer, 0, chunkBytes, position);
      if (bytesRead === 0) {
        if (head.length > 0) yield [{ bytes: Buffer.concat(head), offset, complete: false }];
        return;
      }
      position += bytesRead;
      const lines: Line[] = [];
      let rest = buffer.subarray(0, bytesRead);
      for (let at = rest.indexOf(NEWLINE); at >= 0; at = rest.indexOf(NEWLINE)) {
        const tail = rest.subarray(0, at);
        const bytes = head.length > 0 ? Buffer.concat([...head, tail]) : tail;
        lines.push({ bytes, offset, complete: true });
        offset += bytes.length + 1;
        head = [];
        rest = rest.subarray(at + 1);
      }
      if (rest.length > 0) head.push(rest);
      yield lines;
    }
  } finally {
    await file.close();
  }
}

/** Fewer bytes if the file ends sooner, and none if it is gone. */
export function readRange(path: string, offset: number, length: number): Buffer {
  if (!existsSync(path)) return Buffer.alloc(0);
  const bytes = Buffer.allocUnsafe(length);
  const file = openSync(path, 'r');
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, length, offset));
  } finally {
    closeSync(file);
  }
}

const decoder = new TextDecoder();

/** Undefined if the line is damaged. A blank line is an empty record. */
export function parseLine(bytes: Buffer): TranscriptRecord | undefined {
  try {
    const value: unknown = JSON.parse(decoder.decode(bytes).trim() || '{}');
    return typeof value === 'object' && value !== null ? dropMistyped(value) : undefined;
  } catch {
    return undefined;
  }
}

const MAX_SEARCH_CHUNK_BYTES = 2 * 1024 * 1024;

/** Where `needle` last starts before `end`. It is usually near, so the chunks start small. */
async function lastIndexIn(path: string, needle: Buffer, end: number | undefined): Promise<number> {
  const file = await open(path);
  try {
    let until = Math.min(end ?? Infinity, (await file.stat()).size);
    let chunk = Buffer.allocUnsafe(NEAR_BYTES + needle.length);
    while (until >= needle.length) {
      const from = Math.max(0, until - chunk.length);
      const { bytesRead } = await file.read(chunk, 0, until - from, from);
      const at = chunk.subarray(0, bytesRead).lastIndexOf(needle);
      if (at >= 0) return from + at;
      until = from + needle.length - 1;
      if (chunk.length < MAX_SEARCH_CHUNK_BYTES) chunk = Buffer.allocUnsafe(chunk.length * 4);
    }
    return -1;
  } finally {
    await file.close();
  }
}

async function lineAround(path: string, position: number): Promise<Line | undefined> {
  for await (const [rest] of linesForward(path, position, NEAR_BYTES)) {
    if (!rest) continue;
    for await (const line of linesBackward(path, position + rest.bytes.length, NEAR_BYTES))
      return line;
  }
  return undefined;
}

/** The last record before `end` that holds `needle` and passes `accept`. Parses only those. */
export async function findLastRecord(
  path: string,
  needle: string,
  accept: (record: TranscriptRecord) => boolean,
  end?: number,
): Promise<{ record: TranscriptRecord; offset: number } | undefined> {
  if (needle.trim() === '') return undefined;
  for (let until = end; ;) {
    const position = await lastIndexIn(path, Buffer.from(needle), until);
    const line = position < 0 ? undefined : await lineAround(path, position);
    if (!line) return undefined;
    const record = parseLine(line.bytes);
    try {
      if (record && accept(record)) return { record, offset: line.offset };
    } catch {
      // One of a shape that cannot be read is not the one.
    }
    until = line.offset;
  }
}
