import { statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { FolderListing } from '../../contract/folders.ts';
import { byName, getErrorReason } from '../../core/format.ts';
import { badRequest } from '../../node/errors.ts';

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

const isHidden = (name: string) => Number(name.startsWith('.'));

export async function browse(path: string): Promise<FolderListing> {
  const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
    throw badRequest(`The folder ${path} cannot be read: ${getErrorReason(error)}.`);
  });
  const folders = entries
    .filter((entry) => entry.isDirectory() || isFolder(join(path, entry.name)))
    .map(({ name }) => ({ name, path: join(path, name) }))
    .sort((a, b) => isHidden(a.name) - isHidden(b.name) || byName(a.name, b.name));
  return { path, parent: dirname(path) === path ? null : dirname(path), folders };
}
