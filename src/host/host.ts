import { homedir } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_SETTINGS } from '../contract/choices.ts';
import type { Session } from '../contract/sessions.ts';
import type { Settings } from '../contract/system.ts';
import { DAY_MS } from '../core/format.ts';
import { log, logFailure } from '../node/log.ts';
import { paths } from '../node/paths.ts';
import { SessionList } from '../node/session-list.ts';
import { openState } from '../node/state-database.ts';
import { HubCalls } from './agents/hub-calls.ts';
import { KeepAwake } from './awake/keep-awake.ts';
import { createCommitOperation } from './changes/commit.ts';
import { createMergeOperation } from './changes/merge.ts';
import { Programs } from './changes/programs.ts';
import { endChecks } from './claude/doctor.ts';
import { Attachments } from './conversation/attachments.ts';
import { Trust } from './folders/trust.ts';
import { Keeper } from './history/keeper.ts';
import { HOST_MIGRATIONS } from './migrations.ts';
import { Mods } from './mods/mods.ts';
import { WorkspaceOperations } from './operations/operations.ts';
import { createRestoreOperation } from './operations/restore-files.ts';
import { hookStatus, writeHookScript } from './outside/hook-settings.ts';
import { Surroundings } from './outside/surroundings.ts';
import { Supervisor } from './processes/supervisor.ts';
import { Rewinds } from './rewinds/rewinds.ts';
import { Sandboxes } from './sandbox/sandboxes.ts';
import { SearchIndex } from './search/search-index.ts';
import { end } from './sessions/commands.ts';
import type { Companion } from './sessions/companion.ts';
import { SessionFactory } from './sessions/factory.ts';
import { Outcomes } from './sessions/outcomes.ts';
import { isKept, type SessionRecord } from './sessions/record.ts';
import { SessionRegistry } from './sessions/registry.ts';
import { DirectoryRelocator } from './sessions/relocation.ts';
import type { Services } from './sessions/services.ts';
import { Trash } from './sessions/trash.ts';
import { Snapshots } from './snapshots/snapshots.ts';
import { Worktrees } from './worktrees/worktrees.ts';

const QUIET_CHECK_MS = 5000;

/** Everything that Ropewalk does on one machine, and the host's own life cycle. */
export class Host implements Services {
  readonly db = openState(paths.hostDatabase, HOST_MIGRATIONS);
  readonly supervisor = new Supervisor(this.db);
  readonly trust = new Trust(this.db);
  readonly outcomes = new Outcomes(this.db);
  readonly attachments = new Attachments(this.db);
  readonly hubCalls: HubCalls = new HubCalls(this.db, (id) => this.sessions.recordOf(id));
  readonly list = new SessionList();
  readonly companions = new Set<Companion>();
  readonly programs = new Programs(this.supervisor);
  readonly operations: WorkspaceOperations = new WorkspaceOperations(this.db, async (id, text) =>
    id ? (await this.sessions.get(id).loadConversation()).note(text) : log(text),
  );
  readonly commitOperation = this.operations.register(createCommitOperation(this.programs));
  readonly mergeOperation = this.operations.register(createMergeOperation(this.programs));
  readonly keeper = new Keeper();
  readonly sessions = new SessionRegistry(this);
  readonly surroundings: Surroundings = new Surroundings(
    this.outcomes,
    (claudeId) => this.sessions.review(claudeId),
    (claudeId) => this.#onTranscript(claudeId),
  );
  readonly index = new SearchIndex(this.surroundings.transcripts, () => this.#tellProgress());
  readonly snapshots: Snapshots = new Snapshots(this.db, () => this.settings);
  readonly restoreOperation = this.operations.register(createRestoreOperation(this.snapshots));
  readonly rewinds: Rewinds = new Rewinds(
    this,
    (id) => this.sessions.recordOf(id) && this.sessions.get(id),
  );
  readonly worktrees: Worktrees = new Worktrees(this, this.sessions, this.programs);
  readonly sandboxes: Sandboxes = new Sandboxes(this);
  readonly mods: Mods = new Mods(this);
  readonly trash = new Trash(this, this.sessions);
  readonly factory = new SessionFactory(this, this.sessions);
  readonly relocator = new DirectoryRelocator(this, this.sessions);
  readonly awake = new KeepAwake(() => this.#runningHere());
  settings: Settings = DEFAULT_SETTINGS;
  /** Offered for a first session. */
  startFolder = homedir();

  readonly #exit: () => void;
  #retiring: AbortController | undefined;
  #needsSuccessor = false;
  #leaving: Promise<void> | undefined;
  #recovery: Promise<unknown> | undefined;

  constructor(exit: () => void) {
    this.#exit = exit;
    this.companions.add(this.programs).add(this.sandboxes);
  }

  get isLeaving(): boolean {
    return this.#leaving !== undefined;
  }

  async start(): Promise<void> {
    await this.supervisor.sweep();
    this.#recovery = this.sessions.restore().then(() => this.operations.recoverAll());
    const unusedWorktrees = this.worktrees.factory.listUnused(['session', 'trust']);
    await this.#recovery;
    await this.worktrees.factory.discard(unusedWorktrees);
    this.sandboxes.recover();
    this.awake.follow(this.list.changed).catch(logFailure('Keeping awake'));
    this.#survey().catch(logFailure('Listing the history'));
  }

  knows(claudeId: string): boolean {
    const found = this.sessions.recordOf(claudeId) ?? this.surroundings.transcripts.get(claudeId);
    return found !== undefined || this.list.get(claudeId) !== undefined;
  }

  claim(record: SessionRecord): void {
    this.sessions.claim(record);
  }

  configure(settings: Settings): void {
    const isTighter = settings.snapshotMegabytes < this.settings.snapshotMegabytes;
    this.settings = settings;
    this.awake.switch(settings.keepAwake);
    if (isTighter) void this.snapshots.enforceLimit();
    for (const session of this.sessions.runners) {
      session.approvals.rearm();
      session.changed();
    }
  }

  async mayStartTurn(isSettling: boolean): Promise<boolean> {
    // A queued message must not run on files that an interrupted operation left half changed.
    await this.#recovery;
    if (this.#retiring && isSettling) return false;
    if (this.#retiring) await this.#leaveIfQuiet();
    return !this.isLeaving;
  }

  /** A retiring host works as ever until nothing runs, and then leaves its queues to the next. */
  setRetiring(retiring: boolean, forSuccessor = false): void {
    this.#needsSuccessor = forSuccessor;
    this.#retiring?.abort();
    this.#retiring = retiring ? new AbortController() : undefined;
    if (this.#retiring) this.#awaitQuiet(this.#retiring.signal).catch(logFailure('Retiring'));
  }

  /** Or its queues and goals would wait for a laptop that has been closed. */
  noteNoHub(): void {
    if (this.#needsSuccessor) this.setRetiring(false);
  }

  /** Stops all work, holds the queues, and exits. */
  shutDown(): Promise<void> {
    for (const { limit } of this.sessions.runners) limit.outlastsHost = true;
    return this.#leave('shut down', () => this.sessions.runners.map(end));
  }

  /** In the background: the list is usable meanwhile, with what was cached or is newest. */
  async #survey(): Promise<void> {
    await this.surroundings.start();
    this.#tellProgress();
    this.index.start();
    if (hookStatus().installed) writeHookScript();
    await this.trash.purgeExpired();
    await this.snapshots.dropHomeSnapshots();
    this.#removeUnsentAttachments();
    setInterval(() => this.#removeUnsentAttachments(), DAY_MS).unref();
  }

  #removeUnsentAttachments(): void {
    try {
      this.attachments.removeUnsent();
    } catch (error) {
      logFailure('Deleting unsent attachments')(error);
    }
  }

  /** Not what a terminal or the desktop app runs. */
  #runningHere(): Session[] {
    const inUse = this.sessions.runners.filter(
      (each) => each.isBusy || !this.list.get(each.record.id)?.readOnly,
    );
    return inUse.flatMap(({ record }) => this.list.get(record.id) ?? []);
  }

  #onTranscript(claudeId: string): void {
    this.index.noteChange(claudeId);
    this.#keep(claudeId);
  }

  #keep(claudeId: string): void {
    const record = this.sessions.recordOf(claudeId);
    const path = this.surroundings.transcripts.get(claudeId)?.path;
    if (record && path && isKept(record))
      this.keeper.keep(path).catch(logFailure(`Keeping ${path}`));
  }

  #tellProgress(): void {
    const listed = this.surroundings.transcripts.isListed;
    this.list.history = { listed, indexed: this.index.progress };
  }

  async #awaitQuiet(signal: AbortSignal): Promise<void> {
    while (!signal.aborted && !this.isLeaving) {
      // The end of a command in a terminal is no event, so it is also looked for now and then.
      const lookAgain = setTimeout(() => this.list.changed.notify(), QUIET_CHECK_MS);
      await Promise.all([this.list.changed.next(signal), this.#leaveIfQuiet()]);
      clearTimeout(lookAgain);
    }
  }

  async #leaveIfQuiet(): Promise<void> {
    const isBusy = () =>
      this.operations.isBusy ||
      this.sessions.runners.some((each) => each.isBusy || each.isBeingRewound);
    if (isBusy()) return;
    const asking = Promise.all([
      ...this.sessions.runners.map(
        async (each) => (await each.canWindDown()) && !(await each.shell.hasOrphans()),
      ),
      ...[...this.companions].map(async (each) => !(await each.hasWork())),
    ]);
    // Every session's next turn waits for this, so one that does not answer counts as busy.
    const verdicts = await Promise.race([asking, sleep(QUIET_CHECK_MS, [false], { ref: false })]);
    if (!this.#retiring || isBusy() || verdicts.includes(false)) return;
    void this.#leave('retired', () => this.sessions.runners.map((each) => each.slot.windDown()));
  }

  #leave(how: string, stopSessions: () => Promise<void>[]): Promise<void> {
    this.#leaving ??= (async () => {
      this.sandboxes.limitLeaving();
      await Promise.allSettled([...stopSessions(), this.factory.spare.discard(), endChecks()]);
      await this.sandboxes.reclaimAll();
      await this.supervisor.endAll();
      await Promise.all([this.operations.close(), this.snapshots.recorder.flush()]);
      // The last lines of each transcript must be kept too.
      if (this.list.history.listed) await this.surroundings.transcripts.catchUp();
      await Promise.allSettled([this.keeper.inTurn(async () => {}), this.index.stop()]);
      log(`Host ${how}`);
      // After the sessions' last saves, and the answer to the call that asked for this.
      setTimeout(this.#exit, 10);
    })();
    return this.#leaving;
  }
}
