import { closeSync, mkdirSync, readlinkSync, rmSync, type Stats } from 'node:fs';
import { posix } from 'node:path';
import { backup, DatabaseSync } from 'node:sqlite';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as pause } from 'node:timers/promises';
import { createGzip } from 'node:zlib';
import type { Layout } from '../../sandbox/layout.ts';
import {
  bytesOf,
  type Entry,
  fromRaw,
  openToRead,
  pack,
  partsOf,
  type RawPath,
  toRaw,
} from '../../sandbox/work/archive.ts';
import { USER_CONFIG } from '../../sandbox/work/git-config.ts';
import type { Caches } from './caches.ts';
import { shortList } from './left-out.ts';
import { isSpecial, Scan, unlessGone } from './scan.ts';

const KEPT = ['work', 'state', 'home/.claude', USER_CONFIG];
const DATABASE = 'state/private/host.db';
const NOT_KEPT = [
  // Of a git that was at work. It would block every later one.
  /(\/\.git|^state\/private\/snapshots)\/.*\.lock$/,
  /^state\/private\/(cache|ropewalk\.log.*|host\.(lock|json|sock|db-shm))$/,
  /^home\/\.claude\/(projects|skills|plugins|sessions|shell-snapshots|debug)$/,
];

/** What changes while it is read is read again, so that a commit or a repack is not caught halfway. */
const MAX_PASSES = 3;
/** File times move in steps. Past one, a further write is sure to show. */
const CLOCK_STEP_MS = 20;

type Stamps = Map<RawPath, string>;

function stampOf(stats: Stats): string {
  if (stats.isDirectory()) return `${stats.mode}`;
  return `${stats.mode} ${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
}

export class Saver {
  readonly #layout: Layout;
  readonly #caches: Caches;
  #last: { name: string; stamps: Stamps } | undefined;

  constructor(layout: Layout, caches: Caches) {
    this.#layout = layout;
    this.#caches = caches;
  }

  /** Sends what changed after the save `since`, or everything if that was not the last. */
  async save({ name, since }: { name: string; since?: string }, output: Writable) {
    const base = this.#last?.name === since ? this.#last : undefined;
    const stamps: Stamps = new Map(base?.stamps);
    const leftOut = await this.#caches.dispensable();
    let isChanged = false;
    const skips = (path: RawPath) => leftOut.has(path) || NOT_KEPT.some((each) => each.test(path));
    const special = new Set<RawPath>();
    const pass = () => this.#changes(new Scan(this.#layout.root, skips), stamps, special);
    async function* entries() {
      for (let passes = 0, isSettled = false; passes < MAX_PASSES && !isSettled; passes++) {
        isSettled = true;
        for await (const entry of pass()) {
          [isChanged, isSettled] = [true, false];
          yield entry;
        }
      }
    }
    await pipeline(pack(entries()), createGzip({ level: 1 }), output, { end: false });
    this.#last = { name, stamps };
    const names = [...leftOut, ...special].filter((path) => path.startsWith('work/'));
    const shown = names.map((path) => posix.relative('work', fromRaw(path)));
    return { isWhole: !base, isChanged, leftOut: shortList(shown) };
  }

  /** Brings `stamps` up to date as it goes. */
  async *#changes(scan: Scan, stamps: Stamps, special: Set<RawPath>): AsyncGenerator<Entry> {
    try {
      for (const path of KEPT) await scan.add(path);
      const { found } = scan;
      const log = found.get(`${DATABASE}-wal`);
      found.delete(`${DATABASE}-wal`);
      let newest = 0;
      for (const [path, stats] of found) {
        if (isSpecial(stats) && found.delete(path)) special.add(path);
        newest = Math.max(newest, stats.ctimeMs, log?.ctimeMs ?? 0);
      }
      if (Date.now() - newest < CLOCK_STEP_MS) await pause(CLOCK_STEP_MS);

      // What a folder held goes before the folder does.
      const gone = [...stamps.keys()].filter((path) => !found.has(path));
      for (const path of gone.sort().reverse()) {
        stamps.delete(path);
        yield { kind: 'gone', path };
      }
      for (const [path, stats] of found) {
        const stamp = stampOf(stats) + (path === DATABASE && log ? stampOf(log) : '');
        if (stamps.get(path) === stamp) continue;
        const from = path === DATABASE ? await this.#copyDatabase() : scan.locate(path);
        for (const entry of readEntry(path, from, stats)) {
          yield entry;
          stamps.set(path, stamp);
        }
        if (path === DATABASE) rmSync(bytesOf(from));
      }
    } finally {
      scan.close();
    }
  }

  /** It may be open, with its latest changes in a log beside it. */
  async #copyDatabase(): Promise<RawPath> {
    const copy = posix.join(this.#layout.temporary, 'saved.db');
    // A command may have cleared the temporary folder away.
    mkdirSync(this.#layout.temporary, { recursive: true });
    rmSync(copy, { force: true });
    const database = new DatabaseSync(posix.join(this.#layout.root, DATABASE));
    await backup(database, copy, { rate: 1_000_000 }).finally(() => database.close());
    return toRaw(copy);
  }
}

/** Yields nothing if the file at `from` has gone. It stays open until the next step. */
export function* readEntry(path: RawPath, from: RawPath, stats: Stats): Generator<Entry> {
  const mode = stats.mode & 0o7777;
  if (stats.isDirectory()) return yield { kind: 'folder', path, mode };
  if (stats.isSymbolicLink()) {
    const target = unlessGone(() => readlinkSync(bytesOf(from), 'latin1'));
    if (target) yield { kind: 'link', path, target };
    return;
  }
  const file = unlessGone(() => openToRead(from));
  if (file === undefined) return;
  try {
    yield { kind: 'file', path, mode, modifiedMs: stats.mtimeMs, content: partsOf(file) };
  } finally {
    closeSync(file);
  }
}
