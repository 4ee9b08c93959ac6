// A rewind rewrites no transcript. The session moves to a shorter copy, and shelves the original.
import { randomUUID } from 'node:crypto';
import { copyTranscripts, cutBefore, folderForCopies } from '../conversation/cut.ts';
import { goalAsOf } from '../goals/record.ts';
import { mirrorFolderOf } from '../sandbox/mirror-folder.ts';
import { mendGaps } from '../sessions/aftermath.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { type ConversationChange, promptsBackward } from './destination.ts';
import type { Replaced } from './ledger.ts';

/** Commits the change, files the old journal under `rewindId`, and returns what was replaced. */
type Swap = (rewindId: string) => NonNullable<Replaced['conversation']>;

/** Does the slow part, which changes nothing that the user sees. No process may run. */
export async function prepareSwap(
  session: SessionRunner,
  change: ConversationChange,
): Promise<Swap> {
  const { record, conversation, services, queue } = session;
  const promptIds: string[] = [];
  for await (const { id } of promptsBackward(session)) promptIds.push(id);
  // An undo brings these transcripts back.
  await mendGaps(session);
  for (const path of conversation.stored.transcripts()) await services.keeper.keep(path);
  const { title } = session.view();
  const copyId = randomUUID();
  const cut = 'drop' in change ? await cutBefore(conversation, change.drop) : undefined;
  // Claimed before it is written, or it would show as a session of its own.
  record.shelvedIds = [...new Set([...(record.shelvedIds ?? []), ...record.claudeIds, copyId])];
  session.save();
  if (cut) {
    const folder = record.sandbox
      ? mirrorFolderOf(record.id)
      : folderForCopies(conversation, record.cwd);
    await copyTranscripts(conversation, folder, cut, new Map([[cut.segment, copyId]]));
  }

  return (rewindId) => {
    const previous = { ...record };
    services.db.onRollback(() => Object.assign(record, previous));
    // Shell output that waits for the next prompt belongs to the conversation that is put away.
    const contextIds = queue.waiting.flatMap(({ id, kind }) => (kind === 'context' ? id : []));
    for (const id of contextIds) queue.setState(id, 'cancelled');
    const replaced = {
      claudeIds: record.claudeIds,
      plan: record.plan,
      goal: record.goal,
      promptIds,
      contextIds,
    };
    conversation.journal.copyTo(rewindId);
    if ('bringBack' in change) {
      conversation.journal.replaceWith(change.journalId);
      const { claudeIds, plan, goal = null } = change.bringBack;
      Object.assign(record, { claudeIds, plan, goal });
      for (const id of change.bringBack.contextIds) queue.setState(id, 'queued');
    } else if (cut) {
      conversation.journal.dropFrom(cut);
      const claudeIds = [...record.claudeIds.slice(0, cut.segment), copyId];
      const goal = goalAsOf(
        record.goal,
        conversation.journal,
        cut.first,
        'The session was rewound.',
      );
      Object.assign(record, { claudeIds, plan: [], goal });
    }
    if (record.titleSource === 'transcript') Object.assign(record, { title, titleSource: 'model' });
    record.journalSince = Math.min(record.journalSince, Date.now());
    Object.assign(record, { failure: null, unread: false, lastActivityAt: Date.now() });
    record.timedOutApprovals = undefined;
    record.lastTurnOutcome = undefined;
    session.save();
    return replaced;
  };
}
