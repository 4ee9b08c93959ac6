import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { quote } from '@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js';
import { paths } from '../../../../node/paths.ts';
import { findProgram } from '../run-program.ts';

export const SHELL = '/bin/sh';

export interface Confined {
  /** For `SHELL`. */
  command: string;
  /** It can write only here and in `temporaryDirectory`. */
  root: string;
  /** The directory behind `$TMPDIR`, by its path outside the sandbox. */
  temporaryDirectory: string;
  /** Besides the system's programs and libraries. */
  readable: string[];
}

/** Everything is denied; the user's folders are named too, as they can lie in an allowed one. */
export function fileRules({ root, readable }: Confined, system: string[], hidden: string[] = []) {
  const personal = [homedir(), paths.home, process.env.CLAUDE_CONFIG_DIR ?? ''];
  return {
    readConfig: {
      denyOnly: ['/', ...hidden, ...personal.filter(existsSync).map((path) => realpathSync(path))],
      allowWithinDeny: [...system, ...readable, root].filter(existsSync),
    },
    writeConfig: { allowOnly: [root], denyWithinAllow: [] },
  };
}

/** Node passes on open files that it was itself started with, and sh cannot close one past 9. */
const CLOSE_INHERITED =
  'cd /dev/fd && for fd in *; do ((fd > 2)) && eval "exec $fd>&-"; done; cd "$OLDPWD"';

/** The program and arguments that become this command line. */
export function throughBash(line: string): [string, string[]] {
  // With a socket for its input, bash would read the user's .bashrc.
  return [findProgram('bash') ?? '/bin/bash', ['--norc', '-c', `${CLOSE_INHERITED}; exec ${line}`]];
}

/** Adds to the library's command line, just before the words that it ends with. */
export function insertBefore(line: string, lastWords: string[], addition: string): string {
  const end = ` ${quote(lastWords)}`;
  if (!line.endsWith(end)) throw new Error('sandbox-runtime made a command of an unknown form.');
  return line.slice(0, -end.length) + addition + end;
}
