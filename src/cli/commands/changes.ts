import { type Command, Option } from 'commander';
import type { ChangeList, Scope } from '../../contract/changes.ts';
import { CHANGE_SCOPES } from '../../contract/choices.ts';
import { describeList, isAmong } from '../../core/changes.ts';
import { api } from '../api.ts';
import { describeFiles } from '../describe.ts';
import { inert, print, wantsJson } from '../io.ts';

const describe = (list: ChangeList) => `${describeFiles(list.files)}\n${describeList(list)}`.trim();

export function changeCommands(program: Command): void {
  program
    .command('changes')
    .description('List the files that changed, or print them as a patch')
    .argument('<id>')
    .argument('[paths...]', "only these files or folders, from the session's folder")
    .addOption(
      new Option('--scope <scope>', 'since when').choices(CHANGE_SCOPES).default('session'),
    )
    .option('-p, --patch', 'print a patch for `git apply`')
    .action(async (id: string, paths: string[], options: { scope: Scope; patch?: boolean }) => {
      const all = await api.changes.list({ id, scope: options.scope });
      const list = { ...all, files: all.files.filter(({ path }) => isAmong(path, paths)) };
      if (list.problem && list.scope === options.scope) throw new Error(list.problem);
      if (list.problem) process.stderr.write(`${inert(list.problem)} This is the branch.\n`);
      if (!options.patch) return print(list, describe(list));

      const { base64 } = await api.changes.patch({ id, scope: list.scope, paths });
      const patch = Buffer.from(base64, 'base64');
      // A file or a pipe gets every byte, or the patch would not apply.
      if (!wantsJson() && !process.stdout.isTTY) process.stdout.write(patch);
      else print({ scope: list.scope, patch: patch.toString() }, patch.toString().trimEnd());
    });
}
