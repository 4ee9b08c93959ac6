// Brings a backup onto the stage, and checks all of it there.
import { cpSync, createReadStream, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createGunzip } from 'node:zlib';
import { messageOf } from '../core/format.ts';
import { extract } from '../host/guest/work/extract.ts';
import type { Header } from '../host/sandbox/work/archive.ts';
import { Damaged } from '../node/database.ts';
import { DiskFull, isDiskFull } from '../node/disk.ts';
import { readJson } from '../node/files.ts';
import { paths } from '../node/paths.ts';
import { FORMAT, isState, MANIFEST, type Manifest } from './contents.ts';
import { assertSound, DATABASES, formatOf } from './databases.ts';
import { decryptFile, isEncrypted, PassphraseError } from './encryption.ts';
import { STAGED } from './swap.ts';

class Newer extends Error {}

function readManifest(): Manifest {
  const manifest = readJson<Manifest>(join(STAGED, MANIFEST));
  if (typeof manifest?.format !== 'number') throw new Error('it has no manifest');
  if (manifest.format > FORMAT) throw new Newer();
  return manifest;
}

async function extractFile(file: string, passphrase: string | undefined): Promise<void> {
  let count = 0;
  function admit({ path, kind }: Header): void {
    // The manifest comes first, so that a later format is told from damage.
    if (++count === 2) readManifest();
    const isPlain = path.split(/[/\\]/).every((part) => !['', '.', '..'].includes(part));
    const isExpected = count === 1 ? path === MANIFEST : isPlain && isState(path);
    if (!isExpected || (kind !== 'file' && kind !== 'folder')) {
      throw new Error(`it holds ${JSON.stringify(path)}, which no backup does`);
    }
  }
  // The end of the gzip stream has a checksum of all that came before.
  const gunzip = createGunzip({ chunkSize: 256 * 1024 });
  const input = (await isEncrypted(file))
    ? await decryptFile(file, passphrase)
    : createReadStream(file);
  input.on('error', (error) => gunzip.destroy(error)).pipe(gunzip);
  await extract(STAGED, gunzip, admit);
}

/** `source` is a backup, or a state that an earlier restore has put aside. */
export async function unpackBackup(source: string, passphrase?: string): Promise<Manifest> {
  if (!existsSync(source)) throw new Error(`There is no file ${source}.`);
  try {
    if (!statSync(source).isDirectory()) await extractFile(source, passphrase);
    else if (existsSync(join(source, MANIFEST))) {
      cpSync(source, STAGED, { recursive: true, preserveTimestamps: true });
    }
    const manifest = readManifest();
    rmSync(join(STAGED, MANIFEST));
    const held = DATABASES.filter(({ name }) => existsSync(join(STAGED, name)));
    if (held.length === 0) throw new Error('it has no database');
    for (const { name, migrations } of held) {
      if (formatOf(join(STAGED, name)) > migrations.length) throw new Newer();
      assertSound(join(STAGED, name));
    }
    return manifest;
  } catch (error) {
    if (isDiskFull(error)) throw new DiskFull(paths.home);
    if (error instanceof PassphraseError) {
      throw new Error(`${source} ${error.message}. Nothing was changed.`);
    }
    const cause = error instanceof Damaged ? String(error.cause) : messageOf(error);
    const verdict =
      error instanceof Newer
        ? 'was made by a newer Ropewalk. Upgrade to restore it'
        : `is damaged, or no backup of Ropewalk (${cause})`;
    throw new Error(`${source} ${verdict}. Nothing was changed.`);
  }
}
