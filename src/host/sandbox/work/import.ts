// Puts a sandbox's work on branches of the user's repository.
import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import type { ImportResult } from '../../../contract/sandboxes.ts';
import { badRequest, conflict } from '../../../node/errors.ts';
import { projectRootOf } from '../../folders/repository.ts';
import { git, settingsIn } from '../../git/run.ts';
import type { WorkspaceOperations } from '../../operations/operations.ts';
import { fromRaw } from './archive.ts';
import { GitRunner, joinLines, negateRevisions } from './git-runner.ts';
import { type FetchedWork, fetchWork } from './import-fetch.ts';
import { isImportedTip, readImportHistory } from './import-history.ts';
import {
  getLockPath,
  type ImportIntent,
  importOperation,
  listCheckedOutBranches,
  type RefUpdate,
  toRef,
} from './import-operation.ts';
import { type PlannedBranch, planBranches } from './import-plan.ts';
import type { Workplace } from './place.ts';
import { createStagingDirectory } from './staging.ts';
import { getNamedRepository, getSourceRepository } from './target-repository.ts';

async function assertBranchName(cwd: string, branch: string): Promise<void> {
  const ref = toRef(branch);
  const isValid =
    (await git(['check-ref-format', '--normalize', ref], { cwd, accept: [1] })) === ref;
  if (!isValid || /^(-|HEAD$)/.test(branch)) throw badRequest(`"${branch}" cannot name a branch.`);
}

/** The tip of each branch, by its name. */
async function listBranchTips(checkout: GitRunner): Promise<Map<string, string>> {
  const args = ['for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', 'refs/heads'];
  const lines = await checkout.readLines(args);
  return new Map(lines.map((line) => fromRaw(line).split(' ') as [string, string]));
}

async function assertUpdatable({ root, gitDirectory, objectDirectory, updates }: ImportIntent) {
  const checkedOut = await listCheckedOutBranches(root);
  for (const { branch } of updates) {
    if (checkedOut.has(branch)) {
      throw conflict(
        `The branch ${branch} is checked out. Switch to another, or choose another name.`,
      );
    }
    const lockPath = getLockPath(gitDirectory, branch);
    if (existsSync(lockPath)) {
      throw conflict(`The branch ${branch} is locked. If no git is running, delete ${lockPath}.`);
    }
  }
  for (const directory of [objectDirectory, join(gitDirectory, 'refs')]) {
    try {
      accessSync(directory, constants.W_OK);
    } catch {
      throw conflict(`The directory ${directory} is not writable.`);
    }
  }
}

/** Packs only what the new tips need, so that no unfiltered blob enters the repository. */
async function writePack(work: FetchedWork, updates: RefUpdate[], directory: string) {
  const { staging, repositoryTips } = work;
  const input = joinLines([
    ...updates.map(({ newId }) => newId),
    ...negateRevisions(repositoryTips),
  ]);
  if (!(await staging.run(['rev-list', '--max-count=1', '--stdin'], input))) return [];
  const prefix = join(directory, 'pack');
  const args = ['-c', 'pack.packSizeLimit=0', 'pack-objects', '--quiet', '--revs', prefix];
  const hash = await staging.run(args, input);
  return ['pack', 'idx'].map((extension) => `${prefix}-${hash}.${extension}`);
}

async function prepareImport(workplace: Workplace, cwd: string, branch: string, directory: string) {
  const root = projectRootOf(cwd);
  const checkout = new GitRunner(cwd);
  const [settings, tips] = await Promise.all([settingsIn(cwd), listBranchTips(checkout)]);
  const getImportedTip = (name: string) => {
    const tip = tips.get(name);
    return tip && isImportedTip(workplace.id, root, toRef(name), tip) ? tip : undefined;
  };
  const assertAvailable = (name: string) => {
    if (tips.has(name) && !getImportedTip(name)) {
      throw conflict(`The branch ${name} has other work on it. Choose another name.`);
    }
    const isNested = (other: string) =>
      other.startsWith(`${name}/`) || name.startsWith(`${other}/`);
    const other = tips.keys().find(isNested);
    if (other)
      throw conflict(`The branch ${other} rules out the name ${name}. Choose another name.`);
  };
  assertAvailable(branch);

  const work = await fetchWork(workplace, checkout, settings, directory);
  const history = readImportHistory(workplace.id, root);
  const plan = await planBranches({ work, branch, history, settings, getImportedTip });
  const importedTips = new Set(tips.keys().map(getImportedTip));
  const userTips = [
    ...work.repositoryTips.filter((tip) => !importedTips.has(tip)),
    ...[...tips].flatMap(([name, tip]) => (getImportedTip(name) ? [] : tip)),
  ];
  const branches: PlannedBranch[] = [];
  for (const planned of plan.branches) {
    // A further branch whose commit the user has merged or built on is not made again.
    const isOptional = branches.length > 0 && !getImportedTip(planned.branch);
    if (isOptional && (await work.staging.isReachable(planned.commit, userTips))) continue;
    assertAvailable(planned.branch);
    branches.push(planned);
  }
  const updates = branches
    .map(({ branch: name, commit }) => ({
      branch: name,
      oldId: tips.get(name) ?? '',
      newId: commit,
    }))
    .filter(({ oldId, newId }) => oldId !== newId);
  const intent: ImportIntent = {
    root,
    gitDirectory: join(await checkout.getGitPath('refs'), '..'),
    objectDirectory: await checkout.getGitPath('objects'),
    packFiles: await writePack(work, updates, directory),
    updates,
    history: plan.history,
  };
  await assertUpdatable(intent);
  const [current, ...otherBranches] = branches as [PlannedBranch, ...PlannedBranch[]];
  const { leftOut } = work;
  const result = { repository: cwd, ...current, otherBranches, leftOut, isUpToDate: !updates[0] };
  return { ...intent, result };
}

export async function importWork(
  operations: WorkspaceOperations,
  workplace: Workplace,
  input: { cwd?: string; branch?: string },
): Promise<ImportResult> {
  const cwd = input.cwd ? getNamedRepository(input.cwd) : await getSourceRepository(workplace);
  const { branch = `sandbox/${workplace.id.slice(0, 8)}` } = input;
  await assertBranchName(cwd, branch);
  await using staging = await createStagingDirectory();
  const { result } = await operations.run<ImportIntent & { result: ImportResult }>(
    importOperation,
    {
      sessionId: workplace.id,
      directory: cwd,
      prepare: () => prepareImport(workplace, cwd, branch, staging.path),
    },
  );
  return result;
}
