// What a sandbox may start from, and what its folder is called.
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, posix, relative, sep } from 'node:path';
import { LIMITS } from '../../../contract/limits.ts';
import type { Source } from '../../../contract/sandboxes.ts';
import { formatBytes, plural } from '../../../core/format.ts';
import { badRequest } from '../../../node/errors.ts';
import { isInside } from '../../../node/paths.ts';
import { checkoutTopOf } from '../../folders/repository.ts';
import { resolveFolder } from '../../folders/resolve.ts';
import { git } from '../../git/run.ts';
import { privateFolders } from '../../transcripts/locate.ts';
import type { SandboxRecord } from '../record.ts';
import { cloneAddress } from './git-address.ts';
import type { Workplace } from './place.ts';
import { Survey } from './survey.ts';

type Uploads = Extract<Source, { kind: 'files' }>['files'];

const MAX_NAME_BYTES = 255;

const holdsEverything = (folder: string) =>
  dirname(folder) === folder || isInside(folder, realpathSync.native(homedir()));

/** The checkout that is copied for a folder. Not one of dotfiles, or one that ignores the folder. */
export async function checkoutFor(folder: string): Promise<string | undefined> {
  const top = checkoutTopOf(folder);
  if (!top || top === folder) return top;
  if (holdsEverything(top)) return undefined;
  const input = `./${wayTo(top, folder)}\0`;
  const ignored = await git(['check-ignore', '-z', '--stdin'], { cwd: top, input, accept: [1] });
  return ignored ? undefined : top;
}

export const wayTo = (top: string, folder: string) => relative(top, folder).replaceAll(sep, '/');

async function admitFolder(folder: string): Promise<string> {
  if (holdsEverything(folder)) {
    throw badRequest(`A copy of ${folder} would hold all your files. Choose a project's folder.`);
  }
  if (privateFolders().some((each) => isInside(each, folder))) {
    throw badRequest(`${folder} holds settings and keys, and is not copied into a sandbox.`);
  }
  const top = await checkoutFor(folder);
  if (top) return posix.join(basename(top), wayTo(top, folder));
  await new Survey(folder).addTopDirectory();
  return basename(folder);
}

/** As a browser or Windows may write it. */
export const uploadPath = (path: string): string => path.replaceAll('\\', '/').replace(/^\.\//, '');

function admitUploads(files: Uploads, attachments: Workplace['attachments']): void {
  const taken = new Set<string>();
  const folders = new Set<string>();
  let bytes = 0;
  for (const file of files) {
    const path = uploadPath(file.path);
    const names = path.split('/');
    const isBad = (name: string) =>
      /^\.{0,2}$/.test(name) || name.includes('\0') || Buffer.byteLength(name) > MAX_NAME_BYTES;
    if (names.some(isBad) || /^[a-z]:\//i.test(path)) {
      throw badRequest(`"${file.path}" is not a path inside the sandbox's folder.`);
    }
    const parents = names.slice(1).map((_, index) => names.slice(0, index + 1).join('/'));
    if (taken.has(path) || folders.has(path) || parents.some((each) => taken.has(each))) {
      throw badRequest(`"${file.path}" clashes with another upload of that name.`);
    }
    taken.add(path);
    for (const parent of parents) folders.add(parent);
    bytes += attachments.get(file.attachmentId).bytes;
  }
  if (bytes > LIMITS.sandboxCopyBytes) {
    throw badRequest(`The uploads are larger than ${formatBytes(LIMITS.sandboxCopyBytes)} in all.`);
  }
}

/** Refuses bad input. `folderName` is `repository/subfolder` for a subfolder of a repository. */
export async function admitSource(
  source: Source,
  home: string,
  attachments: Workplace['attachments'],
): Promise<{ folderName: string }> {
  if (source.kind === 'folder') return { folderName: await admitFolder(resolveFolder(home)) };
  if (source.kind === 'files') {
    admitUploads(source.files, attachments);
    return { folderName: 'files' };
  }
  const name = posix.basename(new URL(cloneAddress(source.url)).pathname, '.git');
  if (source.ref && /^[-+]|[\s\0:~^?*[\\]|\.\./.test(source.ref)) {
    throw badRequest(`"${source.ref}" is not the name of a branch, tag or commit.`);
  }
  return { folderName: /^\w[\w.-]{0,99}$/.test(name) ? name : 'repository' };
}

export function originOf({ source, home }: Pick<SandboxRecord, 'source' | 'home'>): string {
  if (source.kind === 'folder') return home;
  if (source.kind === 'files') return plural(source.files.length, 'uploaded file');
  return cloneAddress(source.url) + (source.ref ? ` at ${source.ref}` : '');
}
