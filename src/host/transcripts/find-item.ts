import { basename } from 'node:path';
import { decodeRecord } from '../../core/timeline/decode.ts';
import type { TranscriptRecord } from '../../core/timeline/record.ts';
import { readJson } from '../../node/files.ts';
import { findLastRecord } from './lines.ts';
import { SubagentFiles } from './subagents.ts';

const MAX_SUBAGENT_DEPTH = 8;

const holdsItem = (itemId: string) => (record: TranscriptRecord) =>
  decodeRecord(record, '').some((event) => event.type === 'item' && event.item.id === itemId);

export async function hasMessage(transcript: string, end?: number): Promise<boolean> {
  return Boolean(await findLastRecord(transcript, '"user"', ({ type }) => type === 'user', end));
}

/** Whether Claude Code took the message of that id, as a prompt or into a running turn. */
export async function hasReceived(transcript: string, id: string): Promise<boolean> {
  const isIt = ({ uuid, attachment }: TranscriptRecord) =>
    uuid === id || attachment?.source_uuid === id;
  return Boolean(await findLastRecord(transcript, id, isIt));
}

/** Where in a transcript an item is; for a subagent's step, where that subagent was called. */
export async function offsetOfItem(
  transcript: string,
  itemId: string,
): Promise<number | undefined> {
  // An item of a record with no id of its own is named by its place.
  const [, name, place] = /^(.*)@(\d+)(\.\d+)?$/.exec(itemId) ?? [];
  if (name === basename(transcript, '.jsonl')) return Number(place);

  let needle = itemId.replace(/\.\d+$/, '');
  let accept = holdsItem(itemId);
  for (let depth = 0; depth < MAX_SUBAGENT_DEPTH; depth++) {
    const found = await findLastRecord(transcript, needle, accept);
    if (found) return found.offset;
    let holder: string | undefined;
    for (const file of new SubagentFiles(transcript).all()) {
      if (!holder && (await findLastRecord(file, needle, accept))) holder = file;
    }
    if (!holder) return undefined;
    const callId = readJson<{ toolUseId?: string }>(
      holder.replace(/\.jsonl$/, '.meta.json'),
    )?.toolUseId;
    const agentId = basename(holder, '.jsonl').replace('agent-', '');
    needle = callId ?? agentId;
    accept = callId ? holdsItem(callId) : (record) => record.toolUseResult?.agentId === agentId;
  }
  return undefined;
}
