// A full disk: telling it, wording it, and keeping a little of it back.
import { statfsSync, statSync, truncateSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { paths } from './paths.ts';

/** With less, no new work starts: what runs needs the rest to be written down. */
const NEEDED_BYTES = 4_000_000;
const RESERVE_BYTES = 2_000_000;
const PART_BYTES = 62_500;

/** The first is also the code of a call that was refused for it. */
const CODES = new Set<unknown>(['INSUFFICIENT_STORAGE', 'ENOSPC', 'EDQUOT']);

export const isDiskFull = (error: unknown): boolean =>
  CODES.has((error as NodeJS.ErrnoException | undefined)?.code);

export class DiskFull extends Error {
  readonly code = 'ENOSPC';

  constructor(folder: string, trouble = 'is full') {
    super(`The disk that holds ${folder} ${trouble}. Make room there, and try again.`);
  }
}

/** Infinity where the system does not say. */
function freeBytes(folder: string): number {
  try {
    const { blocks, bsize, bfree, bavail } = statfsSync(folder);
    return blocks === 0 ? Infinity : bsize * (process.getuid?.() === 0 ? bfree : bavail);
  } catch {
    return Infinity;
  }
}

export const hasRoom = (folder = paths.home): boolean => freeBytes(folder) >= NEEDED_BYTES;

export function assertRoom(folder = paths.home): void {
  if (!hasRoom(folder)) throw new DiskFull(folder);
}

const reserveBytes = () => statSync(paths.reserve, { throwIfNoEntry: false })?.size ?? 0;

export async function refillReserve(): Promise<void> {
  if (reserveBytes() >= RESERVE_BYTES || freeBytes(paths.home) < 2 * NEEDED_BYTES) return;
  // Zeros would take no room on a disk that compresses.
  const part = crypto.getRandomValues(new Uint8Array(PART_BYTES));
  const parts = Array<Uint8Array>(RESERVE_BYTES / PART_BYTES).fill(part);
  await writeFile(paths.reserve, parts, { mode: 0o600 });
}

/** On a full disk, gives up half of the reserve, or with `all` the rest too. */
export function spendReserve(all = false): void {
  const kept = all ? 0 : RESERVE_BYTES / 2;
  if (!hasRoom() && reserveBytes() > kept) truncateSync(paths.reserve, kept);
}
