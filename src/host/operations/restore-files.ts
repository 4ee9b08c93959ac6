import { join } from 'node:path';
import type { Snapshots } from '../snapshots/snapshots.ts';
import { applyTransaction, type FileTransaction, rollBackTransaction } from './file-transaction.ts';
import { refreshFilteredEntries } from './index-changes.ts';
import type { OperationType } from './operations.ts';

export interface RestoreIntent {
  /** Such as "rewind" or "revert of a.txt". */
  name: string;
  transactions: FileTransaction[];
}

/** The operation behind rewind, undo, revert and a fork's files. If interrupted, it is rolled back. */
export function createRestoreOperation(snapshots: Snapshots): OperationType<RestoreIntent> {
  return {
    kind: 'restore-files',

    async apply({ transactions }) {
      for (const transaction of transactions) {
        const { directory, changes, store } = transaction;
        const span = { start: Date.now(), end: Infinity };
        await applyTransaction(snapshots.getStore(store), transaction);
        span.end = Date.now();
        const editedPaths = new Set(changes.map(({ path }) => join(directory, path)));
        const activity = { ...span, directory, toolSpans: [span], editedPaths, changes };
        snapshots.recorder.recordConcurrentActivity(activity);
        await refreshFilteredEntries(directory);
      }
    },

    async recover({ name, transactions }) {
      for (const transaction of transactions.toReversed()) {
        const store = snapshots.getStore(transaction.store);
        using _lease = await store.acquire();
        await rollBackTransaction(store, transaction);
        await refreshFilteredEntries(transaction.directory);
      }
      const message = `The ${name} was interrupted and has been rolled back, so it changed nothing.`;
      return { outcome: 'rolled-back', message };
    },
  };
}
