import type { Command } from 'commander';
import type { Goal } from '../../contract/goals.ts';
import type { Round } from '../../contract/items.ts';
import {
  CHECK_UNFINISHED,
  checkWords,
  describeGoal,
  isCheckUnfinished,
  VERDICT_WORDS,
} from '../../core/goal/words.ts';
import { api, persistently } from '../api.ts';
import { indent } from '../describe.ts';
import { capsOf, type GoalOptions, withCapOptions, withCheckAndCaps } from '../goal-options.ts';
import { print, textArgument } from '../io.ts';

const printGoal = (goal: Goal) => print(goal, describeGoal(goal, Date.now()));

function describeRound(goal: Goal | null, round: Round): string {
  const { number, verdict, reason, check } = round;
  const lines = [`${number}. ${VERDICT_WORDS[verdict]}. ${reason}`];
  if (check) lines.push(indent(checkWords(check), '   '), indent(check.output, '   | '));
  if (goal && isCheckUnfinished(goal, round)) lines.push(indent(CHECK_UNFINISHED, '   '));
  return lines.join('\n').trimEnd();
}

export function goalCommands(program: Command): void {
  const goal = program.command('goal').description("Show, set, pause or clear a session's goal");

  goal
    .command('show', { isDefault: true })
    .description('The goal, with its verdicts and checks')
    .argument('<id>')
    .action(async (id: string) => {
      const [session, rounds] = await Promise.all([
        api.sessions.get({ id }),
        api.goals.rounds({ id }),
      ]);
      const verdicts = rounds.map((round) => describeRound(session.goal, round));
      const parts = [describeGoal(session.goal, Date.now()), ...verdicts];
      print(session.goal && { ...session.goal, rounds }, parts.join('\n'));
    });

  withCheckAndCaps(goal.command('set'))
    .description('Set a goal in place of any other, and start work on it')
    .argument('<id>')
    .argument('<condition>', 'what must hold; - reads standard input')
    .action(async (id: string, text: string, options: GoalOptions) => {
      const wanted = { condition: await textArgument(text), check: options.check };
      const input = { id, commandId: crypto.randomUUID(), ...wanted, ...capsOf(options) };
      printGoal(await persistently(() => api.goals.set(input)));
    });

  goal
    .command('check')
    .description('Change its check command, and keep its progress')
    .argument('<id>')
    .argument('<command>', 'a shell command that must succeed; "" removes the check')
    .action(async (id: string, command: string) =>
      printGoal(await api.goals.setCheck({ id, check: command.trim() || null })),
    );

  goal
    .command('pause')
    .description('Start no further turn for it')
    .argument('<id>')
    .action(async (id: string) => printGoal(await api.goals.pause({ id })));

  withCapOptions(goal.command('resume'))
    .description('Go on with it; a cap that it has reached must be raised')
    .argument('<id>')
    .action(async (id: string, options: GoalOptions) =>
      printGoal(await api.goals.resume({ id, ...capsOf(options) })),
    );

  goal
    .command('clear')
    .description('Give it up')
    .argument('<id>')
    .action(async (id: string) => printGoal(await api.goals.clear({ id })));

  program
    .command('cancel-continue')
    .description('Keep a session from going on by itself when its usage limit resets')
    .argument('<id>')
    .action(async (id: string) =>
      print(await api.goals.cancelContinue({ id }), 'It will not go on by itself.'),
    );
}
