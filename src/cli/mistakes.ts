import { Command, type ErrorOptions } from 'commander';
import { messageOf } from '../core/format.ts';

/** What other programs call it. */
const INSTEAD = new Map([
  ['start', '`ropewalk` alone starts Ropewalk, and `ropewalk new` a session.'],
  ['stop', '`ropewalk shutdown` stops Ropewalk, and `ropewalk interrupt ID` a turn.'],
  ['list', '`ropewalk ls` lists sessions.'],
]);

/** Commander guesses at a misspelt command only in a program that has no default one. */
function guessAt(program: Command, word: string): string | undefined {
  const names = new Command().exitOverride().configureOutput({ outputError() {} });
  for (const command of program.commands) names.command(command.name());
  try {
    names.parse([word], { from: 'user' });
    return undefined;
  } catch (error) {
    return /Did you mean.*\?/.exec(messageOf(error))?.[0];
  }
}

export function noSuchCommand(program: Command, word: string): Error {
  const advice = INSTEAD.get(word) ?? guessAt(program, word) ?? 'See `ropewalk --help`.';
  return new Error(`There is no command "${word}". ${advice}`);
}

class ExplainingCommand extends Command {
  override createCommand(name?: string): Command {
    return explainingCommand(name);
  }

  override error(message: string, options?: ErrorOptions): never {
    const isUnquoted =
      options?.code === 'commander.excessArguments' && this.registeredArguments.length > 0;
    const advice = isUnquoted ? ' Put text of several words in quotes.' : '';
    const usage = this.createHelp().commandUsage(this);
    return super.error(`${message}${advice}\nUsage: ${usage}`, options);
  }
}

/** A command that follows a mistake in its arguments with how it is used. */
export const explainingCommand = (name?: string): Command => new ExplainingCommand(name);
