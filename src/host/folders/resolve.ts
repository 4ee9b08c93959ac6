import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute } from 'node:path';
import { getErrorReason } from '../../core/format.ts';
import { badRequest, createMissingDirectoryError } from '../../node/errors.ts';
import { errorCode } from '../../node/files.ts';
import { boxesFolder, isInside } from '../../node/paths.ts';

export const expandHome = (path: string) => path.replace(/^~(?=$|[\\/])/, () => homedir());

/** The folder's one true path, through any symlinks. */
export function resolveFolder(given: string): string {
  const path = expandHome(given);
  if (!isAbsolute(path)) throw badRequest(`Give the folder's full path, not "${given}".`);
  let real: string;
  try {
    real = realpathSync.native(path);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') throw createMissingDirectoryError(path);
    throw badRequest(`The folder ${path} cannot be opened: ${getErrorReason(error)}.`);
  }
  // Its agent decides what git, settings and links do there.
  if ([path, real].some((each) => isInside(boxesFolder(), each)))
    throw badRequest(`${path} is in a sandbox. Bring its work home, or download it.`);
  if (!statSync(real).isDirectory()) throw badRequest(`${path} is a file, not a folder.`);
  return real;
}

/** The folder itself, then each one above it. */
export function upFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...upFrom(parent)];
}
