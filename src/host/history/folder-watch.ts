import { existsSync, type FSWatcher, type WatchEventType, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { logFailure } from '../../node/log.ts';

/** Only where the system refuses a watch, as past its limit on their number. */
const POLL_MS = 5000;

type ChangeListener = (name: string | undefined, event?: WatchEventType) => void;

/**
 * Reports changes to a folder's entries by name, or with no name when anything may have changed.
 * The folder need not exist yet, and may be deleted and made again.
 */
export class FolderWatch {
  readonly #folder: string;
  readonly #onChange: ChangeListener;
  #watcher: FSWatcher | undefined;
  #poll: NodeJS.Timeout | undefined;

  constructor(folder: string, onChange: ChangeListener) {
    this.#folder = folder;
    this.#onChange = onChange;
    this.#attach();
  }

  close(): void {
    this.#watcher?.close();
    clearInterval(this.#poll);
  }

  #attach(): void {
    this.close();
    let watched = this.#folder;
    let awaited: string | undefined;
    while (!existsSync(watched) && dirname(watched) !== watched) {
      [watched, awaited] = [dirname(watched), watched];
    }
    const reattach = () => {
      this.#attach();
      this.#onChange(undefined);
    };
    try {
      this.#watcher = watch(watched, { persistent: false }, (event, name) => {
        // A folder reports its own removal under its own name.
        if (name === null || name === basename(watched)) reattach();
        else if (awaited === undefined) this.#onChange(name, event);
        else if (name === basename(awaited)) reattach();
      }).on('error', reattach);
      if (awaited !== undefined && existsSync(awaited)) this.#attach();
    } catch (error) {
      logFailure(`Watching ${watched}`)(error);
      this.#poll = setInterval(() => this.#onChange(undefined), POLL_MS).unref();
    }
  }
}
