import { basename } from 'node:path';
import { decodeRecord } from '../../core/timeline/decode.ts';
import type { TimelineEvent } from '../../core/timeline/events.ts';
import { noticeItem } from '../../core/timeline/make-item.ts';
import type { TranscriptRecord } from '../../core/timeline/record.ts';
import { type Line, parseLine } from './lines.ts';

export interface Entry {
  record: TranscriptRecord;
  events: TimelineEvent[];
  offset: number;
}

export function toEntry(path: string, { bytes, offset, complete }: Line): Entry {
  const id = `${basename(path, '.jsonl')}@${offset}`;
  const record = parseLine(bytes);
  try {
    if (record) return { record, offset, events: decodeRecord(record, id) };
  } catch {
    // Valid JSON of a shape that cannot be read is a damaged line like any other.
  }
  const item = noticeItem(id, 0, 'info', 'A damaged line of the transcript is left out here.');
  return { record: {}, offset, events: complete ? [{ type: 'item', item }] : [] };
}

export const isPrompt = ({ record, events }: Entry) =>
  record.type === 'user' &&
  !record.isSidechain &&
  events.some((event) => event.type === 'item' && event.item.kind === 'user');
