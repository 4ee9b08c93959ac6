import { ORPCError } from '@orpc/client';
import { createStore } from 'zustand';
import { untilAnswered } from '../../../client/retry.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { formatBytes, messageOf } from '../../../core/format.ts';
import { api, requireConnection } from '../../hub.ts';
import { fromBase64, toBase64 } from '../../ui/base64.ts';
import { toast } from '../../ui/toast.ts';
import { noteFilesChanged } from '../workspace/version.ts';
import { draftKey, setDraft, useDrafts } from './drafts.ts';
import { bytesOf, readTextFile, type TextFile } from './editor/text-file.ts';

/** A file as it was last seen on disk. */
export interface DiskFile {
  version: string;
  bytes: number;
  readOnly: string | null;
  /** Unless it is too large to edit. */
  content?: Uint8Array<ArrayBuffer>;
  /** Unless it is that, or binary. */
  text?: TextFile;
}

export interface FileState {
  /** Neither is set while it first loads. */
  disk?: DiskFile;
  problem?: { message: string; isGone: boolean };
  isSaving?: boolean;
  saveError?: string;
}

const hasCode = (error: unknown, code: string) => error instanceof ORPCError && error.code === code;

/** The file that a pane shows: what the disk has, and how the user's edits get there. */
export class OpenFile {
  readonly store = createStore<FileState>(() => ({}));
  readonly key: string;
  readonly #ref: { id: string; path: string };
  #work: Promise<unknown> = Promise.resolve();
  #isRefreshDue = false;

  constructor(host: string, id: string, path: string) {
    this.key = draftKey(host, path);
    this.#ref = { id, path };
  }

  get #draft() {
    return useDrafts.getState()[this.key];
  }

  refresh(): void {
    if (this.#isRefreshDue) return;
    this.#isRefreshDue = true;
    this.#inTurn(() => {
      this.#isRefreshDue = false;
      return this.#load();
    });
  }

  edit(text: string): void {
    const { disk, isSaving } = this.store.getState();
    const from = this.#draft ?? (disk?.text && { ...disk.text, base: disk.version });
    if (!from) return;
    const isUndone = !isSaving && from.base === disk?.version && text === disk.text?.text;
    const { base, encoding, lineEnd } = from;
    setDraft(this.key, isUndone ? undefined : { text, base, encoding, lineEnd });
    if (isUndone) this.store.setState({ saveError: undefined });
  }

  discard(): void {
    const draft = this.#draft;
    setDraft(this.key, undefined);
    this.store.setState({ saveError: undefined });
    toast('Your edits were discarded', { title: 'Undo', run: () => setDraft(this.key, draft) });
  }

  /** `over` is the version on disk that the user chose to overwrite; null if the file is gone. */
  save(over?: string | null): void {
    this.#inTurn(async () => {
      this.store.setState({ isSaving: true, saveError: undefined });
      try {
        await this.#write(over).catch(async (error: unknown) => {
          if (over !== null || !hasCode(error, 'CONFLICT')) throw error;
          // Saving recreates a removed worktree, and with it the version that the draft started from.
          await this.#load();
          if (this.store.getState().disk?.version !== this.#draft?.base) throw error;
          await this.#write(undefined);
        });
      } catch (error) {
        if (hasCode(error, 'CONFLICT')) await this.#load();
        else this.store.setState({ saveError: messageOf(error) });
      }
      this.store.setState({ isSaving: false });
    });
  }

  /** So that a read never brings back what a save has replaced. */
  #inTurn(step: () => Promise<void>): void {
    this.#work = this.#work.then(step);
  }

  async #load(): Promise<void> {
    const last = this.store.getState().disk;
    try {
      const { base64, ...facts } = await untilAnswered(() =>
        api.files.open({ ...this.#ref, known: last?.version }),
      );
      if (facts.version === last?.version && facts.readOnly === last.readOnly) return;
      const unchanged = facts.version === last?.version ? last.content : undefined;
      const content = base64 === undefined ? unchanged : fromBase64(base64);
      const text = content && readTextFile(content);
      this.store.setState({ disk: { ...facts, content, text }, problem: undefined });
      if (text && text.text === this.#draft?.text) setDraft(this.key, undefined);
    } catch (error) {
      const problem = { message: messageOf(error), isGone: hasCode(error, 'NOT_FOUND') };
      this.store.setState({ disk: undefined, problem });
    }
  }

  async #write(over: string | null | undefined): Promise<void> {
    const draft = this.#draft;
    if (!draft) return;
    requireConnection();
    const content = await bytesOf(draft.text, this.store.getState().disk?.text ?? draft);
    if (content.length > LIMITS.editBytes) {
      throw new Error(`A file can be saved here up to ${formatBytes(LIMITS.editBytes)}.`);
    }
    const base64 = await toBase64(new Blob([content]));
    const replaces = over === undefined ? draft.base : over;
    const { version } = await untilAnswered(() =>
      api.files.save({ ...this.#ref, base64, replaces }),
    );
    const text = readTextFile(content);
    const disk = { version, bytes: content.length, readOnly: null, content, text };
    this.store.setState({ disk, problem: undefined });
    // What was typed meanwhile is an edit of what was saved.
    const now = this.#draft;
    setDraft(this.key, now && now.text !== draft.text ? { ...now, base: version } : undefined);
    noteFilesChanged();
  }
}
