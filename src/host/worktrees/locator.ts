import { existsSync } from 'node:fs';
import { projectOf, worktreeOf } from '../../core/folder-label.ts';
import { isInside } from '../../node/paths.ts';
import { projectRootOf } from '../folders/repository.ts';
import { upFrom } from '../folders/resolve.ts';
import { findLinkedWorktree, isCheckout } from './checkout-state.ts';
import { createExternalRow, type WorktreeRow, type WorktreeStore } from './store.ts';

/** A session's row is rebuilt on every event, so its location is read from disk at most this often. */
const CACHE_MS = 2000;

/** False if the user has since put an unrelated repository or directory at the row's path. */
function isCurrent({ path, project, origin, removedAt }: WorktreeRow): boolean {
  if (origin === 'hook-directory' || !existsSync(path)) return true;
  if (isCheckout(path)) return projectRootOf(path) === project;
  return origin !== 'external' || removedAt !== null || isInside(project, path);
}

/** Whether nothing, or only a plain directory, is at the path of a git worktree. */
export function isRemoved({ path, project, origin, name }: WorktreeRow): boolean {
  if (origin === 'hook-directory' || isCheckout(path)) return false;
  // With a name, the project can also be a bare repository.
  return name ? existsSync(project) : isCheckout(project);
}

/** Finds the worktree that a path belongs to, whoever created it and wherever it lies. */
export class WorktreeLocator {
  readonly #store: WorktreeStore;
  readonly #cache = new Map<string, WorktreeRow | undefined>();
  #cacheVersion = '';

  constructor(store: WorktreeStore) {
    this.#store = store;
  }

  /** The innermost worktree that contains `cwd`, also if it is removed. The row may be unsaved. */
  find(cwd: string): WorktreeRow | undefined {
    if (!cwd) return undefined;
    const linked = findLinkedWorktree(cwd);
    const conventionalPath = worktreeOf(cwd);
    for (const path of upFrom(cwd)) {
      const row = this.#store.get(path);
      if (row && isCurrent(row)) return row;
      if (path === linked?.path) return createExternalRow(linked);
      if (path === conventionalPath) return createExternalRow({ path, project: projectOf(path) });
    }
    return undefined;
  }

  /** For display only. */
  findCached(cwd: string): WorktreeRow | undefined {
    const version = `${this.#store.version} ${Math.floor(Date.now() / CACHE_MS)}`;
    if (version !== this.#cacheVersion) this.#cache.clear();
    this.#cacheVersion = version;
    return this.#cache.getOrInsertComputed(cwd, () => this.find(cwd));
  }
}
