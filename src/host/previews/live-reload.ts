import type { ServerResponse } from 'node:http';
import { dirname, join } from 'node:path';
import { getInodeId, statOf } from '../../node/files.ts';
import { isInside } from '../../node/paths.ts';
import { FolderWatch } from '../history/folder-watch.ts';

export const RELOAD_PATH = '/.ropewalk/changes';

/** An editor writes a file in several steps. */
const SETTLE_MS = 50;

const sendReload = (page: ServerResponse) => page.write('data: changed\n\n');

function getFileSignature(path: string): string {
  const stats = statOf(path);
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : '';
}

/** Reloads open pages when a file that was served changes. Only those files' paths are watched. */
export class LiveReload {
  /** By served file. */
  readonly #signatures = new Map<string, string>();
  readonly #watchers = new Map<string, { watcher: FolderWatch; inodeId: string }>();
  readonly #pages = new Set<ServerResponse>();
  #version = 0;
  #timer: NodeJS.Timeout | undefined;

  /** For a page. Create it before reading the file, so that no later change is missed. */
  createScript(): string {
    return `<script>
  new EventSource('${RELOAD_PATH}?version=${this.#version}').onmessage = () => location.reload();
  document.currentScript.remove();
</script>`;
  }

  /** Watches up to `root`, since a directory gets no event when one above it is renamed. */
  recordServedFile(root: string, file: string): void {
    if (this.#signatures.has(file)) return;
    for (let path = file; path !== root && isInside(root, path); path = dirname(path)) {
      this.#watchDirectory(dirname(path));
    }
    this.#signatures.set(file, getFileSignature(file));
  }

  /** `pageVersion` is from the page's script. */
  subscribe(response: ServerResponse, pageVersion: number): void {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    this.#pages.add(response);
    response.once('close', () => this.#pages.delete(response));
    if (pageVersion !== this.#version) sendReload(response);
  }

  close(): void {
    clearTimeout(this.#timer);
    for (const { watcher } of this.#watchers.values()) watcher.close();
  }

  #watchDirectory(directory: string): void {
    const inodeId = getInodeId(directory);
    const previous = this.#watchers.get(directory);
    if (previous?.inodeId === inodeId) return;
    previous?.watcher.close();
    const watcher = new FolderWatch(directory, (name) => {
      const path = join(directory, name ?? '');
      if (!this.#signatures.has(path) && !this.#watchers.has(path)) return;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#reloadIfChanged(), SETTLE_MS);
    });
    this.#watchers.set(directory, { watcher, inodeId });
  }

  #reloadIfChanged(): void {
    for (const directory of this.#watchers.keys()) this.#watchDirectory(directory);
    let hasChanged = false;
    for (const [file, previous] of this.#signatures) {
      const signature = getFileSignature(file);
      hasChanged ||= signature !== previous;
      this.#signatures.set(file, signature);
    }
    if (!hasChanged) return;
    this.#version++;
    for (const page of this.#pages) sendReload(page);
  }
}
