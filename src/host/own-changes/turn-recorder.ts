import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/format.ts';
import { logFailure } from '../../node/log.ts';
import { isInside } from '../../node/paths.ts';
import { TurnsByKey } from '../../node/turns.ts';
import { headOf } from '../git/head.ts';
import type { Checkpoint } from '../snapshots/checkpoints.ts';
import { diffTrees, writeRootTree } from '../snapshots/file-versions.ts';
import type { FolderSnapshots } from '../snapshots/folder-snapshots.ts';
import type { Snapshots, Workspace } from '../snapshots/snapshots.ts';
import {
  type Activity,
  type ConcurrentActivity,
  classifyLastWrite,
  hasToolCallDuring,
  type TimeSpan,
} from './attribution.ts';
import type { ChangeSet, OwnChanges } from './change-sets.ts';
import { findOwnChanges } from './find-own-changes.ts';
import { captureWorkspaceState, type WorkspaceState } from './workspace-state.ts';

/** Long enough for the request to the model to be out, so that git does not compete with it. */
const CHECKPOINT_DELAY_MS = 150;
const FLUSH_TIMEOUT_MS = 5000;

export type WorkEvent =
  | {
      type: 'tool-start';
      toolId: string;
      editedPath?: string;
      isUnloggedMerge?: boolean;
      /** How long it may have run already. */
      elapsedMs?: number;
    }
  | { type: 'tool-end'; toolId: string }
  | { type: 'turn-end'; hasBackgroundWork: boolean };

/** The part of a session's work that has no change set yet. */
interface Interval extends Activity {
  id: string;
  at: number;
  snapshots: FolderSnapshots;
  startState: WorkspaceState;
  /** A tool or a background task has run, so files may have changed. */
  hasWork: boolean;
  runningTools: Map<string, TimeSpan>;
  sharedPaths: Set<string>;
}

/** Records a checkpoint at each user message, and each turn's own changes as change sets. */
export class TurnRecorder {
  readonly #snapshots: Snapshots;
  readonly #locks = new TurnsByKey<string>();
  /** By session, as are the next two. */
  readonly #intervals = new Map<string, Interval>();
  readonly #delays = new Map<string, AbortController>();
  readonly #lastTasks = new Map<string, Promise<void>>();
  /** Kept while an open interval overlaps them. */
  #finished: ConcurrentActivity[] = [];

  constructor(snapshots: Snapshots) {
    this.#snapshots = snapshots;
  }

  /** Takes a checkpoint for a message in a moment, or as soon as anything waits for it. Never rejects. */
  scheduleCheckpoint(
    { id, cwd }: Workspace,
    message: Pick<Checkpoint, 'itemId' | 'opensTurn'>,
    onError: (message: string) => void,
  ): Promise<void> {
    const at = Date.now();
    const { signal } = this.#delays.getOrInsertComputed(id, () => new AbortController());
    const delay = sleep(CHECKPOINT_DELAY_MS, undefined, { signal }).catch(() => {});
    return this.#enqueue(id, async () => {
      await delay;
      const { checkpoints } = this.#snapshots;
      const checkpoint = { ...message, at, folder: cwd, store: this.#snapshots.of(cwd).store.name };
      try {
        const { head, tree, permissions } = (await this.#openInterval({ id, cwd }, at)).startState;
        checkpoints.add(id, { ...checkpoint, head, tree, permissions, problem: null });
      } catch (error) {
        const problem = messageOf(error);
        const isNew = problem !== checkpoints.lastTurn(id, cwd)?.problem;
        checkpoints.add(id, { ...checkpoint, head: await headOf(cwd), tree: null, problem });
        if (isNew) onError(problem);
      }
    });
  }

  /** For `tool-start`, resolves once the tool may change files. Never rejects. */
  recordEvent({ id, cwd }: Workspace, event: WorkEvent): Promise<void> {
    const time = Date.now();
    this.#skipDelay(id);
    return this.#enqueue(id, async () => {
      const current = this.#intervals.get(id);
      if (event.type === 'tool-end') {
        const span = current?.runningTools.get(event.toolId);
        if (span) span.end = time;
        current?.runningTools.delete(event.toolId);
        return;
      }
      if (event.type === 'turn-end' && !event.hasBackgroundWork) {
        return this.#closeInterval(id, time);
      }
      const canContinue = event.type === 'tool-start' && current?.directory === cwd;
      // The checkpoint has told why this directory has no snapshot.
      const interval = canContinue
        ? current
        : await this.#openInterval({ id, cwd }, time).catch(() => undefined);
      if (!interval) return;
      if (!canContinue) this.#addBaseline(id, interval, current?.directory);
      this.#markWork(id, interval);
      if (event.type !== 'tool-start') return;
      const { toolId, editedPath, isUnloggedMerge, elapsedMs } = event;
      // Before the span starts, since the edit is about to overwrite the file's times.
      if (editedPath && classifyLastWrite(interval, editedPath) === 'outside-tool') {
        interval.sharedPaths.add(editedPath);
      }
      if (editedPath) interval.editedPaths.add(editedPath);
      interval.hasUnloggedMerge ||= isUnloggedMerge;
      this.#startToolSpan(interval, toolId, elapsedMs ? time - elapsedMs : Date.now());
    });
  }

  /** So that a running turn does not take the edits of a rewind or a revert for its own. */
  recordConcurrentActivity(activity: ConcurrentActivity): void {
    const earliest = Math.min(...this.#intervals.values().map(({ start }) => start));
    this.#finished = [...this.#finished, activity].filter(({ end }) => end >= earliest);
  }

  /** Resolves once all that has happened in the session is recorded. Never rejects. */
  async waitUntilRecorded(sessionId: string, timeoutMs?: number): Promise<void> {
    this.#skipDelay(sessionId);
    const task = this.#lastTasks.get(sessionId);
    await (task && timeoutMs ? Promise.race([task, sleep(timeoutMs, null, { ref: false })]) : task);
  }

  /** Call before the host exits, so that the turns that it stopped have their ends recorded. */
  async flush(): Promise<void> {
    await Promise.all(
      [...this.#lastTasks.keys()].map((id) => this.waitUntilRecorded(id, FLUSH_TIMEOUT_MS)),
    );
  }

  /** The own changes so far of the session's running work. Hold its store while using them. */
  async getRunningChangeSet(sessionId: string): Promise<ChangeSet | undefined> {
    await this.waitUntilRecorded(sessionId);
    const interval = this.#intervals.get(sessionId);
    if (!interval?.hasWork) return undefined;
    const endState = await captureWorkspaceState(interval.snapshots);
    const content = await this.#findOwnChanges(interval, endState);
    return { ...describeInterval(interval), tree: endState.tree, content };
  }

  /** The start trees of open intervals, which a compaction of `store` must keep. */
  listOpenTrees(store: string): string[] {
    return [...this.#intervals.values()].flatMap(({ snapshots, startState }) =>
      snapshots.store.name === store ? startState.tree : [],
    );
  }

  #skipDelay(sessionId: string): void {
    this.#delays.get(sessionId)?.abort();
    this.#delays.delete(sessionId);
  }

  #enqueue(sessionId: string, work: () => Promise<void>): Promise<void> {
    const task = this.#locks
      .take(sessionId, work)
      .catch(logFailure(`Recording the changes of session ${sessionId}`))
      .finally(() => this.#lastTasks.get(sessionId) === task && this.#lastTasks.delete(sessionId));
    this.#lastTasks.set(sessionId, task);
    return task;
  }

  /** Ends the session's open interval. Its running tools continue in the new one. */
  async #openInterval({ id, cwd }: Workspace, at: number): Promise<Interval> {
    const snapshots = this.#snapshots.of(cwd);
    const previous = this.#intervals.get(id);
    snapshots.assertAllowed();
    using _lease = await snapshots.store.acquire();
    const capturing = captureWorkspaceState(snapshots);
    await Promise.allSettled([capturing]);
    const endState = previous?.snapshots === snapshots ? capturing : undefined;
    await this.#closeInterval(id, Date.now(), endState);
    const startState = await capturing;
    this.#snapshots.changeSets.endUnrecorded(id, cwd, startState.tree);
    const interval: Interval = {
      id: randomUUID(),
      at,
      snapshots,
      startState,
      directory: cwd,
      start: startState.takenAt,
      end: Infinity,
      toolSpans: [],
      editedPaths: new Set(),
      sharedPaths: new Set(),
      hasWork: false,
      runningTools: new Map(),
    };
    for (const toolId of previous?.runningTools.keys() ?? []) {
      this.#markWork(id, interval);
      this.#startToolSpan(interval, toolId, interval.start);
    }
    this.#intervals.set(id, interval);
    return interval;
  }

  /** A session that has moved, as into a worktree, needs a checkpoint there to compare with. */
  #addBaseline(sessionId: string, interval: Interval, previousDirectory: string | undefined): void {
    const { checkpoints } = this.#snapshots;
    const { id, at, directory, store } = describeInterval(interval);
    const hasMoved = (previousDirectory ?? directory) !== directory;
    if (!hasMoved && checkpoints.first(sessionId, directory)) return;
    const { head, tree, permissions } = interval.startState;
    const state = { folder: directory, store, head, tree, permissions, problem: null };
    checkpoints.add(sessionId, { itemId: id, at, opensTurn: true, ...state });
  }

  /** Stores the start, so that the work can be rewound even if the host is killed during it. */
  #markWork(sessionId: string, interval: Interval): void {
    if (interval.hasWork) return;
    interval.hasWork = true;
    const { tree, permissions } = interval.startState;
    const content = { startTree: tree, permissions };
    this.#snapshots.changeSets.save(sessionId, { ...describeInterval(interval), tree, content });
  }

  #startToolSpan(interval: Interval, toolId: string, start: number): void {
    if (interval.runningTools.has(toolId)) return;
    const span = { start, end: Infinity };
    interval.toolSpans.push(span);
    interval.runningTools.set(toolId, span);
  }

  /** If that fails, the stored start remains, and all changes since then count as uncertain. */
  async #closeInterval(sessionId: string, time: number, capturing?: Promise<WorkspaceState>) {
    const interval = this.#intervals.get(sessionId);
    try {
      if (!interval?.hasWork) return;
      const { snapshots, startState, directory, start, toolSpans, editedPaths } = interval;
      const { store } = snapshots;
      for (const span of [interval, ...interval.runningTools.values()]) span.end = time;
      using _lease = await store.acquire();
      const endState = await (capturing ?? captureWorkspaceState(snapshots));
      const [content, changes] = await Promise.all([
        this.#findOwnChanges(interval, endState),
        this.#intervals.size > 1 ? diffTrees(store, startState.tree, endState.tree) : [],
      ]);
      this.recordConcurrentActivity({
        directory,
        start,
        end: time,
        toolSpans,
        editedPaths,
        changes,
      });
      const { changeSets } = this.#snapshots;
      if (content.changes.length + content.moves.length + content.skipped.length === 0) {
        return changeSets.remove(sessionId, interval.id);
      }
      const tree = await writeRootTree(store, content.changes);
      changeSets.save(sessionId, { ...describeInterval(interval), tree, content });
    } catch (error) {
      logFailure(`Recording the end of a turn of session ${sessionId}`)(error);
    } finally {
      this.#intervals.delete(sessionId);
    }
  }

  async #findOwnChanges(interval: Interval, endState: WorkspaceState): Promise<OwnChanges> {
    const { directory, snapshots, startState } = interval;
    const isConcurrent = (other: Activity) =>
      other.toolSpans !== interval.toolSpans &&
      (isInside(directory, other.directory) || isInside(other.directory, directory)) &&
      hasToolCallDuring(other, interval);
    const finished = this.#finished.filter(isConcurrent);
    const running = [...this.#intervals.values()].filter(isConcurrent).map(async (other) => {
      const tree = other.snapshots === snapshots ? endState.tree : await other.snapshots.take();
      return {
        ...other,
        changes: await diffTrees(other.snapshots.store, other.startState.tree, tree),
      };
    });
    const concurrent = [...finished, ...(await Promise.all(running))];
    return findOwnChanges(snapshots, startState, endState, interval, concurrent);
  }
}

function describeInterval({ id, at, directory, snapshots }: Interval) {
  return { id, kind: 'turn', at, directory, store: snapshots.store.name } as const;
}
