import { untilAnswered } from '../../../client/retry.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { formatBytes } from '../../../core/format.ts';
import { api, requireConnection } from '../../hub.ts';
import { fromBase64 } from '../../ui/base64.ts';
import { dismissToast, toast } from '../../ui/toast.ts';
import { folderName } from '../folders/paths.ts';

export const fetchFile = (id: string, path: string, mostBytes: number) =>
  fetchInParts(path, mostBytes, (from) => untilAnswered(() => api.files.read({ id, path, from })));

/** The file as it was when the first part came: a log may grow meanwhile. */
export async function fetchInParts(
  path: string,
  mostBytes: number,
  read: (from: number) => Promise<Awaited<ReturnType<typeof api.files.read>>>,
): Promise<Blob> {
  const first = await read(0);
  if (first.bytes > mostBytes) {
    const sizes = `${formatBytes(first.bytes)}, and the limit is ${formatBytes(mostBytes)}`;
    throw new Error(`${folderName(path)} has ${sizes}.`);
  }
  // As blobs, which the browser can move out of memory.
  const parts = [new Blob([fromBase64(first.base64)])];
  for (let { next } = first; next !== null && next < first.bytes;) {
    const part = await read(next);
    if (part.stamp !== first.stamp && part.bytes <= first.bytes) {
      throw new Error(`${folderName(path)} changed while it was being fetched. Try again.`);
    }
    parts.push(new Blob([fromBase64(part.base64)]));
    next = part.next;
  }
  // Never a type that a browser would run.
  return new Blob(parts).slice(0, first.bytes, 'application/octet-stream');
}

const SLOW_MS = 500;
const URL_KEPT_MS = 60_000;

/** Hands the browser a file to save, and says so if fetching it takes a while. */
export async function download(what: string, fetchIt: () => Promise<File>): Promise<void> {
  requireConnection();
  const progress = `Fetching ${what}…`;
  const slow = setTimeout(() => toast(progress), SLOW_MS);
  try {
    const file = await fetchIt();
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement('a'), { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), URL_KEPT_MS);
  } finally {
    clearTimeout(slow);
    dismissToast(progress);
  }
}

export function saveAs(path: string, fetchIt: () => Promise<Blob>): Promise<void> {
  const name = folderName(path);
  return download(name, async () => {
    const blob = await fetchIt();
    return new File([blob], name, { type: blob.type });
  });
}

export const downloadFile = (id: string, path: string) =>
  saveAs(path, () => fetchFile(id, path, LIMITS.downloadBytes));
