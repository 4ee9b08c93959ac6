import { randomUUID } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import { access, chmod, chown, mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { isMissing } from '../../node/files.ts';
import { Turns } from '../../node/turns.ts';
import { readWhole, versionOf } from './read.ts';

const current = (real: string) =>
  readWhole(real).catch((error: unknown) => {
    if (!isMissing(error)) throw error;
  });

async function writeLike(path: string, content: Buffer, old: Stats | undefined): Promise<void> {
  await writeFile(path, content, { flag: 'wx', mode: old ? 0o600 : 0o666, flush: true });
  if (!old) return;
  // Only root can give a file away, but any member can keep its group.
  await chown(path, old.uid, old.gid)
    .catch(() => chown(path, -1, old.gid))
    .catch(() => {});
  await chmod(path, old.mode & 0o7777);
}

async function replace(real: string, content: Buffer, replaces: string | null): Promise<void> {
  const check = (found: { version: string } | void) => {
    if ((found?.version ?? null) === replaces) return;
    throw conflict(`${real} has changed on disk since it was opened. Nothing was saved.`);
  };
  const old = await current(real);
  // A save whose answer was lost is sent again.
  if (old?.content?.equals(content)) return;
  check(old);
  // A rename asks only the folder for permission.
  if (old) await access(real, constants.W_OK);
  else await mkdir(dirname(real), { recursive: true });

  const temporary = join(dirname(real), `.ropewalk-${randomUUID()}.tmp`);
  try {
    await writeLike(temporary, content, old?.stats);
    // Flushing can take long enough for another program to write.
    check(await current(real));
    await rename(temporary, real);
  } finally {
    await rm(temporary, { force: true });
  }
}

const saves = new Turns();

/** One at a time, so that of two saves over the same version the second is a conflict. */
export async function saveFile(real: string, content: Buffer, replaces: string | null) {
  if (content.length > LIMITS.editBytes) {
    throw badRequest(`A file can be saved here up to ${LIMITS.editBytes / 1e6} MB.`);
  }
  await saves.take(() => replace(real, content, replaces));
  return { version: versionOf(content) };
}
