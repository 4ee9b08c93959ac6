import '../node/platform/safe-program-search.ts';
import { program } from 'commander';
import type { FolderTrust } from '../contract/folders.ts';
import { messageOf } from '../core/format.ts';
import { shellWord } from '../core/shell-word.ts';
import { VERSION } from '../node/build.ts';
import { errorCode } from '../node/files.ts';
import { HubError } from './api.ts';
import { backupCommands } from './commands/backup.ts';
import { briefCommands } from './commands/briefs.ts';
import { changeCommands } from './commands/changes.ts';
import { computerCommands } from './commands/computer.ts';
import { connectCommands } from './commands/connect.ts';
import { conversationCommands } from './commands/conversation.ts';
import { devServerCommands } from './commands/dev-servers.ts';
import { familyCommands } from './commands/families.ts';
import { filingCommands } from './commands/filing.ts';
import { goalCommands } from './commands/goals.ts';
import { historyCommands } from './commands/history.ts';
import { hostCommands } from './commands/hosts.ts';
import { hubCommands } from './commands/hub.ts';
import { inboxCommands } from './commands/inbox.ts';
import { insightCommands } from './commands/insights.ts';
import { messageCommands } from './commands/messages.ts';
import { modCommands } from './commands/mods.ts';
import { notificationCommands } from './commands/notifications.ts';
import { projectCommands } from './commands/projects.ts';
import { relocateCommand } from './commands/relocate.ts';
import { remoteCommands } from './commands/remote.ts';
import { requestCommands } from './commands/requests.ts';
import { rewindCommands } from './commands/rewinds.ts';
import { sandboxCommands } from './commands/sandboxes.ts';
import { scheduleCommands } from './commands/schedules.ts';
import { sessionCommands } from './commands/sessions.ts';
import { settingCommands } from './commands/settings.ts';
import { sideChatCommands } from './commands/side-chats.ts';
import { telegramCommands } from './commands/telegram.ts';
import { worktreeCommands } from './commands/worktrees.ts';
import { describeFindings } from './describe.ts';
import { tildeHint } from './host-option.ts';
import { inert } from './io.ts';
import { explainingCommand } from './mistakes.ts';

function getRelocationHint(error: unknown): string[] {
  const data = error instanceof HubError && (error.data as { missingDirectory?: string });
  // In these commands the missing path is a mistyped argument, not a stored directory.
  const isArgument = process.argv.some((word) =>
    /^(relocate|trust|--cwd|--add-dir)(=|$)/.test(word),
  );
  if (!data || !data.missingDirectory || isArgument) return [];
  return [`If it was renamed, run: ropewalk relocate ${shellWord(data.missingDirectory)} NEW_PATH`];
}

function explain(error: unknown): string {
  if (!(error instanceof HubError) || error.code !== 'UNTRUSTED_FOLDER') {
    return [messageOf(error), tildeHint(messageOf(error)) ?? getRelocationHint(error)]
      .flat()
      .join('\n');
  }
  const folder = error.data as FolderTrust;
  const remedy =
    'To trust it, run `ropewalk trust --yes` there, or add --trust to `ropewalk new`, `relocate` or `schedule add`.';
  return [error.message, describeFindings(folder), remedy].join('\n');
}

function fail(error: unknown): void {
  // An explicit exit, since a hub that failed half-way through its start would keep running.
  process.stderr.write(`${inert(explain(error))}\n`, () => process.exit(1));
}

// As in `ropewalk show ID | head`.
process.stdout.on('error', (error) => errorCode(error) === 'EPIPE' || fail(error));

program.createCommand = explainingCommand;
program
  .name('ropewalk')
  .description('A workbench for running many Claude Code sessions at once')
  .version(VERSION)
  .option('--json', 'print one JSON value')
  .configureHelp({ showGlobalOptions: true })
  .addHelpText(
    'after',
    '\nRun `ropewalk` alone to start. An <id> is from `ropewalk ls`; its start is enough.',
  );

const GROUPS = {
  'Sessions:': [sessionCommands, messageCommands, conversationCommands],
  'Workbench:': [
    devServerCommands,
    changeCommands,
    sideChatCommands,
    rewindCommands,
    worktreeCommands,
    relocateCommand,
    insightCommands,
  ],
  'While you are away:': [
    goalCommands,
    briefCommands,
    scheduleCommands,
    notificationCommands,
    computerCommands,
  ],
  'Several at once:': [familyCommands, projectCommands],
  'Requests:': [inboxCommands, requestCommands],
  'History:': [historyCommands, filingCommands],
  'Other machines:': [hostCommands, connectCommands, sandboxCommands],
  'Other devices:': [remoteCommands, telegramCommands],
  'Settings:': [settingCommands, modCommands],
  'The hub:': [hubCommands, backupCommands],
};
// A hub starts sooner without the other commands, and is 4 MB smaller all day.
const wanted = process.argv[2] === 'serve' ? { 'The hub:': [hubCommands] } : GROUPS;
for (const [heading, registrations] of Object.entries(wanted)) {
  program.commandsGroup(heading);
  for (const register of registrations) register(program);
}

program.parseAsync().catch(fail);
