import { createWriteStream, existsSync, renameSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { type Entry, fileEntry, pack } from '../host/sandbox/work/archive.ts';
import { DiskFull, isDiskFull, spendReserve } from '../node/disk.ts';
import { isInside, paths } from '../node/paths.ts';
import { assertNoSwap } from '../node/state-database.ts';
import { MANIFEST, newManifest } from './contents.ts';
import { CREDENTIAL_FILES, type Credential, listFileCredentials } from './credentials.ts';
import { createDatabaseImages, type DatabaseImage } from './database-images.ts';
import { DATABASES, exists } from './databases.ts';
import { createEncryptor } from './encryption.ts';
import { reservePartialFile } from './partial-file.ts';
import { stateFiles } from './state-files.ts';
import { fileTime } from './swap.ts';

const CHUNK_BYTES = 256 * 1024;

export interface Backup {
  file: string;
  bytes: number;
  sessions: number;
  encrypted: boolean;
}

/** A reader buffers each part of an entry whole. */
function* splitIntoChunks({ buffer, byteOffset, length }: Uint8Array): Generator<Buffer> {
  for (let offset = 0; offset < length; offset += CHUNK_BYTES) {
    yield Buffer.from(buffer, byteOffset + offset, Math.min(CHUNK_BYTES, length - offset));
  }
}

const listOmittedCredentials = (images: DatabaseImage[]): Credential[] => [
  ...listFileCredentials(paths.home),
  ...images.flatMap((image) => image.omittedCredentials),
];

/** Files come after the databases, which name a file only once it is there. */
function* generateEntries(images: DatabaseImage[], includesCredentials: boolean): Generator<Entry> {
  const omittedCredentials = includesCredentials ? undefined : listOmittedCredentials(images);
  yield fileEntry(MANIFEST, JSON.stringify({ ...newManifest(), omittedCredentials }), 0o600);
  for (const { name, content } of images) {
    yield { kind: 'file', path: name, mode: 0o600, content: splitIntoChunks(content) };
  }
  for (const entry of stateFiles(images.flatMap((image) => image.sessionRecords))) {
    if (includesCredentials || !CREDENTIAL_FILES.has(entry.path)) yield entry;
  }
}

function targetFor(wish: string): string {
  const isFolder = statSync(wish, { throwIfNoEntry: false })?.isDirectory();
  const file = resolve(wish, isFolder ? `ropewalk-${fileTime().slice(0, 19)}.backup` : '');
  if (existsSync(file)) throw new Error(`${file} is there already, and is left as it is.`);
  if (!existsSync(dirname(file))) throw new Error(`There is no folder ${dirname(file)}.`);
  if ([paths.private, paths.attachments, paths.desk].some((folder) => isInside(folder, file))) {
    throw new Error(`A backup cannot lie in what it backs up. Name a file outside ${paths.home}.`);
  }
  return file;
}

/**
 * Only reads the state, so it needs no hub, disturbs none, and works when that disk is full.
 * Without `passphrase`, credentials are omitted.
 */
export async function backUp(target: string, passphrase: string | undefined): Promise<Backup> {
  if (!DATABASES.some(exists)) throw new Error(`There is nothing to back up in ${paths.home}.`);
  assertNoSwap();
  const file = targetFor(target);
  const encrypted = passphrase !== undefined;
  spendReserve(true);
  const partialFile = reservePartialFile(dirname(file));
  const images = createDatabaseImages(encrypted);
  try {
    await pipeline(
      pack(generateEntries(images, encrypted)),
      createGzip({ level: 1, chunkSize: CHUNK_BYTES }),
      encrypted ? createEncryptor(passphrase) : new PassThrough(),
      createWriteStream(partialFile, { flags: 'wx', mode: 0o600, flush: true }),
    );
    renameSync(partialFile, file);
  } catch (error) {
    throw isDiskFull(error) ? new DiskFull(dirname(file)) : error;
  }
  const sessions = images.flatMap((image) => image.sessionRecords).length;
  return { file, bytes: statSync(file).size, sessions, encrypted };
}
