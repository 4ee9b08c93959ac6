// Finds all work in the sandbox's repository, without touching its index, refs or files.
import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { joinPaths } from '../../git/run.ts';
import { submodulePaths } from '../../git/submodules.ts';
import { fromRaw } from '../../sandbox/work/archive.ts';
import { createIdentityEnvironment } from '../../sandbox/work/git-config.ts';
import { GitRunner, joinLines, negateRevisions } from '../../sandbox/work/git-runner.ts';
import { describeSource, type WorkSource } from '../../sandbox/work/manifest.ts';
import { readInitialTips } from './initial-tips.ts';

const abbreviateId = (id: string) => id.slice(0, 8);

/** Whether a submodule or nested repository has changes, or commits that were made inside. */
async function hasNestedWork(cwd: string): Promise<boolean> {
  const git = new GitRunner(cwd);
  if (await git.run(['status', '--porcelain', '--ignore-submodules=none'])) return true;
  const input = joinLines(negateRevisions(await readInitialTips(git)));
  const args = ['rev-list', '--max-count=1', '--stdin', '--all', '--not', '--remotes'];
  if (await git.run(args, input)) return true;
  for (const path of await submodulePaths(cwd)) {
    if (existsSync(join(cwd, path, '.git')) && (await hasNestedWork(join(cwd, path)))) return true;
  }
  return false;
}

export class WorkSourceFinder {
  /** Submodules and nested repositories with work, which no branch of this repository can hold. */
  readonly nestedWork: string[] = [];
  readonly #git: GitRunner;
  readonly #temporaryDirectory: string;
  #worktrees: string[] = [];

  constructor(git: GitRunner, temporaryDirectory: string) {
    this.#git = git.withEnv(createIdentityEnvironment([]));
    this.#temporaryDirectory = temporaryDirectory;
  }

  /** `others` has each source with work that `current` does not contain. */
  async findSources(): Promise<{ current: WorkSource; others: WorkSource[] }> {
    const git = this.#git;
    const top = realpathSync(git.cwd);
    this.#worktrees = (await git.readLines(['worktree', 'list', '--porcelain']))
      .flatMap((line) => /^worktree (.+)/.exec(fromRaw(line))?.[1] ?? [])
      .filter((path) => existsSync(join(path, '.git')))
      .map((path) => realpathSync(path));
    const current = await this.#readCheckout(top, { kind: 'detached', name: '' });
    const candidates: WorkSource[] = [];
    for (const path of this.#worktrees.filter((worktree) => worktree !== top)) {
      candidates.push(await this.#readCheckout(path, { kind: 'worktree', name: basename(path) }));
    }
    candidates.push(
      ...(await this.#listRefs('branch', 'refs/heads')),
      ...(await this.#listStashes()),
    );

    const coveredTips = [...(await readInitialTips(git)), current.snapshot];
    const others = new Map<string, WorkSource>();
    const addSource = async (source: WorkSource, tips: string[]) => {
      const label = describeSource(source);
      if (others.has(label) || (await git.isReachable(source.snapshot, tips))) return;
      others.set(label, source);
    };
    for (const source of candidates) await addSource(source, coveredTips);
    const remoteTips = await git.readLines(['rev-list', '--remotes', '--no-walk']);
    // A tag or a commit in the reflog needs a branch only if no other ref leads to it.
    for (const source of [
      ...(await this.#listRefs('tag', 'refs/tags')),
      ...(await this.#listDetached()),
    ]) {
      const otherTips = [...others.values()].map(({ snapshot }) => snapshot);
      await addSource(source, [...coveredTips, ...remoteTips, ...otherTips]);
    }
    return { current, others: [...others.values()] };
  }

  #createIndexFile(): string {
    return join(this.#temporaryDirectory, `index-${randomUUID()}`);
  }

  async #readCheckout(cwd: string, detachedLabel: Pick<WorkSource, 'kind' | 'name'>) {
    const checkout = new GitRunner(cwd, this.#git.env);
    const [realIndex, indexFile] = [await checkout.getGitPath('index'), this.#createIndexFile()];
    // git compares the index's mtime with each file's, to tell which files to read again.
    if (existsSync(realIndex)) await cp(realIndex, indexFile, { preserveTimestamps: true });
    const git = checkout.withEnv({ GIT_INDEX_FILE: indexFile });
    const tracked = await git.readFields([
      'diff-files',
      '-z',
      '--name-only',
      '--ignore-submodules',
    ]);
    const untracked = await git.readFields(['ls-files', '-z', '-o', '--exclude-standard']);
    const isRepository = (path: string) => path.endsWith('/');
    const changed = [...new Set(tracked), ...untracked.filter((path) => !isRepository(path))];
    const updateArgs = ['update-index', '-z', '--add', '--remove', '--replace', '--stdin'];
    await git.run(updateArgs, joinPaths(changed));

    const nested = [...untracked.filter(isRepository).map(fromRaw), ...(await submodulePaths(cwd))];
    for (const path of new Set(nested.map((name) => join(cwd, name, '.')))) {
      if (!existsSync(join(path, '.git')) || this.#worktrees.includes(realpathSync(path))) continue;
      const name = `${relative(realpathSync(this.#git.cwd), path)}/`;
      if (await hasNestedWork(path)) this.nestedWork.push(name);
    }
    const head = await git.resolve('HEAD');
    const ref = fromRaw(await git.run(['symbolic-ref', '--quiet', 'HEAD'], '', [1]));
    const branchLabel = { kind: 'branch', name: ref.replace('refs/heads/', '') } as const;
    return { ...(ref ? branchLabel : detachedLabel), head, snapshot: await commitIndex(git, head) };
  }

  async #listRefs(kind: 'branch' | 'tag', prefix: string): Promise<WorkSource[]> {
    const format = '%(refname:lstrip=2) %(objecttype) %(objectname) %(*objecttype) %(*objectname)';
    const lines = await this.#git.readLines(['for-each-ref', `--format=${format}`, prefix]);
    return lines.flatMap((line) => {
      const [, name, id] = /^([^ ]+) (?:tag \w+ )?commit (\w+)/.exec(fromRaw(line)) ?? [];
      return name && id ? { kind, name, head: id, snapshot: id } : [];
    });
  }

  async #listStashes(): Promise<WorkSource[]> {
    const sources: WorkSource[] = [];
    for (const line of await this.#git.readLines(['stash', 'list', '--format=%H %P'])) {
      const [id = '', head = null, , untrackedCommit] = line.split(' ');
      const git = this.#git.withEnv({ GIT_INDEX_FILE: this.#createIndexFile() });
      await git.run(['read-tree', id]);
      if (untrackedCommit) {
        const entries = await git.readRaw(['ls-tree', '-r', '-z', untrackedCommit]);
        await git.run(['update-index', '-z', '--index-info'], entries);
      }
      const snapshot = await commitIndex(git, head);
      sources.push({ kind: 'stash', name: abbreviateId(id), head, snapshot });
    }
    return sources;
  }

  /** Commits at which a detached HEAD was left behind, newest first. */
  async #listDetached(): Promise<WorkSource[]> {
    const git = this.#git;
    if (!(await git.resolve('HEAD'))) return [];
    const reflog = await git.readRaw(['log', '--walk-reflogs', '--format=%gs', 'HEAD', '--']);
    const leftIds: string[] =
      reflog.match(/(?<=^checkout: moving from )[0-9a-f]{40,64}(?= )/gm) ?? [];
    // Not a branch's earlier tip that was only visited, such as the old version of a rebased commit.
    const branchReflogs = await git.readLines([
      'rev-list',
      '--walk-reflogs',
      '--branches',
      '--stdin',
    ]);
    return (await git.filterExisting([...new Set(leftIds).difference(new Set(branchReflogs))])).map(
      (id) => ({ kind: 'detached', name: abbreviateId(id), head: id, snapshot: id }),
    );
  }
}

/** A child of `head` with the index's tree, or `head` itself if that has the same tree. */
async function commitIndex(git: GitRunner, head: string | null): Promise<string> {
  const tree = await git.run(['write-tree']);
  if (head && (await git.resolve(`${head}^{tree}`)) === tree) return head;
  return git.run(['commit-tree', ...(head ? ['-p', head] : []), '-m', 'Snapshot', tree]);
}
