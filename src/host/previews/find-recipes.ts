import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import { getErrorReason } from '../../core/format.ts';
import { readOptionalFile } from '../../node/files.ts';
import { decodeUtf8 } from '../../node/utf8.ts';
import { LAUNCH_FILE, parseLaunchFile } from './launch-file.ts';
import { detectScripts } from './package-scripts.ts';
import type { Found } from './recipe.ts';

function readLaunchFile(folder: string): Found {
  const path = join(folder, LAUNCH_FILE);
  try {
    const stats = existsSync(path) ? statSync(path) : undefined;
    if (stats && (!stats.isFile() || stats.size > LIMITS.launchFileBytes)) {
      throw new Error(`it must be a file of at most ${LIMITS.launchFileBytes / 1024} kB`);
    }
    const bytes = readOptionalFile(path);
    return parseLaunchFile(bytes ? decodeUtf8(bytes, 'it') : '', folder);
  } catch (error) {
    return { recipes: [], problems: [`${LAUNCH_FILE} cannot be read: ${getErrorReason(error)}.`] };
  }
}

/** From the first of these that says anything: the launch file, package scripts, `index.html`. */
export function findRecipes(folder: string): Found {
  for (const look of [readLaunchFile, detectScripts]) {
    const found = look(folder);
    if (found.recipes.length + found.problems.length > 0) return found;
  }
  if (!existsSync(join(folder, 'index.html'))) return { recipes: [], problems: [] };
  return {
    recipes: [{ kind: 'static', name: 'static', source: 'index.html', path: '/' }],
    problems: [],
  };
}
