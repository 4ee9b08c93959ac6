import { constants, existsSync } from 'node:fs';
import { access, mkdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import type { Worktree } from '../../contract/worktrees.ts';
import { messageOf } from '../../core/format.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { errorCode } from '../../node/files.ts';
import { logFailure } from '../../node/log.ts';
import { isInside } from '../../node/paths.ts';
import { TurnsByKey } from '../../node/turns.ts';
import type { Programs } from '../changes/programs.ts';
import { branchOf } from '../folders/repository.ts';
import { headOf } from '../git/head.ts';
import type { OperationType } from '../operations/operations.ts';
import { end } from '../sessions/commands.ts';
import type { SessionRegistry } from '../sessions/registry.ts';
import type { Services } from '../sessions/services.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { getGitDirectory } from './checkout.ts';
import { isLinkedWorktree } from './checkout-state.ts';
import { describeWorktree } from './describe.ts';
import { WorktreeFactory } from './factory.ts';
import { containsRepository, deleteTree } from './file-tree.ts';
import { startSetUp } from './furnish.ts';
import { findGitDirectory, getRetainedDirectory } from './git-directory.ts';
import { hasHook } from './hooks.ts';
import { listRestorableFiles } from './inspect.ts';
import { isRemoved, WorktreeLocator } from './locator.ts';
import { createStagingPath } from './names.ts';
import {
  defineRecreation,
  planRecreation,
  type RecreationIntent,
  resolveBranch,
} from './recreation.ts';
import {
  defineRemoval,
  describeRemoval,
  listDisposablePaths,
  type RemovalIntent,
} from './removal.ts';
import { type WorktreeRow, WorktreeStore } from './store.ts';

interface RemovalOptions {
  discardIgnored?: boolean;
  ignoredHash?: string;
}

const createDenial = (reason: string) => conflict(`The worktree stays. ${reason}`);

/** Removes and recreates sessions' worktrees. Each change is a workspace operation. */
export class Worktrees {
  readonly store: WorktreeStore;
  readonly locator: WorktreeLocator;
  readonly factory: WorktreeFactory;
  readonly #services: Services;
  readonly #sessions: SessionRegistry;
  readonly #removal: OperationType<RemovalIntent>;
  readonly #recreation: OperationType<RecreationIntent>;
  readonly #locks = new TurnsByKey<string>();
  /** Worktrees that are being removed or recreated. */
  readonly #changingPaths = new Set<string>();

  constructor(services: Services, sessions: SessionRegistry, programs: Programs) {
    this.#services = services;
    this.#sessions = sessions;
    this.store = new WorktreeStore(services.db);
    this.locator = new WorktreeLocator(this.store);
    const dependencies = { store: this.store, getRunner: (id: string) => programs.runnerFor(id) };
    this.factory = new WorktreeFactory(services, dependencies);
    this.#removal = services.operations.register(defineRemoval(dependencies));
    this.#recreation = services.operations.register(defineRecreation(dependencies));
  }

  async get(session: SessionRunner): Promise<Worktree | null> {
    return this.#describe(session).catch(async (error: unknown) => {
      // It was removed while git was reading it.
      const row = this.locator.find(session.record.cwd);
      if (row && isRemoved(row)) return this.#describe(session);
      throw error;
    });
  }

  listSessions(path: string) {
    return this.#services.list
      .all()
      .filter(({ cwd, sandbox }) => !sandbox && cwd && isInside(path, cwd));
  }

  /** Remembers a worktree that someone else created, so that it can be recreated later. */
  track(cwd: string): void {
    const row = this.locator.find(cwd);
    if (row?.origin !== 'external' || !isLinkedWorktree(row.path)) return;
    const branch = branchOf(row.path);
    if (row.removedAt || this.store.get(row.path)?.branch === branch) return;
    this.#services.db.eventually(() => this.store.save({ ...row, branch }));
  }

  /** Throws if `path` is in a removed worktree, where git would act on the main checkout. */
  assertPresent(path: string): void {
    const row = this.locator.find(path);
    if (!row || !isRemoved(row)) return;
    throw badRequest(
      `The worktree ${row.path} was removed. The next message to its session brings it back.`,
    );
  }

  async remove(session: SessionRunner, options: RemovalOptions = {}): Promise<void> {
    const { record } = session;
    const row = this.locator.find(record.cwd);
    if (!row) throw badRequest('This session works in no worktree.');
    await this.#runExclusive(row.path, async () => {
      // A hash means that the user saw the worktree while it was present.
      if (options.discardIgnored && options.ignoredHash === undefined && isRemoved(row)) {
        if (await this.#deleteRetainedFiles(row)) return;
        throw conflict(`${getRetainedDirectory(row)} holds a git repository. Delete it yourself.`);
      }
      await this.#checkRemoval(session, options);
      if (session.currentView().readOnly) throw createDenial('It is in use elsewhere.');
      await end(session);
      await session.madeFiles.gather();
      let isApplied = false;
      const intent = await this.#services.operations.run(this.#removal, {
        sessionId: record.id,
        directory: row.project,
        prepare: () => this.#planRemoval(session, row, options),
        finalize: () => (isApplied = true),
      });
      // After a recovery, the conversation has been told already.
      if (isApplied && existsSync(getRetainedDirectory(row))) {
        (await session.loadConversation()).note(describeRemoval(intent.row));
      }
    });
  }

  /** For a session that is archived or deleted: removes a worktree made here, if nothing is lost. */
  async cleanUp(session: SessionRunner, alsoLeaving: string[] = []): Promise<void> {
    const row = this.locator.find(session.record.cwd);
    if (!row || row.origin === 'external' || !isLinkedWorktree(row.path)) return;
    const leavingIds = new Set([session.record.id, ...alsoLeaving]);
    if (this.listSessions(row.path).some(({ id }) => !leavingIds.has(id))) return;
    await this.remove(session).catch((error: unknown) => {
      if (errorCode(error) !== 'CONFLICT') logFailure(`Removing ${row.path}`)(error);
    });
  }

  /** Recreates the session's worktree if it was removed. Undefined if there is nothing to do. */
  recreate(session: SessionRunner): Promise<void> | undefined {
    const { cwd, sandbox } = session.record;
    const isDue = (row: WorktreeRow) =>
      isRemoved(row) || (row.removedAt !== null && isLinkedWorktree(row.path));
    const row = sandbox ? undefined : this.locator.find(cwd);
    if (!row || !(isDue(row) || this.#changingPaths.has(row.path))) return undefined;
    return this.#runExclusive(row.path, async () => {
      const current = this.locator.find(cwd);
      if (current && isDue(current)) await this.#recreate(session, current);
    });
  }

  /** Call for the directory of a session that has left the trash. */
  async deleteIfUnused(cwd: string, trashedDirectories: string[]): Promise<void> {
    const row = this.locator.find(cwd);
    if (!row) return;
    await this.#runExclusive(row.path, async () => {
      const isTrashed = trashedDirectories.some((directory) => isInside(row.path, directory));
      if (!isRemoved(row) || isTrashed || this.listSessions(row.path)[0]) return;
      if (await this.#deleteRetainedFiles(row)) this.store.delete(row.path);
    });
  }

  listRetainedDirectories(): string[] {
    return this.store.list().map((row) => getRetainedDirectory(row));
  }

  /** Deletes nothing, and returns false, if they include a repository, which may hold commits. */
  async #deleteRetainedFiles(row: WorktreeRow): Promise<boolean> {
    const directory = getRetainedDirectory(row);
    if (await containsRepository(directory)) return false;
    await deleteTree(directory);
    return true;
  }

  async #describe({ record }: SessionRunner) {
    const row = this.locator.find(record.cwd);
    const worktree = row ? await describeWorktree(row) : null;
    if (!worktree || worktree.removed) return worktree;
    const other = this.listSessions(worktree.path).find(({ id, live }) => live && id !== record.id);
    if (!other) return worktree;
    return {
      ...worktree,
      keptBecause: [...worktree.keptBecause, `"${other.title}" works in it too.`],
    };
  }

  async #checkRemoval(session: SessionRunner, { discardIgnored, ignoredHash }: RemovalOptions) {
    const worktree = await this.#describe(session);
    if (!worktree) throw badRequest('This session works in no worktree.');
    if (worktree.removed) throw badRequest('Its worktree has been removed.');
    if (worktree.keptBecause[0]) throw createDenial(worktree.keptBecause.join(' '));
    if (discardIgnored && ignoredHash !== undefined && ignoredHash !== worktree.ignoredHash) {
      throw createDenial('Its ignored files have changed since they were listed.');
    }
    for (const directory of [dirname(worktree.path), dirname(getGitDirectory(worktree.path))]) {
      await access(directory, constants.W_OK).catch(() => {
        throw createDenial(`The directory ${directory} is not writable.`);
      });
    }
    return worktree;
  }

  async #planRemoval(
    session: SessionRunner,
    row: WorktreeRow,
    options: RemovalOptions,
  ): Promise<RemovalIntent> {
    const { path, project, origin } = row;
    const checkedAt = Date.now();
    const removedAt = await headOf(path);
    const { branch, base, commitsToMerge, ignoredFiles, toolDirectories } =
      await this.#checkRemoval(session, options);
    const usesHook = origin !== 'ropewalk' && (await hasHook(project, 'WorktreeRemove'));
    if (usesHook) this.#services.trust.assert([project]);
    const discardedPaths = options.discardIgnored ? ignoredFiles : [];
    const isOwnBranch = origin !== 'external' && branch?.includes(row.name ?? basename(path));
    return {
      row: { ...row, branch, base, removedAt },
      gitDirectory: getGitDirectory(path),
      stagingPath: createStagingPath(path),
      checkedAt,
      restorableFiles: await listRestorableFiles(path),
      disposablePaths: await listDisposablePaths(path, toolDirectories, discardedPaths),
      shouldDeleteBranch: Boolean(isOwnBranch && base) && commitsToMerge === 0,
      hook: usesHook ? { cwd: project, sessionId: session.record.id } : null,
    };
  }

  async #recreate(session: SessionRunner, row: WorktreeRow): Promise<void> {
    const { path, project, name } = row;
    const { operations, trust } = this.#services;
    trust.assert([project]);
    const conversation = await session.loadConversation();
    const wasPlainDirectory = isRemoved(row) && existsSync(path);
    // A hook would fail on, or replace, what is left of the worktree.
    const hasRemains = async () =>
      existsSync(path) || findGitDirectory(row) || (await resolveBranch(project, row.branch));
    if (row.origin === 'hook' && name && row.removedAt && !(await hasRemains())) {
      await this.factory.recreateWithHook({ ...row, name }).catch((error: unknown) => {
        conversation.note(`${messageOf(error)} The worktree is recreated with git instead.`);
      });
    }
    const { warnings } = await operations.run(this.#recreation, {
      sessionId: session.record.id,
      directory: project,
      prepare: () => planRecreation(this.store.get(path) ?? row, session.view().branch),
    });
    await mkdir(session.record.cwd, { recursive: true });
    for (const { record, slot } of this.#sessions.runners) {
      // Its working directory is the one that was deleted.
      if (!slot.isVacant && isInside(path, record.cwd)) slot.isOutdated = true;
    }
    session.place.noteBranch();
    if (!row.removedAt) {
      const branch = branchOf(path);
      warnings.unshift(`The worktree was removed outside Ropewalk, and is recreated at ${branch}.`);
    }
    if (wasPlainDirectory) {
      warnings.push(`A plain directory was at ${path}. Its files are now in the worktree.`);
    }
    for (const warning of warnings) conversation.note(warning);
    await startSetUp(session, row);
  }

  #runExclusive<Result>(path: string, work: () => Promise<Result>) {
    return this.#locks.take(path, async () => {
      this.#changingPaths.add(path);
      return work().finally(() => this.#changingPaths.delete(path));
    });
  }
}
