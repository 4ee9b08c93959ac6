import {
  chmodSync,
  closeSync,
  fchmodSync,
  futimesSync,
  lstatSync,
  mkdirSync,
  openSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { posix } from 'node:path';
import { bytesOf, type Header, type RawPath, toRaw, unpack } from '../../sandbox/work/archive.ts';

/** Writes archives out below `root`, later entries over earlier ones. Returns what is there now. */
export async function extract(
  root: string,
  stream: AsyncIterable<Buffer>,
  check?: (header: Header) => void,
) {
  const written = new Map<RawPath, Header>();
  const rawRoot = toRaw(root);
  const locate = (path: RawPath) => bytesOf(`${rawRoot}/${path}`);
  let file: { descriptor: number; mode: number; modifiedMs?: number } | undefined;

  function begin(header: Header): void {
    check?.(header);
    const { path, kind } = header;
    const location = locate(path);
    const present = lstatSync(location, { throwIfNoEntry: false });
    if (present && !present.isDirectory()) unlinkSync(location);
    else if (present && kind !== 'folder') rmSync(location, { recursive: true });
    if (kind === 'gone') return void written.delete(path);
    written.set(path, header);
    const parent = posix.dirname(path);
    if (!written.has(parent)) mkdirSync(locate(parent), { recursive: true });
    if (kind === 'folder') mkdirSync(location, { recursive: true });
    if (kind === 'link') symlinkSync(bytesOf(header.target), location);
    if (kind === 'file') file = { ...header, descriptor: openSync(location, 'w') };
  }

  try {
    for await (const piece of unpack(stream)) {
      if (piece && !Buffer.isBuffer(piece)) begin(piece);
      else if (file && piece) writeFileSync(file.descriptor, piece);
      else if (file) {
        const { descriptor, mode, modifiedMs } = file;
        fchmodSync(descriptor, mode);
        if (modifiedMs) futimesSync(descriptor, new Date(), new Date(modifiedMs));
        file = undefined;
        closeSync(descriptor);
      }
    }
  } finally {
    if (file) closeSync(file.descriptor);
  }
  // Last, and the deepest first, as a folder may be one that cannot be written to.
  for (const header of [...written.values()].reverse()) {
    if (header.kind === 'folder') chmodSync(locate(header.path), header.mode);
  }
  return [...written.keys()];
}
