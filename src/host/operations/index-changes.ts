// The part of a file transaction that changes the user's git index.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { conflict } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { hasDisabledFilter } from '../changes/git-config.ts';
import { findRepository, type Repository } from '../changes/repository.ts';
import { getStatusPath, readStatus, SUBMODULE_MODE } from '../changes/working-tree.ts';
import { checkoutTopOf } from '../folders/repository.ts';
import { REBASE_DIRECTORIES } from '../git/head.ts';
import { git, joinPaths, settingsIn, splitPaths } from '../git/run.ts';
import {
  type FileVersion,
  formatIndexInfo,
  isSameVersion,
  toFileVersion,
  type VersionChange,
} from '../snapshots/file-versions.ts';

const STATUS = ['status', '--porcelain=v2', '-z', '--untracked-files=no', '--no-renames'];
const STAGED_ENTRY = /^1 [^.]. N\S+ (\d+) (\d+) \d+ (\w+) (\w+) (.*)$/s;

const UNFINISHED_STATE_FILES = [
  'MERGE_HEAD',
  'CHERRY_PICK_HEAD',
  'REVERT_HEAD',
  ...REBASE_DIRECTORIES,
];

/**
 * Unstages those of `changes` that are staged as they are on disk, or as a rename. Otherwise the
 * next `git commit` would commit what was taken back. Other staged content has no copy, and stays.
 */
export async function planUnstaging(
  directory: string,
  changes: VersionChange[],
): Promise<VersionChange[]> {
  // A repository that git refuses to open, such as another user's, is a plain directory here.
  const repository =
    changes[0] && checkoutTopOf(directory) && (await findRepository(directory).catch(() => {}));
  // During a merge, HEAD's version in the index would resolve a conflict and drop the other side.
  if (
    !repository ||
    UNFINISHED_STATE_FILES.some((name) => existsSync(join(repository.gitDir, name)))
  )
    return [];
  const output = await repository.look([...STATUS, '--ignore-submodules=all']);
  const staged = splitPaths(String(output)).flatMap((entry) => {
    const [, headMode, indexMode, headBlob, indexBlob, path] = STAGED_ENTRY.exec(entry) ?? [];
    if (!path?.startsWith(repository.prefix)) return [];
    return {
      path: path.slice(repository.prefix.length),
      before: toFileVersion(indexMode, indexBlob),
      after: toFileVersion(headMode, headBlob),
    };
  });
  const deletedBlobs = new Set(staged.flatMap(({ before, after }) => (before ? [] : after?.blob)));
  const paths = new Set(changes.map(({ path }) => path));
  const affected = staged.filter(({ path }) => paths.has(path));
  const status = affected[0] ? await readStatus(repository) : [];
  const asOnDisk = new Set(status.filter((entry) => entry[1] === ' ').map(getStatusPath));
  return affected.filter(({ path, before, after }) => {
    const isRename = !after && deletedBlobs.has(before?.blob);
    return isRename || asOnDisk.has(repository.prefix + path);
  });
}

/** By their paths from the top. */
export async function listIndexEntries({ look }: Repository): Promise<Map<string, FileVersion>> {
  const records = String(await look(['ls-files', '--stage', '-z'])).matchAll(
    /(\d+) (\w+) \d\t([^\0]+)/g,
  );
  return new Map(records.map(([, mode = '', blob = '', path = '']) => [path, { mode, blob }]));
}

/** Those whose `before` the index has now, and whose `after` the repository still has. */
export async function selectApplicable(repository: Repository, changes: VersionChange[]) {
  const blobs = changes.flatMap(({ after }) => after?.blob ?? []);
  const [entries, existing] = await Promise.all([
    listIndexEntries(repository),
    repository.look(['cat-file', '--batch-check=%(objectname)'], { input: blobs.join('\n') }),
  ]);
  const existingBlobs = new Set(String(existing).split('\n'));
  return changes.filter(
    ({ path, before, after }) =>
      isSameVersion(entries.get(repository.prefix + path) ?? null, before) &&
      !isSameVersion(before, after) &&
      (!after || after.mode === SUBMODULE_MODE || existingBlobs.has(after.blob)),
  );
}

export async function assertIndexUnlocked(directory: string): Promise<void> {
  const repository = await findRepository(directory);
  const lockPath = repository && join(repository.gitDir, 'index.lock');
  if (lockPath && existsSync(lockPath)) {
    throw conflict(`Another git process holds ${lockPath}. If none runs, delete that file.`);
  }
}

/** Leaves alone an entry that has changed since `changes` were planned. */
export async function applyIndexChanges(directory: string, changes: VersionChange[]) {
  const repository = changes[0] && (await findRepository(directory));
  if (repository) await writeIndexEntries(repository, changes);
}

export async function writeIndexEntries(repository: Repository, changes: VersionChange[]) {
  const lines = (await selectApplicable(repository, changes)).map(({ path, before, after }) => {
    const entry = after ? `${after.mode} ${after.blob}` : `0 ${before?.blob}`;
    return `${entry}\t${repository.prefix}${path}`;
  });
  if (lines.length === 0) return;
  await repository.look(['update-index', '--replace', '-z', '--index-info'], {
    input: joinPaths(lines),
  });
}

const REFRESH_TIMEOUT_MS = 30_000;

/** Records the files' current times in the index, with the user's filters. Never rejects. */
export async function refreshIndex(cwd: string, env?: NodeJS.ProcessEnv): Promise<void> {
  const args = ['update-index', '-q', '--ignore-submodules', '--unmerged', '--refresh'];
  const signal = AbortSignal.timeout(REFRESH_TIMEOUT_MS);
  await git(args, { cwd, env, signal }).catch(logFailure(`Refreshing the index of ${cwd}`));
}

/**
 * The Changes pane runs no custom filter, so it takes a file that has one for modified unless the
 * index has its exact times. Call this after writing or moving files. Never rejects.
 */
export async function refreshFilteredEntries(directory: string): Promise<void> {
  try {
    const settings = checkoutTopOf(directory) ? await settingsIn(directory) : [];
    const repository = hasDisabledFilter(new Map(settings)) && (await findRepository(directory));
    if (!repository) return;
    const modified = (await readStatus(repository)).filter((entry) => entry[1] === 'M');
    if (modified.length === 0) return;
    // git compares whole seconds, and would keep older times. Entering a path again clears them.
    const entries = await listIndexEntries(repository);
    const input = formatIndexInfo(
      modified.map(getStatusPath).map((path) => [path, entries.get(path) ?? null]),
    );
    await repository.look(['update-index', '-z', '--index-info'], { input });
    await refreshIndex(directory);
  } catch (error) {
    logFailure(`Refreshing the index of ${directory}`)(error);
  }
}
