import { type Command, Option } from 'commander';
import type { Schedule } from '../../contract/schedules.ts';
import { oneLine } from '../../core/format.ts';
import { listFailedTasks } from '../../core/inbox.ts';
import {
  describeCause,
  describeStatus,
  describeTriggers,
  formatTime,
  getRunStatus,
  splitEvents,
} from '../../core/schedule-words.ts';
import { getLocalTimeZone } from '../../core/time-zones.ts';
import { api, persistently } from '../api.ts';
import { describeSession, shortId } from '../describe.ts';
import { folderOn } from '../host-option.ts';
import { print, table, textArgument } from '../io.ts';
import { type TaskOptions, taskOf, withTaskOptions } from '../schedule-options.ts';

const OPTIONAL = ['model', 'effort', 'mode', 'goal', 'project'] as const;

function describeTasks(tasks: Schedule[]): string {
  if (tasks.length === 0) return 'No scheduled tasks yet. Add one with `ropewalk schedule add`.';
  const rows = tasks.map((task) => {
    const { nextRunAt, lastRun, timeZone } = task;
    const next = nextRunAt === null ? '-' : formatTime(nextRunAt, timeZone);
    const last = lastRun ? `${describeStatus(lastRun)} ${formatTime(lastRun.at, timeZone)}` : '-';
    return [task.name, describeTriggers(task), task.paused ? 'paused' : next, last, task.cwd];
  });
  const failures = listFailedTasks(tasks).map(
    ({ name, failure }) => `${name} could not start. ${oneLine(failure, 200)}`,
  );
  return [table([['NAME', 'WHEN', 'NEXT', 'LAST', 'FOLDER'], ...rows]), ...failures].join('\n');
}

const printTask = (task: Schedule) => print(task, () => describeTasks([task]));

async function add(name: string, text: string, options: TaskOptions & { paused?: boolean }) {
  const task = taskOf(options);
  const input = {
    ...task,
    name,
    commandId: crypto.randomUUID(),
    prompt: await textArgument(text),
    cwd: task.cwd ?? folderOn(task.host, '.'),
    timeZone: task.timeZone ?? getLocalTimeZone(),
    paused: options.paused,
  };
  printTask(await persistently(() => api.schedules.create(input)));
}

async function set(
  schedule: string,
  text: string | undefined,
  options: TaskOptions & { name?: string; unset?: string[] },
) {
  const prompt = text === undefined ? undefined : await textArgument(text);
  const unset = Object.fromEntries((options.unset ?? []).map((field) => [field, null]));
  const change = { ...taskOf(options), ...unset, name: options.name, prompt };
  printTask(await api.schedules.update({ schedule, ...change }));
}

async function listRuns(schedule: string): Promise<void> {
  const { timeZone } = await api.schedules.get({ schedule });
  const runs = await persistently(() => api.schedules.runs({ schedule }));
  const row = ({ session, ...run }: (typeof runs)[number]) => [
    formatTime(run.at, timeZone),
    describeCause(run, timeZone),
    session ? getRunStatus(session) : run.sessionId ? 'deleted' : describeStatus(run).toLowerCase(),
    session ? shortId(session.id) : '',
    oneLine(session?.failure ?? run.reason ?? '', 200),
  ];
  const heading = ['AT', 'CAUSE', 'STATE', 'SESSION', 'WHY'];
  print(runs, () => (runs[0] ? table([heading, ...runs.map(row)]) : 'It has not run yet.'));
}

async function token(schedule: string, { revoke }: { revoke?: boolean }): Promise<void> {
  if (revoke) return print(await api.schedules.revokeToken({ schedule }));
  const made = await api.schedules.issueToken({ schedule });
  const example = `curl -H "Authorization: Bearer ${made.token}" -d "Some text" ${made.url}`;
  print(made, `The token is shown only now, and any earlier one has stopped working.\n${example}`);
}

async function webhook(
  schedule: string,
  {
    remove,
    ...change
  }: { events?: string[]; anyAuthor?: boolean; newSecret?: boolean; remove?: boolean },
): Promise<void> {
  if (remove) return print(await api.schedules.removeWebhook({ schedule }));
  const hook = await api.schedules.setWebhook({ schedule, ...change });
  const rows = [
    ['Payload URL', hook.url],
    ['Secret', hook.secret ? `${hook.secret} (shown only now)` : 'as before'],
    ['Events', hook.events.join(', ') || 'all that GitHub sends'],
    ['Authors', hook.anyAuthor ? 'anyone' : 'in a public repository, collaborators and members'],
  ];
  print(hook, table(rows));
}

export function scheduleCommands(program: Command): void {
  const group = program.command('schedule').description('Run tasks on a schedule or a trigger');
  const command = (name: string, description: string) =>
    group.command(name).description(description).argument('<name>');

  withTaskOptions(command('add', 'Add a task; with no timing it is manual'))
    .argument('<text>', "each run's prompt; - reads standard input")
    .option('--paused', 'add it paused')
    .action(add);
  group
    .command('ls')
    .description('List the tasks, with their next and last runs')
    .action(async () => {
      const tasks = await api.schedules.list();
      print(tasks, () => describeTasks(tasks));
    });
  withTaskOptions(command('set', 'Change a task'))
    .argument('[text]', 'a new prompt; - reads standard input')
    .option('--name <name>', 'a new name')
    .option('--no-worktree', 'work in the folder itself')
    .addOption(new Option('--unset <fields...>', 'go back to the default').choices(OPTIONAL))
    .action(set);
  command('run', 'Run it now, and print its session').action(async (schedule: string) => {
    const input = { schedule, commandId: crypto.randomUUID() };
    const session = await persistently(() => api.schedules.run(input));
    print(session, describeSession(session));
  });
  command('runs', 'List its runs, newest first').action(listRuns);
  command('pause', 'Let neither its times nor its triggers start it').action(
    async (schedule: string) => printTask(await api.schedules.pause({ schedule })),
  );
  command('resume', 'Go on, with no catch-up for the pause').action(async (schedule: string) =>
    printTask(await api.schedules.resume({ schedule })),
  );
  command('rm', 'Delete it; its sessions stay').action(async (schedule: string) =>
    print(await api.schedules.remove({ schedule })),
  );
  command('token', 'Make the token with which an API call can trigger it')
    .option('--revoke', 'take the token away instead')
    .action(token);
  command('webhook', 'Let GitHub trigger it')
    .option('--events <list>', 'such as push,pull_request.opened; "*" for all', splitEvents)
    .option('--any-author', 'in a public repository, accept events from anyone')
    .option('--no-any-author', 'accept them only from collaborators and members (the default)')
    .option('--new-secret', 'replace the secret')
    .option('--remove', 'refuse deliveries instead')
    .action(webhook);
}
