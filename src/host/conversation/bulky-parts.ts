import { createReadStream, existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { cut } from '../../core/format.ts';
import { decodeRecord } from '../../core/timeline/decode.ts';
import { blocksOf, imagesOf, type TranscriptRecord } from '../../core/timeline/record.ts';
import { notFound } from '../../node/errors.ts';
import { findLastRecord } from '../transcripts/lines.ts';
import { sideFolderOf } from '../transcripts/locate.ts';
import { SubagentFiles } from '../transcripts/subagents.ts';
import type { Journal } from './journal.ts';
import type { StoredConversation } from './stored-conversation.ts';

const PART_SIZE = 256 * 1024;
/** Enough to cover what Claude Code has shown but not yet written. */
const RECENT_RECORDS = 16;
const READING_MS = 10_000;

interface OutputPart {
  text: string;
  next: number | null;
}

function partOfText(whole: string, from: number): OutputPart {
  const text = cut(whole.slice(from), PART_SIZE);
  return { text, next: from + text.length < whole.length ? from + text.length : null };
}

async function partOfFile(path: string, from: number): Promise<OutputPart> {
  const bytes = await buffer(createReadStream(path, { start: from, end: from + PART_SIZE - 1 }));
  if (bytes.length < PART_SIZE) return { text: bytes.toString(), next: null };
  // The next part starts at the character that this one would cut in two.
  const cutAt = Math.max(
    bytes.findLastIndex((byte) => byte >> 6 !== 0b10),
    PART_SIZE - 4,
  );
  return { text: bytes.toString('utf8', 0, cutAt), next: from + cutAt };
}

function outputIn(record: TranscriptRecord, toolId: string): string | undefined {
  for (const event of decodeRecord(record, '')) {
    if (event.type === 'result' && event.toolId === toolId && event.status !== 'running') {
      return event.output;
    }
    if (event.type === 'report' && event.toolId === toolId) return event.output;
    if (event.type === 'shell-output' && record.parentUuid === toolId) return event.output;
  }
  return undefined;
}

function imagesIn(record: TranscriptRecord, ownerId: string) {
  const { uuid, message, attachment } = record;
  if (uuid === ownerId || attachment?.source_uuid === ownerId) {
    return imagesOf(attachment?.prompt ?? message?.content);
  }
  const result = blocksOf(message?.content).find((block) => block.tool_use_id === ownerId);
  return imagesOf(result?.content);
}

/** Long outputs and images, which items only name. They are fetched from the transcript. */
export class BulkyParts {
  readonly #stored: StoredConversation;
  readonly #journal: Journal;
  readonly #recent: TranscriptRecord[] = [];
  /** Or each part of a huge output would parse all of it again. */
  #beingRead: { toolId: string; text: string } | undefined;

  constructor(stored: StoredConversation, journal: Journal) {
    this.#journal = journal;
    this.#stored = stored;
  }

  remember(record: TranscriptRecord): void {
    if (this.#recent.push(record) > RECENT_RECORDS) this.#recent.shift();
  }

  async output(toolId: string, from: number): Promise<OutputPart> {
    const journalled = this.#journal.readOutput(toolId);
    if (journalled !== undefined) return partOfText(journalled, from);
    if (this.#beingRead?.toolId === toolId) return partOfText(this.#beingRead.text, from);
    const record = await this.#find(toolId, (each) => outputIn(each, toolId) !== undefined);
    const saved = record.toolUseResult?.persistedOutputPath;
    if (typeof saved !== 'string') {
      this.#beingRead = { toolId, text: outputIn(record, toolId) ?? '' };
      setTimeout(() => (this.#beingRead = undefined), READING_MS).unref();
      return partOfText(this.#beingRead.text, from);
    }
    // Only the name is taken from the record, so that a transcript cannot point at any other file.
    const file = this.#stored
      .transcripts()
      .map((transcript) => join(sideFolderOf(transcript), 'tool-results', basename(saved)))
      .find(existsSync);
    if (!file) throw notFound('Claude Code no longer has the rest of this output.');
    return partOfFile(file, from);
  }

  /** `id` is "owner~index". */
  async image(id: string): Promise<{ mediaType: string; base64: string }> {
    const [ownerId = '', index] = id.split('~');
    const imageIn = (record: TranscriptRecord) => imagesIn(record, ownerId)[Number(index)]?.source;
    const source = imageIn(await this.#find(ownerId, (each) => imageIn(each) !== undefined));
    return { mediaType: String(source?.media_type), base64: source?.data ?? '' };
  }

  async #find(id: string, accept: (record: TranscriptRecord) => boolean) {
    const recent = this.#recent.findLast(accept);
    if (recent) return recent;
    for (const transcript of this.#stored.transcripts()) {
      for (const file of [transcript, ...new SubagentFiles(transcript).all()]) {
        const found = await findLastRecord(file, id, accept);
        if (found) return found.record;
      }
    }
    throw notFound(`The transcript has no output for ${id}.`);
  }
}
