import { execFile } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, oneLine } from '../../../core/format.ts';
import { builtFile, paths } from '../../../node/paths.ts';

const FETCH_PATIENCE_MS = 15 * 60_000;

interface Manifest {
  version: string;
  optionalDependencies?: Record<string, string>;
}

/** The folder of a package, as Node would find it from the file `from`. */
function installed(name: string, from: string): string | undefined {
  const folders = (createRequire(from).resolve.paths(name) ?? []).map((each) => join(each, name));
  const folder = folders.find((each) => existsSync(join(each, 'package.json')));
  return folder && realpathSync(folder);
}

export function ownPackage(name: string): string {
  const folder = installed(name, builtFile('hub.js'));
  if (!folder) throw new Error(`${name} is missing on the hub's machine. Install Ropewalk again.`);
  return folder;
}

export const manifestOf = (folder: string) =>
  JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;

/** With the user's npm and its settings, such as the registry. */
async function fetched(name: string, version: string): Promise<string> {
  const cache = join(paths.cache, 'packages');
  const folder = join(cache, `${name.replace('/', '+')}@${version}`);
  if (existsSync(folder)) return folder;
  mkdirSync(cache, { recursive: true });
  const cwd = mkdtempSync(join(cache, 'partial-'));
  // --force, as it is for another platform.
  const flags = ['--prefix=.', '--force', '--ignore-scripts', '--no-save', '--no-audit'];
  const options = { cwd, timeout: FETCH_PATIENCE_MS, shell: process.platform === 'win32' };
  try {
    await promisify(execFile)('npm', ['install', ...flags, `${name}@${version}`], options);
    if (!existsSync(folder)) renameSync(join(cwd, 'node_modules', name), folder);
    return folder;
  } catch (error) {
    const cause = oneLine(
      /npm (?:error|ERR!).*/s.exec(messageOf(error))?.[0] ?? messageOf(error),
      300,
    );
    throw new Error(`It needs ${name}, which npm could not fetch on the hub's machine: ${cause}`, {
      cause: error,
    });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** The prebuilt part of `parent` for one platform. The other machine chooses only among those. */
export async function platformPackage(parent: string, name: string): Promise<string> {
  const versions = new Map(Object.entries(manifestOf(parent).optionalDependencies ?? {}));
  const version = versions.get(name);
  if (!version) throw new Error(`Ropewalk does not run on its platform: there is no ${name}.`);
  return installed(name, join(parent, 'package.json')) ?? fetched(name, version);
}
