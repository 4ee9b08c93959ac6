import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Check } from '../contract/system.ts';
import { messageOf } from '../core/format.ts';
import { readJson } from '../node/files.ts';
import { paths } from '../node/paths.ts';
import { assertNoSwap } from '../node/state-database.ts';
import { DATABASES, damageIn, exists, type StateDatabase } from './databases.ts';

const SMALL_FILES = [
  [paths.connection, 'Run `ropewalk connect` again.'],
  [paths.service, 'Run `ropewalk service install` again.'],
] as const;

function databaseCheck(database: StateDatabase): Check {
  const name = basename(database.path);
  try {
    assertNoSwap();
    const damage = damageIn(database);
    if (damage) throw damage;
    const detail = exists(database) ? 'sound' : 'not made yet';
    return { name, status: 'ok', detail, fix: null };
  } catch (error) {
    return { name, status: 'error', detail: messageOf(error), fix: null };
  }
}

/** It reads both databases through, which is too slow for the hub or the host to do. */
export function stateChecks(): Check[] {
  const unreadable = SMALL_FILES.filter(([path]) => existsSync(path) && !readJson(path));
  return [
    ...DATABASES.map(databaseCheck),
    ...unreadable.map(([path, fix]): Check => {
      return { name: basename(path), status: 'error', detail: `${path} is damaged.`, fix };
    }),
  ];
}
