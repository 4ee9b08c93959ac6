import type { Command } from 'commander';
import { plural } from '../../core/format.ts';
import { api } from '../api.ts';
import { folderOn, hostOption, type OnHost } from '../host-option.ts';
import { print } from '../io.ts';

export function relocateCommand(program: Command): void {
  program
    .command('relocate')
    .description('Point sessions, projects and scheduled tasks at a folder that was renamed')
    .argument('<old>', 'the path that no longer exists')
    .argument('<new>', 'where the folder is now')
    .option('--trust', 'trust what the folder brings')
    .addOption(hostOption())
    .action(async (from: string, to: string, { host, trust }: OnHost & { trust?: boolean }) => {
      const paths = { from: folderOn(host, from), to: folderOn(host, to) };
      const relocation = await api.folders.relocate({ host, trust, ...paths });
      const sessions = plural(relocation.sessionIds.length, 'session');
      print(relocation, `Pointed ${sessions}, and any project or task there, at ${relocation.to}.`);
    });
}
