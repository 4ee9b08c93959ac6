import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Readable } from 'node:stream';
import type { Database } from '../../node/database.ts';
import { unavailable } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { builtFile, paths } from '../../node/paths.ts';
import { platform } from '../../node/platform/index.ts';
import { endTree, hasOrphans, listPids, recordRootExit } from './process-tree.ts';
import type { Running } from './running.ts';
import { MARK_VARIABLE, type ProcessTree } from './tree-members.ts';
import { TreeSampler } from './tree-sampler.ts';

export interface Supervised extends Running {
  child: ChildProcessWithoutNullStreams;
  /** Its own while it lives, and those of all that it started. */
  pids(): Promise<number[]>;
}

interface SpawnOptions {
  cwd: string | undefined;
  env: NodeJS.ProcessEnv;
  windowsVerbatimArguments?: boolean;
}

/** A shell does the waiting, so Node's memory and start-up are spent only if the host dies. */
const WAIT_IN_SHELL = `trees='[]'
while read -r line; do trees=$line; done
[ "$trees" = '[]' ] || printf '%s\\n' "$trees" | "$1" --input-type=module --eval "$WATCHDOG_SOURCE"`;

type StoredTree = Pick<ProcessTree, 'pid' | 'started' | 'mark'>;

/**
 * A mark starts with the id of the clock that its tree's start time is on. In a sandbox it extends
 * the guest's own mark, so that the host outside also finds the orphans inside.
 */
function createMark(): string {
  return `${process.env[MARK_VARIABLE] ?? platform.processTable.getClockId()}-${randomUUID()}`;
}

/** After a reboot the same pid and start time can be another process's, so only the mark counts. */
function restoreTree(row: StoredTree): ProcessTree {
  const isSameClock = row.mark.startsWith(`${platform.processTable.getClockId()}-`);
  return { ...row, isRootRunning: false, lastSeen: isSameClock ? { [row.pid]: row.started } : {} };
}

/** Starts processes that never outlive the host. */
export class Supervisor {
  readonly #db: Database;
  /** With the stdout of each root. */
  readonly #trees = new Map<ProcessTree, Readable>();
  readonly #sampler = new TreeSampler(this.#trees, () => this.#tellWatchdog());
  // Held in memory, so that an upgrade cannot take it away.
  readonly #watchdogSource = readFileSync(builtFile('watchdog.js'), 'utf8');
  #watchdog: ChildProcess | undefined;
  #isClosed = false;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Ends what an earlier host left, should its watchdog have died with it or be slow. */
  async sweep(): Promise<void> {
    const trees = this.#db
      .all<StoredTree>('SELECT pid, started, mark FROM processes')
      .map(restoreTree);
    await Promise.all(trees.map((tree) => this.#end(tree).catch(logFailure('Sweeping'))));
  }

  spawn(command: string, args: string[], options: SpawnOptions): Supervised {
    if (this.#isClosed) throw unavailable('The host is stopping.');
    const mark = createMark();
    const started = platform.processTable.getTime();
    const child = spawn(command, args, {
      ...options,
      env: { ...options.env, [MARK_VARIABLE]: mark },
      // Starts a new session, whose process group then identifies its orphans.
      detached: platform.hasProcessGroups,
      windowsHide: true,
    });
    if (child.pid === undefined)
      return { child, hasOrphans: async () => false, pids: async () => [], end: async () => {} };

    const tree = { pid: child.pid, started, mark, isRootRunning: true, lastSeen: {} };
    this.#trees.set(tree, child.stdout);
    this.#tellWatchdog();
    void this.#sampler.start();
    child.once('exit', () => {
      recordRootExit(tree);
      this.#tellWatchdog();
    });
    let ending: Promise<void> | undefined;
    const end = () => (ending ??= this.#end(tree).catch(logFailure('Ending a process')));
    try {
      // Also on a full disk, where a terminal is how the user makes room.
      const sql = 'INSERT INTO processes VALUES (?, ?, ?)';
      this.#db.eventually(() => this.#db.run(sql, mark, tree.pid, started));
    } catch (error) {
      void end();
      throw error;
    }
    return { child, hasOrphans: () => hasOrphans(tree), pids: () => listPids(tree), end };
  }

  /** For good: a call that was under way starts nothing afterwards. */
  async endAll(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled([...this.#trees.keys()].map((tree) => this.#end(tree)));
  }

  async #end(tree: ProcessTree): Promise<void> {
    await endTree(tree);
    this.#trees.delete(tree);
    this.#tellWatchdog();
    this.#db.eventually(() => this.#db.run('DELETE FROM processes WHERE mark = ?', tree.mark));
  }

  /** The watchdog runs only while there is something to watch. */
  #tellWatchdog(): void {
    if (this.#trees.size === 0) {
      this.#watchdog?.stdin?.end('[]\n');
      this.#watchdog = undefined;
      return;
    }
    this.#watchdog ??= this.#startWatchdog();
    this.#watchdog.stdin?.write(`${JSON.stringify([...this.#trees.keys()])}\n`);
  }

  #startWatchdog(): ChildProcess {
    const source = `process.title = 'ropewalk watchdog';${this.#watchdogSource}`;
    const [program, args] =
      process.platform === 'win32'
        ? [process.execPath, ['--input-type=module', '--eval', source]]
        : ['/bin/sh', ['-c', WAIT_IN_SHELL, 'ropewalk watchdog', process.execPath]];
    const watchdog = spawn(program, args, {
      cwd: paths.home,
      env: { ...process.env, WATCHDOG_SOURCE: source },
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'inherit'],
    });
    watchdog.on('error', logFailure('Starting the watchdog'));
    watchdog.stdin.on('error', logFailure('Telling the watchdog'));
    watchdog.once('exit', (_, signal) => {
      if (this.#watchdog !== watchdog) return;
      this.#watchdog = undefined;
      if (signal) this.#tellWatchdog();
    });
    return watchdog;
  }
}
