import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { namesIn } from '../../node/files.ts';
import { sha256 } from '../../node/identity.ts';
import { paths } from '../../node/paths.ts';
import { type GitOptions, git, gitBytes } from '../git/run.ts';

/** Files go in and come out byte for byte, whatever the folder's `.gitattributes` say. */
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding !eol !diff\n';

/** A folder that is no repository seldom has a `.gitignore` to name these. */
const ALWAYS_IGNORED = 'node_modules/\n.venv/\n__pycache__/\n.DS_Store\n';

const CONFIG = `[core]
  compression = 1
  fsync = loose-object
  fsyncMethod = batch
  longpaths = true
[gc]
  auto = 0
  packRefs = false
`;

/** The user's git settings can name filters and hooks, and none of them is wanted here. */
const ISOLATED = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

const SCRATCH_PREFIX = 'scratch-';

export interface RetainedObjects {
  trees: string[];
  /** Those whose index stays. */
  directories: string[];
}

export const shortHash = (text: string): string => sha256(text).slice(0, 16);

/**
 * A private git directory with the snapshots of one project and its worktrees. It borrows no object
 * from the user's repository, so a snapshot outlives a `git gc` there, and the repository itself.
 */
export class SnapshotStore {
  readonly name: string;
  readonly gitDir: string;
  readonly #inUse = new Set<Promise<unknown>>();
  #compacting: Promise<unknown> | undefined;
  #creating: Promise<void> | undefined;

  constructor(name: string) {
    this.name = name;
    this.gitDir = join(paths.snapshots, name);
  }

  indexOf(folder: string): string {
    return join(this.gitDir, `index-${shortHash(folder)}`);
  }

  git(args: string[], options: Partial<GitOptions> = {}): Promise<Buffer> {
    const env = { ...ISOLATED, GIT_DIR: this.gitDir, ...options.env };
    return gitBytes(args, { cwd: this.gitDir, ...options, env });
  }

  /** Creates the store if need be, and keeps it from being compacted until the lease is disposed. */
  async acquire(): Promise<Disposable> {
    while (this.#compacting) await this.#compacting;
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#inUse.add(promise);
    const release = () => {
      this.#inUse.delete(promise);
      resolve();
    };
    await this.#ensure().catch((error: unknown) => {
      release();
      throw error;
    });
    return { [Symbol.dispose]: release };
  }

  /** A temporary directory, and the environment for a temporary index. Hold a lease meanwhile. */
  async createScratch() {
    const directory = join(this.gitDir, `${SCRATCH_PREFIX}${randomUUID()}`);
    const env = { GIT_INDEX_FILE: `${directory}.index` };
    await mkdir(directory);
    const dispose = async () => {
      await rm(directory, { recursive: true, force: true });
      await rm(env.GIT_INDEX_FILE, { force: true });
    };
    return { directory, env, [Symbol.asyncDispose]: dispose };
  }

  /** The disk space that the objects of these trees take. */
  async measureTrees(trees: string[]): Promise<number> {
    if (trees.length === 0) return 0;
    const args = ['rev-list', '--objects', '--disk-usage', '--ignore-missing', '--stdin'];
    return Number(await this.git(args, { input: `${trees.join('\n')}\n` }));
  }

  async bytes(): Promise<number> {
    if (!existsSync(this.gitDir)) return 0;
    const report = (await this.git(['count-objects', '-v'])).toString();
    const sizes = [...report.matchAll(/^size[\w-]*: (\d+)/gm)];
    return sizes.reduce((sum, [, kibibytes]) => sum + Number(kibibytes) * 1024, 0);
  }

  /** Drops all but what `getRetained` names, at a moment when no lease is held. */
  async compact(getRetained: () => RetainedObjects): Promise<void> {
    // New leases are granted meanwhile, since the holder of one may need another.
    while (this.#compacting || this.#inUse.size > 0) {
      await Promise.all([this.#compacting, ...this.#inUse]);
    }
    const compacting = this.#prune(getRetained()).finally(() => {
      this.#compacting = undefined;
    });
    this.#compacting = compacting.catch(() => {});
    await compacting;
  }

  async #prune({ trees, directories }: RetainedObjects): Promise<void> {
    if (trees.length === 0) return rm(this.gitDir, { recursive: true, force: true });
    const indexes = directories.map((directory) => basename(this.indexOf(directory)));
    for (const name of namesIn(this.gitDir)) {
      const isTemporary = name.startsWith('index-') || name.startsWith(SCRATCH_PREFIX);
      if (isTemporary && !indexes.includes(name))
        await rm(join(this.gitDir, name), { recursive: true });
    }
    const refs = join(this.gitDir, 'refs/kept');
    await rm(refs, { recursive: true, force: true });
    await mkdir(refs);
    for (const tree of new Set(trees)) await writeFile(join(refs, tree), `${tree}\n`);
    await this.git(['gc', '--quiet', '--prune=now']);
  }

  async #ensure(): Promise<void> {
    if (existsSync(this.gitDir)) return;
    this.#creating ??= this.#create().finally(() => {
      this.#creating = undefined;
    });
    await this.#creating;
  }

  async #create(): Promise<void> {
    const partial = `${this.gitDir}.partial`;
    await rm(partial, { recursive: true, force: true });
    await mkdir(join(partial, 'info'), { recursive: true, mode: 0o700 });
    await git(['init', '--quiet', '--bare', '--template='], { cwd: partial, env: ISOLATED });
    await writeFile(join(partial, 'config'), CONFIG, { flag: 'a' });
    await writeFile(join(partial, 'info/attributes'), ATTRIBUTES);
    await writeFile(join(partial, 'info/exclude'), ALWAYS_IGNORED);
    await rename(partial, this.gitDir);
  }
}
