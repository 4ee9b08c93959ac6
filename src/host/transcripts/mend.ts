import { appendFile, stat } from 'node:fs/promises';
import type { TranscriptRecord } from '../../core/timeline/record.ts';
import { findLastRecord, linesBackward, parseLine } from './lines.ts';

const NOTE =
  '<system-reminder>The disk was full here, so some messages are missing from this conversation. What they did may have taken effect.</system-reminder>';

const isGapRecord = ({ message }: TranscriptRecord) => message?.content === NOTE;
const getTime = ({ timestamp }: TranscriptRecord) => Date.parse(timestamp ?? '');

/** The conversation's own records before `end`, from the last one before `since`, in order. */
async function readRecordsSince(path: string, since: number, end: number | undefined) {
  const records: TranscriptRecord[] = [];
  let isTorn = false;
  for await (const { bytes, complete } of linesBackward(path, end)) {
    isTorn ||= !complete;
    const parsed = parseLine(bytes) ?? {};
    // A gap record was appended later, so its position says nothing about the order.
    if (!parsed.uuid || parsed.isSidechain || isGapRecord(parsed)) continue;
    const { message: _, ...record } = parsed;
    records.push(record);
    if (getTime(record) < since) break;
  }
  return { records: records.reverse(), isTorn };
}

/**
 * Claude Code drops the lines that a full disk refuses. When it resumes, it follows each line to its
 * parent and forgets all before one that is missing. This returns a line to replace each.
 */
async function createGapLines(path: string, since: number, end?: number) {
  const { records, isTorn } = await readRecordsSince(path, since, end);
  const known = new Set(records.map(({ uuid }) => uuid));
  let lines = '';
  for (const [index, { parentUuid: uuid }] of records.entries()) {
    const before = records[index - 1];
    if (!before || !uuid || known.has(uuid)) continue;
    known.add(uuid);
    if (await findLastRecord(path, uuid, (record) => record.uuid === uuid, end)) continue;
    const { sessionId, cwd, entrypoint, timestamp } = before;
    const link = { uuid, parentUuid: before.uuid, sessionId, cwd, entrypoint, timestamp };
    const message = { role: 'user', content: NOTE };
    const line = { ...link, type: 'user', isMeta: true, isSidechain: false, message };
    lines += `${JSON.stringify(line)}\n`;
  }
  const { uuid: leafUuid, sessionId } = records.at(-1) ?? {};
  // With a gap record last, Claude Code resumes at the last recorded leaf, which can be turns old.
  if (lines) lines += `${JSON.stringify({ type: 'last-prompt', leafUuid, sessionId })}\n`;
  return { lines, separator: isTorn ? '\n' : '' };
}

export async function mendTranscript(path: string, since: number): Promise<void> {
  const { lines, separator } = await createGapLines(path, since);
  if (lines || separator) await appendFile(path, separator + lines);
}

/**
 * What must follow a copy of the transcript's first `end` bytes: the lines for the gaps whose records
 * lie past `end`, and for those after `gapsSince`, which have no record yet.
 */
export async function createCopySuffix(path: string, end: number, gapsSince = Infinity) {
  let since = gapsSince;
  for (let until = (await stat(path)).size; until > end;) {
    const found = await findLastRecord(path, NOTE, isGapRecord, until);
    if (!found || found.offset < end) break;
    since = Math.min(since, getTime(found.record) || 0);
    until = found.offset;
  }
  if (since === Infinity) return '';
  const { lines, separator } = await createGapLines(path, since, end);
  return lines && separator + lines;
}
