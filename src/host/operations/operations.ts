import { randomUUID } from 'node:crypto';
import { ORPCError } from '@orpc/server';
import { messageOf } from '../../core/format.ts';
import type { Database } from '../../node/database.ts';
import { isDiskFull } from '../../node/disk.ts';
import { conflict, unavailable } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { TurnsByKey } from '../../node/turns.ts';
import { projectRootOf } from '../folders/repository.ts';

/** What became of an interrupted operation. `message` goes into the session's conversation. */
export interface Recovery {
  outcome: 'completed' | 'rolled-back';
  message: string;
}

/** One kind of change to the user's files, index or refs. `Intent` is stored as JSON. */
export interface OperationType<Intent> {
  /** Stored with each intent, so it must never change. */
  readonly kind: string;
  apply(intent: Intent, sessionId: string): Promise<void>;
  /**
   * Finishes or rolls back an `apply` that threw or was killed at any point, judging by the
   * workspace as it is now. The user may have changed that since, and `recover` may be killed too.
   */
  recover(intent: Intent, sessionId: string): Promise<Recovery>;
}

export interface OperationRequest<Intent> {
  sessionId: string;
  /** Operations in one repository, its worktrees included, run one at a time. */
  directory: string;
  /**
   * Plans from fresh state, checks that the plan is the one that the user confirmed and that each
   * target is writable, and saves what will be replaced. Throws to refuse; changes nothing.
   */
  prepare(): Promise<Intent>;
  /** Database writes that commit together with the end of a successful `apply`. */
  finalize?(intent: Intent): void;
}

interface PendingOperation {
  id: string;
  sessionId: string;
  root: string;
  kind: string;
  intent: string;
}

const SELECT = 'SELECT id, session_id AS sessionId, root, kind, intent FROM operations';

/**
 * Runs every operation that changes the user's files, index or refs. The intent is on disk before
 * the first change, so that an error or a crash ends in a completed or a rolled-back operation.
 */
export class WorkspaceOperations {
  readonly #db: Database;
  readonly #addNotice: (sessionId: string, text: string) => Promise<void>;
  readonly #types = new Map<string, OperationType<unknown>>();
  readonly #locks = new TurnsByKey<string>();
  readonly #running = new Set<Promise<unknown>>();
  #isClosed = false;

  constructor(db: Database, addNotice: (sessionId: string, text: string) => Promise<void>) {
    this.#db = db;
    this.#addNotice = addNotice;
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  /** Call while the host is constructed, so that `recoverAll` knows the type. */
  register<Intent>(type: OperationType<Intent>): OperationType<Intent> {
    this.#types.set(type.kind, type);
    return type;
  }

  /** Resolves with the intent once it is applied. Not reentrant: `prepare` and `apply` hold the lock. */
  run<Intent>(type: OperationType<Intent>, request: OperationRequest<Intent>): Promise<Intent> {
    const { sessionId } = request;
    const root = projectRootOf(request.directory);
    return this.#runExclusive(root, async () => {
      if (this.#isClosed) throw unavailable('The host is stopping.');
      await this.#recoverRoot(root);
      const intent = await request.prepare();
      const { kind } = type;
      const pending = { id: randomUUID(), sessionId, root, kind, intent: JSON.stringify(intent) };
      this.#db.run('INSERT INTO operations VALUES (?, ?, ?, ?, ?)', ...Object.values(pending));
      try {
        await type.apply(intent, sessionId);
        this.#db.transaction(() => {
          request.finalize?.(intent);
          this.#db.run('DELETE FROM operations WHERE id = ?', pending.id);
        });
      } catch (error) {
        const { outcome, message } = await this.#recover(pending, error);
        if (outcome === 'completed') return intent;
        if (error instanceof ORPCError || isDiskFull(error)) throw error;
        throw conflict(`${message} Cause: ${messageOf(error)}`);
      }
      return intent;
    });
  }

  /** Recovers what an earlier host left unfinished. Never rejects. */
  async recoverAll(): Promise<void> {
    const roots = new Set(this.#db.all<PendingOperation>(SELECT).map(({ root }) => root));
    for (const root of roots) {
      await this.#runExclusive(root, () => this.#recoverRoot(root)).catch(
        logFailure(`Recovering an operation in ${root}`),
      );
    }
  }

  /** Refuses new operations, and resolves once the running ones are complete or rolled back. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#running);
  }

  #runExclusive<Result>(root: string, work: () => Promise<Result>): Promise<Result> {
    const running = this.#locks.take(root, work).finally(() => this.#running.delete(running));
    this.#running.add(running);
    return running;
  }

  async #recoverRoot(root: string): Promise<void> {
    for (const pending of this.#db.all<PendingOperation>(`${SELECT} WHERE root = ?`, root)) {
      await this.#recover(pending);
    }
  }

  /** If recovery fails, the intent stays, and the next operation in that repository tries again. */
  async #recover(pending: PendingOperation, cause?: unknown): Promise<Recovery> {
    const { id, sessionId, root, kind } = pending;
    const addNotice = (text: string) =>
      this.#addNotice(sessionId, text).catch(logFailure(`Adding a notice to session ${sessionId}`));
    try {
      const type = this.#types.get(kind);
      if (!type) throw new Error(`The operation type "${kind}" is not registered.`);
      const recovery = await type.recover(JSON.parse(pending.intent), sessionId);
      const reason = cause ? messageOf(cause) : 'Ropewalk stopped during the operation.';
      await addNotice(`${recovery.message} Cause: ${reason}`);
      this.#db.eventually(() => this.#db.run('DELETE FROM operations WHERE id = ?', id));
      return recovery;
    } catch (error) {
      const text = `An interrupted operation (${kind}) in ${root} could be neither completed nor rolled back: ${messageOf(error)} Fix that, and the next operation there recovers it first.`;
      await addNotice(text);
      throw conflict(text);
    }
  }
}
