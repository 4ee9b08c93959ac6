import type { Command } from 'commander';
import type { FailedTask } from '../../contract/schedules.ts';
import {
  FAILED_TASKS_HEADING,
  INBOX_HEADINGS,
  type Inbox,
  inboxOf,
  listFailedTasks,
} from '../../core/inbox.ts';
import { errorCode } from '../../node/files.ts';
import { api } from '../api.ts';
import { describeSession } from '../describe.ts';
import { print } from '../io.ts';

const formatGroup = (heading: string, entries: string[], separator = '\n') =>
  entries.length > 0 && `${heading} (${entries.length})\n${entries.join(separator)}`;

function describeInbox(inbox: Inbox, failedTasks: FailedTask[]): string {
  const describeGroup = (group: keyof Inbox, separator?: string) =>
    formatGroup(INBOX_HEADINGS[group], inbox[group].map(describeSession), separator);
  const taskEntries = failedTasks.map(({ name, failure }) => `Scheduled task ${name}\n${failure}`);
  const urgent = [
    describeGroup('needsYou', '\n\n'),
    formatGroup(FAILED_TASKS_HEADING, taskEntries),
    describeGroup('failed'),
  ].filter(Boolean);
  return [
    urgent.join('\n\n') || 'Nothing needs you.',
    describeGroup('done'),
    describeGroup('working'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

async function fetchFailedTasks(): Promise<FailedTask[]> {
  try {
    return listFailedTasks(await api.schedules.list());
  } catch (error) {
    // A command that runs inside a session may list sessions, but not scheduled tasks.
    if (errorCode(error) === 'FORBIDDEN') return [];
    throw error;
  }
}

export function inboxCommands(program: Command): void {
  program
    .command('inbox')
    .description('What needs you, with the exact input; then what failed, is done or is working')
    .action(async () => {
      const inbox = inboxOf(await api.sessions.list({ all: true }));
      const failedTasks = await fetchFailedTasks();
      print({ ...inbox, failedTasks }, describeInbox(inbox, failedTasks));
    });
}
