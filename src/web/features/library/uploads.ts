import { create } from 'zustand';
import { untilAnswered } from '../../../client/retry.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { isCredentialPath } from '../../../core/credential-paths.ts';
import { messageOf } from '../../../core/format.ts';
import { uploadInParts } from '../../../core/library/upload.ts';
import { api } from '../../hub.ts';
import { toBase64 } from '../../ui/base64.ts';

export interface Picked {
  path: string;
  content: Blob;
}

interface Uploads {
  /** The first is under way. */
  waiting: Picked[];
  sentBytes: number;
  failures: string[];
}

export const NO_UPLOADS: Uploads = { waiting: [], sentBytes: 0, failures: [] };

/** By project. They go on when the tab is left. */
export const useUploads = create<Record<string, Uploads | undefined>>(() => ({}));

const uploadsOf = (project: string) => useUploads.getState()[project] ?? NO_UPLOADS;

export function changeUploads(project: string, change: Partial<Uploads>): void {
  useUploads.setState({ [project]: { ...uploadsOf(project), ...change } });
}

const sending = new Set<string>();

window.addEventListener('beforeunload', (event) => sending.size > 0 && event.preventDefault());

async function send(project: string, file: Picked): Promise<void> {
  const isWanted = () => uploadsOf(project).waiting[0] === file;
  try {
    await uploadInParts({ ...file, project, uploadId: crypto.randomUUID() }, toBase64, (part) =>
      untilAnswered(() => {
        if (!isWanted()) throw new Error('It was cancelled.');
        changeUploads(project, { sentBytes: part.from ?? 0 });
        return api.library.upload(part);
      }),
    );
  } catch (error) {
    const message = messageOf(error);
    const failure = message.includes(file.path) ? message : `${file.path}: ${message}`;
    if (isWanted()) changeUploads(project, { failures: [...uploadsOf(project).failures, failure] });
  }
  if (isWanted()) changeUploads(project, { waiting: uploadsOf(project).waiting.slice(1) });
}

/** A repository's `.git` may hold credentials. */
const isMeant = ({ path }: Picked) => !/(^|\/)(\.git\/|\.DS_Store$)/.test(path);

export async function upload(project: string, picked: Picked[]): Promise<void> {
  const { files = [], credentials = [] } = Object.groupBy(picked.filter(isMeant), ({ path }) =>
    // A file that the user selected by itself has no directory in its path.
    path.includes('/') && isCredentialPath(path) ? 'credentials' : 'files',
  );
  if (files.length + credentials.length === 0) throw new Error('There are no files in that.');
  if (files.length > LIMITS.libraryFiles) {
    throw new Error(`The Library holds at most ${LIMITS.libraryFiles} files.`);
  }
  const { waiting, failures } = uploadsOf(project);
  const omissions = credentials.map(
    ({ path }) => `${path} may hold credentials, and was left out. To add it, upload it by itself.`,
  );
  changeUploads(project, {
    waiting: [...waiting, ...files],
    failures: [...failures, ...omissions],
  });
  if (sending.has(project)) return;

  sending.add(project);
  for (let next = files[0]; next; next = uploadsOf(project).waiting[0]) await send(project, next);
  sending.delete(project);
}

async function filesUnder(entry: FileSystemEntry): Promise<Picked[]> {
  if (entry.isFile) {
    const content = await new Promise<File>((...to) => (entry as FileSystemFileEntry).file(...to));
    return [{ path: entry.fullPath.slice(1), content }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[][] = [];
  // Each call gives only some of them.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((...to) => reader.readEntries(...to));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.map(filesUnder))));
  }
}

export const pickedFile = (content: File): Picked => ({
  path: content.webkitRelativePath || content.name,
  content,
});

/** Call during the event: its items are gone afterwards. */
export async function droppedFiles({ items }: DataTransfer): Promise<Picked[]> {
  const found = [...items].map(async (item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) return filesUnder(entry);
    return file ? [pickedFile(file)] : [];
  });
  return (await Promise.all(found)).flat();
}
