import type { Stats } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import { badRequest } from '../../node/errors.ts';
import { joinPaths, splitPaths } from '../git/run.ts';
import { hasDisabledFilter } from './git-config.ts';
import type { Repository, RunGit } from './repository.ts';

const STATUS = ['status', '--porcelain', '-z', '--untracked-files=all', '--no-renames'];
/** To look inside a submodule, git would run under that one's configuration. */
const NOT_INTO_SUBMODULES = '--ignore-submodules=dirty';

export const SUBMODULE_MODE = '160000';
export const UPDATE_INDEX = ['update-index', '--add', '--remove', '--replace', '-z', '--stdin'];
export const REMOVE_FROM_INDEX = ['update-index', '--force-remove', '-z', '--stdin'];
const GONE = /^[ AMT]D/;

// A name that is not UTF-8 must go back to git byte for byte.
const bytesOf = (text: string) => Buffer.from(text, 'latin1');

const CACHED_STAT = /([^\0]+)\0 +ctime: (.*)\n +mtime: (.*)\n.*\n.*\n +size: (\d+).*\n/g;

const formatTime = (nanoseconds: bigint) =>
  `${nanoseconds / 1_000_000_000n}:${nanoseconds % 1_000_000_000n}`;

/**
 * git reads a file that was written in the same second as the index, as in a fresh
 * worktree. With its clean filter disabled it then differs, so the exact times and size decide.
 */
async function excludeUntouched({ top, config }: Repository, run: RunGit, entries: string[]) {
  const modified = new Set(entries.flatMap((entry) => (entry[1] === 'M' ? entry.slice(3) : [])));
  if (modified.size === 0 || !hasDisabledFilter(config)) return entries;
  const listing = (await run(['ls-files', '--debug', '-z'])).toString('latin1');
  const untouched = new Set<string>();
  for (const [, path = '', ctime, mtime, size] of listing.matchAll(CACHED_STAT)) {
    // Whole seconds are too coarse to decide by.
    if (!modified.has(path) || mtime?.endsWith(':0')) continue;
    const stats = await lstat(join(top, bytesOf(path).toString()), { bigint: true }).catch(
      () => undefined,
    );
    const actual =
      stats && `${formatTime(stats.ctimeNs)} ${formatTime(stats.mtimeNs)} ${stats.size}`;
    if (actual === `${ctime} ${mtime} ${size}`) untouched.add(path);
  }
  return entries.flatMap((entry) => {
    if (!untouched.has(entry.slice(3))) return entry;
    return entry.startsWith(' ') ? [] : `${entry[0]} ${entry.slice(2)}`;
  });
}

/** One `XY path` entry for each uncommitted path, decoded as Latin-1. Not those inside submodules. */
export async function readStatus(
  repository: Repository,
  { run = repository.look, args = [] }: { run?: RunGit; args?: string[] } = {},
): Promise<string[]> {
  const output = await run([...STATUS, NOT_INTO_SUBMODULES, ...args]);
  return excludeUntouched(repository, run, splitPaths(output.toString('latin1')));
}

export const getStatusPath = (entry: string): string => bytesOf(entry.slice(3)).toString();

/** Where the disk differs from the index. A repository inside this one ends in a slash. */
async function unstagedPaths(repository: Repository, run: RunGit) {
  const entries = (await readStatus(repository, { run })).filter(
    (entry) => entry[1] !== ' ' && !entry.endsWith('/'),
  );
  if (entries.length > LIMITS.changedFiles) {
    throw badRequest(
      `${entries.length} files are uncommitted, and at most ${LIMITS.changedFiles} can be compared. Add generated folders to .gitignore.`,
    );
  }
  const pathOf = (entry: string) => entry.slice(3);
  return {
    gone: entries.filter((entry) => GONE.test(entry)).map(pathOf),
    others: entries.filter((entry) => !GONE.test(entry)).map(pathOf),
  };
}

/** A huge file is not read. What stands in for it is binary, and changes when the file does. */
async function stageStandIn(run: RunGit, path: string, stats: Stats): Promise<string> {
  const input = `\0${stats.size} ${stats.mtimeMs}`;
  const blob = (await run(['hash-object', '-w', '--stdin'], { input })).toString().trim();
  const entry = `${stats.mode & 0o100 ? '100755' : '100644'} ${blob}\t${path}\0`;
  await run(['update-index', '--replace', '-z', '--index-info'], { input: bytesOf(entry) });
  return blob;
}

/** Brings a copy of the index up to the disk. Returns the true size for each stand-in's blob. */
export async function stageEverything(repository: Repository, run: RunGit) {
  const { top } = repository;
  const { gone, others } = await unstagedPaths(repository, run);
  if (gone.length > 0) await run(REMOVE_FROM_INDEX, { input: bytesOf(joinPaths(gone)) });
  const stats = await Promise.all(
    others.map((path) => lstat(join(top, bytesOf(path).toString())).catch(() => undefined)),
  );
  const sizes = new Map<string, number>();
  const ordinary: string[] = [];
  for (const [index, path] of others.entries()) {
    const file = stats[index];
    if (!file?.isFile() || file.size <= LIMITS.diffedFileBytes) ordinary.push(path);
    else sizes.set(await stageStandIn(run, path, file), file.size);
  }
  if (ordinary.length > 0) await run(UPDATE_INDEX, { input: bytesOf(joinPaths(ordinary)) });
  return sizes;
}
