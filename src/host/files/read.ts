import { constants, type Stats } from 'node:fs';
import { access, type FileHandle, open, stat } from 'node:fs/promises';
import type { OpenedFile } from '../../contract/files.ts';
import { LIMITS } from '../../contract/limits.ts';
import { badRequest } from '../../node/errors.ts';
import { sha256 } from '../../node/identity.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { inReach } from './access.ts';

const PART_BYTES = 1024 * 1024;

export const stampOf = ({ ino, size, mtimeMs, ctimeMs }: Stats) =>
  `${ino}-${size}-${mtimeMs}-${ctimeMs}`;

/** By content, so that neither a `touch` nor a coarse clock can mislead a save. */
export const versionOf = sha256;

function requireFile(path: string, stats: Stats): Stats {
  if (stats.isFile()) return stats;
  const kind = stats.isDirectory() ? 'a folder' : 'a pipe, socket or device';
  throw badRequest(`${path} is ${kind}, not a file.`);
}

/** Opening a pipe waits for a writer, so it is looked at first, and again once it is open. */
export async function withFile<Result>(
  real: string,
  read: (file: FileHandle, stats: Stats) => Promise<Result>,
): Promise<Result> {
  requireFile(real, await stat(real));
  const file = await open(real, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  try {
    return await read(file, requireFile(real, await file.stat()));
  } finally {
    await file.close();
  }
}

export function readWhole(real: string) {
  return withFile(real, async (file, stats) => {
    const content = stats.size > LIMITS.editBytes ? undefined : await file.readFile();
    return { stats, content, version: content ? versionOf(content) : stampOf(stats) };
  });
}

async function whyReadOnly(real: string, isInFolders: boolean): Promise<string | null> {
  if (!isInFolders) return "It is outside this session's folders.";
  return access(real, constants.W_OK).then(
    () => null,
    () => 'You have no permission to change it.',
  );
}

export async function openFile(
  session: SessionRunner,
  path: string,
  known: string | undefined,
): Promise<OpenedFile> {
  const { real, isInFolders } = await inReach(session, path);
  const { stats, content, version } = await readWhole(real);
  return {
    bytes: content?.length ?? stats.size,
    version,
    readOnly: await whyReadOnly(real, isInFolders),
    base64: version === known ? undefined : content?.toString('base64'),
  };
}

export async function readPart(session: SessionRunner, path: string, from: number) {
  const { real } = await inReach(session, path);
  return withFile(real, async (file, stats) => {
    const part = Buffer.allocUnsafe(Math.min(PART_BYTES, Math.max(stats.size - from, 0)));
    const { bytesRead } = await file.read(part, 0, part.length, from);
    return {
      base64: part.toString('base64', 0, bytesRead),
      next: bytesRead > 0 && from + bytesRead < stats.size ? from + bytesRead : null,
      bytes: stats.size,
      stamp: stampOf(stats),
    };
  });
}
