import { existsSync, type Stats } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, posix } from 'node:path';
import type { ChangedFile } from '../../contract/changed-file.ts';
import { LIMITS } from '../../contract/limits.ts';
import { badRequest } from '../../node/errors.ts';
import { statOf } from '../../node/files.ts';
import { isInside, truePath } from '../../node/paths.ts';
import { Turns } from '../../node/turns.ts';
import { resolveFolder } from '../folders/resolve.ts';
import { CHANGED_FILES_FORMAT, parseChangedFiles } from '../git/changed-files.ts';
import { type GitOptions, joinPaths, splitPaths } from '../git/run.ts';
import { createDirectoryTest, getLeftOutVersion } from './file-versions.ts';
import { type PermissionTable, updatePermissionTable } from './permissions.ts';
import { seedFromRepository } from './seed.ts';
import type { SnapshotStore } from './store.ts';
import { type Known, type Survey, surveyFolder, TooLarge } from './survey.ts';

/** Past this many files, one pack takes a tenth of the disk that a file for each would. */
const PACK_FROM = 200;
/** How long a folder that was too large is not looked at again, unless its `.gitignore` changes. */
const REFUSAL_MS = 5 * 60_000;
/** A tree that was handed out this recently may still be in use. */
const IN_USE_MS = 10 * 60_000;

export const HOME_DIRECTORY_ERROR =
  'Ropewalk takes no snapshots of your home directory, which holds your keys and unrelated files. Work in a project directory to have them.';

export interface Snapshot {
  tree: string;
  permissions: PermissionTable;
  /** Relative paths, submodules included. */
  nestedRepositories: string[];
}

/** The snapshots of one folder: git trees, with paths relative to it. */
export class FolderSnapshots {
  readonly folder: string;
  readonly store: SnapshotStore;
  readonly #maxBytes: () => number;
  readonly #onGrowth: () => void;
  readonly #turns = new Turns();
  /** A snapshot that has yet to begin serves all who ask meanwhile. */
  #next: Promise<Snapshot> | undefined;
  /** What the directory's index holds. */
  #last: Snapshot | undefined;
  #takenAt = 0;
  #refusal: { error: Error; until: number; circumstances: string } | undefined;

  constructor(folder: string, store: SnapshotStore, maxBytes: () => number, onGrowth: () => void) {
    this.folder = folder;
    this.store = store;
    this.#maxBytes = maxBytes;
    this.#onGrowth = onGrowth;
  }

  get treeInUse(): string | undefined {
    return Date.now() - this.#takenAt < IN_USE_MS ? this.#last?.tree : undefined;
  }

  assertAllowed(): void {
    if (isInside(resolveFolder(this.folder), truePath(homedir())))
      throw badRequest(HOME_DIRECTORY_ERROR);
  }

  /** Any git command, on the store and this folder's index. */
  git(args: string[], options: Partial<GitOptions> = {}): Promise<Buffer> {
    const own = { GIT_WORK_TREE: this.folder, GIT_INDEX_FILE: this.store.indexOf(this.folder) };
    return this.store.git(args, { cwd: this.folder, ...options, env: { ...own, ...options.env } });
  }

  /** The directory as it is now. Only what changed since the last snapshot is read. */
  takeSnapshot(): Promise<Snapshot> {
    this.#next ??= this.#turns.take(async () => {
      this.#next = undefined;
      this.assertAllowed();
      using _lease = await this.store.acquire();
      return await this.#takeUnlessRefused();
    });
    return this.#next;
  }

  async take(): Promise<string> {
    return (await this.takeSnapshot()).tree;
  }

  async changes(from: string, to: string, { renames = false } = {}): Promise<ChangedFile[]> {
    if (from === to) return [];
    const detection = renames ? '--find-renames' : '--no-renames';
    const output = await this.git([
      'diff-tree',
      '-r',
      detection,
      ...CHANGED_FILES_FORMAT,
      from,
      to,
    ]);
    return parseChangedFiles(output.toString());
  }

  async #takeUnlessRefused(): Promise<Snapshot> {
    const circumstances = `${this.#maxBytes()} ${statOf(join(this.folder, '.gitignore'))?.mtimeMs}`;
    const refusal = this.#refusal;
    if (refusal?.circumstances === circumstances && Date.now() < refusal.until) throw refusal.error;
    try {
      // A file can change or vanish while git reads it.
      return await this.#take().catch((error: unknown) => {
        if (error instanceof TooLarge) throw error;
        return this.#take();
      });
    } catch (cause) {
      if (!(cause instanceof TooLarge)) throw cause;
      const error = badRequest(cause.message);
      this.#refusal = { error, until: Date.now() + REFUSAL_MS, circumstances };
      throw error;
    }
  }

  async #take(): Promise<Snapshot> {
    const index = this.store.indexOf(this.folder);
    // Only a host that was killed leaves one.
    await rm(`${index}.lock`, { force: true });
    const hasIndex = existsSync(index);
    const known = this.#known(hasIndex);
    const survey = await surveyFolder(this.folder, this.store, known, this.#maxBytes());
    const isSame = hasIndex && survey.changed.size + survey.gone.length === 0;
    const last = hasIndex ? this.#last : undefined;
    // Should this fail half-way, the index no longer matches the last tree.
    this.#last = undefined;
    const { listed, changed, gone, nestedRepositories } = survey;
    const [tree, permissions] = await Promise.all([
      isSame && last ? last.tree : this.#write(survey, !last),
      updatePermissionTable(last?.permissions, this.folder, last ? changed.keys() : listed, gone),
    ]);
    this.#last = { tree, permissions, nestedRepositories };
    this.#takenAt = Date.now();
    if (!isSame) this.#onGrowth();
    return this.#last;
  }

  async #known(hasIndex: boolean): Promise<Known> {
    if (!hasIndex) return { paths: new Set(), touched: new Set() };
    const read = async (...args: string[]) => new Set(splitPaths(String(await this.git(args))));
    const [paths, touched] = await Promise.all([
      read('ls-files', '-z'),
      read('diff-files', '--name-only', '-z'),
    ]);
    return { paths, touched };
  }

  async #write({ changed, gone }: Survey, isFirst: boolean): Promise<string> {
    const signal = AbortSignal.timeout(LIMITS.snapshotSeconds * 1000);
    const update = async (args: string[], lines: string[], config: string[] = []) => {
      if (lines.length === 0) return;
      const input = joinPaths(lines);
      await this.git([...config, 'update-index', '-z', ...args], { input, signal }).catch(
        (error: unknown) => {
          throw signal.aborted
            ? new TooLarge(`reading it takes more than ${LIMITS.snapshotSeconds} seconds`)
            : error;
        },
      );
    };
    const { kept, leftOut } = this.#sort(changed);
    const isMany = kept.length > PACK_FROM;
    const seeded =
      isMany && isFirst ? await seedFromRepository(this.folder, this.store, kept, signal) : 0;
    // Packing as it goes is slow for content that the store has already.
    const packed = isMany && seeded < kept.length / 2 ? ['-c', 'core.bigFileThreshold=1'] : [];
    await update(['--force-remove', '--stdin'], gone);
    await update(['--add', '--remove', '--replace', '--stdin'], kept, packed);
    await update(['--add', '--replace', '--index-info'], leftOut);
    return String(await this.git(['write-tree'])).trim();
  }

  /** A file that cannot be kept gets an entry with no content, so that a rewind leaves it alone. */
  #sort(changed: Map<string, Stats>): { kept: string[]; leftOut: string[] } {
    const kept: string[] = [];
    const leftOut: string[] = [];
    // A repository's index can still list files behind what has become a symlink.
    const isDirectory = createDirectoryTest(this.folder);
    for (const [path, stats] of changed) {
      if (!isDirectory(posix.dirname(path))) continue;
      const placeholder = getLeftOutVersion(join(this.folder, path), stats);
      if (placeholder) leftOut.push(`${placeholder.mode} ${placeholder.blob}\t${path}`);
      else kept.push(path);
    }
    return { kept, leftOut };
  }
}
