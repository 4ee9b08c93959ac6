// Copying a conversation up to a point, for a fork or a rewind.
import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Item } from '../../contract/items.ts';
import type { TranscriptRecord } from '../../core/timeline/record.ts';
import { badRequest, notFound } from '../../node/errors.ts';
import { forkTranscript } from '../claude/fork-transcript.ts';
import { originalOf } from '../history/keeper.ts';
import { hasMessage, offsetOfItem } from '../transcripts/find-item.ts';
import { findLastRecord } from '../transcripts/lines.ts';
import { projectsFolder, transcriptFolderOf } from '../transcripts/locate.ts';
import type { Conversation } from './conversation.ts';
import { pagesBackward } from './reading.ts';

/** The main items from one to the conversation's end. A unique start of its id will do. */
export async function itemsFrom(
  conversation: Conversation,
  id: string,
): Promise<[Item, ...Item[]]> {
  const later: Item[] = [];
  for await (const page of pagesBackward(conversation)) {
    const exact = page.find((item) => item.id === id);
    if (exact?.parentId) throw badRequest("That is a subagent's step. Name its call instead.");
    const main = page.filter((item) => item.parentId === undefined);
    const [first, another] = exact ? [exact] : main.filter((item) => isShortFor(id, item.id));
    if (another) throw badRequest(`Several items have an id that starts with "${id}".`);
    if (first) return [first, ...main.slice(main.indexOf(first) + 1), ...later];
    later.unshift(...main);
  }
  throw notFound(`The conversation has no item ${id}.`);
}

const SHORTEST_ID = 8;
const isShortFor = (given: string, id: string) =>
  given.length >= SHORTEST_ID && id.startsWith(given);

/** Where a conversation ends once `dropped`, its last items, are gone. */
export interface Cut {
  segment: number;
  /** The first item that is left out. */
  first: Item;
  /** Where that segment's transcript ends; undefined if it has none of those items. */
  offset: number | undefined;
}

/** Claude Code writes a compaction ahead of the message that brought it about. */
async function beforeCompaction(path: string, offset: number, { at }: Item): Promise<number> {
  const isBoundary = ({ subtype }: TranscriptRecord) => subtype === 'compact_boundary';
  const found = await findLastRecord(path, '"compact_boundary"', isBoundary, offset);
  return found && Date.parse(found.record.timestamp ?? '') >= at ? found.offset : offset;
}

export async function cutBefore(
  conversation: Conversation,
  dropped: [Item, ...Item[]],
): Promise<Cut> {
  const { stored, journal } = conversation;
  const [first] = dropped;
  for (let segment = journal.segmentOf(first.id) ?? stored.lastSegment; segment >= 0; segment--) {
    const path = stored.transcript(segment);
    const isJournalled = journal.segmentOf(first.id) === segment;
    // The journal alone has some items, such as a cancelled prompt. The cut is then at the next.
    for (const item of isJournalled ? dropped : [first]) {
      if ((journal.segmentOf(item.id) ?? segment) !== segment || !path) break;
      const offset = item.kind === 'turn' ? undefined : await offsetOfItem(path, item.id);
      if (offset === undefined) continue;
      return { segment, first, offset: await beforeCompaction(path, offset, first) };
    }
    if (isJournalled || first.live) return { segment, first, offset: undefined };
  }
  throw badRequest('That item is not in the transcript yet. Try again when it is complete.');
}

/** Where Claude Code looks for the transcripts of a session in `cwd`. */
export function folderForCopies({ stored }: Conversation, cwd: string, hasMoved = false): string {
  const latest = hasMoved ? undefined : stored.transcript();
  // For a long path only Claude Code knows the folder's name.
  const beside = latest && dirname(originalOf(latest));
  return beside && dirname(beside) === projectsFolder()
    ? beside
    : transcriptFolderOf(existsSync(cwd) ? realpathSync.native(cwd) : cwd);
}

/** Copies the segments that `claudeIds` has a new id for. `gapsSince` is that of the session's record. */
export async function copyTranscripts(
  { stored }: Conversation,
  folder: string,
  cut: Cut | undefined,
  claudeIds: Map<number, string>,
  gapsSince?: number,
): Promise<void> {
  for (const [segment, claudeId] of claudeIds) {
    const transcript = stored.transcript(segment);
    const end = segment === cut?.segment ? cut.offset : undefined;
    // A transcript with no message cannot be resumed.
    if (transcript && (await hasMessage(transcript, end))) {
      await forkTranscript(transcript, folder, claudeId, { end, gapsSince });
    }
  }
}
