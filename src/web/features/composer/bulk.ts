// The bytes of files and long pastes. Each is written once, when it is added to a draft,
// so that typing and sending only ever move small records.

import { createStore, del, get, set } from 'idb-keyval';
import { untilAnswered } from '../../../client/retry.ts';
import { LOCAL_HOST } from '../../../contract/choices.ts';
import type { Attachment } from '../../../contract/items.ts';
import { DAY_MS } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { toBase64 } from '../../ui/base64.ts';
import { toastError } from '../../ui/toast.ts';
import { type Content, markOf, type Paste, unfold } from './content.ts';

const store = createStore('ropewalk.drafts', 'bulk');
const inMemory = new Map<string, Blob>();
/** A new session's draft can move to another machine, which then needs the file too. */
const uploads = new Map<string, { host: string; startedAt: number; done: Promise<Attachment> }>();

function keep(blob: Blob): string {
  const id = crypto.randomUUID();
  inMemory.set(id, blob);
  set(id, blob, store).catch(() =>
    toastError('The browser could not keep this attachment. Do not reload before it is sent.'),
  );
  return id;
}

export function keepPaste(text: string): Paste {
  return { id: keep(new Blob([text])), characters: text.length };
}

export function keepFile(name: string, blob: Blob): Attachment {
  const mediaType = blob.type || 'application/octet-stream';
  return { id: keep(blob), name, mediaType, bytes: blob.size };
}

export async function readBulk(id: string, name: string): Promise<Blob> {
  const blob = inMemory.get(id) ?? (await get<Blob>(id, store));
  if (!blob) throw new Error(`This browser no longer has ${name}. Remove it and add it again.`);
  return blob;
}

export function dropBulk(parts: { id: string }[]): void {
  for (const { id } of parts) {
    inMemory.delete(id);
    uploads.delete(id);
    del(id, store).catch(toastError);
  }
}

export async function readPaste(paste: Paste): Promise<string> {
  return (await readBulk(paste.id, markOf(paste))).text();
}

export async function wholeText({ text, pastes }: Content): Promise<string> {
  const pasted = pastes.map(async (paste) => [markOf(paste), await readPaste(paste)] as const);
  return unfold(text, new Map(await Promise.all(pasted)));
}

async function uploadNow({ id, name, mediaType }: Attachment, host: string | undefined) {
  const base64 = await toBase64(await readBulk(id, name));
  const input = { host, attachmentId: id, name, mediaType, base64 };
  return untilAnswered(() => api.messages.upload(input));
}

/** Starts when the file is attached, so it is usually done by the time of Enter. */
export function upload(file: Attachment, host: string = LOCAL_HOST): Promise<Attachment> {
  const known = uploads.get(file.id);
  // The host deletes an upload that stays unsent, so a draft in an old tab uploads its file again.
  if (known?.host === host && Date.now() - known.startedAt < DAY_MS) return known.done;
  const started = uploadNow(file, host);
  uploads.set(file.id, { host, startedAt: Date.now(), done: started });
  started.catch(() => uploads.delete(file.id));
  return started;
}
