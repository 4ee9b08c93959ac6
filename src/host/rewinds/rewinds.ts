import { randomUUID } from 'node:crypto';
import type { Rewind, RewindPreview } from '../../contract/rewinds.ts';
import { messageOf, plural } from '../../core/format.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import type { FileTransaction } from '../operations/file-transaction.ts';
import { assertWritable, stopWork } from '../sessions/commands.ts';
import { hasWorkAhead } from '../sessions/record.ts';
import type { Services } from '../sessions/services.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { type Destination, findDestination, type Target } from './destination.ts';
import { type Entry, Ledger } from './ledger.ts';
import { listOtherSessions, notifyOtherSessions, tellClaude } from './other-sessions.ts';
import {
  describeFilePlan,
  type FilePlan,
  type OverlapChoice,
  planFiles,
  prepareTransactions,
} from './plan-files.ts';
import { prepareSwap } from './swap-conversation.ts';

export interface RewindRequest extends Target, OverlapChoice {
  what?: 'both' | 'conversation' | 'files';
  hash?: string;
}

export const STALE_PREVIEW = 'The files changed since you looked. Look at what will change again.';

/** Takes a session's conversation and files back. Whatever a rewind replaces is kept first. */
export class Rewinds {
  readonly #services: Services;
  readonly #findSession: (id: string) => SessionRunner | undefined;
  readonly #ledger: Ledger;
  readonly #running = new Map<string, Promise<Rewind>>();

  constructor(services: Services, findSession: (id: string) => SessionRunner | undefined) {
    this.#services = services;
    this.#findSession = findSession;
    this.#ledger = new Ledger(services.db);
  }

  list({ record }: SessionRunner): Rewind[] {
    return this.#ledger.of(record.id).map((entry) => entry.rewind);
  }

  async preview(session: SessionRunner, target: Target): Promise<RewindPreview> {
    const destination = await findDestination(session, this.#ledger, target);
    using leases = new DisposableStack();
    let filesProblem: string | null = null;
    const plan = await this.#reviveAndPlan(session, leases, destination).catch((error: unknown) => {
      filesProblem = messageOf(error);
      return undefined;
    });
    const { message, conversation, warnings } = destination;
    return {
      message: message && {
        text: message.text,
        attachments: message.attachments ?? [],
        from: message.from,
      },
      conversation: conversation && {
        promptsRemoved: conversation.promptsRemoved,
        promptsRestored: conversation.promptsRestored,
      },
      ...(await describeFilePlan(this.#services.snapshots, plan)),
      filesProblem,
      warnings,
      others: listOtherSessions(session, destination.at),
      stopsWork: session.isBusy && !destination.files?.isRevert,
    };
  }

  async apply(session: SessionRunner, id: string, request: RewindRequest): Promise<Rewind> {
    const earlier = this.#running.get(id) ?? this.list(session).find((each) => each.id === id);
    if (earlier) return earlier;
    if (session.isBeingRewound) throw conflict('This session is being rewound already.');
    const onlyFiles = request.what === 'files';
    const undone = this.list(session).find((each) => each.id === request.undo);
    if (!onlyFiles && undone?.conversation !== false) assertWritable(session);
    session.isBeingRewound = true;
    const running = this.#apply(session, id, request).finally(() => {
      this.#running.delete(id);
      session.isBeingRewound = false;
      session.changed();
    });
    this.#running.set(id, running);
    return running;
  }

  /** Applies the transaction that `prepare` yields, so that undoing the returned rewind takes it back. */
  async revert(session: SessionRunner, path: string, prepare: () => Promise<FileTransaction>) {
    const { operations, restoreOperation, snapshots } = this.#services;
    const { id: sessionId, cwd } = session.record;
    const facts = { isUndo: false, isRevert: true, conversation: false, filesChanged: 0 };
    const rewind: Rewind = { id: randomUUID(), at: 0, summary: `Reverted ${path}`, ...facts };
    const { transactions } = await operations.run(restoreOperation, {
      sessionId,
      directory: cwd,
      prepare: async () => ({ name: `revert of ${path}`, transactions: [await prepare()] }),
      finalize: ({ transactions }) => {
        Object.assign(rewind, { at: Date.now(), filesChanged: transactions[0]?.changes.length });
        const replaced = { conversation: null, files: { isRevert: true } };
        this.#record(sessionId, { rewind, replaced }, transactions);
      },
    });
    const since = snapshots.checkpoints.first(sessionId, cwd)?.at ?? rewind.at;
    await notifyOtherSessions(session, this.#findSession, transactions, since);
    return rewind;
  }

  async #apply(session: SessionRunner, id: string, request: RewindRequest): Promise<Rewind> {
    const { operations, restoreOperation } = this.#services;
    const { record } = session;
    using leases = new DisposableStack();
    const findRequested = async () => {
      const destination = await findDestination(session, this.#ledger, request);
      const conversation = request.what === 'files' ? null : destination.conversation;
      const hasFiles = request.what !== 'conversation' && (!request.undo || !!destination.files);
      if (conversation || hasFiles) return { destination, conversation, hasFiles };
      throw badRequest('That rewind did not change what you asked for.');
    };
    const first = await findRequested();
    const wasBusy = session.isBusy;
    const isInUse = !session.slot.isVacant || wasBusy || hasWorkAhead(record);
    const mustStop = first.conversation ? isInUse : wasBusy && !first.destination.files?.isRevert;
    if (first.hasFiles) await this.#services.worktrees.recreate(session);
    // Also before work is stopped, so that a rewind that cannot be done stops nothing.
    if (first.hasFiles && mustStop)
      await this.#planRequested(session, leases, first.destination, request);
    if (mustStop) await stopWork(session);
    const { destination, conversation, hasFiles } = wasBusy ? await findRequested() : first;
    const swap = conversation && (await prepareSwap(session, conversation));

    let plan: FilePlan | undefined;
    const finalize = (transactions: FileTransaction[]) => {
      const rewind = describeRewind(id, destination, plan, Boolean(swap));
      const files = plan ? { isRevert: Boolean(destination.files?.isRevert) } : null;
      const replaced = { conversation: swap ? swap(id) : null, files };
      if (!swap && plan?.changedPaths[0]) tellClaude(session, plan.changedPaths);
      this.#record(record.id, { rewind, replaced }, transactions);
    };
    if (hasFiles) {
      const { transactions } = await operations.run(restoreOperation, {
        sessionId: record.id,
        directory: record.cwd,
        prepare: async () => {
          plan = await this.#planRequested(session, leases, destination, request);
          if (!swap) assertHasEffect(plan);
          const name = request.undo ? 'undo' : 'rewind';
          return { name, transactions: await prepareTransactions(plan) };
        },
        finalize: (intent) => finalize(intent.transactions),
      });
      await notifyOtherSessions(session, this.#findSession, transactions, destination.at);
    } else {
      this.#services.db.transaction(() => finalize([]));
    }
    if (swap) await session.conversation.reload();
    if (swap) session.insights.noteChange();
    return this.list(session).find((each) => each.id === id) as Rewind;
  }

  #record(sessionId: string, entry: Entry, transactions: FileTransaction[]): void {
    const { id, at } = entry.rewind;
    const kind = entry.replaced.files?.isRevert ? 'revert' : 'rewind';
    this.#ledger.write(sessionId, entry);
    for (const transaction of transactions) {
      const { directory, store, tree, changes, moves, indexChanges } = transaction;
      const directoryPermissions = transaction.oldDirectoryPermissions;
      const content = { changes, moves, indexChanges, directoryPermissions, skipped: [] };
      this.#services.snapshots.changeSets.save(sessionId, {
        id,
        kind,
        at,
        directory,
        store,
        tree,
        content,
      });
    }
  }

  async #reviveAndPlan(session: SessionRunner, leases: DisposableStack, destination: Destination) {
    if (!destination.files) throw badRequest(destination.filesError);
    await this.#services.worktrees.recreate(session);
    return planFiles(this.#services.snapshots, leases, session.record, destination.files);
  }

  /** Rejects if the files cannot be put back as the preview showed. */
  async #planRequested(
    { record }: SessionRunner,
    leases: DisposableStack,
    { files, filesError, conversation }: Destination,
    request: RewindRequest,
  ): Promise<FilePlan> {
    const refuse = (error: unknown): never => {
      const hasConversation = conversation && request.what !== 'files';
      const remedy = hasConversation ? ' The conversation alone can be rewound.' : '';
      throw badRequest(`The files cannot be put back. ${messageOf(error)}${remedy}`);
    };
    if (!files) return refuse(filesError);
    const plan = await planFiles(this.#services.snapshots, leases, record, files, request).catch(
      refuse,
    );
    if (request.hash !== undefined && request.hash !== plan.hash) throw conflict(STALE_PREVIEW);
    return plan;
  }
}

/** A rewind of files alone that keeps every one of them would report a success that is none. */
function assertHasEffect({ changedPaths, keptPaths: [path, ...rest] }: FilePlan): void {
  if (changedPaths.length > 0 || path === undefined) return;
  const more = rest.length > 0 ? ` and ${plural(rest.length, 'other file')}` : '';
  throw conflict(
    `Nothing was changed, because that would overwrite other edits in ${path}${more}. Look at the preview, and choose what to restore.`,
  );
}

function describeRewind(
  id: string,
  { message, name, files }: Destination,
  plan: FilePlan | undefined,
  conversation: boolean,
): Rewind {
  const filesChanged = plan?.changedPaths.length ?? 0;
  const filesKept = plan?.keptPaths.length ?? 0;
  const parts = [conversation && 'the conversation', plan && plural(filesChanged, 'file')];
  const kept = filesKept > 0 ? `, and kept other edits in ${plural(filesKept, 'file')}` : '';
  const summary = `Put ${parts.filter(Boolean).join(' and ')} back to before ${name}${kept}`;
  return {
    id,
    at: Date.now(),
    summary,
    isUndo: message === null,
    isRevert: files?.isRevert,
    conversation,
    filesChanged,
    filesKept,
  };
}
