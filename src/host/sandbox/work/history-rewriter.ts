import { join } from 'node:path';
import { joinPaths } from '../../git/run.ts';
import type { RawPath } from './archive.ts';
import {
  type CleanFilters,
  ENCRYPTING_DRIVER,
  getFilterDrivers,
  streamBlob,
} from './clean-filters.ts';
import { type GitRunner, joinLines } from './git-runner.ts';

export interface TreeEntry {
  mode: string;
  id: string;
  path: RawPath;
  /** Of an index entry; not 0 in a conflict. */
  stage?: string;
}

interface Commit {
  id: string;
  parents: string[];
  /** Against the first parent. A deleted path has the mode 000000. */
  changes: TreeEntry[];
  /** The nearest first-parent ancestor, or itself, that has the same .gitattributes files. */
  attributeSource: string;
}

interface RewriterOptions {
  /** Reads and writes the sandbox's objects. */
  staging: GitRunner;
  filters: CleanFilters;
  /** Whether to apply a filter that does not encrypt, such as Git LFS. */
  appliesAllFilters: boolean;
  /** See `Manifest`. */
  lfsContents?: Record<string, string>;
}

const isRegularFile = ({ mode }: TreeEntry): boolean => mode.startsWith('100');

export function updateIndex(git: GitRunner, entries: TreeEntry[]): Promise<string> {
  const lines = entries.map(({ mode, id, stage = '0', path }) => `${mode} ${id} ${stage}\t${path}`);
  return git.run(['update-index', '-z', '--index-info'], joinPaths(lines));
}

/**
 * Rewrites a sandbox's commits as if they had been made with the user's clean filters. Messages,
 * authors and dates stay, so a deterministic filter gives the same ids each time.
 */
export class HistoryRewriter {
  /** The new id of each commit that changed. */
  readonly newIds = new Map<string, string>();
  readonly #options: RewriterOptions;
  readonly #index: GitRunner;
  readonly #cleanedBlobs = new Map<string, string>();

  constructor(options: RewriterOptions) {
    this.#options = options;
    const indexFile = join(options.filters.options.temporaryDirectory, 'rewrite-index');
    this.#index = options.staging.withEnv({ GIT_INDEX_FILE: indexFile });
  }

  getNewId(id: string): string {
    return this.newIds.get(id) ?? id;
  }

  /** Rewrites the commits that `git rev-list` selects for `revisions`. */
  async rewrite(revisions: string[]): Promise<void> {
    const commits = await this.#listCommits(revisions);
    const drivers = new Map<string, Map<RawPath, string>>();
    for (const [source, group] of Map.groupBy(commits, (commit) => commit.attributeSource)) {
      const paths = group.flatMap(({ changes }) => changes.map(({ path }) => path));
      drivers.set(source, await this.getDrivers([...new Set(paths)], source));
    }
    const replacementsByCommit = new Map<string, Map<RawPath, TreeEntry>>();
    for (const commit of commits) {
      const replacements = new Map(replacementsByCommit.get(commit.parents[0] ?? ''));
      for (const entry of commit.changes) {
        const driver = drivers.get(commit.attributeSource)?.get(entry.path);
        // Where git-lfs is not configured, a pointer would lead nowhere.
        const unfilteredId = this.#options.lfsContents?.[entry.id] ?? entry.id;
        const id = driver ? await this.cleanEntry(entry, driver) : unfilteredId;
        if (id === entry.id) replacements.delete(entry.path);
        else replacements.set(entry.path, { ...entry, id });
      }
      replacementsByCommit.set(commit.id, replacements);
      if (replacements.size > 0 || commit.parents.some((id) => this.newIds.has(id))) {
        this.newIds.set(commit.id, await this.#writeCommit(commit.id, [...replacements.values()]));
      }
    }
  }

  /** The filter to apply to each path. A sandbox cannot turn encryption off in .gitattributes. */
  async getDrivers(paths: RawPath[], commit?: string): Promise<Map<RawPath, string>> {
    const { filters, appliesAllFilters } = this.#options;
    if (commit) await this.#index.run(['read-tree', commit]);
    const committed = commit ? await getFilterDrivers(this.#index, paths, ['--cached']) : [];
    const local = await filters.getLocalDrivers(paths);
    const isEncrypting = ([, driver]: [RawPath, string]) => ENCRYPTING_DRIVER.test(driver);
    const isApplied = (entry: [RawPath, string]) =>
      isEncrypting(entry) || (appliesAllFilters && filters.isConfigured(entry[1]));
    return new Map([...[...committed].filter(isApplied), ...[...local].filter(isEncrypting)]);
  }

  /** Returns the id of the filtered blob. */
  async cleanEntry(entry: TreeEntry, driver: string): Promise<string> {
    if (!isRegularFile(entry)) return entry.id;
    const { staging, filters, lfsContents } = this.#options;
    const key = `${driver} ${entry.id} ${entry.path}`;
    const contentId = lfsContents?.[entry.id] ?? entry.id;
    const id =
      this.#cleanedBlobs.get(key) ??
      (await filters.clean(driver, entry.path, () => streamBlob(staging, contentId))) ??
      contentId;
    this.#cleanedBlobs.set(key, id);
    return id;
  }

  /** Parents come before their children. */
  async #listCommits(revisions: string[]): Promise<Commit[]> {
    const { staging } = this.#options;
    const listArgs = ['rev-list', '--topo-order', '--reverse', '--parents', '--stdin'];
    const commits = new Map<string, Commit>();
    for (const line of await staging.readLines(listArgs, joinLines(revisions))) {
      const [id = '', ...parents] = line.split(' ');
      commits.set(id, { id, parents, changes: [], attributeSource: id });
    }
    const pairs = [...commits.values()].map(({ id, parents }) => [id, ...parents.slice(0, 1)]);
    const fields = await staging.readFields(
      ['diff-tree', '--stdin', '-r', '-z', '--root', '--no-renames', '--no-abbrev'],
      joinLines(pairs.map((pair) => pair.join(' '))),
    );
    let current: Commit | undefined;
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index] ?? '';
      const [, mode = '', , id = ''] = field.split(' ');
      if (field.startsWith(':')) current?.changes.push({ mode, id, path: fields[++index] ?? '' });
      else current = commits.get(field);
    }
    for (const commit of commits.values()) {
      const parent = commits.get(commit.parents[0] ?? '');
      const changesAttributes = commit.changes.some(({ path }) => path.endsWith('.gitattributes'));
      if (parent && !changesAttributes) commit.attributeSource = parent.attributeSource;
    }
    return [...commits.values()];
  }

  async #writeCommit(id: string, replacements: TreeEntry[]): Promise<string> {
    const { staging } = this.#options;
    await this.#index.run(['read-tree', id]);
    await updateIndex(this.#index, replacements);
    const tree = await this.#index.run(['write-tree', '--missing-ok']);
    const original = await staging.readRaw(['cat-file', 'commit', id]);
    const headerLength = `${original}\n`.indexOf('\n\n') + 1;
    const header = original
      .slice(0, headerLength)
      .replace(/^tree \w+/, `tree ${tree}`)
      .replace(/(?<=^parent )\w+/gm, (parent) => this.getNewId(parent))
      // A signature would no longer verify.
      .replace(/^(gpgsig\S*|mergetag) [^\n]*\n( [^\n]*\n)*/gm, '');
    const content = header + original.slice(headerLength);
    return staging.run(['hash-object', '-w', '-t', 'commit', '--stdin'], content);
  }
}
