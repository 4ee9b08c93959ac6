import { join } from 'node:path';
import type { Repository, RunGit } from '../changes/repository.ts';
import { captureFiles, type FileVersion, formatIndexInfo } from './file-versions.ts';
import type { SnapshotStore } from './store.ts';

/**
 * Copies files from the user's repository into `store` as a checkout would write them, that is
 * with line endings converted, and with filters if `runGit` runs them. Paths are below the prefix.
 */
export async function checkOutIntoStore(
  { prefix }: Repository,
  runGit: RunGit,
  store: SnapshotStore,
  files: [path: string, version: FileVersion | null][],
): Promise<Map<string, FileVersion>> {
  const input = formatIndexInfo(files.map(([path, version]) => [prefix + path, version]));
  if (!input) return new Map();
  await using scratch = await store.createScratch();
  const { env, directory } = scratch;
  await runGit(['update-index', '--replace', '-z', '--index-info'], { env, input });
  await runGit(['checkout-index', '--all', `--prefix=${directory}/`], { env });
  const paths = files.map(([path]) => path);
  const captured = await captureFiles(store, join(directory, prefix), paths);
  return new Map([...captured].map(([path, { mode, blob }]) => [path, { mode, blob }]));
}
