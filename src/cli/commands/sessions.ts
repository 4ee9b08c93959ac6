import { type Command, Option } from 'commander';
import { EFFORTS, MODES } from '../../contract/choices.ts';
import type { Choices, Session } from '../../contract/sessions.ts';
import { formatTimerCount } from '../../core/timers.ts';
import { api, persistently } from '../api.ts';
import { attach } from '../attach.ts';
import { describeSession, describeSessions } from '../describe.ts';
import { type GoalOptions, splitGoal, withGoalOptions } from '../goal-options.ts';
import { folderOn } from '../host-option.ts';
import { collect, numberArgument, print, textArgument } from '../io.ts';
import { type SandboxOptions, splitSandbox, withSandboxOptions } from '../sandbox-options.ts';

/** As `timeout` exits. */
const TIMED_OUT = 124;

interface SessionOptions extends Partial<Choices> {
  addDir?: string[];
  title?: string;
}

export interface StartOptions extends SessionOptions {
  cwd?: string;
  attach?: string[];
  trust?: boolean;
  host?: string;
  worktree?: boolean;
}

interface ForkOptions {
  cwd?: string;
  at?: string;
  before?: string;
  worktree?: boolean;
}

const withSessionOptions = (command: Command) =>
  command
    .option('--add-dir <dir>', 'another folder that Claude may work in (repeatable)', collect)
    .option('--model <model>', 'an alias such as sonnet, or a full name')
    .addOption(new Option('--effort <level>', 'how hard Claude thinks').choices(EFFORTS))
    .addOption(new Option('--mode <mode>', 'the permission mode').choices(MODES))
    .option('--title <title>', 'its name in lists');

export const withStartOptions = (command: Command) =>
  withSessionOptions(command)
    .option('--cwd <dir>', 'the folder to work in; by default this one, or home on another host')
    .option('--attach <file>', 'a file or image to send with it (repeatable)', collect)
    .option('--trust', 'trust the hooks, MCP servers and rules that the folder brings')
    .option('--worktree', "work in a new worktree of the folder's repository")
    .option('--host <name>', 'the host to run on');

/** Uploads the attachments, and turns the options into what the API takes to start a session. */
export async function startInput<Options extends StartOptions>(options: Options) {
  const { cwd = '.', addDir, attach: files, ...rest } = options;
  return {
    ...rest,
    commandId: crypto.randomUUID(),
    cwd: folderOn(options.host, cwd),
    extraDirs: addDir?.map((dir) => folderOn(options.host, dir)),
    attachmentIds: await attach(files, options.host),
  };
}

type NewOptions = StartOptions &
  GoalOptions &
  SandboxOptions & { coordinator?: boolean; mods?: boolean };

function startCoordinator(text: string | undefined, options: NewOptions): Promise<Session> {
  const { model, effort, mode, title, ...others } = options;
  if (Object.keys(others).length > 0) {
    throw new Error('A coordinator takes only --model, --effort, --mode and --title.');
  }
  const input = { commandId: crypto.randomUUID(), text, model, effort, mode, title };
  return persistently(() => api.sessions.coordinate(input));
}

const printSession = (session: Session) => print(session, describeSession(session));

/** Sessions as wholes. */
export function sessionCommands(program: Command): void {
  withSandboxOptions(withGoalOptions(withStartOptions(program.command('new'))))
    .description('Start a session, and return at once')
    .option('--coordinator', 'a pinned one that keeps track of the others, and needs no folder')
    .option('--no-mods', 'with mods off')
    .argument('[text]', 'the first message; - reads standard input')
    .action(async (given: string | undefined, { coordinator, mods, ...rest }: NewOptions) => {
      const options = { ...rest, ...(mods === false && { mods }) };
      const text = given === undefined ? undefined : await textArgument(given);
      if (coordinator) return printSession(await startCoordinator(text, options));
      const input = { ...(await startInput(await splitSandbox(splitGoal(options)))), text };
      printSession(await persistently(() => api.sessions.create(input)));
    });

  program
    .command('ls')
    .description('List recent and live sessions')
    .option('--all', 'list the whole history, archived sessions too')
    .option('--watch', 'show the live board until interrupted')
    .action(async ({ all, watch }: { all?: boolean; watch?: boolean }) => {
      if (watch) return (await import('../board.ts')).watchBoard();
      const sessions = await api.sessions.list({ all });
      print(sessions, () => describeSessions(sessions));
    });

  withSessionOptions(program.command('set'))
    .description("Change a session's model, effort, mode, title or extra folders")
    .argument('<id>')
    .option('--remove-dir <dir>', 'an extra folder to take away (repeatable)', collect)
    .action(async (id: string, options: SessionOptions & { removeDir?: string[] }) => {
      const { addDir = [], removeDir = [], ...change } = options;
      let extraDirs: string[] | undefined;
      if (addDir.length + removeDir.length > 0) {
        const { host, extraDirs: current } = await api.sessions.get({ id });
        const removed = removeDir.map((dir) => folderOn(host, dir));
        const unknown = removed.find((dir) => !current.includes(dir));
        if (unknown) throw new Error(`${unknown} is not an extra folder of this session.`);
        const kept = current.filter((dir) => !removed.includes(dir));
        extraDirs = [...kept, ...addDir.map((dir) => folderOn(host, dir))];
      }
      const session = await api.sessions.update({ id, ...change, extraDirs });
      const { model, effort, mode } = session;
      print(session, `${describeSession(session)}\nmodel ${model}, effort ${effort}, mode ${mode}`);
    });

  program
    .command('wait')
    .description('Return once it needs you, or has no running turn and nothing queued')
    .argument('<id>')
    .option('--timeout <seconds>', `give up with exit code ${TIMED_OUT}`, numberArgument)
    .action(async (id: string, { timeout }: { timeout?: number }) => {
      const deadline = timeout === undefined ? undefined : Date.now() + timeout * 1000;
      const remaining = () => deadline && Math.max(0, deadline - Date.now()) / 1000;
      const { session, timedOut } = await persistently(() =>
        api.sessions.wait({ id, timeoutSeconds: remaining() }),
      );
      printSession(session);
      if (!timedOut) return;
      const state = session.state === 'unreachable' ? 'unreachable' : 'working';
      process.stderr.write(`The session is still ${state} after ${timeout} s.\n`);
      process.exitCode = TIMED_OUT;
    });

  program
    .command('fork')
    .description('Copy a session under a new id')
    .argument('<id>')
    .option('--cwd <dir>', "where the copy works; by default in the original's folder")
    .option('--at <item>', 'the last item to keep, from `show --json`')
    .option('--before <item>', 'or the first item to leave out')
    .option('--worktree', 'work in a new worktree, with the files as they were then')
    .action(async (id: string, { cwd, ...options }: ForkOptions) => {
      const folder = cwd && folderOn((await api.sessions.get({ id })).host, cwd);
      const input = { ...options, id, commandId: crypto.randomUUID(), cwd: folder };
      printSession(await persistently(() => api.sessions.fork(input)));
    });

  program
    .command('interrupt')
    .description('Stop the turn; queued messages then run')
    .argument('<id>')
    .action(async (id: string) => printSession(await api.sessions.interrupt({ id })));

  program
    .command('end')
    .description('Stop the turn and every process of the session; queued messages are held')
    .argument('<id>')
    .action(async (id: string) => {
      const { timers } = await api.sessions.get({ id });
      printSession(await api.sessions.end({ id }));
      if (timers) process.stderr.write(`Warning: this stopped ${formatTimerCount(timers)}.\n`);
    });
}
