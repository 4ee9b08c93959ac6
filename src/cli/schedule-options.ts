import { type Command, Option } from 'commander';
import { EFFORTS, MODES } from '../contract/choices.ts';
import type { TaskChange, When } from '../contract/schedules.ts';
import type { Choices } from '../contract/sessions.ts';
import { WEEKDAYS } from '../core/schedule-words.ts';
import { type GoalOptions, splitGoal, withGoalOptions } from './goal-options.ts';
import { folderOn } from './host-option.ts';
import { numberArgument } from './io.ts';

interface WhenOptions {
  cron?: string;
  once?: string;
  hourly?: number;
  daily?: string;
  weekdays?: string;
  weekly?: string;
  manual?: boolean;
}

export interface TaskOptions extends WhenOptions, GoalOptions, Partial<Choices> {
  cwd?: string;
  host?: string;
  project?: string;
  timeZone?: string;
  worktree?: boolean;
  trust?: boolean;
}

export const withTaskOptions = (command: Command): Command =>
  withGoalOptions(
    command
      .option('--cron <expression>', 'five fields, such as "0 9 * * 1-5"')
      .option('--once <time>', 'such as "2030-01-31 09:30"')
      .option('--hourly <minute>', 'at this minute of every hour', numberArgument)
      .option('--daily <time>', 'such as 09:30')
      .option('--weekdays <time>', 'Monday to Friday')
      .option('--weekly <day and time>', 'such as "mon 09:30"')
      .option('--manual', 'only by `run` and by triggers')
      .option('--time-zone <zone>', "such as Europe/Paris; a new task has this computer's")
      .option('--cwd <dir>', 'the folder to work in')
      .option('--host <name>', 'the host to run on')
      .addOption(
        new Option('--project <name>', "post into this project's conversation instead").conflicts([
          'cwd',
          'host',
        ]),
      )
      .option('--model <model>', 'an alias such as sonnet, or a full name')
      .addOption(new Option('--effort <level>', 'how hard Claude thinks').choices(EFFORTS))
      .addOption(new Option('--mode <mode>', 'the permission mode').choices(MODES))
      .option('--worktree', 'give each run a new worktree')
      .option('--trust', 'trust the hooks, MCP servers and rules that the folder brings'),
  );

const timeOf = (typed: string) => typed.trim().padStart(5, '0');

function weeklyOf(typed: string): When {
  const [, name = '?', time = ''] =
    /^([a-z]{3,})[\s,]+(\S+)$/.exec(typed.trim().toLowerCase()) ?? [];
  const day = WEEKDAYS.findIndex((each) => each.toLowerCase().startsWith(name));
  if (day < 0) throw new Error('--weekly takes a day and a time, such as "mon 09:30".');
  return { kind: 'weekly', day, time: timeOf(time) };
}

function whenOf({ cron, once, hourly, daily, weekdays, weekly, manual }: WhenOptions) {
  const given: When[] = [];
  if (cron !== undefined) given.push({ kind: 'cron', expression: cron });
  if (once !== undefined) given.push({ kind: 'once', at: once.trim().replace(' ', 'T') });
  if (hourly !== undefined) given.push({ kind: 'hourly', minute: hourly });
  if (daily !== undefined) given.push({ kind: 'daily', time: timeOf(daily) });
  if (weekdays !== undefined) given.push({ kind: 'weekdays', time: timeOf(weekdays) });
  if (weekly !== undefined) given.push(weeklyOf(weekly));
  if (manual) given.push({ kind: 'manual' });
  if (given.length <= 1) return given[0];
  throw new Error(`Give one timing, not ${given.map(({ kind }) => `--${kind}`).join(' and ')}.`);
}

/** What the options of `withTaskOptions` say. What they leave out is undefined. */
export function taskOf(options: TaskOptions): TaskChange {
  const { cwd, host, timeZone, model, effort, mode, worktree, trust, goal } = splitGoal(options);
  const chosen = { host, timeZone, model, effort, mode, worktree, trust, goal };
  return {
    ...chosen,
    project: options.project,
    when: whenOf(options),
    cwd: cwd && folderOn(host, cwd),
  };
}
