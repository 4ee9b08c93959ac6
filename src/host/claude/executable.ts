import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { byName, messageOf, oneLine } from '../../core/format.ts';
import { namesIn } from '../../node/files.ts';
import { platform } from '../../node/platform/index.ts';
import { getAbsoluteDirectories, isProgram } from '../../node/programs.ts';

/** The oldest Claude Code that Ropewalk has been tried with. */
export const OLDEST_VERSION = '2.1.280';

export interface Executable {
  path: string;
  source: 'setting' | 'installed' | 'bundled';
  version: string;
  /** The PATH to run it with: one installed by npm needs the `node` beside it. */
  searchPath: string;
  /** Why the user's own was passed over. */
  passedOver?: string;
}

const FILE_NAME = `claude${platform.executableSuffix}`;
export const SYSTEM_FOLDERS = [
  '/opt/homebrew/bin',
  '/usr/local/bin',
  '/home/linuxbrew/.linuxbrew/bin',
];

/** Where installers and Node version managers put it; a service's PATH has none of these. */
function homeFolders(home: string): string[] {
  const perVersion = (root: string, bin: string) =>
    namesIn(join(home, root))
      .sort(byName)
      .reverse()
      .map((version) => join(root, version, bin));
  return [
    '.local/bin',
    '.claude/local',
    '.npm-global/bin',
    '.volta/bin',
    '.bun/bin',
    ...perVersion('.nvm/versions/node', 'bin'),
    ...perVersion('.local/share/fnm/node-versions', 'installation/bin'),
    ...perVersion('.local/share/mise/installs/node', 'bin'),
    ...perVersion('.asdf/installs/nodejs', 'bin'),
  ].map((folder) => join(home, folder));
}

function bundledPath(): string {
  const sdk = createRequire(import.meta.url).resolve('@anthropic-ai/claude-agent-sdk');
  const name = `@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}`;
  const folders = createRequire(sdk).resolve.paths(name) ?? [];
  const builds = existsSync('/etc/alpine-release') ? ['-musl', ''] : ['', '-musl'];
  const path = builds
    .flatMap((build) => folders.map((folder) => join(folder, name + build, FILE_NAME)))
    .find(isProgram);
  if (path) return path;
  throw new Error(`No claude was found, and the bundled one (${name}) is not installed.`);
}

const versions = new Map<string, string>();

async function examine(
  path: string,
  source: Executable['source'],
  env: NodeJS.ProcessEnv,
): Promise<Executable> {
  // Claude Code runs git by bare name in a directory that may be untrusted.
  const folders = getAbsoluteDirectories(env.PATH);
  if (source !== 'bundled' && !folders.includes(dirname(path))) folders.push(dirname(path));
  const searchPath = folders.join(delimiter);

  const key = `${path} ${statSync(path).ctimeMs}`;
  let version = versions.get(key);
  if (!version) {
    const options = { env: { ...env, PATH: searchPath }, timeout: 20_000, windowsHide: true };
    const { stdout } = await promisify(execFile)(path, ['--version'], options).catch(
      (error: unknown) => {
        throw new Error(`${path} does not run: ${oneLine(messageOf(error), 200)}`);
      },
    );
    version = /(\d+\.\d+\.\d+)\S* \(Claude Code\)/.exec(stdout)?.[1];
    if (!version) throw new Error(`${path} is not Claude Code.`);
    versions.set(key, version);
  }
  if (byName(version, OLDEST_VERSION) < 0) {
    throw new Error(`${path} is version ${version}; Ropewalk needs ${OLDEST_VERSION} or later.`);
  }
  return { path, source, version, searchPath };
}

/** `ROPEWALK_CLAUDE`, else the user's own if it works, else the bundled one. */
export async function findClaude(
  env: NodeJS.ProcessEnv,
  home: string,
  systemFolders = SYSTEM_FOLDERS,
): Promise<Executable> {
  const setting = env.ROPEWALK_CLAUDE;
  if (setting === 'bundled') return examine(bundledPath(), 'bundled', env);
  if (setting) {
    if (isProgram(setting)) return examine(resolve(setting), 'setting', env);
    throw new Error(`ROPEWALK_CLAUDE names ${setting}, which is not a program.`);
  }

  const candidates = [...getAbsoluteDirectories(env.PATH), ...homeFolders(home), ...systemFolders]
    .map((folder) => join(folder, FILE_NAME))
    .filter(isProgram);
  let passedOver: string | undefined;
  for (const path of new Set(candidates)) {
    try {
      return await examine(path, 'installed', env);
    } catch (error) {
      passedOver ??= messageOf(error);
    }
  }
  return { ...(await examine(bundledPath(), 'bundled', env)), passedOver };
}
