import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { Damaged, type Database } from '../../node/database.ts';
import { DiskFull, hasRoom, isDiskFull } from '../../node/disk.ts';
import { log, logFailure } from '../../node/log.ts';
import { builtFile, paths } from '../../node/paths.ts';
import { Wakeup } from '../../node/wakeup.ts';
import { deleteCache, noteDamage, openCache } from '../history/cache.ts';
import type { TranscriptList } from '../history/transcript-list.ts';
import { INDEX_FORMAT, stampOf } from './index-format.ts';
import { type IndexOrder, type IndexReport, NO_ROOM } from './indexer-protocol.ts';

/** A running turn appends all the time. A search does not wait this out. */
const GATHER_MS = 3000;
const LINGER_MS = 5000;
const MAX_REBUILDS = 2;

export class BeingRebuilt extends Error {
  override message = 'The search index was damaged, and is being built anew.';
}

/** The search index, kept in step with the transcripts by an indexer that runs only when needed. */
export class SearchIndex {
  /** From 0 to 1. */
  progress = 0;
  readonly #transcripts: TranscriptList;
  readonly #onProgress: () => void;
  readonly #changed = new Wakeup();
  readonly #stale = new Set<string>();
  #db: Database | undefined;
  #indexer: ChildProcess | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isStarted = false;
  #serial = 0;
  #finished = 0;
  #backlogBytes = 0;
  #rebuilds = 0;
  /** It stopped for a full disk, and starts again with the next search or change. */
  #needsRoom = false;

  constructor(transcripts: TranscriptList, onProgress: () => void) {
    this.#transcripts = transcripts;
    this.#onProgress = onProgress;
    // Not by the indexer, which after an upgrade can be newer than the host that runs it.
    deleteCache(INDEX_FORMAT, true);
  }

  /** Runs a query. An index that turns out to be damaged is built anew. */
  read<Result>(query: (db: Database) => Result): Result {
    try {
      this.#db ??= openCache(INDEX_FORMAT);
      return query(this.#db);
    } catch (error) {
      if (!(error instanceof Damaged)) throw error;
      noteDamage(INDEX_FORMAT, error);
      this.#rebuild().catch(logFailure('Rebuilding the index'));
      throw new BeingRebuilt();
    }
  }

  /** Call once the transcripts are listed. */
  start(): void {
    // Until the index has been opened, which takes room too.
    this.#needsRoom = true;
    const sql = "SELECT name, stamp FROM sources WHERE name NOT LIKE '%/%'";
    const rows = this.read((db) => db.all<{ name: string; stamp: string }>(sql));
    const stamps = new Map(rows.map(({ name, stamp }) => [name, stamp]));
    const all = this.#transcripts.all().sort((a, b) => b.modifiedAt - a.modifiedAt);
    this.#stale.clear();
    this.#backlogBytes = 0;
    for (const { name, size, modifiedAt } of all) {
      const isCurrent = stamps.get(name) === stampOf(size, modifiedAt);
      stamps.delete(name);
      if (isCurrent) continue;
      this.#stale.add(name);
      this.#backlogBytes += size;
    }
    for (const gone of stamps.keys()) this.#stale.add(gone);
    this.#isStarted = true;
    this.#needsRoom = false;
    this.#setProgress(this.#backlogBytes > 0 ? 0 : 1);
    this.flush();
    this.#changed.notify();
  }

  noteChange(name: string): void {
    if (this.#needsRoom) this.#schedule(GATHER_MS, () => this.#resume());
    if (!this.#isStarted) return;
    if (this.#stale.size === 0) this.#schedule(GATHER_MS, () => this.flush());
    this.#stale.add(name);
  }

  flush(): void {
    if (!this.#isStarted || this.#stale.size === 0) return;
    if (!hasRoom()) return this.#waitForRoom();
    clearTimeout(this.#timer);
    const transcripts = [...this.#stale].map((name) => {
      const { path, size = 0 } = this.#transcripts.get(name) ?? {};
      return { name, path, size };
    });
    this.#stale.clear();
    this.#indexer ??= this.#startIndexer();
    this.#indexer.send({ serial: ++this.#serial, transcripts } satisfies IndexOrder);
  }

  /** Resolves once everything written before the call can be found. */
  async catchUp(signal?: AbortSignal): Promise<void> {
    await this.#transcripts.catchUp();
    this.#resume();
    let wanted: number | undefined;
    while (!signal?.aborted) {
      if (this.#rebuilds > MAX_REBUILDS) {
        throw new Error('The search index cannot be built. `ropewalk logs` says why.');
      }
      if (this.#isStarted) {
        this.flush();
        wanted ??= this.#serial;
      } else wanted = undefined;
      if (this.#needsRoom) throw new DiskFull(paths.home);
      if (wanted !== undefined && this.#finished >= wanted) return;
      await this.#changed.next(signal);
    }
  }

  /** Reads every transcript again. Usage is kept, since that of deleted ones cannot be read again. */
  reindex(): Promise<void> {
    return this.#restart(() => {
      try {
        const db = (this.#db ??= openCache(INDEX_FORMAT));
        db.transaction(() => {
          db.run("INSERT INTO words (words) VALUES ('delete-all')");
          db.run('DELETE FROM documents');
          db.run('DELETE FROM sources');
        });
      } catch (error) {
        logFailure('Clearing the index')(error);
        if (!isDiskFull(error)) this.#deleteIndex();
      }
    });
  }

  #rebuild(): Promise<void> {
    return this.#restart(() => this.#deleteIndex());
  }

  #deleteIndex(): void {
    this.#db?.close();
    this.#db = undefined;
    deleteCache(INDEX_FORMAT);
  }

  /** `clear` runs while no indexer does. */
  async #restart(clear: () => void): Promise<void> {
    this.#needsRoom = false;
    this.#isStarted = false;
    this.#changed.notify();
    await this.stop();
    clear();
    this.#finished = this.#serial;
    if (this.#transcripts.isListed) this.start();
  }

  async stop(): Promise<void> {
    const indexer = this.#indexer;
    this.#indexer = undefined;
    clearTimeout(this.#timer);
    if (indexer?.kill()) await once(indexer, 'exit');
  }

  #waitForRoom(): void {
    this.#isStarted = false;
    this.#needsRoom = true;
    this.#finished = this.#serial;
    this.#changed.notify();
  }

  #resume(): void {
    if (this.#needsRoom && hasRoom()) this.start();
  }

  #startIndexer(): ChildProcess {
    const execArgv = ['--max-semi-space-size=8'];
    const indexer = fork(builtFile('indexer.js'), {
      execArgv,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    indexer.on('error', logFailure('The indexer'));
    indexer.on(
      'message',
      (report: IndexReport) => this.#indexer === indexer && this.#onReport(report),
    );
    indexer.once('exit', (code, signal) => {
      if (this.#indexer !== indexer) return;
      this.#indexer = undefined;
      if (code === NO_ROOM) return this.#waitForRoom();
      log(`The indexer ended by ${signal ?? 'an error'}`);
      if (++this.#rebuilds > MAX_REBUILDS) return this.#changed.notify();
      // Killed, it lost only its last batch. Failing by itself, it met a database that it cannot use.
      if (signal) return this.start();
      noteDamage(INDEX_FORMAT, 'the indexer failed');
      this.#rebuild().catch(logFailure('Rebuilding the index'));
    });
    return indexer;
  }

  #onReport({ finished, bytesLeft, titles }: IndexReport): void {
    for (const [name, found] of titles) this.#transcripts.addTitles(name, found);
    this.#finished = Math.max(this.#finished, finished);
    const isIdle = this.#finished === this.#serial;
    if (finished > 0) this.#setProgress(1);
    else if (this.progress < 1) {
      const share = Math.floor(100 * (1 - bytesLeft / this.#backlogBytes)) / 100;
      this.#setProgress(Math.min(0.99, Math.max(this.progress, share)));
    }
    if (isIdle) this.#rebuilds = 0;
    if (isIdle && this.#stale.size === 0) this.#schedule(LINGER_MS, () => void this.stop());
    this.#changed.notify();
  }

  #setProgress(progress: number): void {
    this.progress = progress;
    this.#onProgress();
  }

  #schedule(delayMs: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delayMs);
  }
}
