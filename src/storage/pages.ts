// A SQLite file read page by page, as https://sqlite.org/fileformat2.html describes it. SQLite
// itself gives up at the first damage, and `node:sqlite` comes without its recovery extension.
import { closeSync, existsSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { errorCode } from '../node/files.ts';
import { framesIn, PAGE_BYTES } from '../node/write-ahead-log.ts';

const TABLE_INTERIOR = 5;
const TABLE_LEAF = 13;
const FILE_HEADER_BYTES = 100;
const MOST_IN_CELL = PAGE_BYTES - 35;
const LEAST_IN_CELL = Math.floor(((PAGE_BYTES - 12) * 32) / 255) - 23;
const INTEGER_BYTES = [0, 1, 2, 3, 4, 6, 8];

export interface Row {
  rowid: number;
  values: (string | number | null)[];
}

/** Throws past the end of `bytes`. Ropewalk stores no number that needs a ninth byte. */
function varintAt(bytes: Buffer, start: number): [value: number, end: number] {
  let value = 0;
  for (let at = start; ; at++) {
    const byte = bytes.readUInt8(at);
    value = value * 128 + (byte & 127);
    if (byte < 128) return [value, at + 1];
  }
}

/** Ropewalk stores no blobs, so one is damage. */
function valueAt(record: Buffer, type: number, at: number): [Row['values'][number], end: number] {
  if (type === 0) return [null, at];
  if (type === 6) return [Number(record.readBigInt64BE(at)), at + 8];
  if (type === 7) return [record.readDoubleBE(at), at + 8];
  if (type === 8 || type === 9) return [type - 8, at];
  const length = INTEGER_BYTES[type];
  if (length) return [record.readIntBE(at, length), at + length];
  if (type < 13 || type % 2 === 0) throw new RangeError('No such type');
  const end = at + (type - 13) / 2;
  return [record.toString('utf8', at, end), end];
}

function valuesOf(record: Buffer): Row['values'] {
  const [headerEnd, firstType] = varintAt(record, 0);
  const values: Row['values'] = [];
  let at = headerEnd;
  for (let typeAt = firstType; typeAt < headerEnd;) {
    const [type, nextType] = varintAt(record, typeAt);
    const [value, end] = valueAt(record, type, at);
    values.push(value);
    [typeAt, at] = [nextType, end];
  }
  if (at !== record.length) throw new RangeError('The record does not add up');
  return values;
}

/** The pages of a database, with all that is sound in its write-ahead log laid over them. */
export class Pages {
  readonly count: number;
  readonly #file: number | undefined;
  readonly #logged = new Map<number, Buffer>();

  constructor(path: string) {
    this.#file = existsSync(path) ? openSync(path, 'r') : undefined;
    const frames = existsSync(`${path}-wal`) ? framesIn(readFileSync(`${path}-wal`)) : [];
    this.count = this.#file === undefined ? 0 : Math.ceil(fstatSync(this.#file).size / PAGE_BYTES);
    for (const { page, content } of frames.filter((frame) => frame.isSound)) {
      this.#logged.set(page, content);
      this.count = Math.max(this.count, page);
    }
  }

  /** The format that the header states, unless that is damaged. */
  get format(): number | undefined {
    const first = this.#read(1);
    return first.toString('latin1', 0, 15) === 'SQLite format 3'
      ? first.readUInt32BE(60)
      : undefined;
  }

  /** Those that hold only deleted rows, as far as their list can be followed. */
  free(): Set<number> {
    const free = new Set<number>();
    let trunk = this.format === undefined ? 0 : this.#read(1).readUInt32BE(32);
    while (trunk > 0 && trunk <= this.count && !free.has(trunk)) {
      const page = this.#read(trunk);
      free.add(trunk);
      const end = Math.min(8 + 4 * page.readUInt32BE(4), PAGE_BYTES);
      for (let at = 8; at < end; at += 4) free.add(page.readUInt32BE(at));
      trunk = page.readUInt32BE(0);
    }
    return free;
  }

  leaves(): number[] {
    const all = Array.from({ length: this.count }, (_, index) => index + 1);
    return all.filter((number) => this.#node(number).type === TABLE_LEAF);
  }

  /** The leaves of a table, and whether every branch could be followed. */
  tree(root: number): { leaves: number[]; isWhole: boolean } {
    const tree = { leaves: [] as number[], isWhole: true };
    const reached = new Set([root]);
    for (const number of reached) {
      const { type, page, cells, start } = this.#node(number);
      if (type === TABLE_LEAF) tree.leaves.push(number);
      else if (type !== TABLE_INTERIOR) tree.isWhole = false;
      else for (const at of [...cells, start + 8]) reached.add(page.readUInt32BE(at));
    }
    return tree;
  }

  /** Undefined stands for a row that cannot be read. */
  rows(leaf: number): (Row | undefined)[] {
    const { page, cells } = this.#node(leaf);
    return cells.map((at) => {
      try {
        return this.#row(page, at);
      } catch (error) {
        if (error instanceof RangeError) return undefined;
        throw error;
      }
    });
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
  }

  /** Zeros for a page that is not there, or that the disk cannot read. */
  #read(number: number): Buffer {
    const page = this.#logged.get(number);
    if (page) return page;
    const stored = Buffer.alloc(PAGE_BYTES);
    if (this.#file === undefined || number < 1) return stored;
    try {
      readSync(this.#file, stored, 0, PAGE_BYTES, (number - 1) * PAGE_BYTES);
    } catch (error) {
      if (errorCode(error) !== 'EIO') throw error;
    }
    return stored;
  }

  #node(number: number) {
    const page = this.#read(number);
    const start = number === 1 ? FILE_HEADER_BYTES : 0;
    const type = page[start];
    const first = start + (type === TABLE_LEAF ? 8 : 12);
    const end = Math.min(first + 2 * page.readUInt16BE(start + 3), PAGE_BYTES);
    const cells: number[] = [];
    for (let at = first; at < end; at += 2) {
      cells.push(Math.min(page.readUInt16BE(at), PAGE_BYTES - 4));
    }
    return { type, page, cells, start };
  }

  #row(page: Buffer, cell: number): Row {
    const [bytes, rowidAt] = varintAt(page, cell);
    const [rowid, start] = varintAt(page, rowidAt);
    if (bytes > this.count * PAGE_BYTES) throw new RangeError('Longer than the file');
    const filling = LEAST_IN_CELL + ((bytes - LEAST_IN_CELL) % (PAGE_BYTES - 4));
    const ofLong = filling <= MOST_IN_CELL ? filling : LEAST_IN_CELL;
    const inCell = bytes <= MOST_IN_CELL ? bytes : ofLong;
    const parts = [page.subarray(start, start + inCell)];
    let next = bytes > inCell ? page.readUInt32BE(start + inCell) : 0;
    for (let left = bytes - inCell; left > 0; left -= PAGE_BYTES - 4) {
      if (next < 1 || next > this.count) throw new RangeError('The rest is missing');
      const overflow = this.#read(next);
      parts.push(overflow.subarray(4, 4 + left));
      next = overflow.readUInt32BE(0);
    }
    if (next !== 0) throw new RangeError('The last part is damaged');
    return { rowid, values: valuesOf(Buffer.concat(parts)) };
  }
}
