// Encrypts in a download what the user's repository encrypts, so that it is like a locked clone.
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import { Readable } from 'node:stream';
import { messageOf } from '../../../core/format.ts';
import { isInside } from '../../../node/paths.ts';
import { joinPaths, settingsIn } from '../../git/run.ts';
import { bytesOf, fromRaw, type RawPath, toRaw } from './archive.ts';
import { CleanFilters, ENCRYPTING_DRIVER, streamBlob } from './clean-filters.ts';
import { findOwner, type GitLayout, isDataFile } from './download-sanitizer.ts';
import { GitRunner, joinLines, negateRevisions } from './git-runner.ts';
import { HistoryRewriter, type TreeEntry, updateIndex } from './history-rewriter.ts';
import type { SpooledEntry, SpooledTree } from './spooled-tree.ts';
import { createStagingDirectory } from './staging.ts';

/** The files of a git directory that hold commit ids as text. */
const REF_FILE = /^((\w+_)?HEAD|packed-refs)$|^(refs|logs|rebase-\w+)\//;
const OBJECT_ID = /\b([0-9a-f]{40}|[0-9a-f]{64})\b/g;

/** Whether the checkout's .gitattributes name an encrypting filter, even if that is locked now. */
async function usesEncryption(checkout: GitRunner): Promise<boolean> {
  const pattern = `filter=[^ ]*(${ENCRYPTING_DRIVER.source})`;
  const args = ['grep', '--untracked', '-liE', pattern, '--', ':(glob)**/.gitattributes'];
  if (await checkout.run(args, '', [1])) return true;
  const keys = (await settingsIn(checkout.cwd)).map(([key]) => key);
  return keys.some((key) => key.startsWith('filter.') && ENCRYPTING_DRIVER.test(key));
}

/** Encrypts one repository of a download, in a staged copy of its git directory. */
class RepositoryEncrypter {
  readonly #tree: SpooledTree;
  readonly #layout: GitLayout;
  readonly #commonDirectory: RawPath;
  readonly #filters: CleanFilters;
  readonly #stagedDirectory: string;
  readonly #git: GitRunner;
  readonly #rewriter: HistoryRewriter;

  constructor(
    tree: SpooledTree,
    layout: GitLayout,
    commonDirectory: RawPath,
    filters: CleanFilters,
  ) {
    this.#tree = tree;
    this.#layout = layout;
    this.#commonDirectory = commonDirectory;
    this.#filters = filters;
    this.#stagedDirectory = dirname(filters.options.objectDirectory);
    const { temporaryDirectory } = filters.options;
    const env = { GIT_DIR: this.#stagedDirectory, GIT_WORK_TREE: temporaryDirectory };
    this.#git = new GitRunner(temporaryDirectory, env);
    this.#rewriter = new HistoryRewriter({ staging: this.#git, filters, appliesAllFilters: false });
  }

  /** Changes the tree only once everything is encrypted. */
  async encrypt(): Promise<void> {
    const entries = this.#listGitFiles();
    for (const { entry } of entries) {
      await mkdir(dirname(this.#toStagedPath(entry.path)), { recursive: true });
      await writeFile(this.#toStagedPath(entry.path), this.#tree.readChunks(entry));
    }
    await mkdir(join(this.#stagedDirectory, 'refs'), { recursive: true });
    const findFiles = (pattern: RegExp) =>
      entries
        .filter(({ name }) => pattern.test(name))
        .map(({ entry }) => this.#toStagedPath(entry.path));
    await this.#rewriteHistory(findFiles(REF_FILE));
    for (const indexFile of findFiles(/^index$/)) await this.#rewriteIndex(indexFile);
    // Drops the plain text. What only a reflog or an index refers to stays.
    await this.#git.run(['repack', '-a', '-d', '-q', '-n', '--no-write-bitmap-index']);
    await this.#git.run(['prune', '--expire=now']);
    const [remaining] = await this.#git.filterExisting([...this.#rewriter.newIds.keys()]);
    if (remaining) throw new Error(`The unencrypted commit ${remaining} could not be replaced.`);
    const staged = await readdir(this.#stagedDirectory, { recursive: true, withFileTypes: true });
    const encryptedFiles = await this.#encryptWorkingFiles();

    for (const { entry } of entries) this.#tree.entries.delete(entry.path);
    for (const file of staged.filter((dirent) => dirent.isFile())) {
      const location = join(file.parentPath, file.name);
      const name = toRaw(relative(this.#stagedDirectory, location).replaceAll(sep, '/'));
      await this.#tree.writeFile(`${this.#commonDirectory}/${name}`, createReadStream(location));
    }
    for (const [path, id] of encryptedFiles)
      await this.#tree.writeFile(path, streamBlob(this.#git, id));
  }

  #toStagedPath(path: RawPath): string {
    const name = fromRaw(path.slice(this.#commonDirectory.length + 1));
    // On Windows it would be a separator.
    if (name.includes('\\')) throw new Error(`The git file ${name} has a backslash in its name.`);
    return join(this.#stagedDirectory, name);
  }

  /** The sanitized files of the repository and its linked worktrees, each with its name in there. */
  #listGitFiles(): { entry: SpooledEntry; name: RawPath }[] {
    const { commonDirectories } = this.#layout;
    return [...this.#tree.entries.values()].flatMap((entry) => {
      const owner = findOwner(entry.path, commonDirectories) ?? '';
      const name = entry.path.slice(owner.length + 1);
      const isOwn =
        commonDirectories.get(owner) === this.#commonDirectory &&
        entry.path.startsWith(`${this.#commonDirectory}/`);
      const isUsed =
        /^(config|commondir|gitdir)$/.test(name) || (isDataFile(name) && !name.startsWith('lfs/'));
      return entry.kind === 'file' && isOwn && isUsed ? { entry, name } : [];
    });
  }

  async #rewriteHistory(refFiles: string[]): Promise<void> {
    const git = this.#git;
    const { newIds } = this.#rewriter;
    const userCommits = await this.#filters.options.checkout.readLines(['rev-list', '--all']);
    const texts = new Map<string, string>();
    for (const file of refFiles) texts.set(file, await readFile(file, 'latin1'));
    const ids = new Set([...texts.values()].flatMap((text) => text.match(OBJECT_ID) ?? []));
    const tips = await git.filterExisting([...ids]);
    await this.#rewriter.rewrite([
      ...tips,
      ...negateRevisions(await git.filterExisting(userCommits)),
    ]);
    const types = await git.readLines(['cat-file', '--batch-check'], joinLines(tips));
    for (const id of types.flatMap((line) => /^(\w+) tag /.exec(line)?.[1] ?? [])) {
      const original = await git.readRaw(['cat-file', 'tag', id]);
      const content = original.replace(/(?<=^object )\w+/, (target) =>
        this.#rewriter.getNewId(target),
      );
      if (content === original) continue;
      newIds.set(id, await git.run(['hash-object', '-w', '-t', 'tag', '--stdin'], content));
    }
    for (const [file, text] of texts) {
      await writeFile(file, bytesOf(text.replace(OBJECT_ID, (id) => this.#rewriter.getNewId(id))));
    }
  }

  async #rewriteIndex(indexFile: string): Promise<void> {
    const git = this.#git.withEnv({ GIT_INDEX_FILE: indexFile });
    const entries = (await git.readFields(['ls-files', '-z', '--stage'])).map((line) => {
      const [mode = '', id = '', stage] = line.slice(0, line.indexOf('\t')).split(' ');
      return { mode, id, stage, path: line.slice(line.indexOf('\t') + 1) };
    });
    const drivers = await this.#rewriter.getDrivers(entries.map(({ path }) => path));
    const replacements: TreeEntry[] = [];
    for (const entry of entries) {
      const driver = drivers.get(entry.path);
      const id = driver ? await this.#rewriter.cleanEntry(entry, driver) : entry.id;
      if (id !== entry.id) replacements.push({ ...entry, id });
    }
    await updateIndex(git, replacements);
  }

  /** Returns the id of the encrypted blob for each path in the tree. */
  async #encryptWorkingFiles(): Promise<Map<RawPath, string>> {
    const { checkouts, commonDirectories } = this.#layout;
    const files = [...this.#tree.entries.values()].flatMap((entry) => {
      const top = findOwner(entry.path, checkouts) ?? '';
      const isOwn = commonDirectories.get(checkouts.get(top) ?? '') === this.#commonDirectory;
      const name = entry.path.slice(top.length + 1);
      const isGitFile = name === '.git' || findOwner(entry.path, commonDirectories) !== undefined;
      return entry.kind === 'file' && isOwn && !isGitFile ? { entry, name } : [];
    });
    const drivers = await this.#rewriter.getDrivers(files.map(({ name }) => name));
    const input = joinPaths([...drivers.keys()].map((name) => `./${name}`));
    const { checkout } = this.#filters.options;
    const ignored = new Set(
      await checkout.readFields(['check-ignore', '-z', '--stdin'], input, [1]),
    );
    const blobIds = new Map<RawPath, string>();
    for (const { entry, name } of files) {
      const driver = drivers.get(name);
      if (!driver || ignored.has(`./${name}`)) continue;
      const id = await this.#filters.clean(driver, name, () =>
        Readable.from(this.#tree.readChunks(entry)),
      );
      if (id) blobIds.set(entry.path, id);
    }
    return blobIds;
  }
}

/**
 * `userDirectory` is the user's counterpart of the tree's top. A repository that cannot be encrypted
 * is disabled, so that nothing in it can be committed or pushed. Returns a warning for each of those.
 */
export async function encryptRepositories(
  tree: SpooledTree,
  layout: GitLayout,
  userDirectory: string,
) {
  const warnings: string[] = [];
  for (const [top, gitDirectory] of layout.checkouts) {
    const cwd = join(userDirectory, ...fromRaw(top).split(/[/\\]/).slice(1));
    const isMainCheckout = layout.commonDirectories.get(gitDirectory) === gitDirectory;
    if (!isMainCheckout || !isInside(userDirectory, cwd) || !existsSync(join(cwd, '.git')))
      continue;
    try {
      const checkout = new GitRunner(cwd);
      if (!(await usesEncryption(checkout))) continue;
      await using staging = await createStagingDirectory();
      const filters = new CleanFilters({
        checkout,
        settings: await settingsIn(cwd),
        objectDirectory: join(staging.path, 'repository/objects'),
        temporaryDirectory: staging.path,
      });
      await new RepositoryEncrypter(tree, layout, gitDirectory, filters).encrypt();
    } catch (error) {
      for (const [directory, common] of layout.commonDirectories) {
        if (common === gitDirectory) tree.disable(`${directory}/HEAD`);
      }
      warnings.push(
        `The repository ${fromRaw(top)} may hold unencrypted secrets, so its HEAD was renamed to HEAD.disabled. ${messageOf(error)}`,
      );
    }
  }
  return warnings;
}
