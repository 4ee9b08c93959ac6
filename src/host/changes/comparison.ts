import { join } from 'node:path';
import type { NestedRepository, Scope } from '../../contract/changes.ts';
import { LIMITS } from '../../contract/limits.ts';
import { splitPaths } from '../git/run.ts';
import { type Base, branchPoint, lastCommit } from './branch.ts';
import { PLAIN_DIFF } from './hunks.ts';
import { listNestedRepositories } from './nested-repositories.ts';
import type { Repository, RunGit } from './repository.ts';
import { withIndexCopy, withScratchObjects } from './scratch.ts';
import { stageEverything } from './working-tree.ts';

/** An earlier state of a session's folder, and the folder as it was a moment ago. */
export interface Comparison {
  scope: Scope;
  since: string;
  folder: string;
  /** The mode that marks a file whose content was not kept. */
  leftOutMode?: string;
  /** git with the objects of both. */
  run: RunGit;
  diff: (format: string[], options?: { paths?: string[]; maxBytes?: number }) => Promise<Buffer>;
  countOutside: () => Promise<number>;
  /** Unset if the comparison includes their files. */
  listNested?: () => Promise<NestedRepository[]>;
  /** The true size for each blob that stands in for a huge file. */
  standIns: Map<string, number>;
}

export type WithComparison<Result> = (comparison: Comparison) => Promise<Result>;

/** Makes `Comparison.diff` from a diff command and what it compares. */
export function differ(run: RunGit, command: string[], sides: string[], prefix = '') {
  // git takes a larger file for binary, and so never reads it.
  const setUp = ['--literal-pathspecs', '-c', `core.bigFileThreshold=${LIMITS.diffedFileBytes}`];
  const args = [...setUp, ...command, ...PLAIN_DIFF, '--find-renames'];
  const diff: Comparison['diff'] = (format, { paths = [], maxBytes } = {}) =>
    run([...args, ...format, ...sides, '--', ...paths.map((path) => prefix + path)], { maxBytes });
  return diff;
}

/** From the branch point or the last commit to the disk, untracked files included. */
export async function compareInRepository<Result>(
  repository: Repository,
  scope: 'branch' | 'uncommitted',
  work: WithComparison<Result>,
): Promise<Result> {
  const base = await (scope === 'branch' ? branchPoint : lastCommit)(repository);
  return compareWithRevision(repository, scope, base, work);
}

export function compareWithRevision<Result>(
  repository: Repository,
  scope: Scope,
  { treeish, since }: Base,
  work: WithComparison<Result>,
): Promise<Result> {
  const { prefix, top } = repository;
  const folder = join(top, prefix);
  return withIndexCopy(repository, async (env) => {
    const inScratch = await withScratchObjects(repository);
    const run: RunGit = (args, options) => inScratch(args, { ...options, env });
    const standIns = await stageEverything(repository, run);
    const command = ['diff-index', '--cached'];

    async function countOutside(): Promise<number> {
      if (!prefix) return 0;
      const names = await run([...command, '--name-only', '-z', treeish, '--']);
      return splitPaths(names.toString()).filter((path) => !path.startsWith(prefix)).length;
    }

    const diff = differ(run, [...command, `--relative=${prefix}`], [treeish], prefix);
    const listNested = () => listNestedRepositories(repository);
    return work({ scope, since, folder, run, diff, countOutside, listNested, standIns });
  });
}
