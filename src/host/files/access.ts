import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { badRequest, forbidden } from '../../node/errors.ts';
import { isMissing } from '../../node/files.ts';
import { isInside, paths } from '../../node/paths.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { usedFiles } from './used-files.ts';

const MOST_LINKS = 40;

/** Where a path leads through its symlinks, even if nothing is there. */
export async function destination(path: string, links = 0): Promise<string> {
  if (links > MOST_LINKS) throw badRequest(`${path} is a link that leads in a circle.`);
  try {
    return await realpath(path);
  } catch (error) {
    if (!isMissing(error) || dirname(path) === path) throw error;
  }
  const folder = await destination(dirname(path), links);
  const end = join(folder, basename(path));
  const target = await readlink(end).catch(() => undefined);
  return target === undefined ? end : destination(resolve(folder, target), links + 1);
}

interface Place {
  /** With no symlink in it. */
  real: string;
  isInFolders: boolean;
}

async function locate({ record }: SessionRunner, path: string): Promise<Place> {
  const [real, secrets, folders] = await Promise.all([
    destination(resolve(record.cwd, path)),
    realpath(paths.private),
    Promise.all([record.cwd, ...record.extraDirs].map((folder) => destination(folder))),
  ]);
  if (isInside(secrets, real)) throw forbidden("Ropewalk's private state is never shown.");
  return { real, isInFolders: folders.some((folder) => isInside(folder, real)) };
}

const outside = (path: string) =>
  forbidden(`${path} leads outside this session's folders. Add its folder to the session.`);

/** For listing and saving. */
export async function inFolders(session: SessionRunner, path: string): Promise<string> {
  const { real, isInFolders } = await locate(session, path);
  if (!isInFolders) throw outside(path);
  return real;
}

/** For reading: also the session's attachments, and what its own tools read or wrote elsewhere. */
export async function inReach(session: SessionRunner, path: string): Promise<Place> {
  const place = await locate(session, path);
  if (place.isInFolders) return place;
  if ((await usedFiles(session)).has(resolve(session.record.cwd, path))) return place;
  throw outside(path);
}
