import { statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { projectOf } from '../../core/folder-label.ts';
import { textOr } from '../../core/format.ts';
import { searchableText } from '../../core/search-text.ts';
import { textsOf } from '../../core/timeline/record.ts';
import { type Facts, noteTitles } from '../../core/transcript-summary.ts';
import { namesIn } from '../../node/files.ts';
import { OUR_ENTRYPOINT } from '../claude/environment.ts';
import { projectOfMirrored } from '../sandbox/mirror-folder.ts';
import { type Entry, isPrompt, toEntry } from '../transcripts/entry.ts';
import { ForwardForks, TOOL_RESULT } from '../transcripts/forks.ts';
import { type Line, linesForward, readRange } from '../transcripts/lines.ts';
import { subagentFolder } from '../transcripts/subagents.ts';
import { stampOf } from './index-format.ts';
import type { IndexWriter, Source } from './index-writer.ts';

const SEAM_BYTES = 48;
const CHUNK_BYTES = 1024 * 1024;

function seamAt(path: string, offset: number): string {
  const length = Math.min(SEAM_BYTES, offset);
  return readRange(path, offset - length, length).toString('base64');
}

/** Reads one file from where the index left off. */
class SourceReader {
  readonly titles: Facts = {};
  readonly #writer: IndexWriter;
  readonly #source: Source;
  readonly #path: string;
  readonly #forks: ForwardForks;
  #lastAt: number;
  /** Old versions ran such a subagent at each start, and nobody sees it. */
  #isWarmup = false;

  constructor(writer: IndexWriter, source: Source, path: string, modifiedAt: number) {
    this.#writer = writer;
    this.#source = source;
    this.#path = path;
    this.#forks = new ForwardForks(path);
    this.#lastAt = modifiedAt;
  }

  async read(onProgress: (bytes: number) => void): Promise<void> {
    const source = this.#source;
    for await (const lines of linesForward(this.#path, source.readTo, CHUNK_BYTES)) {
      const before = source.readTo;
      for (const line of lines) {
        const entry = line.bytes.includes(TOOL_RESULT) ? undefined : toEntry(this.#path, line);
        if (entry && isPrompt(entry)) await this.#dropAbandoned(entry);
        if (entry) this.#take(entry, line.bytes.length);
        this.#pass(line);
      }
      onProgress(source.readTo - before);
      if (!this.#writer.isFull) continue;
      this.#writer.advance({ ...source, seam: seamAt(this.#path, source.readTo), stamp: '' });
      this.#writer.commit();
    }
  }

  /** A last line with no line end is read again next time, which adds nothing twice. */
  #pass({ bytes, offset, complete }: Line): void {
    if (complete) this.#source.readTo = offset + bytes.length + 1;
    this.#forks.recordLine(bytes);
  }

  async #dropAbandoned(prompt: Entry): Promise<void> {
    const start = await this.#forks.findAbandonedStart(prompt);
    if (start < prompt.offset) this.#writer.forget(this.#source.id, start, prompt.offset);
  }

  #take({ record, events, offset }: Entry, length: number): void {
    const source = this.#source;
    const { message, isSidechain, sessionId } = record;
    if (typeof record.cwd === 'string') source.cwd ??= record.cwd;
    if (source.claudeId.startsWith('agent-') && sessionId) source.claudeId = String(sessionId);
    this.#lastAt = Date.parse(String(record.timestamp)) || this.#lastAt;
    const at = this.#lastAt;

    const titles = {};
    noteTitles(titles, record);
    Object.assign(this.titles, titles);
    if (record.type === 'assistant' && message?.usage && message.model !== '<synthetic>') {
      const id = textOr(message.id) ?? String(record.uuid);
      const project = projectOf(source.cwd ?? '');
      const model = textOr(message.model) ?? 'unknown';
      const mayBeOurs = (record.entrypoint ?? OUR_ENTRYPOINT) === OUR_ENTRYPOINT;
      const claudeId = mayBeOurs ? source.claudeId : undefined;
      this.#writer.addCall({ id, claudeId, at, project, model, usage: message.usage });
    }

    if (isSidechain && offset === 0) {
      this.#isWarmup = record.type === 'assistant' || textsOf(message?.content)[0] === 'Warmup';
    }
    // A subagent's brief is not among its steps.
    if (isSidechain && record.type === 'user') return;
    for (const event of this.#isWarmup ? [] : events) {
      const text = event.type === 'item' && searchableText(event.item);
      if (!text) continue;
      this.#writer.addDocument({
        source: source.id,
        offset,
        length,
        itemId: event.item.id,
        at,
        text,
      });
    }
  }
}

async function indexFile(
  writer: IndexWriter,
  source: Source,
  path: string,
  onProgress: (bytes: number) => void,
): Promise<Facts> {
  const { size, mtimeMs } = statSync(path);
  const stamp = stampOf(size, mtimeMs);
  if (stamp === source.stamp) return {};
  if (source.readTo > 0 && seamAt(path, source.readTo) !== source.seam) {
    writer.forget(source.id);
    source.readTo = 0;
  }
  const reader = new SourceReader(writer, source, path, mtimeMs);
  await reader.read(onProgress);
  writer.advance({ ...source, seam: seamAt(path, source.readTo), stamp });
  return reader.titles;
}

/** Indexes what is new in a transcript and its subagents'. Returns the last titles in that. */
export async function indexTranscript(
  writer: IndexWriter,
  path: string,
  onProgress: (bytes: number) => void,
): Promise<Facts> {
  const name = basename(path, '.jsonl');
  const project = projectOfMirrored(path);
  const sourceOf = (file: string) =>
    Object.assign(writer.source(file, name), project && { cwd: project });
  // These first: once the transcript itself is marked as read, none of them is looked at again.
  for (const file of namesIn(subagentFolder(path)).filter((each) => each.endsWith('.jsonl'))) {
    const source = sourceOf(`${name}/${file}`);
    await indexFile(writer, source, join(subagentFolder(path), file), () => {});
  }
  return indexFile(writer, sourceOf(name), path, onProgress);
}
