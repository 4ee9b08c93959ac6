import {
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { DiskFull, isDiskFull } from './disk.ts';

export const errorCode = (error: unknown): string | undefined =>
  (error as NodeJS.ErrnoException | undefined)?.code;

export const isMissing = (error: unknown): boolean =>
  errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';

/** Undefined if there is no such file. */
export function readOptionalFile(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    // An error of `read`, such as EISDIR, has no path of its own.
    throw Object.assign(error as Error, { path });
  }
}

/** The text without a byte order mark, with U+FFFD for invalid bytes. `readUtf8File` refuses those. */
export function readText(path: string): string | undefined {
  const bytes = readOptionalFile(path);
  return bytes && new TextDecoder().decode(bytes);
}

/** What a folder holds; nothing if it is missing or cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** Does not follow a symlink. Undefined if there is nothing at `path`, or it cannot be reached. */
export function statOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Stays the same through a rename; empty if nothing is there. An inode number alone is reused at once. */
export function getInodeId(path: string): string {
  const stats = statOf(path);
  return stats ? `${stats.ino} ${stats.birthtimeMs}` : '';
}

/** Another program's JSON file; undefined if it is missing, or being written just now. */
export function readJson<Value>(path: string): Value | undefined {
  try {
    return (JSON.parse(readText(path) ?? 'null') as Value | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** A reader sees the old content or the new, never a part. */
export function replaceFile(path: string, content: string | Buffer, mode = 0o600): void {
  const temporary = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, content, { mode, flush: true });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw isDiskFull(error) ? new DiskFull(dirname(path)) : error;
  }
}
