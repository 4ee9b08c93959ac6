import { readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isOurs } from '../../node/addresses.ts';
import { namesIn, readJson } from '../../node/files.ts';
import { logFailure } from '../../node/log.ts';
import { platform } from '../../node/platform/index.ts';
import { readStartTicks } from '../../node/platform/linux.ts';
import { FolderWatch } from '../history/folder-watch.ts';

/** What a running `claude` says about itself in `<config>/sessions/<pid>.json`. */
export interface ProcessFile {
  pid: number;
  sessionId: string;
  cwd?: string;
  entrypoint?: string;
  startedAt?: number;
  procStart?: string;
  pidDomain?: string;
  status?: string;
  statusUpdatedAt?: number;
  waitingFor?: string;
}

/** A killed process leaves its file, and nothing says so. */
const CHECK_EVERY_MS = 2000;
const START_SLACK_MS = 5000;

/** A container can share the folder, and its pids mean nothing here. */
function isFromElsewhere({ pidDomain }: ProcessFile): boolean {
  if (process.platform !== 'linux' || typeof pidDomain !== 'string') return false;
  return !pidDomain.endsWith(readlinkSync('/proc/self/ns/pid'));
}

/** The session files of every `claude` on the machine, each checked against its process. */
export class ProcessFiles {
  readonly #onChange: (claudeId: string) => void;
  readonly #watches = new Map<string, FolderWatch>();
  #files = new Map<string, { file: ProcessFile; alive: boolean }>();
  /** By pid and start: whether that pid belongs to a process younger than the file. */
  readonly #reused = new Map<string, boolean>();
  #timer: NodeJS.Timeout | undefined;

  constructor(onChange: (claudeId: string) => void) {
    this.#onChange = onChange;
  }

  addFolder(folder: string): void {
    if (this.#watches.has(folder)) return;
    this.#watches.set(folder, new FolderWatch(folder, () => this.scan()));
    this.scan();
  }

  /** The session's living processes, as of this moment. */
  living(claudeId: string): ProcessFile[] {
    return this.#of(claudeId).filter((file) => this.#isAlive(file));
  }

  hasFile(claudeId: string): boolean {
    return this.#of(claudeId).length > 0;
  }

  get sessionIds(): string[] {
    return [...this.#files.values()].map(({ file }) => file.sessionId);
  }

  scan(): void {
    const before = this.#files;
    this.#files = new Map();
    for (const folder of this.#watches.keys()) {
      for (const name of namesIn(folder).filter((each) => /^\d+\.json$/.test(each))) {
        const path = join(folder, name);
        const file = readJson<ProcessFile>(path) ?? before.get(path)?.file;
        const isUsable =
          typeof file?.sessionId === 'string' && file.pid > 0 && !isFromElsewhere(file);
        if (isUsable) this.#files.set(path, { file, alive: this.#isAlive(file) });
      }
    }
    for (const path of new Set([...before.keys(), ...this.#files.keys()])) {
      const [old, now] = [before.get(path), this.#files.get(path)];
      if (isDeepStrictEqual(old, now)) continue;
      for (const each of [old, now]) if (each) this.#onChange(each.file.sessionId);
    }
    this.#checkLater();
  }

  #checkLater(): void {
    clearTimeout(this.#timer);
    const living = [...this.#files.values()].filter((each) => each.alive);
    if (living.length === 0) return;
    const check = () =>
      living.every(({ file }) => this.#isAlive(file)) ? this.#checkLater() : this.scan();
    this.#timer = setTimeout(check, CHECK_EVERY_MS).unref();
  }

  #of(claudeId: string): ProcessFile[] {
    return [...this.#files.values()].flatMap(({ file }) =>
      file.sessionId === claudeId ? file : [],
    );
  }

  #isAlive(file: ProcessFile): boolean {
    if (!Number.isInteger(file.pid) || !isOurs(file.pid)) return false;
    if (process.platform === 'linux' && file.procStart !== undefined) {
      return readStartTicks(file.pid) === String(file.procStart);
    }
    const key = `${file.pid} ${file.startedAt}`;
    if (!this.#reused.has(key)) {
      // Until the system has answered, the session is not claimed to be live.
      this.#reused.set(key, true);
      this.#checkReuse(key, file).catch(logFailure('Checking a process'));
    }
    return !this.#reused.get(key);
  }

  async #checkReuse(key: string, { pid, startedAt = Infinity }: ProcessFile): Promise<void> {
    const { processTable } = platform;
    const started = (await processTable.list()).find((entry) => entry.pid === pid)?.started;
    const began = started && Date.now() - (processTable.getTime() - started) * 1000;
    this.#reused.set(key, began === undefined || began > startedAt + START_SLACK_MS);
    this.scan();
  }
}
