import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { namesIn } from '../../node/files.ts';
import { paths } from '../../node/paths.ts';

/** A file with a second name is Claude Code's too, and takes no more space for being kept. */
async function bytesIn(path: string): Promise<number> {
  const stat = await lstat(path).catch(() => undefined);
  if (!stat?.isDirectory()) return stat?.nlink === 1 ? stat.size : 0;
  return bytesInAll(namesIn(path).map((name) => join(path, name)));
}

async function bytesInAll(places: string[]): Promise<number> {
  const sizes = await Promise.all(places.map(bytesIn));
  return sizes.reduce((sum, size) => sum + size, 0);
}

export async function storageUse(retainedDirectories: string[]) {
  const cloud = [paths.savedWork, paths.mirrored];
  const folders = [paths.cache, paths.kept, paths.trash, paths.snapshots, ...cloud];
  const rest = namesIn(paths.private)
    .map((name) => join(paths.private, name))
    .filter((path) => !folders.includes(path));
  const parts: [string, string, string[]][] = [
    ['Search index', 'A cache, which can be built anew', [paths.cache]],
    ['Kept transcripts', 'Those that Claude Code no longer has', [paths.kept]],
    ['Attachments', 'Files sent with messages', [paths.attachments]],
    ['Snapshots', 'Folders as they were at each message, for rewinding', [paths.snapshots]],
    ['Cloud sessions', 'Their saved work and conversations, without running sandboxes', cloud],
    [
      'Removed worktrees',
      "Their ignored files, in each repository's git directory",
      retainedDirectories,
    ],
    ['Trash', 'Deleted sessions', [paths.trash]],
    ['Records', 'Settings, queues, turn figures and the log', rest],
  ];
  return Promise.all(
    parts.map(async ([name, detail, places]) => ({
      name,
      detail,
      bytes: await bytesInAll(places),
    })),
  );
}
