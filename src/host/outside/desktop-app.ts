import { existsSync } from 'node:fs';
import { logFailure } from '../../node/log.ts';
import { FolderWatch } from '../history/folder-watch.ts';
import { isDesktopAppRunning } from './desktop-process.ts';
import { type DesktopEntry, DesktopStores, desktopFolder } from './desktop-stores.ts';

const ACTIVE_MS = 12 * 3600_000;
const SETTLE_MS = 100;
/** Only while a conversation would be on the board if the app ran. */
const CHECK_EVERY_MS = 10_000;

export const isRecent = (lastActivityAt: number): boolean =>
  Date.now() - lastActivityAt < ACTIVE_MS;

/** The desktop app's conversations, and which of them are open in it now. */
export class DesktopApp {
  readonly #stores = new DesktopStores();
  readonly #watches = new Map<string, FolderWatch>();
  readonly #onChange: (claudeId: string) => void;
  readonly #lastWritten: (claudeId: string) => number;
  #entries = new Map<string, DesktopEntry>();
  #open = new Set<string>();
  #timer: NodeJS.Timeout | undefined;

  /** `lastWritten` is a transcript's last activity, which the app's index can lag behind. */
  constructor(onChange: (claudeId: string) => void, lastWritten: (claudeId: string) => number) {
    this.#onChange = onChange;
    this.#lastWritten = lastWritten;
  }

  get(claudeId: string): DesktopEntry | undefined {
    return this.#entries.get(claudeId);
  }

  isOpen(claudeId: string): boolean {
    return this.#open.has(claudeId);
  }

  async scan(): Promise<void> {
    const { entries, folders } = this.#stores.read();
    this.#follow([desktopFolder(), ...folders]);
    const candidates = [...entries.values()].filter((entry) => this.#couldBeOpen(entry));
    const isRunning = candidates.length > 0 && (await isDesktopAppRunning());

    const [before, wasOpen] = [this.#entries, this.#open];
    this.#entries = entries;
    this.#open = new Set(isRunning ? candidates.map((entry) => entry.claudeId) : []);
    for (const id of new Set([...before.keys(), ...entries.keys()])) {
      const isSame = before.get(id) === entries.get(id) && wasOpen.has(id) === this.isOpen(id);
      if (!isSame) this.#onChange(id);
    }
    if (candidates.length > 0 && !this.#timer) this.#scanIn(CHECK_EVERY_MS);
  }

  scanSoon(): void {
    this.#scanIn(SETTLE_MS);
  }

  #couldBeOpen(entry: DesktopEntry): boolean {
    const { claudeId, isLocal, archived, remote, configDir, cwd } = entry;
    const lastActivityAt = Math.max(entry.lastActivityAt, this.#lastWritten(claudeId));
    if (!isLocal || archived || !isRecent(lastActivityAt)) return false;
    return remote || configDir !== undefined || cwd === undefined || existsSync(cwd);
  }

  #follow(folders: string[]): void {
    for (const [folder, watch] of this.#watches) {
      if (folders.includes(folder)) continue;
      watch.close();
      this.#watches.delete(folder);
    }
    for (const folder of folders.filter((each) => !this.#watches.has(each))) {
      const isData = folder === desktopFolder();
      const watch = new FolderWatch(folder, (name) => {
        if (!isData || /^(SingletonLock|lockfile)$/.test(name ?? 'lockfile')) this.scanSoon();
      });
      this.#watches.set(folder, watch);
      // What was written between the reading and the watching.
      if (existsSync(folder)) this.scanSoon();
    }
  }

  #scanIn(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.scan().catch(logFailure("Reading the desktop app's conversations"));
    }, delayMs).unref();
  }
}
