import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { appendFile, mkdir, readdir } from 'node:fs/promises';
import { dirname, join, sep } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { LIMITS } from '../../contract/limits.ts';
import type { Channel } from '../../node/channel.ts';
import { errorCode, replaceFile } from '../../node/files.ts';
import { logFailure } from '../../node/log.ts';
import { Turns } from '../../node/turns.ts';
import { ownedIds, type SessionRecord } from '../sessions/record.ts';
import { mirrorFolderOf, noteProject } from './mirror-folder.ts';

const Listing = z.array(z.object({ path: z.string(), size: z.int().min(0), at: z.number() }));
type Inner = z.infer<typeof Listing>[number];

/** No part starts with a dot, so none leads upward. */
const SAFE_PATH = /^(?:(?:^|\/)[\p{L}\p{N}_-][\p{L}\p{M}\p{N} _.-]{0,150}){1,6}$/u;
const LISTING_BYTES = 4_000_000;
const PART_BYTES = LIMITS.sandboxLineBytes;
/** Read again with each append, to notice a file that was written anew. */
const OVERLAP_BYTES = 256;
const PAUSE_MS = 100;
/** Claude Code writes its transcript a moment after it speaks. */
const FOLLOW_MS = 2000;

const NEWLINE = 10;
const hashOf = (line: string) => createHash('sha1').update(line).digest('base64');

async function linesIn(file: string): Promise<Set<string>> {
  const hashes = new Set<string>();
  if (!existsSync(file)) return hashes;
  for await (const line of createInterface(createReadStream(file))) hashes.add(hashOf(line));
  return hashes;
}

/**
 * Copies a session's transcripts out of its sandbox as they grow. The copies only ever grow, so
 * nothing that happens inside takes a conversation away.
 */
export class Mirror {
  readonly #channel: Channel;
  readonly #record: SessionRecord;
  readonly #folder: string;
  readonly #turns = new Turns();
  /** By path: how far the file inside has been copied, and how that part ends. */
  readonly #copied = new Map<string, { size: number; tail: Buffer }>();
  /** By path: the size and time that the file inside had when it was last looked into. */
  readonly #seen = new Map<string, string>();
  #sharedIds = '';
  #bytes = 0;
  #followUntil = 0;

  constructor(channel: Channel, record: SessionRecord) {
    this.#channel = channel;
    this.#record = record;
    this.#folder = mirrorFolderOf(record.id);
  }

  /** Call whenever Claude Code says anything. */
  follow(): void {
    const isFollowing = this.#followUntil > 0;
    this.#followUntil = Date.now() + FOLLOW_MS;
    if (!isFollowing) this.#follow().catch(logFailure('Copying a transcript'));
  }

  pull(): Promise<Inner[]> {
    return this.#turns.take(async () => {
      const files = await this.#listTranscripts();
      for (const file of files) await this.#pull(file);
      return files;
    });
  }

  /** Gives the sandbox what it lacks, so that Claude Code can resume. None may be running. */
  async push(): Promise<void> {
    const inside = new Map((await this.pull()).map(({ path, size }) => [path, size]));
    await this.#turns.take(async () => {
      for (const name of await readdir(this.#folder, { recursive: true }).catch(() => [])) {
        const [file, path] = [join(this.#folder, name), name.split(sep).join('/')];
        const stats = statSync(file);
        const isLacking = stats.isFile() && stats.size !== inside.get(path);
        if (isLacking && this.#isOwn(path)) await this.#push(file, path);
      }
    });
  }

  /**
   * Lets the guest read the session's conversations, for the files that were used and the messages to
   * rewind to. It has no transcript after a reclaim, and lacks the new one after a rewind. Only those
   * that it lacks entirely are sent, so this is safe while Claude Code runs.
   */
  async shareConversations(): Promise<void> {
    const claudeIds = [...this.#record.claudeIds];
    if (this.#sharedIds === claudeIds.join()) return;
    await this.#turns.take(async () => {
      const inside = new Set((await this.#listTranscripts()).map(({ path }) => path));
      for (const path of claudeIds.map((claudeId) => `${claudeId}.jsonl`)) {
        const file = join(this.#folder, path);
        if (!inside.has(path) && existsSync(file)) await this.#push(file, path);
      }
      await this.#channel.call('shadow', { claudeIds });
      this.#sharedIds = claudeIds.join();
    });
  }

  async #listTranscripts(): Promise<Inner[]> {
    const listing = await this.#channel.read('listTranscripts', {}, LISTING_BYTES);
    return Listing.parse(JSON.parse(listing.toString())).filter(({ path }) => this.#isOwn(path));
  }

  #isOwn(path: string): boolean {
    const owner = path.split('/')[0]?.replace(/\.jsonl$/, '') ?? '';
    const isMemory = path.startsWith('memory/');
    return SAFE_PATH.test(path) && (isMemory || ownedIds(this.#record).includes(owner));
  }

  async #follow(): Promise<void> {
    try {
      while (Date.now() < this.#followUntil && this.#channel.isOpen) {
        await sleep(PAUSE_MS);
        await this.pull();
      }
    } catch (error) {
      if (this.#channel.isOpen) throw error;
    } finally {
      this.#followUntil = 0;
    }
  }

  async #push(file: string, path: string): Promise<void> {
    const { stream, result } = this.#channel.open('writeTranscript', {
      cwd: this.#record.cwd,
      path,
    });
    let [size, tail] = [0, Buffer.alloc(0)];
    const source = createReadStream(file).on('data', (chunk) => {
      size += chunk.length;
      tail = Buffer.concat([tail, chunk as Buffer]).subarray(-OVERLAP_BYTES);
    });
    source
      .once('error', (error) => stream.destroy(error))
      .pipe(stream)
      .resume();
    await result;
    this.#copied.set(path, { size, tail });
    this.#seen.delete(path);
  }

  async #pull({ path, size, at }: Inner): Promise<void> {
    const [stamp, seen] = [`${size} ${at}`, this.#seen.get(path)];
    if (seen === stamp || (!seen && this.#seen.size >= LIMITS.mirroredFiles)) return;
    const file = join(this.#folder, path);
    try {
      await mkdir(dirname(file), { recursive: true, mode: 0o700 });
      if (this.#seen.size === 0) noteProject(this.#folder, this.#record.sandbox?.home ?? '');
      if (path.endsWith('.jsonl')) await this.#pullLines(file, path, size);
      else if (size <= PART_BYTES) replaceFile(file, await this.#read(path, 0, size));
    } catch (error) {
      // A side file that is unreadable, or has become a folder, must not hold up the rest.
      const isSideFile = path.includes('/');
      if (!isSideFile || !this.#channel.isOpen || errorCode(error) === 'ENOSPC') throw error;
      logFailure(`Copying ${path} out of a sandbox`)(error);
    }
    this.#seen.set(path, stamp);
  }

  async #pullLines(file: string, path: string, size: number): Promise<void> {
    const known = this.#copied.get(path);
    const overlap =
      known &&
      known.size <= size &&
      (await this.#read(path, known.size - known.tail.length, known.size));
    const isAppended = known && overlap && overlap.equals(known.tail);
    const had = isAppended ? undefined : await linesIn(file);
    for (let from = isAppended ? known.size : 0; from < size;) {
      const part = await this.#read(path, from, Math.min(size, from + PART_BYTES));
      const whole = part.subarray(0, part.lastIndexOf(NEWLINE) + 1);
      if (whole.length === 0) return;
      const lines = had?.size ? whole.toString().split(/(?<=\n)/) : undefined;
      const news = lines?.filter((line) => !had?.has(hashOf(line.trimEnd()))).join('') ?? whole;
      await appendFile(file, news, { mode: 0o600 });
      from += whole.length;
      this.#copied.set(path, { size: from, tail: Buffer.from(whole.subarray(-OVERLAP_BYTES)) });
    }
  }

  async #read(path: string, start: number, end: number): Promise<Buffer> {
    if (end <= start) return Buffer.alloc(0);
    this.#bytes += end - start;
    if (this.#bytes > LIMITS.mirroredBytes)
      throw new Error('The transcripts are past their limit.');
    return this.#channel.read('readTranscript', { path, start, end }, end - start);
  }
}
