// git stores only whether a file is executable, so each snapshot has a table of permission bits.
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { statOf } from '../../node/files.ts';
import { EXECUTABLE_MODE, type FileVersion, listAncestors } from './file-versions.ts';

type EntryType = 'file' | 'executable' | 'directory';

/** Stored as JSON, with each checkpoint. */
export interface PermissionTable {
  /** The most common bits of each type. */
  defaults: Partial<Record<EntryType, number>>;
  exceptions: [path: string, permissions: number][];
}

/** Past this many, the least restrictive exceptions are dropped. */
const MAX_EXCEPTIONS = 5000;
const STATS_PER_TICK = 2000;

function getEntryType(stats: Stats): EntryType {
  if (stats.isDirectory()) return 'directory';
  return stats.mode & 0o100 ? 'executable' : 'file';
}

const getPermissions = (stats: Stats): number => stats.mode & 0o7777;

function findDefaults(entries: Stats[]): PermissionTable['defaults'] {
  const defaults: PermissionTable['defaults'] = {};
  for (const [type, group] of Map.groupBy(entries, getEntryType)) {
    const byCount = [...Map.groupBy(group, getPermissions)].sort(
      ([, a], [, b]) => b.length - a.length,
    );
    defaults[type] = byCount[0]?.[0];
  }
  return defaults;
}

/** `previous`, updated with the files at `changedPaths` and the directories above them. */
export async function updatePermissionTable(
  previous: PermissionTable | undefined,
  directory: string,
  changedPaths: Iterable<string>,
  deletedPaths: string[],
): Promise<PermissionTable> {
  const entries = new Map<string, Stats>();
  const paths = new Set([...changedPaths].flatMap((path) => [...listAncestors(path), path]));
  for (const [index, path] of [...paths].entries()) {
    if (index % STATS_PER_TICK === STATS_PER_TICK - 1) await setImmediate();
    const stats = statOf(join(directory, path));
    if (stats && !stats.isSymbolicLink()) entries.set(path, stats);
  }
  const defaults = { ...findDefaults([...entries.values()]), ...previous?.defaults };
  const exceptions = new Map(previous?.exceptions);
  for (const path of deletedPaths) exceptions.delete(path);
  for (const [path, stats] of entries) {
    if (getPermissions(stats) === defaults[getEntryType(stats)]) exceptions.delete(path);
    else exceptions.set(path, getPermissions(stats));
  }
  const sorted = [...exceptions].sort(([, a], [, b]) => (a & 0o77) - (b & 0o77));
  return { defaults, exceptions: sorted.slice(0, MAX_EXCEPTIONS) };
}

/** Answers with undefined bits where there is no table, so that the umask decides. */
export class PermissionLookup {
  readonly #defaults: PermissionTable['defaults'];
  readonly #exceptions: Map<string, number>;

  constructor(table: PermissionTable | null | undefined) {
    this.#defaults = table?.defaults ?? {};
    this.#exceptions = new Map(table?.exceptions);
  }

  /** `version`, with the permissions that `path` had. */
  annotate(path: string, version: FileVersion | null): FileVersion | null {
    const type = version?.mode === EXECUTABLE_MODE ? 'executable' : 'file';
    const permissions = this.#exceptions.get(path) ?? this.#defaults[type];
    return version && { ...version, permissions };
  }

  /** The permissions of the directories above `paths`. */
  listDirectories(paths: string[]): [path: string, permissions: number][] {
    return [...new Set(paths.flatMap(listAncestors))].flatMap((path) => {
      const permissions = this.#exceptions.get(path) ?? this.#defaults.directory;
      return permissions === undefined ? [] : [[path, permissions]];
    });
  }
}
