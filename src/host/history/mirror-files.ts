import { createReadStream, createWriteStream, type Stats, statSync } from 'node:fs';
import { copyFile, link, mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { namesIn } from '../../node/files.ts';
import { sideFolderOf } from '../transcripts/locate.ts';

const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });

async function mirrorFile(from: string, source: Stats, to: string): Promise<void> {
  const target = statOf(to);
  if (target?.ino === source.ino && target.dev === source.dev) return;
  if (target && target.dev !== source.dev && target.size <= source.size) {
    // Another disk allows no link. Transcripts only grow, so only the new part is copied.
    const appended = createReadStream(from, { start: target.size });
    return pipeline(appended, createWriteStream(to, { flags: 'a' }));
  }
  // A shorter file in the original's place must not cost the longer copy.
  if (target && target.size > source.size) return;
  await mkdir(dirname(to), { recursive: true, mode: 0o700 });
  const partial = `${to}.partial`;
  await rm(partial, { force: true });
  await link(from, partial).catch(() => copyFile(from, partial));
  await rename(partial, to);
}

async function mirror(from: string, to: string): Promise<void> {
  const source = statOf(from);
  if (source?.isFile()) return mirrorFile(from, source, to);
  for (const name of namesIn(from)) await mirror(join(from, name), join(to, name));
}

/**
 * Gives a transcript and its side folder a second name. Hard links take no space, follow every
 * append, and outlive the deletion of the first name.
 */
export async function mirrorTranscript(from: string, to: string): Promise<void> {
  await mirror(sideFolderOf(from), sideFolderOf(to));
  await mirror(from, to);
}

export async function deleteTranscript(path: string): Promise<void> {
  await rm(path, { force: true });
  await rm(sideFolderOf(path), { recursive: true, force: true });
}
