// SQLite's write-ahead log, as https://sqlite.org/fileformat2.html describes it. SQLite takes a
// damaged frame for the end, and drops all later commits without a word.

const HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
/** SQLite's default, which Ropewalk never changes. */
export const PAGE_BYTES = 4096;
const FRAME_BYTES = FRAME_HEADER_BYTES + PAGE_BYTES;
const MAGIC = { littleEndian: 0x377f0682, bigEndian: 0x377f0683 };

export interface Frame {
  page: number;
  content: Buffer;
  isCommit: boolean;
  isSound: boolean;
}

type Sum = [number, number];

function checksum(log: Buffer, from: number, until: number, [first, second]: Sum): Sum {
  const view = new DataView(log.buffer, log.byteOffset, log.length);
  const isLittleEndian = view.getUint32(0) !== MAGIC.bigEndian;
  for (let at = from; at < until; at += 8) {
    first = (first + view.getInt32(at, isLittleEndian) + second) | 0;
    second = (second + view.getInt32(at + 4, isLittleEndian) + first) | 0;
  }
  return [first, second];
}

const sumAt = (log: Buffer, at: number): Sum => [log.readInt32BE(at), log.readInt32BE(at + 4)];
const isSame = (a: Sum, b: Sum) => a[0] === b[0] && a[1] === b[1];
const hasSoundHeader = (log: Buffer) =>
  Object.values(MAGIC).includes(log.readUInt32BE(0)) &&
  isSame(checksum(log, 0, 24, [0, 0]), sumAt(log, 24));

/** The frames since the log last started over. Each is judged alone, by the sum in the one before. */
export function framesIn(log: Buffer): Frame[] {
  if (log.length < HEADER_BYTES + FRAME_BYTES) return [];
  const salt = sumAt(log, hasSoundHeader(log) ? 16 : HEADER_BYTES + 8);
  const frames: Frame[] = [];
  let before = sumAt(log, 24);
  for (let at = HEADER_BYTES; at + FRAME_BYTES <= log.length; at += FRAME_BYTES) {
    const [start, end] = [at + FRAME_HEADER_BYTES, at + FRAME_BYTES];
    const stated = sumAt(log, at + 16);
    const isCurrent = isSame(sumAt(log, at + 8), salt);
    frames.push({
      page: log.readUInt32BE(at),
      content: log.subarray(start, end),
      isCommit: isCurrent && log.readUInt32BE(at + 4) !== 0,
      isSound:
        isCurrent && isSame(checksum(log, start, end, checksum(log, at, at + 8, before)), stated),
    });
    before = stated;
  }
  return frames.slice(0, frames.findLastIndex((frame) => frame.isCommit && frame.isSound) + 1);
}

/** A power cut can tear the last commit, which nobody was told of. A gap before that is damage. */
export function isLogDamaged(log: Buffer): boolean {
  if (log.length < HEADER_BYTES + FRAME_BYTES) return false;
  if (!hasSoundHeader(log)) return true;
  const frames = framesIn(log);
  const gap = frames.findIndex((frame) => !frame.isSound);
  return gap >= 0 && frames.slice(gap).filter((frame) => frame.isCommit).length > 1;
}
