import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Item } from '../../contract/items.ts';
import { LIMITS } from '../../contract/limits.ts';
import { oneLine } from '../../core/format.ts';
import { badRequest } from '../../node/errors.ts';
import { copyTranscripts, cutBefore, folderForCopies, itemsFrom } from '../conversation/cut.ts';
import { Journal } from '../conversation/journal.ts';
import { branchOf, checkoutTopOf } from '../folders/repository.ts';
import { resolveFolder } from '../folders/resolve.ts';
import { headOf } from '../git/head.ts';
import { submodulePaths } from '../git/submodules.ts';
import { goalAsOf } from '../goals/record.ts';
import { copyHidden } from '../mod-safety/hidden-text.ts';
import { prepareSnapshotRestore } from '../operations/restore-snapshot.ts';
import { isPrompt } from '../rewinds/destination.ts';
import { NO_SNAPSHOT } from '../snapshots/snapshots.ts';
import { isCheckout } from '../worktrees/checkout-state.ts';
import { MessageQueue } from './message-queue.ts';
import { insertRecord, newRecord, type SessionRecord } from './record.ts';
import type { SessionRunner } from './session-runner.ts';
import { writtenTranscript } from './written-transcript.ts';

export interface ForkWish {
  cwd?: string;
  at?: string;
  before?: string;
  worktree?: boolean;
}

async function itemsLeftOut(source: SessionRunner, { at, before }: ForkWish): Promise<Item[]> {
  if (at && before) throw badRequest('Name the last item to keep or the first to drop, not both.');
  const id = at ?? before;
  if (!id) return [];
  const items = await itemsFrom(await source.loadConversation(), id);
  if (before) return items;
  // A turn's figures belong to its last answer.
  return items.slice(items[1]?.kind === 'turn' ? 2 : 1);
}

/** A worktree with the files as they were at the first message left out, or else as they are now. */
async function worktreeAsOf({ record, services }: SessionRunner, leftOut: Item[]): Promise<string> {
  const { snapshots, worktrees, operations, restoreOperation } = services;
  await snapshots.recorder.waitUntilRecorded(record.id);
  const message = leftOut.find(isPrompt);
  const then = message && snapshots.checkpoints.at(record.id, message.id);
  if (message && !then?.tree) {
    throw badRequest(`The files of that time are not known. ${then?.problem ?? NO_SNAPSHOT}`);
  }
  // The session may have moved since, as into a worktree.
  const directory = resolveFolder(then?.folder ?? record.cwd);
  services.trust.assert([directory]);
  const source = snapshots.of(directory, then?.store);
  using _lease = await source.store.acquire();
  const target = then?.tree ? { ...then, tree: then.tree } : await source.takeSnapshot();
  const cwd = await worktrees.factory.create(directory, then?.head ?? (await headOf(directory)));
  const submodules = (checkoutTopOf(cwd) ? await submodulePaths(cwd) : []).filter(
    (path) => !isCheckout(join(cwd, path)),
  );
  // git would never see files in a submodule that is not checked out.
  const isIncluded = (path: string) => !submodules.some((each) => path.startsWith(`${each}/`));
  const copy = snapshots.of(cwd, source.store.name);
  await operations.run(restoreOperation, {
    sessionId: record.id,
    directory: cwd,
    prepare: async () => ({
      name: 'copy of files into a fork',
      transactions: [await prepareSnapshotRestore(copy, target, isIncluded)],
    }),
  });
  return cwd;
}

/** Copies a session, whole or up to an item, and stores the copy's record. */
export async function forkRecord(
  commandId: string,
  source: SessionRunner,
  wish: ForkWish,
): Promise<SessionRecord> {
  const { record: original, conversation, services } = source;
  if (!wish.cwd) await services.worktrees.recreate(source);
  const latest = await writtenTranscript(source);
  const { title, actualModel, remote } = source.view();
  if (remote && !latest) throw badRequest('Its transcript is on the other machine.');
  if (wish.worktree && wish.cwd) throw badRequest('A fork gets a worktree or a folder, not both.');
  const leftOut = await itemsLeftOut(source, wish);
  const [first, ...rest] = leftOut;
  const cut = first && (await cutBefore(conversation, [first, ...rest]));
  const cwd = wish.worktree
    ? await worktreeAsOf(source, leftOut)
    : resolveFolder(wish.cwd ?? original.cwd);

  // Those from before a `/clear` too, so that deleting either session takes nothing from the other.
  const claudeIds = original.claudeIds.slice(0, cut && cut.segment + 1).map(() => randomUUID());
  const folder = folderForCopies(conversation, cwd, cwd !== original.cwd);
  await copyTranscripts(
    conversation,
    folder,
    cut,
    new Map(claudeIds.entries()),
    original.gapsSince,
  );
  const id = claudeIds.at(-1) ?? randomUUID();
  const record: SessionRecord = {
    ...newRecord(id, cwd, original.extraDirs, original),
    branch: branchOf(cwd),
    unchosen: [...original.unchosen],
    claudeIds,
    journalSince: Math.min(original.journalSince, Date.now()),
    actualModel,
    modsOff: original.modsOff,
    hasOthersPrompt: original.briefing ? true : original.hasOthersPrompt,
    plan: cut ? [] : original.plan,
    title: `${oneLine(title, LIMITS.titleCharacters - 10)} (fork)`,
    titleSource: 'model',
  };
  await services.snapshots.recorder.waitUntilRecorded(original.id);
  services.db.transaction(() => {
    const journal = new Journal(services.db, id);
    conversation.journal.copyTo(id);
    if (cut) journal.dropFrom(cut);
    record.goal = goalAsOf(
      original.goal,
      journal,
      first,
      'This is a fork of the session that had it.',
    );
    copyHidden(services.db, original, record);
    insertRecord(services.db, record, commandId);
    // The output of a `!` command that the fork shows, and that Claude has yet to read.
    for (const message of source.queue.waiting) {
      if (message.kind !== 'context' || (cut && journal.segmentOf(message.id) === undefined))
        continue;
      new MessageQueue(services.db, id).add({ ...message, id: randomUUID() });
    }
    if (wish.cwd && cwd !== original.cwd) return;
    services.snapshots.checkpoints.copy(original, record);
    services.snapshots.changeSets.copy(original, record, leftOut.find(isPrompt)?.at ?? Date.now());
  });
  return record;
}
