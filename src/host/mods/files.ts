import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { mkdir, opendir, readFile, realpath, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import type { ModSource } from '../../contract/mods.ts';
import { badRequest } from '../../node/errors.ts';
import { isInside } from '../../node/paths.ts';
import { decodeUtf8 } from '../../node/utf8.ts';

export interface File {
  /** Relative, with forward slashes. */
  path: string;
  content: Buffer;
  isProgram?: boolean;
}

/** No part of the mod. Claude Code writes the last, for editors. */
export const LEFT_OUT = /(^|\/)(\.git|node_modules|\.DS_Store|\.claude-plugin\/types)(\/|$)/i;
const MUST_BE_TEXT = /\.([cm]?[jt]sx?|json|md|sh|py)$/i;
const PATH_CHARACTERS = 300;

/** Why a mod cannot have a file of this name, on any system. */
export function pathProblem(path: string): string | undefined {
  const isOdd = (part: string) => /^$|[. ]$|[\\:*?"<>|\p{C}]/u.test(part);
  if (path.length <= PATH_CHARACTERS && !path.split('/').some(isOdd) && !LEFT_OUT.test(path)) {
    return undefined;
  }
  return `A mod cannot have a file named ${JSON.stringify(path.slice(0, PATH_CHARACTERS))}.`;
}

function assertSize(count: number, bytes: number, path: string): void {
  if (count > LIMITS.modFiles) throw badRequest(`A mod can have at most ${LIMITS.modFiles} files.`);
  if (bytes <= LIMITS.modBytes) return;
  throw badRequest(`With ${path}, the mod is over the limit of ${LIMITS.modBytes / 2 ** 20} MB.`);
}

/** Checks names and sizes, and drops the byte order marks that Claude Code cannot read. */
export function tidy(files: File[]): File[] {
  const folded = (path: string) => path.normalize().toLowerCase();
  const seen: string[] = [];
  let bytes = 0;
  const tidied = files.map((file) => {
    const { path, content } = file;
    bytes += content.length;
    assertSize(files.length, bytes, path);
    const problem = pathProblem(path);
    if (problem) throw badRequest(problem);
    // On a disk that ignores case, one would replace the other.
    const own = `${folded(path)}/`;
    if (seen.some((other) => other.startsWith(own) || own.startsWith(other))) {
      throw badRequest(`${path} has the name of another of the mod's files or folders.`);
    }
    seen.push(own);
    if (!MUST_BE_TEXT.test(path)) return file;
    return { ...file, content: Buffer.from(decodeUtf8(content, path)) };
  });
  return tidied.sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** A link to a file of the mod becomes a copy. Any other could bring the user's files along. */
export async function readFiles(given: string): Promise<File[]> {
  const root = await realpath(given);
  const files: File[] = [];
  let bytes = 0;
  let folders = 0;
  async function walk(prefix: string): Promise<void> {
    assertSize(folders++, bytes, prefix);
    for await (const entry of await opendir(join(root, prefix))) {
      const path = prefix + entry.name;
      if (LEFT_OUT.test(path)) continue;
      if (entry.isDirectory()) {
        await walk(`${path}/`);
        continue;
      }
      const real = await realpath(join(root, path)).catch(() => undefined);
      if (!real || !isInside(root, real)) throw badRequest(`${path} is a link out of the mod.`);
      const stats = await stat(real);
      if (!stats.isFile()) throw badRequest(`${path} is not a plain file.`);
      bytes += stats.size;
      assertSize(files.length + 1, bytes, path);
      files.push({ path, content: await readFile(real), isProgram: (stats.mode & 0o100) > 0 });
    }
  }
  await walk('');
  return tidy(files);
}

export async function writeFiles(folder: string, files: File[]): Promise<void> {
  for (const { path, content, isProgram } of files) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content, { mode: isProgram ? 0o700 : 0o600 });
  }
}

export function shown(files: File[]): ModSource {
  const hash = createHash('sha256');
  for (const { path, content, isProgram = false } of files) {
    hash.update(JSON.stringify([path, content.length, isProgram])).update(content);
  }
  return {
    hash: hash.digest('hex'),
    files: files.map(({ path, content }) => ({
      path,
      bytes: content.length,
      text: isUtf8(content) ? content.toString() : null,
    })),
  };
}

/** A null text removes the file. */
export function withChanges(files: File[], changes: Record<string, string | null>): File[] {
  const written = Object.entries(changes).flatMap(([path, text]) => {
    const old = files.find((file) => file.path === path);
    return text === null ? [] : { ...old, path, content: Buffer.from(text) };
  });
  return tidy([...files.filter(({ path }) => !Object.hasOwn(changes, path)), ...written]);
}
