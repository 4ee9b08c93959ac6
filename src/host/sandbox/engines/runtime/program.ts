import { existsSync, realpathSync } from 'node:fs';
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { readJson } from '../../../../node/files.ts';
import { findClaude } from '../../../claude/executable.ts';
import { guestFiles } from '../guest-files.ts';

const PACKAGES = ['@lydell/node-pty'];
/** What is installed beside Node, by its path in `lib/node_modules`. */
const NODE_TOOLS = { npm: 'bin/npm-cli.js', npx: 'bin/npx-cli.js' };

type Manifest = Partial<Record<'dependencies' | 'optionalDependencies', object>>;

/** The folders of packages and of all that they depend on, as far as it is installed. */
function packageFolders(names: string[], from: string, found = new Map<string, string>()) {
  for (const name of names) {
    const candidates = createRequire(from).resolve.paths(name) ?? [];
    const link = candidates.map((folder) => join(folder, name)).find(existsSync);
    if (!link || found.has(name)) continue;
    const folder = realpathSync(link);
    found.set(name, folder);
    const file = join(folder, 'package.json');
    const { dependencies, optionalDependencies } = readJson<Manifest>(file) ?? {};
    packageFolders(Object.keys({ ...dependencies, ...optionalDependencies }), file, found);
  }
  return found;
}

/** The bundled one is a single file. The user's own can be a script that needs their home. */
async function claudeProgram(): Promise<string> {
  const { path } = await findClaude(
    { ...process.env, ROPEWALK_CLAUDE: process.env.ROPEWALK_CLAUDE || 'bundled' },
    homedir(),
  ).catch(() => findClaude(process.env, homedir()));
  return realpathSync(path);
}

async function link(target: string, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await symlink(target, path);
}

/**
 * Fills `folder` with the guest and with links to what it runs on, so that none of the folders
 * around those need be readable.
 */
export async function writeProgram(folder: string) {
  const [files, claude] = await Promise.all([guestFiles(), claudeProgram()]);
  const node = realpathSync(process.execPath);
  const packages = packageFolders(PACKAGES, import.meta.filename);
  const npm = join(node, '../../lib/node_modules/npm');
  const tools = existsSync(npm) ? Object.entries(NODE_TOOLS) : [];
  const bin = join(folder, 'bin');

  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  await Promise.all([
    ...files.map(({ name, content }) => writeFile(join(folder, name), content)),
    ...[...packages].map(([name, target]) => link(target, join(folder, 'node_modules', name))),
    ...tools.map(([name, file]) => link(join(npm, file), join(bin, name))),
    link(node, join(bin, 'node')),
  ]);
  return {
    command: [node, join(folder, 'guest.js')],
    claude,
    bin,
    readable: [folder, node, claude, npm, ...packages.values()],
  };
}
