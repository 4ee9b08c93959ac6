// Which files of the user's folder go into a sandbox.
import { existsSync, lstatSync, readdirSync, type Stats } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import ignore from 'ignore';
import { LIMITS } from '../../../contract/limits.ts';
import { isCredentialPath } from '../../../core/credential-paths.ts';
import { formatBytes } from '../../../core/format.ts';
import { badRequest } from '../../../node/errors.ts';
import { readText } from '../../../node/files.ts';
import { assertUtf8ExceptComments } from '../../../node/utf8.ts';
import { projectRootOf } from '../../folders/repository.ts';
import { gitBytes, settingsIn, splitPaths } from '../../git/run.ts';
import { privateFolders } from '../../transcripts/locate.ts';
import { bytesOf, fromRaw, type RawPath, toRaw } from './archive.ts';
import { type Settings, settingOf } from './git-config.ts';

export interface Found {
  /** Below the top. */
  path: RawPath;
  kind: 'file' | 'folder' | 'link';
  mode: number;
  modifiedMs: number;
}

const PERSONAL = /(^|\/)(\.git|\.claude\/(settings\.local\.json|worktrees))(\/|$)/;
const NAMES_AT_A_TIME = 500;

const below = (folder: RawPath, name: RawPath) => (folder ? `${folder}/${name}` : name);

export class Survey {
  readonly found: Found[] = [];
  readonly repositories: { path: RawPath; settings: Settings }[] = [];
  /** Untracked files that look like credentials, and that no `.worktreeinclude` names. */
  readonly omittedCredentials: RawPath[] = [];
  readonly top: string;
  readonly #rawTop: RawPath;
  readonly #private = new Set(privateFolders().map((each) => toRaw(each.replaceAll(sep, '/'))));
  /** Whether each path that was looked at is a folder whose content may be copied. */
  readonly #isOpen = new Map<RawPath, boolean>([['', true]]);
  #bytes = 0;

  constructor(top: string) {
    this.top = top;
    this.#rawTop = toRaw(top.replaceAll(sep, '/'));
  }

  locate(path: RawPath): RawPath {
    return `${this.#rawTop}/${path}`;
  }

  /** All that the top directory holds, except credentials. A repository in it is copied as one. */
  async addTopDirectory(): Promise<void> {
    assertUtf8ExceptComments(join(this.top, '.worktreeinclude'));
    const patterns = readText(join(this.top, '.worktreeinclude')) ?? '';
    const included = ignore({ allowRelativePaths: true }).add(patterns);
    const isOmitted = (path: RawPath) =>
      isCredentialPath(path) &&
      !this.#stat(this.locate(path))?.isDirectory() &&
      !included.ignores(fromRaw(path));
    const addDirectory = async (directory: RawPath): Promise<void> => {
      if (this.#isRepository(directory)) return this.addRepository(directory);
      for (const name of readdirSync(bytesOf(this.locate(directory)), 'latin1')) {
        const path = below(directory, name);
        if (PERSONAL.test(path)) continue;
        if (isOmitted(path)) this.omittedCredentials.push(path);
        else if (await this.#add(path)) await addDirectory(path);
      }
    };
    await addDirectory('');
  }

  /** Untracked files are taken only from `within`, a subfolder. */
  async addRepository(folder: RawPath, within = '.'): Promise<void> {
    const cwd = join(this.top, fromRaw(folder));
    const list = async (args: string[]) => {
      const output = await gitBytes(['--work-tree=.', ...args], { cwd });
      return splitPaths(output.toString('latin1'));
    };
    const others = (...args: string[]) =>
      list(['--literal-pathspecs', 'ls-files', '-z', '--others', ...args, '--', within]);
    const included = async () => {
      if (!existsSync(join(cwd, '.worktreeinclude'))) return [];
      assertUtf8ExceptComments(join(cwd, '.worktreeinclude'));
      return others('--ignored', '--exclude-from=.worktreeinclude');
    };
    const [settings, staged, untracked, includedNames] = await Promise.all([
      settingsIn(cwd),
      list(['ls-files', '-z', '--stage']),
      others('--exclude-standard'),
      included(),
    ]);
    this.repositories.push({ path: folder, settings });
    // On Windows only the index knows which files are programs.
    const hasModes = settingOf(settings, 'core.filemode') !== 'false';
    const add = async (name: RawPath, mode?: number) => {
      const path = below(folder, name.replace(/\/$/, ''));
      const isFolder = await this.#add(path, hasModes ? undefined : mode);
      if (isFolder && this.#isRepository(path)) await this.addRepository(path);
    };
    for (const entry of staged) {
      await add(entry.slice(entry.indexOf('\t') + 1), entry.startsWith('100755') ? 0o755 : 0o644);
    }
    for (const name of includedNames) if (!PERSONAL.test(name)) await add(name, 0o644);
    for (const name of untracked) {
      const path = below(folder, name);
      if (PERSONAL.test(name) || this.#isOpen.has(path)) continue;
      if (isCredentialPath(path)) this.omittedCredentials.push(path);
      else await add(name, 0o644);
    }
  }

  #isRepository(folder: RawPath): boolean {
    const marker = this.locate(below(folder, '.git'));
    return existsSync(bytesOf(`${marker}/HEAD`)) || this.#stat(marker)?.isFile() === true;
  }

  #stat(location: RawPath): Stats | undefined {
    return lstatSync(bytesOf(location), { throwIfNoEntry: false });
  }

  #isWorktree(path: RawPath): boolean {
    const folder = join(this.top, fromRaw(path));
    return (
      this.#stat(this.locate(`${path}/.git`))?.isFile() === true && projectRootOf(folder) !== folder
    );
  }

  /** Says whether it is a folder that was not seen before. */
  async #add(path: RawPath, fileMode?: number): Promise<boolean> {
    if (this.#isOpen.has(path)) return false;
    this.#isOpen.set(path, false);
    if (this.#isOpen.size % NAMES_AT_A_TIME === 0) await breathe();
    // A tracked folder may have become a link, and an index can name anything.
    const parent = path.includes('/') ? posix.dirname(path) : '';
    if (!this.#isOpen.has(parent)) await this.#add(parent);
    if (!this.#isOpen.get(parent) || /(^|[\\/])\.(\.|git)$/i.test(path)) return false;
    const stats = this.#stat(this.locate(path));
    const kind = stats && kindOf(stats);
    if (!kind || this.#private.has(this.locate(path))) return false;
    if (kind === 'folder' && this.#isWorktree(path)) return false;
    const usual = process.platform === 'win32' ? 0o755 : stats.mode & 0o777;
    const mode = kind === 'file' ? (fileMode ?? usual) : usual;
    this.found.push({ path, kind, mode, modifiedMs: stats.mtimeMs });
    this.#count(kind === 'file' ? stats.size : 0);
    this.#isOpen.set(path, kind === 'folder');
    return kind === 'folder';
  }

  #count(bytes: number): void {
    this.#bytes += bytes;
    const refuse = (limit: string) =>
      badRequest(`${this.top} holds more than ${limit}, the most that a sandbox starts with.`);
    if (this.found.length > LIMITS.sandboxFiles) throw refuse(`${LIMITS.sandboxFiles} files`);
    if (this.#bytes > LIMITS.sandboxCopyBytes) throw refuse(formatBytes(LIMITS.sandboxCopyBytes));
  }
}

function kindOf(stats: Stats): Found['kind'] | undefined {
  if (stats.isFile()) return 'file';
  if (stats.isDirectory()) return 'folder';
  return stats.isSymbolicLink() ? 'link' : undefined;
}
