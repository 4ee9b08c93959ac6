// Evidence that a tool can regenerate an ignored directory. A name alone is never evidence.
import { existsSync } from 'node:fs';
import { lstat, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { containsRepository, findStats, hasEntry } from './file-tree.ts';

/** The header that the Cache Directory Tagging Specification requires in CACHEDIR.TAG. */
const CACHE_SIGNATURE = 'Signature: 8a477f597d28d172789f06886806bc55';

/** Each package manager's lockfile, and the file in node_modules that it writes after installing. */
const INSTALL_RECORDS = [
  ['package-lock.json', '.package-lock.json'],
  ['pnpm-lock.yaml', '.modules.yaml'],
  ['yarn.lock', '.yarn-integrity'],
  ['yarn.lock', '.yarn-state.yml'],
] as const;

/** Build tools write their caches to these directories of node_modules. */
const PACKAGE_CACHES = ['.cache', '.vite', '.vite-temp', '.tmp'];

async function hasCacheTag(directory: string): Promise<boolean> {
  const tag = join(directory, 'CACHEDIR.TAG');
  if (!(await findStats(tag))?.isFile()) return false;
  return (await readFile(tag, 'latin1')).startsWith(CACHE_SIGNATURE);
}

async function findInstallTime(directory: string): Promise<number | undefined> {
  if (basename(directory) !== 'node_modules') return undefined;
  for (const [lockfile, record] of INSTALL_RECORDS) {
    const stats = await findStats(join(directory, record));
    if (stats && existsSync(join(dirname(directory), lockfile))) return stats.mtimeMs;
  }
  return undefined;
}

/** Whether a tool claims the directory. Cheap: it does not look at the directory's content. */
export async function isToolOutput(directory: string): Promise<boolean> {
  try {
    if (!(await lstat(directory)).isDirectory()) return false;
    return (await hasCacheTag(directory)) || (await findInstallTime(directory)) !== undefined;
  } catch {
    return false;
  }
}

/** For a directory that `isToolOutput`: it holds no repository, and no edit since the install. */
export async function isRegenerable(directory: string): Promise<boolean> {
  const installedAt = await findInstallTime(directory);
  if (installedAt === undefined) return !(await containsRepository(directory));
  const caches = new Set(PACKAGE_CACHES.map((name) => join(directory, name)));
  return !(await hasEntry(directory, async (name, path) => {
    if (caches.has(path.toString())) return 'skip';
    const stats = await lstat(path);
    return name === '.git' || (stats.isFile() && stats.mtimeMs > installedAt);
  }));
}
