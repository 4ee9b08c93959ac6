import type { Command } from 'commander';
import type { MergePlan, Worktree } from '../../contract/worktrees.ts';
import { plural } from '../../core/format.ts';
import { api } from '../api.ts';
import { describeFiles } from '../describe.ts';
import { print } from '../io.ts';

function describe(worktree: Worktree | null): string {
  if (!worktree) return 'This session works in no worktree.';
  const { path, branch, base, removed, commitsToMerge, keptBecause, ignoredFiles } = worktree;
  if (removed) {
    const { retainedDirectory } = worktree;
    const retained = retainedDirectory ? `\nIts ignored files are in ${retainedDirectory}` : '';
    return `${path} was removed. The next message brings it back.${retained}`;
  }
  return [
    `${path} on ${branch ?? 'no branch'}`,
    base && `${plural(commitsToMerge, 'commit')} to merge into ${base}.`,
    ...keptBecause,
    ignoredFiles.length > 0 && `Ignored files, which come back with it: ${ignoredFiles.join(', ')}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function describeMergePlan(plan: MergePlan): string {
  const { branch, base, commits, commitCount, files, omittedFiles, uncommittedFiles } = plan;
  return [
    `${branch ?? 'The worktree'} has ${plural(commitCount, 'commit')} and ${plural(uncommittedFiles, 'uncommitted file')} to merge into ${base}.`,
    ...commits.map(({ id, author, subject }) => `${id.slice(0, 7)}  ${subject} (${author})`),
    describeFiles(files),
    omittedFiles > 0 && `And ${plural(omittedFiles, 'more file')}.`,
    ...plan.errors,
    plan.errors.length === 0 && `To merge exactly this, add --plan ${plan.version}`,
  ]
    .filter(Boolean)
    .join('\n');
}

export function worktreeCommands(program: Command): void {
  const worktree = program
    .command('worktree')
    .description("Show, merge or remove a session's worktree");

  worktree
    .command('show', { isDefault: true })
    .description('Show its path, its branch and what there is to merge')
    .argument('<id>')
    .action(async (id: string) => {
      const found = await api.worktrees.get({ id });
      print(found, describe(found));
    });

  worktree
    .command('merge')
    .description('Merge its branch into the one that it started from')
    .argument('<id>')
    .option('-m, --message <text>', 'first commit all its changes with this message')
    .option('--dry-run', 'list the commits and files, and merge nothing')
    .option('--plan <version>', 'refuse if anything has changed since that --dry-run')
    .action(async (id: string, options: { message?: string; dryRun?: boolean; plan?: string }) => {
      if (options.dryRun) {
        const plan = await api.worktrees.planMerge({ id });
        return print(plan, describeMergePlan(plan));
      }
      const merged = await api.worktrees.merge({
        id,
        commitMessage: options.message,
        planVersion: options.plan,
      });
      print(merged, `Merged ${plural(merged.commits, 'commit')} into ${merged.base}.`);
    });

  worktree
    .command('rm')
    .description('End the session and remove its worktree, unless that would lose work')
    .argument('<id>')
    .option('--discard-ignored', 'delete its ignored files, which otherwise come back with it')
    .action(async (id: string, options: { discardIgnored?: boolean }) => {
      const result = await api.worktrees.remove({ id, ...options });
      print(result, describe(await api.worktrees.get({ id })));
    });
}
