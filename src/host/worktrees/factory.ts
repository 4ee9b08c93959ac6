import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { badRequest } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { truePath } from '../../node/paths.ts';
import { checkoutTopOf, projectRootOf } from '../folders/repository.ts';
import { currentBranch, headOf, resolveRevision } from '../git/head.ts';
import type { OperationType } from '../operations/operations.ts';
import type { Services } from '../sessions/services.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { isCheckout } from './checkout-state.ts';
import {
  type CreationIntent,
  defineCreation,
  defineDiscard,
  type OperationDependencies,
} from './creation.ts';
import { startSetUp } from './furnish.ts';
import { hasHook } from './hooks.ts';
import { inspectWorktree } from './inspect.ts';
import { createWorktreeName } from './names.ts';
import type { WorktreeRow, WorktreeStore } from './store.ts';

/** A worktree is created before its session, so the operation has no conversation to report to. */
const NO_SESSION = '';

const createHookContext = (cwd: string) => ({ cwd, sessionId: randomUUID() });

/** Creates worktrees for new sessions, and discards those whose session never came to exist. */
export class WorktreeFactory {
  readonly #services: Services;
  readonly #store: WorktreeStore;
  readonly #creation: OperationType<CreationIntent>;
  readonly #discard: OperationType<CreationIntent>;
  /** By source directory and commit: the new session's directory, which needs trust. */
  readonly #awaitingTrust = new Map<string, string>();
  /** By worktree path, until its session can show them. */
  readonly #warnings = new Map<string, string[]>();

  constructor(services: Services, dependencies: OperationDependencies) {
    this.#services = services;
    this.#store = dependencies.store;
    this.#creation = services.operations.register(defineCreation(dependencies));
    this.#discard = services.operations.register(defineDiscard(dependencies));
  }

  async offer(cwd: string): Promise<{ problem: string | null; base: string | null }> {
    if (await headOf(cwd)) return { problem: null, base: await currentBranch(cwd) };
    if (await hasHook(cwd, 'WorktreeCreate')) return { problem: null, base: null };
    if (checkoutTopOf(cwd)) return { problem: 'The repository has no commit yet.', base: null };
    return { problem: `${cwd} is not in a git repository.`, base: null };
  }

  /** Starts at `commit`, by default at HEAD. Returns the counterpart of `cwd` in the worktree. */
  async create(cwd: string, commit?: string | null): Promise<string> {
    const source = checkoutTopOf(cwd) ?? cwd;
    const project = projectRootOf(cwd);
    const subdirectory = relative(source, cwd);
    const { row, warnings } = await this.#services.operations.run(this.#creation, {
      sessionId: NO_SESSION,
      directory: project,
      finalize: (intent) => this.#store.save(intent.row),
      prepare: async () => {
        const { problem, base } = await this.offer(cwd);
        if (problem) throw badRequest(`There can be no worktree. ${problem}`);
        const name = createWorktreeName();
        const location = { path: truePath(join(project, '.claude/worktrees', name)), project };
        const origin = { origin: 'ropewalk', name, pending: 'session' } as const;
        return {
          row: { ...location, ...origin, branch: `worktree-${name}`, base, removedAt: null },
          source,
          subdirectory,
          // History can have been rewritten since a snapshot named its commit.
          commit: commit ? await resolveRevision(cwd, `${commit}^{commit}`) : null,
          hook: await this.#findHook([cwd, source]),
          warnings: [],
        };
      },
    });
    this.#warnings.set(row.path, warnings);
    return join(row.path, subdirectory);
  }

  /**
   * What is committed can need trust that the user's checkout does not. The error then names the
   * new worktree, which is kept for the next attempt.
   */
  async createTrusted(cwd: string, grant = false): Promise<string> {
    const { trust, worktrees } = this.#services;
    const key = `${cwd} ${await headOf(cwd)}`;
    const waiting = this.#awaitingTrust.get(key);
    this.#awaitingTrust.delete(key);
    const isReusable = waiting && existsSync(waiting) && worktrees.locator.find(waiting)?.pending;
    const directory = isReusable ? waiting : await this.create(cwd);
    if (grant) trust.grant(directory);
    const row = worktrees.locator.find(directory);
    if (row && !trust.covers([directory])) {
      this.#awaitingTrust.set(key, directory);
      this.#store.save({ ...row, pending: 'trust' });
    }
    trust.assert([directory]);
    return directory;
  }

  /** Asks the hook for a removed worktree again, so that it also repeats its own set-up. */
  async recreateWithHook(row: WorktreeRow & { name: string }): Promise<void> {
    const { project, removedAt } = row;
    const hook = await this.#findHook([project]);
    if (!hook) return;
    const intent = { row: { ...row }, source: project, commit: removedAt, hook, warnings: [] };
    await this.#services.operations.run(this.#creation, {
      sessionId: NO_SESSION,
      directory: project,
      prepare: async () => ({ ...intent, expectedPath: row.path }),
    });
  }

  /** Call once a new worktree's session is stored. */
  async attachSession(session: SessionRunner): Promise<void> {
    const row = this.#services.worktrees.locator.find(session.record.cwd);
    if (!row) return;
    this.#store.save({ ...row, pending: null });
    const conversation = await session.loadConversation();
    for (const warning of this.#warnings.get(row.path) ?? []) conversation.note(warning);
    this.#warnings.delete(row.path);
    await startSetUp(session, row);
  }

  /** Call only while no session is being created. */
  listUnused(states: WorktreeRow['pending'][]): WorktreeRow[] {
    return this.#store.list().filter(({ pending }) => states.includes(pending));
  }

  /** Never rejects. */
  async discard(unused: WorktreeRow[]): Promise<void> {
    for (const row of unused) {
      await this.#discardRow(row).catch(logFailure(`Discarding worktree ${row.path}`));
    }
  }

  async #discardRow(row: WorktreeRow): Promise<void> {
    const { worktrees, operations } = this.#services;
    const { path, project, name, pending, origin } = row;
    this.#warnings.delete(path);
    // The trust dialog names the path, so the user may have worked there.
    const hasWork = async () =>
      pending === 'trust' && isCheckout(path) && (await inspectWorktree(row)).keptBecause[0];
    if (!name || worktrees.listSessions(path)[0] || (await hasWork())) {
      return this.#store.save({ ...row, pending: null });
    }
    const hook = origin === 'ropewalk' ? null : createHookContext(project);
    if (hook && !this.#services.trust.covers([project])) return;
    await operations.run(this.#discard, {
      sessionId: NO_SESSION,
      directory: project,
      prepare: async () => ({
        row: { ...row, name },
        source: project,
        commit: null,
        hook,
        warnings: [],
      }),
    });
  }

  /** The first of `directories` whose settings have a WorktreeCreate hook, which needs trust. */
  async #findHook(directories: string[]) {
    for (const cwd of new Set(directories)) {
      if (!(await hasHook(cwd, 'WorktreeCreate'))) continue;
      this.#services.trust.assert([cwd]);
      return createHookContext(cwd);
    }
    return null;
  }
}
