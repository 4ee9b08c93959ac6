// Notices changes that no session event reports, such as those made in a terminal.
import { type FSWatcher, watch } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { LIMITS } from '../../contract/limits.ts';
import { notFound } from '../../node/errors.ts';
import { statOf } from '../../node/files.ts';
import { isInside, paths } from '../../node/paths.ts';
import { platform } from '../../node/platform/index.ts';
import { Wakeup } from '../../node/wakeup.ts';
import { joinPaths, splitPaths } from '../git/run.ts';
import { findRepository, type Repository } from './repository.ts';

const THROTTLE_MS = 500;
const MAX_PENDING_PATHS = 10_000;
/** Skipped without asking git, since a directory that is no repository has no ignore rules. */
const SKIPPED_PATH =
  /(^|[\\/])(\.git|node_modules|\.venv|__pycache__|\.claude[\\/]worktrees)([\\/]|$)/;
const GIT_STATE_FILE = /^(HEAD|index|packed-refs|config)$/;

class WorkspaceWatcher implements Disposable {
  readonly #root: string;
  readonly #repository: Repository | undefined;
  readonly #watchers = new Map<string, FSWatcher>();
  readonly #wakeup = new Wakeup();
  #pendingPaths = new Set<string>();
  #isChanged = false;
  #pollTimer: NodeJS.Timeout | undefined;

  constructor(root: string, repository: Repository | undefined) {
    this.#root = root;
    this.#repository = repository;
  }

  watchHead(): void {
    if (!this.#repository) return;
    this.#watch(this.#repository.gitDir, false, (name) => name === 'HEAD' && this.#markChanged());
  }

  async watchAll(): Promise<void> {
    if (this.#repository) {
      const { gitDir, objects } = this.#repository;
      const commonDirectory = dirname(objects);
      for (const directory of new Set([gitDir, commonDirectory])) {
        this.#watch(directory, false, (name) => GIT_STATE_FILE.test(name) && this.#markChanged());
      }
      // Branches named with a slash are in subdirectories, which a commit's new index makes up for.
      for (const name of ['refs/heads', 'refs/remotes/origin', 'reftable']) {
        this.#watch(join(commonDirectory, name), false, () => this.#markChanged());
      }
    }
    await this.#watchTrees([this.#root]);
  }

  /** Resolves once git's state, or a file that is not ignored, has changed. */
  async waitForChange(signal: AbortSignal | undefined): Promise<void> {
    while (!signal?.aborted) {
      await this.#wakeup.until(() => this.#isChanged || this.#pendingPaths.size > 0, signal);
      await delay(THROTTLE_MS);
      const [isChanged, pendingPaths] = [this.#isChanged, [...this.#pendingPaths]];
      this.#isChanged = false;
      this.#pendingPaths = new Set();
      const changedPaths = await this.#excludeIgnored(pendingPaths);
      // A directory that was replaced keeps its path, but not its watch.
      for (const path of changedPaths) this.#unwatch(path);
      if (!platform.hasRecursiveWatch)
        await this.#watchTrees(changedPaths.filter((path) => statOf(path)?.isDirectory()));
      if (isChanged || changedPaths.length > 0) return;
    }
  }

  [Symbol.dispose](): void {
    clearInterval(this.#pollTimer);
    for (const watcher of this.#watchers.values()) watcher.close();
  }

  #markChanged(): void {
    this.#isChanged = true;
    this.#wakeup.notify();
  }

  #startPolling(): void {
    this.#pollTimer ??= setInterval(() => this.#markChanged(), LIMITS.workspacePollSeconds * 1000);
  }

  #watch(directory: string, recursive: boolean, onChange: (name: string) => void): void {
    try {
      const watcher = watch(directory, { recursive }, (_, name) => onChange(name ?? ''));
      this.#watchers.set(
        directory,
        watcher.on('error', () => this.#startPolling()),
      );
    } catch {
      // If it exists, the system's limit on watches is reached, or it cannot be read.
      if (statOf(directory)) this.#startPolling();
    }
  }

  #unwatch(directory: string): void {
    if (directory === this.#root || !this.#watchers.has(directory)) return;
    for (const [path, watcher] of this.#watchers) {
      if (!isInside(directory, path)) continue;
      watcher.close();
      this.#watchers.delete(path);
    }
  }

  /** Listing the changes writes to Ropewalk's state directory, which must not cause another listing. */
  #isSkipped(path: string): boolean {
    const isState = isInside(paths.home, path) && !isInside(paths.home, this.#root);
    return isState || SKIPPED_PATH.test(relative(this.#root, path));
  }

  #recordPath(path: string): void {
    if (this.#isSkipped(path)) return;
    if (this.#pendingPaths.size < MAX_PENDING_PATHS) this.#pendingPaths.add(path);
    else this.#isChanged = true;
    this.#wakeup.notify();
  }

  /** Breadth first, so that the limit leaves out the deepest directories. */
  async #watchTrees(roots: string[]): Promise<void> {
    for (let level = roots; level.length > 0;) {
      const children: string[] = [];
      for (const directory of level) {
        if (this.#watchers.has(directory)) continue;
        if (this.#watchers.size >= LIMITS.watchedDirectories) return this.#startPolling();
        this.#watch(directory, platform.hasRecursiveWatch, (name) =>
          this.#recordPath(join(directory, name)),
        );
        if (platform.hasRecursiveWatch) return;
        for (const entry of await readdir(directory, { withFileTypes: true }).catch(() => [])) {
          const path = join(directory, entry.name);
          if (entry.isDirectory() && !this.#isSkipped(path)) children.push(path);
        }
      }
      level = await this.#excludeIgnored(children);
    }
  }

  async #excludeIgnored(absolutePaths: string[]): Promise<string[]> {
    const repository = this.#repository;
    if (!repository || absolutePaths.length === 0) return absolutePaths;
    // The `./` keeps a leading colon from being read as pathspec magic.
    const toName = (path: string) =>
      `./${repository.prefix}${relative(this.#root, path).replaceAll(sep, '/')}`;
    const input = joinPaths(absolutePaths.map(toName));
    // With the index, git would match each path against all of its entries, and reject one in a submodule.
    const output = await repository
      .look(['check-ignore', '--no-index', '-z', '--stdin'], { input, accept: [1] })
      .catch(() => '');
    const ignored = new Set(splitPaths(output.toString()));
    return absolutePaths.filter((path) => !ignored.has(toName(path)));
  }
}

/** Yields a rising count: once the watches are set, and then after each change. */
export async function* watchWorkspace(directory: string, headOnly: boolean, signal?: AbortSignal) {
  // A directory that git refuses to open, or that is gone, has no git state to watch.
  const repository = await findRepository(directory).catch(() => undefined);
  using watcher = new WorkspaceWatcher(directory, repository);
  if (headOnly) watcher.watchHead();
  else await watcher.watchAll();
  for (let count = 0; !signal?.aborted; count++) {
    // Its watches went with it, so the caller has to subscribe again once it is back.
    if (!statOf(directory)) throw notFound(`The directory ${directory} does not exist.`);
    yield count;
    await watcher.waitForChange(signal);
  }
}
