import { closeSync, openSync, readSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import * as z from 'zod';
import { LIMITS } from '../../../contract/limits.ts';
import { formatBytes } from '../../../core/format.ts';
import { badRequest } from '../../../node/errors.ts';
import { bytesOf, fromRaw, type Header, type RawPath, unpack } from './archive.ts';
import type { TarEntry } from './tar.ts';

const CHUNK_BYTES = 256 * 1024;
const MAX_TEXT_BYTES = 1024 * 1024;

const RawText = z.string().regex(/^[^\0\u0100-\uffff]{1,4096}$/);
const EntryHeader = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('file'),
    path: RawText,
    mode: z.int(),
    modifiedMs: z.number().optional(),
  }),
  z.object({ kind: z.literal('folder'), path: RawText, mode: z.int() }),
  z.object({ kind: z.literal('link'), path: RawText, target: RawText }),
]);

export type SpooledEntry = z.infer<typeof EntryHeader> & { offset: number; size: number };

/**
 * A directory tree from a sandbox. The contents are in one spool file, so no path that the sandbox
 * chose reaches the file system.
 */
export class SpooledTree implements Disposable {
  /** A directory comes before its entries. */
  readonly entries = new Map<RawPath, SpooledEntry>();
  readonly #descriptor: number;
  #length = 0;

  constructor(spoolFile: string) {
    this.#descriptor = openSync(spoolFile, 'wx+', 0o600);
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }

  /** Reads an archive of the directory `top`. Rejects any entry that is not a new one inside it. */
  async load(top: RawPath, archive: AsyncIterable<Buffer>): Promise<void> {
    let entry: SpooledEntry | undefined;
    for await (const piece of unpack(archive)) {
      if (piece && !Buffer.isBuffer(piece)) entry = this.#addChecked(top, piece);
      else if (piece && entry) this.#append(entry, piece);
    }
  }

  /** Adds or replaces a file, and the directories that lead to it. */
  async writeFile(path: RawPath, content: Iterable<Buffer> | AsyncIterable<Buffer>): Promise<void> {
    this.#addDirectory(posix.dirname(path));
    const earlier = this.entries.get(path);
    const mode = earlier?.kind === 'file' ? earlier.mode : 0o644;
    const entry = this.#add({ kind: 'file', path, mode });
    for await (const chunk of content) this.#append(entry, chunk);
  }

  writeText(path: RawPath, text: string): Promise<void> {
    return this.writeFile(path, [bytesOf(text)]);
  }

  *readChunks({ offset, size }: SpooledEntry): Generator<Buffer> {
    for (let position = 0; position < size; position += CHUNK_BYTES) {
      const chunk = Buffer.alloc(Math.min(CHUNK_BYTES, size - position));
      readSync(this.#descriptor, chunk, 0, chunk.length, offset + position);
      yield chunk;
    }
  }

  /** One character for each byte. Empty unless `path` is a small regular file. */
  readText(path: RawPath): string {
    const entry = this.entries.get(path);
    if (!entry || entry.size > MAX_TEXT_BYTES) return '';
    return Buffer.concat([...this.readChunks(entry)]).toString('latin1');
  }

  /** Renames a file or a link, so that git ignores it. Its content stays in the download. */
  disable(path: RawPath): void {
    const entry = this.entries.get(path);
    if (!entry || entry.kind === 'folder') return;
    let newPath = `${path}.disabled`;
    while (this.entries.has(newPath)) newPath += '.disabled';
    this.entries.delete(path);
    this.entries.set(newPath, {
      ...entry,
      path: newPath,
      ...(entry.kind === 'file' && { mode: 0o644 }),
    });
  }

  *listTarEntries(): Generator<TarEntry> {
    for (const entry of this.entries.values()) yield { ...entry, content: this.readChunks(entry) };
  }

  #add(header: z.infer<typeof EntryHeader>): SpooledEntry {
    const entry = { ...header, offset: this.#length, size: 0 };
    this.entries.set(entry.path, entry);
    return entry;
  }

  #addDirectory(path: RawPath): void {
    if (this.entries.has(path)) return;
    this.#addDirectory(posix.dirname(path));
    this.#add({ kind: 'folder', path, mode: 0o755 });
  }

  #addChecked(top: RawPath, unchecked: Header): SpooledEntry {
    const header = EntryHeader.parse(unchecked);
    const { path } = header;
    const parent = posix.dirname(path);
    const isInside =
      this.entries.get(parent)?.kind === 'folder' &&
      posix.join(parent, posix.basename(path)) === path &&
      !path.endsWith('/..');
    if (this.entries.has(path) || !(isInside || (path === top && header.kind === 'folder'))) {
      throw badRequest(`The sandbox sent an invalid path: ${JSON.stringify(fromRaw(path))}.`);
    }
    if (this.entries.size >= LIMITS.downloadEntries) {
      throw badRequest(`The work has more than ${LIMITS.downloadEntries} files, the limit.`);
    }
    return this.#add(header);
  }

  #append(entry: SpooledEntry, chunk: Buffer): void {
    if (this.#length + chunk.length > LIMITS.sandboxBytes) {
      throw badRequest(`The work is larger than ${formatBytes(LIMITS.sandboxBytes)}, the limit.`);
    }
    writeFileSync(this.#descriptor, chunk);
    entry.size += chunk.length;
    this.#length += chunk.length;
  }
}
