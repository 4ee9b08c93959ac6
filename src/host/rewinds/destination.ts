// The state that a rewind goes back to: before a user message, or before an earlier rewind.

import type { Item } from '../../contract/items.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { RewindPoint } from '../../contract/rewinds.ts';
import { oneLine } from '../../core/format.ts';
import { withSender } from '../../core/sender.ts';
import { badRequest, notFound } from '../../node/errors.ts';
import { itemsFrom } from '../conversation/cut.ts';
import { pagesBackward } from '../conversation/reading.ts';
import { masked } from '../mod-safety/hidden-text.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { DROPPED } from '../snapshots/disk-limit.ts';
import { NO_SNAPSHOT } from '../snapshots/snapshots.ts';
import type { Entry, Ledger, Replaced } from './ledger.ts';
import type { FileDestination } from './plan-files.ts';

export interface Target {
  to?: string;
  undo?: string;
}

export type ConversationChange = { promptsRemoved: number; promptsRestored: number } & (
  | { drop: [Item, ...Item[]] }
  | { bringBack: NonNullable<Replaced['conversation']>; journalId: string }
);

export interface Destination {
  at: number;
  /** Completes "back to before". */
  name: string;
  message: Item | null;
  conversation: ConversationChange | null;
  files: FileDestination | null;
  /** Why `files` is null. */
  filesError: string;
  warnings: string[];
}

export const isPrompt = (item: Item): boolean => item.kind === 'user' && !item.parentId;

const POINTS = 200;

/** The user's messages, newest first. */
export async function* promptsBackward(session: SessionRunner): AsyncGenerator<Item> {
  for await (const page of pagesBackward(await session.loadConversation())) {
    yield* page.filter(isPrompt).reverse();
  }
}

export async function rewindPoints(session: SessionRunner): Promise<RewindPoint[]> {
  const { record, services } = session;
  await services.snapshots.recorder.waitUntilRecorded(record.id);
  const points: RewindPoint[] = [];
  for await (const prompt of promptsBackward(session)) {
    const { id, at } = prompt;
    const text = withSender(prompt.from, masked(services.db, record, prompt.text));
    const checkpoint = services.snapshots.checkpoints.at(record.id, id);
    const hasFiles = Boolean(checkpoint?.tree);
    if (points.push({ itemId: id, text: oneLine(text, 200), at, hasFiles }) === POINTS) break;
  }
  return points;
}

async function beforeMessage(session: SessionRunner, itemId: string): Promise<Destination> {
  const { record, services } = session;
  const drop = await itemsFrom(await session.loadConversation(), itemId);
  const [message] = drop;
  if (!isPrompt(message))
    throw badRequest('A rewind goes to a message of yours, and that is none.');
  await services.snapshots.recorder.waitUntilRecorded(record.id);
  const checkpoint = services.snapshots.checkpoints.at(record.id, message.id);
  const since = checkpoint?.at ?? Infinity;
  return {
    at: message.at,
    // Masked before it is cut, since part of a hidden text would no longer be recognized.
    name: `"${oneLine(masked(services.db, record, message.text), 60)}"`,
    message,
    conversation: { drop, promptsRemoved: drop.filter(isPrompt).length, promptsRestored: 0 },
    files: checkpoint?.tree ? { since, droppedError: DROPPED } : null,
    filesError: checkpoint?.problem ?? NO_SNAPSHOT,
    warnings: services.snapshots.checkpoints
      .listErrorsSince(record.id, since)
      .map((error) => `A later turn has no snapshot, so its changes stay. ${error}`),
  };
}

async function beforeRewind(session: SessionRunner, entry: Entry): Promise<Destination> {
  const { rewind, replaced } = entry;
  let conversation: ConversationChange | null = null;
  if (replaced.conversation) {
    const then = new Set(replaced.conversation.promptIds);
    let promptsRemoved = 0;
    for await (const { id } of promptsBackward(session)) if (!then.delete(id)) promptsRemoved++;
    conversation = {
      bringBack: replaced.conversation,
      journalId: rewind.id,
      promptsRemoved,
      promptsRestored: then.size,
    };
  }
  return {
    at: rewind.at,
    name: rewind.isUndo ? 'an undo' : 'a rewind',
    message: null,
    conversation,
    files: replaced.files && {
      since: rewind.at,
      undoneId: rewind.id,
      isRevert: replaced.files.isRevert,
      droppedError: `What a rewind replaced can be dropped after ${LIMITS.undoDays} days, and this was.`,
    },
    filesError: 'That rewind changed no file.',
    warnings: [],
  };
}

export function findDestination(session: SessionRunner, ledger: Ledger, { to, undo }: Target) {
  if (to && !undo) return beforeMessage(session, to);
  if (!undo || to) throw badRequest('Name either a message to go back to, or a rewind to undo.');
  const entry = ledger.of(session.record.id).find(({ rewind }) => rewind.id.startsWith(undo));
  if (!entry) throw notFound(`This session has no rewind ${undo}.`);
  return beforeRewind(session, entry);
}
