import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { attachmentProblem, LIMITS } from '../contract/limits.ts';
import { isCredentialPath } from '../core/credential-paths.ts';
import { api } from './api.ts';
import { inert } from './io.ts';

/** `path` is where it is to lie. */
export function* filesIn(
  file: string,
  path: string,
  problemOf = attachmentProblem,
): Generator<{ file: string; path: string }> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats?.isFile()) {
    const problem = problemOf(file, stats.size);
    if (problem) throw new Error(problem);
    return yield { file, path };
  }
  if (!stats?.isDirectory()) throw new Error(`There is no file or folder ${file} to upload.`);
  for (const entry of readdirSync(file, { withFileTypes: true })) {
    const inner = join(file, entry.name);
    // A link may lead anywhere, and `.git` may hold credentials.
    const isIncluded = entry.name !== '.git' && (entry.isFile() || entry.isDirectory());
    const innerPath = `${path}/${entry.name}`;
    if (!isIncluded) process.stderr.write(`${inert(inner)} is left out.\n`);
    else if (entry.isFile() && isCredentialPath(innerPath)) {
      process.stderr.write(
        `${inert(inner)} is left out: it may hold credentials. To upload it, name it.\n`,
      );
    } else yield* filesIn(inner, innerPath, problemOf);
  }
}

/** Uploads files and folders for a sandbox to start from, once all are known to be within the limits. */
export async function uploadAll(given: string[], host: string | undefined) {
  const found = [];
  for (const each of given) {
    for (const one of filesIn(each, basename(resolve(each)))) {
      if (found.push(one) <= LIMITS.sandboxUploads) continue;
      throw new Error(
        `At most ${LIMITS.sandboxUploads} files can be uploaded. For a copy of a larger folder, use --cwd.`,
      );
    }
  }
  const files = [];
  for (const { file, path } of found) {
    const { id } = await api.messages.upload({
      host,
      name: basename(file),
      mediaType: 'application/octet-stream',
      base64: readFileSync(file, 'base64'),
    });
    files.push({ attachmentId: id, path });
  }
  return files;
}
