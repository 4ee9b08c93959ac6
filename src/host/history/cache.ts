import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Damaged, Database } from '../../node/database.ts';
import { isDiskFull } from '../../node/disk.ts';
import { namesIn } from '../../node/files.ts';
import { log } from '../../node/log.ts';
import { paths } from '../../node/paths.ts';

export interface CacheFormat {
  name: string;
  /** Raise it for any change but an addition: the cache is then built anew. */
  version: number;
  schema: string;
  /** Later tables that need no rebuild, in order. */
  additions?: string[];
}

const fileName = ({ name, version }: CacheFormat) => `${name}-${version}.db`;

/** Deletes the cache, or with `keepCurrent` only its other versions. */
export function deleteCache(format: CacheFormat, keepCurrent = false): void {
  for (const name of namesIn(paths.cache)) {
    const isKept = keepCurrent && name.startsWith(fileName(format));
    if (name.startsWith(`${format.name}-`) && !isKept)
      rmSync(join(paths.cache, name), { force: true });
  }
}

/** When each was last found damaged, by name. `doctor` tells the user. */
export const damagedCaches = new Map<string, number>();

export function noteDamage({ name }: CacheFormat, cause: unknown): void {
  log(
    `The ${name} cache is damaged, and is built anew:`,
    cause instanceof Damaged ? cause.cause : cause,
  );
  damagedCaches.set(name, Date.now());
}

/** A cache that cannot be opened is thrown away, unless it is only room that is missing. */
export function openCache(format: CacheFormat): Database {
  const open = () =>
    new Database(join(paths.cache, fileName(format)), [
      format.schema,
      ...(format.additions ?? []),
    ]).skipSyncing();
  mkdirSync(paths.cache, { recursive: true, mode: 0o700 });
  try {
    return open();
  } catch (error) {
    if (isDiskFull(error)) throw error;
    noteDamage(format, error);
    deleteCache(format);
    return open();
  }
}
