// The folder as a .tar.gz. It is fetched whole, so that all its parts are of one moment.
import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { notFound } from '../../../node/errors.ts';
import { partOf } from '../../../node/file-parts.ts';
import { namesIn } from '../../../node/files.ts';
import { paths } from '../../../node/paths.ts';
import { toRaw } from './archive.ts';
import { encryptRepositories } from './download-encryption.ts';
import { sanitizeRepositories } from './download-sanitizer.ts';
import { receive, topNameOf, type Workplace } from './place.ts';
import { SpooledTree } from './spooled-tree.ts';
import { createStagingDirectory } from './staging.ts';
import { writeTar } from './tar.ts';
import { getSourceRepository } from './target-repository.ts';

const PART_BYTES = 1024 * 1024;
const ABANDONED_MS = 10 * 60_000;
/** The answer with the last part may be lost, and asked for again. */
const FINISHED_MS = 30_000;

interface Download {
  /** The session's. */
  id: string;
  warnings: string[];
  timer?: NodeJS.Timeout;
}

const folder = join(paths.cache, 'downloads');
const downloads = new Map<string, Download>();

async function remove(stamp: string): Promise<void> {
  clearTimeout(downloads.get(stamp)?.timer);
  downloads.delete(stamp);
  await rm(join(folder, stamp), { force: true }).catch(() => {});
}

export async function discardDownloads(id: string): Promise<void> {
  for (const [stamp, each] of downloads) if (each.id === id) await remove(stamp);
}

/** The directory of the user's that the sandbox's top directory is a copy or a clone of. */
async function findUserDirectory(place: Workplace): Promise<string | undefined> {
  const { source, home } = place.sandbox;
  return getSourceRepository(place).catch(() => (source.kind === 'folder' ? home : undefined));
}

/** Returns the warnings. The guest is not trusted, so the tar file is written here. */
async function writeArchive(place: Workplace, file: string): Promise<string[]> {
  await using staging = await createStagingDirectory();
  const [name, incoming] = [topNameOf(place), join(staging.path, 'incoming')];
  await receive(place.channel.open('work.download', { name }), incoming);
  using tree = new SpooledTree(join(staging.path, 'spool'));
  await pipeline(createReadStream(incoming), createGunzip(), (archive) =>
    tree.load(toRaw(name), archive),
  );
  await rm(incoming);
  const layout = await sanitizeRepositories(tree, toRaw(place.layout.work));
  const userDirectory = await findUserDirectory(place);
  const warnings = userDirectory ? await encryptRepositories(tree, layout, userDirectory) : [];
  const output = createWriteStream(file, { mode: 0o600 });
  await pipeline(writeTar(tree.listTarEntries()), createGzip({ level: 1 }), output);
  return warnings;
}

async function fetchArchive(place: Workplace): Promise<string> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  for (const stray of namesIn(folder)) if (!downloads.has(stray)) await remove(stray);
  const stamp = randomUUID();
  const entry: Download = { id: place.id, warnings: [] };
  downloads.set(stamp, entry);
  try {
    entry.warnings = await writeArchive(place, join(folder, stamp));
    return stamp;
  } catch (error) {
    await remove(stamp);
    throw error;
  }
}

export async function download(place: Workplace, input: { stamp?: string; from?: number }) {
  const { stamp = await fetchArchive(place), from = 0 } = input;
  const known = downloads.get(stamp);
  if (known?.id !== place.id) throw notFound('That download has expired. Start it again.');
  const { size } = await stat(join(folder, stamp));
  const part = await partOf(join(folder, stamp), from, PART_BYTES);
  const next = from + part.length < size ? from + part.length : null;
  clearTimeout(known.timer);
  known.timer = setTimeout(() => void remove(stamp), next ? ABANDONED_MS : FINISHED_MS).unref();
  const base64 = part.toString('base64');
  return {
    fileName: `${topNameOf(place)}.tar.gz`,
    stamp,
    bytes: size,
    base64,
    next,
    warnings: known.warnings,
  };
}
