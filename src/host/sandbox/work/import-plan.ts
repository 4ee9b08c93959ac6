// Chooses a branch and a commit for each source of work in a sandbox.
import { createIdentityEnvironment, type Settings } from './git-config.ts';
import type { GitRunner } from './git-runner.ts';
import type { FetchedWork } from './import-fetch.ts';
import type { ImportHistory } from './import-history.ts';
import { describeSource, type WorkSource } from './manifest.ts';

const MAX_SUFFIX_LENGTH = 80;

export interface PlannedBranch {
  branch: string;
  commit: string;
  /** From `describeSource`. */
  source: string;
}

interface PlanRequest {
  work: FetchedWork;
  /** The requested name. Further branches start with it. */
  branch: string;
  history: ImportHistory;
  settings: Settings;
  /** The tip of a branch that is where this session last put it. */
  getImportedTip: (branch: string) => string | undefined;
}

/** Has no slash, so that no two names conflict as a file and a directory. */
function createBranchName(base: string, { kind, name }: WorkSource, usedNames: Set<string>) {
  const words = (kind === 'branch' ? name : `${kind} ${name}`).match(/[\p{L}\p{N}_]+/gu) ?? [kind];
  const stem = `${base}-${words.join('-').slice(0, MAX_SUFFIX_LENGTH)}`;
  let branch = stem;
  // Lower case, for file systems that ignore case.
  for (let count = 2; usedNames.has(branch.toLowerCase()); count++) branch = `${stem}-${count}`;
  usedNames.add(branch.toLowerCase());
  return branch;
}

/**
 * A commit with the source's current tree that descends from its head and from `earlierImports`.
 * It is the head itself where possible. After an amend or a rebase it is a merge commit.
 */
async function createImportCommit(git: GitRunner, source: WorkSource, earlierImports: string[]) {
  const { head, snapshot } = source;
  const candidates = [...new Set([...earlierImports, ...(head ? [head] : [])])];
  const parents: string[] = [];
  for (const id of candidates) {
    const others = candidates.filter((other) => other !== id);
    if (!(await git.isReachable(id, others))) parents.push(id);
  }
  const getTree = (commit: string) => git.run(['rev-parse', `${commit}^{tree}`]);
  const tree = await getTree(snapshot);
  const [onlyParent] = parents.length === 1 ? parents : [];
  if (onlyParent && (await getTree(onlyParent)) === tree) return onlyParent;
  const isClean = head !== null && (await getTree(head)) === tree;
  const dirtyMessage = `${source.kind === 'stash' ? 'Stashed' : 'Uncommitted'} work from the sandbox`;
  const message = isClean ? 'Update the earlier import from the sandbox' : dirtyMessage;
  return git.run(['commit-tree', ...parents.flatMap((id) => ['-p', id]), '-m', message, tree]);
}

/** The first of `branches` has what the sandbox has checked out. */
export async function planBranches(request: PlanRequest) {
  const { work, history, settings, getImportedTip } = request;
  const git = work.staging.withEnv(createIdentityEnvironment(settings));
  const sources = [work.current, ...work.others];
  // The requested name stays with its earlier source while that has work of its own. If it followed
  // a switch to another branch, merging it would revert that work.
  const primary =
    sources.find((source) => describeSource(source) === history.primarySource) ?? work.current;
  const usedNames = new Set<string>();
  const commits = { ...history.commits };
  const inheritedCommit = commits[history.primarySource ?? ''];
  delete commits[history.primarySource ?? ''];
  const branches: PlannedBranch[] = [];
  for (const source of sources) {
    const label = describeSource(source);
    const isPrimary = source === primary;
    const branch = isPrimary ? request.branch : createBranchName(request.branch, source, usedNames);
    const earlier = [getImportedTip(branch), isPrimary && inheritedCommit, history.commits[label]];
    const earlierImports = await git.filterExisting(earlier.filter((id) => typeof id === 'string'));
    const commit = await createImportCommit(git, source, earlierImports);
    commits[label] = commit;
    branches.push({ branch, commit, source: label });
  }
  return { branches, history: { primarySource: describeSource(primary), commits } };
}
