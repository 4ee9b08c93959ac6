// Which files a snapshot covers: all that git would not ignore.
import { join, relative, sep } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import { isInside } from '../../node/paths.ts';
import { checkoutTopOf } from '../folders/repository.ts';
import { git, OutputTooLong, splitPaths } from '../git/run.ts';
import { privateFolders } from '../transcripts/locate.ts';
import { listAncestors } from './file-versions.ts';
import type { SnapshotStore } from './store.ts';

const MAX_LISTING_BYTES = LIMITS.snapshotFiles * 250;

/** Rewinding must never reach other sessions' worktrees, transcripts or Ropewalk's own state. */
function offLimits(folder: string): string[] {
  const inside = privateFolders()
    .filter((path) => path !== folder && isInside(folder, path))
    .map((path) => relative(folder, path));
  return [
    ':(exclude,glob)**/.claude/worktrees/**',
    ...inside.map((path) => `:(exclude,literal)${path.replaceAll(sep, '/')}`),
  ];
}

/** A repository can ignore a whole folder, as one of dotfiles does most of a home. */
async function isPartOfRepository(cwd: string): Promise<boolean> {
  const top = checkoutTopOf(cwd);
  if (top === undefined || top === cwd) return top === cwd;
  return (await git(['check-ignore', '.'], { cwd, accept: [1] })) === '';
}

/** Runs `git ls-files` by the repository's ignore rules, or in a plain directory by the store's. */
async function listFiles(
  directory: string,
  store: SnapshotStore,
  flags: string[],
  signal: AbortSignal,
): Promise<string[]> {
  const args = ['ls-files', '-z', '--exclude-standard', ...flags, '--', ...offLimits(directory)];
  const options = { cwd: directory, signal, maxBytes: MAX_LISTING_BYTES };
  try {
    if (await isPartOfRepository(directory)) return splitPaths(await git(args, options));
  } catch (error) {
    // A repository that git refuses to open, such as another user's, is a plain directory here.
    if (signal.aborted || error instanceof OutputTooLong) throw error;
  }
  const env = { GIT_WORK_TREE: directory, GIT_INDEX_FILE: join(store.gitDir, 'no-index') };
  return splitPaths((await store.git(args, { ...options, env })).toString());
}

/** Relative paths. A repository inside the directory is one entry, to be listed in its turn. */
export const listFolder = (directory: string, store: SnapshotStore, signal: AbortSignal) =>
  listFiles(directory, store, ['--cached', '--others'], signal);

const MAX_IGNORED_ENTRIES = 2000;

/** A directory that is ignored whole is one entry. The shortest paths come first. */
export async function listIgnoredEntries(directory: string, store: SnapshotStore) {
  const signal = AbortSignal.timeout(LIMITS.snapshotListingSeconds * 1000);
  const flags = ['--others', '--ignored', '--directory'];
  // The snapshot itself says what is wrong with the directory.
  const entries = await listFiles(directory, store, flags, signal).catch(() => []);
  // git also lists a directory that is not ignored, if all that it holds is.
  const parents = new Set(entries.flatMap(listAncestors));
  return entries
    .map((path) => path.replace(/\/$/, ''))
    .filter((path) => !parents.has(path))
    .sort((a, b) => a.length - b.length)
    .slice(0, MAX_IGNORED_ENTRIES);
}
