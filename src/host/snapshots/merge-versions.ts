import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type FileVersion, isSameVersion, readBlobs } from './file-versions.ts';
import type { SnapshotStore } from './store.ts';

const isRegularFile = (version: FileVersion | null): version is FileVersion =>
  version?.mode.startsWith('100') ?? false;

/** Applies the change from `base` to `target` to `current`. Undefined if they conflict. */
export async function mergeVersions(
  store: SnapshotStore,
  current: FileVersion | null,
  base: FileVersion | null,
  target: FileVersion | null,
): Promise<FileVersion | null | undefined> {
  if (isSameVersion(current, target) || isSameVersion(base, target)) return current;
  if (!isRegularFile(current) || !isRegularFile(base) || !isRegularFile(target)) {
    return isSameVersion(current, base) ? target : undefined;
  }
  const changesMode = base.mode !== target.mode || base.permissions !== target.permissions;
  const { mode, permissions } = changesMode ? target : current;
  if (current.blob === base.blob) return { mode, permissions, blob: target.blob };

  await using scratch = await store.createScratch();
  const paths: string[] = [];
  for await (const content of readBlobs(store, [current.blob, base.blob, target.blob])) {
    const path = join(scratch.directory, String(paths.length));
    await writeFile(path, content);
    paths.push(path);
  }
  // It fails on a conflict, and on a binary file.
  const merged = await store.git(['merge-file', '--stdout', ...paths]).catch(() => undefined);
  if (!merged) return undefined;
  const blob = await store.git(['hash-object', '-w', '--stdin'], { input: merged });
  return { mode, permissions, blob: String(blob).trim() };
}
