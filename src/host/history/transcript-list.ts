import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Facts } from '../../core/transcript-summary.ts';
import { Damaged, Database, IN_MEMORY } from '../../node/database.ts';
import { hasRoom, isDiskFull } from '../../node/disk.ts';
import { namesIn } from '../../node/files.ts';
import { logFailure } from '../../node/log.ts';
import { BREATHER_MS } from '../../node/session-list.ts';
import { deleteCache, noteDamage, openCache } from './cache.ts';
import { FolderWatch } from './folder-watch.ts';
import { summarize } from './summarize.ts';

export interface Transcript {
  /** The file's name: a Claude session id, or `agent-…` for an old version's subagent. */
  name: string;
  path: string;
  size: number;
  modifiedAt: number;
  facts: Facts;
}

const FORMAT = {
  name: 'transcripts',
  version: 1,
  schema: `
    CREATE TABLE transcripts (name TEXT PRIMARY KEY, modified_at REAL, entry TEXT NOT NULL) STRICT;
    CREATE INDEX transcripts_by_time ON transcripts (modified_at);
  `,
};

/** A turn writes in bursts. */
const SETTLE_MS = 40;
const BATCH = 64;
const CACHED_BATCH = 200;
const STAT_BATCH = 1000;

/** With no room for the cache, the next start reads the transcripts again. */
function openList(): Database {
  try {
    return openCache(FORMAT);
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    return new Database(IN_MEMORY, [FORMAT.schema]);
  }
}

const nameOf = (path: string) => basename(path, '.jsonl');

/**
 * Every transcript in some folders of project folders, followed by watching those folders. What was
 * read of each is cached, so a later start lists them at once and reads only what changed.
 */
export class TranscriptList {
  /** Everything that was there at the start has been read. */
  isListed = false;
  readonly #onChange: (name: string) => void;
  readonly #transcripts = new Map<string, Transcript>();
  /** Each name's files, since a copy can lie in another project's folder or among those kept. */
  readonly #copies = new Map<string, string[]>();
  readonly #watches = new Map<string, FolderWatch | undefined>();
  readonly #roots: string[] = [];
  readonly #stale = new Set<string>();
  #cache = openList();
  #working: Promise<void> | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(onChange: (name: string) => void) {
    this.#onChange = onChange;
    deleteCache(FORMAT, true);
  }

  get(name: string): Transcript | undefined {
    return this.#transcripts.get(name);
  }

  copiesOf(name: string): string[] {
    return this.#copies.get(name) ?? [];
  }

  all(): Transcript[] {
    return [...this.#transcripts.values()];
  }

  /** Call first. The newest come at once, and the rest between other work. */
  async loadCache(): Promise<void> {
    const sql = 'SELECT entry FROM transcripts ORDER BY modified_at DESC';
    try {
      for (const { entry } of this.#cache.iterate<{ entry: string }>(sql)) {
        const transcript = JSON.parse(entry) as Transcript;
        this.#transcripts.set(transcript.name, transcript);
        this.#onChange(transcript.name);
        if (this.#transcripts.size % CACHED_BATCH === 0) await sleep(BREATHER_MS);
      }
    } catch (error) {
      this.#renewCache(error);
    }
  }

  /** Call once the roots are added. It also drops what is cached but no longer there. */
  async finishListing(): Promise<void> {
    for (const name of this.#transcripts.keys()) this.#stale.add(name);
    await this.catchUp();
    this.isListed = true;
  }

  /**
   * Without `follow` it is read once, and a later call can start following it. Of two copies of a
   * transcript, the one in the earlier root counts, and in the same root the newer.
   */
  addRoot(root: string, follow = true): void {
    if (!this.#roots.includes(root)) this.#roots.push(root);
    const scan = (name?: string) => {
      for (const each of name ? [name] : namesIn(root)) this.#addFolder(join(root, each), follow);
    };
    if (this.#watch(root, follow, scan)) scan();
  }

  /** For a file that is known to have changed, when the watch may not have said so yet. */
  async refresh(path: string): Promise<void> {
    this.#noteFile(path);
    await this.catchUp();
  }

  /** A title in the middle of a file, which only the indexer reads. */
  addTitles(name: string, titles: Facts): void {
    const transcript = this.get(name);
    if (!transcript) return;
    const facts = { ...transcript.facts };
    facts.customTitle ??= titles.customTitle;
    facts.aiTitle ??= titles.aiTitle;
    const isNews =
      facts.customTitle !== transcript.facts.customTitle ||
      facts.aiTitle !== transcript.facts.aiTitle;
    if (isNews) this.#commit([[name, { ...transcript, facts }]]);
  }

  async catchUp(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    while (this.#working || this.#stale.size > 0) {
      this.#working ??= this.#readStale().finally(() => {
        this.#working = undefined;
      });
      await this.#working;
    }
  }

  /** Returns whether the folder is new, or newly followed. */
  #watch(folder: string, follow: boolean, onChange: (name?: string) => void): boolean {
    if (this.#watches.get(folder) || (this.#watches.has(folder) && !follow)) return false;
    this.#watches.set(folder, follow ? new FolderWatch(folder, onChange) : undefined);
    return true;
  }

  #addFolder(folder: string, follow: boolean): void {
    const scan = (name?: string) => {
      if (name) return this.#noteFile(join(folder, name));
      for (const each of namesIn(folder)) this.#noteFile(join(folder, each));
      for (const each of this.all()) if (dirname(each.path) === folder) this.#noteFile(each.path);
    };
    if (!existsSync(folder)) {
      this.#watches.get(folder)?.close();
      if (this.#watches.delete(folder)) scan();
    } else if (this.#watch(folder, follow, scan)) {
      for (const each of namesIn(folder)) this.#noteFile(join(folder, each));
    }
  }

  #noteFile(path: string): void {
    if (!path.endsWith('.jsonl')) return;
    const name = nameOf(path);
    const copies = this.#copies.get(name) ?? [];
    if (!copies.includes(path)) this.#copies.set(name, [...copies, path]);
    this.#stale.add(name);
    this.#timer ??= setTimeout(() => void this.catchUp().catch(logFailure('Listing')), SETTLE_MS);
  }

  #bestCopy(name: string): Omit<Transcript, 'facts'> | undefined {
    const rank = (path: string) => this.#roots.indexOf(dirname(dirname(path)));
    const found = (this.#copies.get(name) ?? []).flatMap((path) => {
      const stat = existsSync(path) ? statSync(path, { throwIfNoEntry: false }) : undefined;
      return stat?.isFile() ? [{ name, path, size: stat.size, modifiedAt: stat.mtimeMs }] : [];
    });
    if (found.length === 0) this.#copies.delete(name);
    return found.sort((a, b) => rank(a.path) - rank(b.path) || b.modifiedAt - a.modifiedAt)[0];
  }

  async #readStale(): Promise<void> {
    const names = [...this.#stale];
    this.#stale.clear();
    const changed: Omit<Transcript, 'facts'>[] = [];
    const gone: [string, undefined][] = [];
    for (const [index, name] of names.entries()) {
      const [file, old] = [this.#bestCopy(name), this.get(name)];
      const isSame = file?.path === old?.path && file?.size === old?.size;
      if (!file && old) gone.push([name, undefined]);
      else if (file && !(isSame && file.modifiedAt === old?.modifiedAt)) changed.push(file);
      if ((index + 1) % STAT_BATCH === 0) await sleep(BREATHER_MS);
    }
    this.#commit(gone);

    changed.sort((a, b) => b.modifiedAt - a.modifiedAt);
    while (changed.length > 0) {
      const batch = changed.splice(0, BATCH).map(async (file): Promise<[string, Transcript]> => {
        const old = this.get(file.name);
        const known = old && file.size > old.size ? old.facts : undefined;
        const reading = file.name.startsWith('agent-') ? undefined : summarize(file.path, known);
        const facts = (await reading?.catch(logFailure(`Reading ${file.path}`))) ?? {};
        return [file.name, { ...file, facts }];
      });
      this.#commit(await Promise.all(batch));
    }
  }

  #commit(changes: [string, Transcript | undefined][]): void {
    for (const [name, transcript] of changes) {
      if (transcript) this.#transcripts.set(name, transcript);
      else this.#transcripts.delete(name);
    }
    for (const [name] of changes) this.#onChange(name);
    this.#store(changes);
  }

  #renewCache(damage: unknown): void {
    noteDamage(FORMAT, damage);
    this.#cache.close();
    deleteCache(FORMAT);
    this.#cache = openList();
    this.#store([...this.#transcripts], false);
  }

  #store(changes: [string, Transcript | undefined][], mayRenew = true): void {
    // The last of the disk is for what cannot be read again.
    if (!hasRoom()) return;
    try {
      this.#cache.transaction(() => {
        for (const [name, transcript] of changes) {
          this.#cache.run('DELETE FROM transcripts WHERE name = ?', name);
          if (!transcript) continue;
          this.#cache.run(
            'INSERT INTO transcripts VALUES (?, ?, ?)',
            name,
            transcript.modifiedAt,
            JSON.stringify(transcript),
          );
        }
      });
    } catch (error) {
      if (mayRenew && error instanceof Damaged) this.#renewCache(error);
      else logFailure('Caching the list of transcripts')(error);
    }
  }
}
