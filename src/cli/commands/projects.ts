import { type Command, Option } from 'commander';
import { MODES, type Mode, THREAD_GROUP_NAMES, THREAD_GROUPS } from '../../contract/choices.ts';
import type { ProjectView, Thread } from '../../contract/projects.ts';
import { formatCost, oneLine, orNone } from '../../core/format.ts';
import { describePlace, folderName } from '../../core/project/words.ts';
import { errorCode } from '../../node/files.ts';
import { api, persistently } from '../api.ts';
import { indent, shortId } from '../describe.ts';
import { folderOn } from '../host-option.ts';
import { print, table, textArgument } from '../io.ts';
import { type ProjectOptions, settingsOf, withProjectOptions } from '../project-options.ts';
import { libraryCommands } from './library.ts';
import { memoryCommands } from './memory.ts';

interface Where {
  host?: string;
  trust?: boolean;
}

interface LocalOptions extends Where {
  locally?: string;
}

const RESOLVED_SHOWN = 5;

function describeProject(project: ProjectView): string {
  const { spendCapUsd: cap, startedToday, threadsPerDay, instructions } = project;
  return table([
    ['Project', project.name],
    ['Conversation', shortId(project.sessionId)],
    ['Folder', folderName(project)],
    ['Thread model', `${project.model}, at ${project.effort} effort`],
    ['Threads', `${project.threadsAtOnce} at once, ${startedToday} of ${threadsPerDay} a day`],
    ['Sandboxes', project.sandbox ? 'whenever one is available' : 'never'],
    ['Spent', `${formatCost(project.costUsd)}${cap === null ? '' : ` of ${formatCost(cap)}`}`],
    ['Connectors', orNone(project.connectors)],
    ['Skills', orNone(project.skills)],
    ['Plugins', orNone(project.plugins)],
    ['Local folders', orNone(project.folders.map(folderName))],
    ['Instructions', oneLine(instructions, 70) || 'none'],
    ...(project.held ? [['Held', project.held]] : []),
  ]);
}

function describeProjects(projects: ProjectView[]): string {
  if (projects.length === 0) return 'No projects yet. Make one with `ropewalk project new`.';
  const rows = projects.map((project) => [
    project.paused ? `${project.name} (paused)` : project.name,
    shortId(project.sessionId),
    ...(['waiting', 'working', 'review'] as const).map((group) => String(project.counts[group])),
    formatCost(project.costUsd),
    folderName(project),
  ]);
  return table([['NAME', 'SESSION', 'WAITING', 'WORKING', 'REVIEW', 'COST', 'FOLDER'], ...rows]);
}

const threadRow = ({ id, title, state, place, costUsd, detail, report }: Thread) => [
  shortId(id),
  oneLine(title, 40),
  describePlace(place),
  formatCost(costUsd),
  state === 'queued' ? 'Queued' : oneLine(detail ?? report?.text ?? '', 80),
];

function describeThreads(threads: Thread[]): string {
  const groups = THREAD_GROUPS.flatMap((group) => {
    const all = threads.filter((thread) => thread.group === group);
    const shown = group === 'resolved' ? all.slice(0, RESOLVED_SHOWN) : all;
    const heading = `${THREAD_GROUP_NAMES[group]} (${all.length})`;
    return all[0] ? `${heading}\n${indent(table(shown.map(threadRow)))}` : [];
  });
  return groups.join('\n\n') || 'No threads yet.';
}

const printProject = (project: ProjectView) => print(project, () => describeProject(project));
const printThread = (thread: Thread) => print(thread, () => describeThreads([thread]));

async function make(name: string, options: ProjectOptions & Where & { cwd?: string; mode?: Mode }) {
  const { host, cwd = '.', mode, trust } = options;
  const where = { host, cwd: folderOn(host, cwd), mode, trust };
  const input = { ...(await settingsOf(options)), ...where, name, commandId: crypto.randomUUID() };
  printProject(await persistently(() => api.projects.create(input)));
}

async function show(project: string): Promise<void> {
  const [view, threads] = await Promise.all([
    api.projects.get({ project }),
    api.projects.threads({ project }),
  ]);
  print({ ...view, threads }, () => `${describeProject(view)}\n\n${describeThreads(threads)}`);
}

function folderOf({ locally, host }: LocalOptions) {
  if (locally !== undefined) return { host, cwd: folderOn(host, locally) };
  if (host) throw new Error('--host belongs to --locally.');
  return undefined;
}

async function send(project: string, text: string, options: LocalOptions): Promise<void> {
  const message = { messageId: crypto.randomUUID(), text: await textArgument(text) };
  const [locally, { sessionId: id, held }] = [
    folderOf(options),
    await api.projects.get({ project }),
  ];
  const post = () =>
    locally
      ? api.projects.sendLocally({ ...message, project, locally, trust: options.trust })
      : api.messages.send({ ...message, id });
  const sent = await persistently(post).catch((error: unknown) => {
    // `held` says that the conversation is in the trash.
    throw held && !locally && errorCode(error) === 'NOT_FOUND' ? new Error(held) : error;
  });
  print({ ...sent, sessionId: id }, `Sent to ${shortId(id)}.`);
}

async function start(project: string, text: string, options: LocalOptions & { title?: string }) {
  const { title, trust } = options;
  const task = { text: await textArgument(text), title, locally: folderOf(options), trust };
  const input = { ...task, project, commandId: crypto.randomUUID() };
  printThread(await persistently(() => api.projects.startThread(input)));
}

const withWhere = (command: Command) =>
  command
    .option('--host <name>', 'the host that has the folder')
    .option('--trust', 'trust the hooks, MCP servers and rules that the folder brings');

const withTask = (command: Command) =>
  withWhere(command)
    .argument('<text>', '- reads standard input')
    .option('--locally <dir>', 'work in this folder, outside a sandbox; this allows it');

export function projectCommands(program: Command): void {
  const group = program.command('project').description('One conversation that runs many threads');
  const command = (name: string, description: string) =>
    group.command(name).description(description).argument('<name>');
  const resolve = (resolved: boolean) => async (project: string, thread: string) =>
    printThread(await api.projects.resolve({ project, thread, resolved }));

  withWhere(withProjectOptions(command('new', 'Make a project and its conversation')))
    .option('--cwd <dir>', 'its folder; by default this one')
    .addOption(new Option('--mode <mode>', 'the permission mode, of threads too').choices(MODES))
    .action(make);
  group
    .command('ls')
    .description('List the projects')
    .action(async () => {
      const projects = await api.projects.list();
      print(projects, () => describeProjects(projects));
    });
  command('show', 'Show its settings and its threads').action(show);
  withProjectOptions(command('set', 'Change its settings'))
    .option('--name <name>', 'a new name')
    .addOption(
      new Option('--unset <fields...>', 'go back to the default').choices([
        'connectors',
        'skills',
        'plugins',
        'sites',
        'presets',
        'spend-cap',
      ]),
    )
    .action(async (project: string, options: ProjectOptions) =>
      printProject(await api.projects.update({ project, ...(await settingsOf(options)) })),
    );
  withTask(command('send', 'Send a message to its conversation')).action(send);
  withTask(command('thread', 'Start a thread yourself'))
    .option('--title <title>', 'its name in lists')
    .action(start);
  command('resolve', 'Mark a thread resolved').argument('<thread>').action(resolve(true));
  command('reopen', 'Take that back').argument('<thread>').action(resolve(false));
  command('forget', 'Let no new thread work locally in a folder')
    .argument('<dir>')
    .option('--host <name>', 'the host that has the folder')
    .action(async (project: string, dir: string, { host }: Where) =>
      printProject(await api.projects.forgetFolder({ project, host, cwd: folderOn(host, dir) })),
    );
  command('pause', 'Start no thread, and take nothing from schedules').action(
    async (project: string) => printProject(await api.projects.pause({ project })),
  );
  command('resume', 'Start what has waited').action(async (project: string) =>
    printProject(await api.projects.resume({ project })),
  );
  command('rm', 'Delete it; its conversation and threads stay in the archive')
    .option('--discard', 'also if it has a memory or a Library, which go with it')
    .action(async (project: string, options: { discard?: boolean }) =>
      print(await api.projects.remove({ project, ...options })),
    );
  memoryCommands(group);
  libraryCommands(group);
}
