import { join } from 'node:path';
import { statOf } from '../../node/files.ts';
import type { Program } from '../../node/platform/types.ts';
import { findOnPath } from '../../node/programs.ts';
import { SYSTEM_FOLDERS } from '../claude/executable.ts';
import { upFrom } from './resolve.ts';

export const DIRENV_FAILURE =
  'direnv did not load .envrc, so its tools and variables are missing. Run `direnv allow` in the directory, or `direnv reload` to see the error.';

/** Ropewalk finds transcripts, and recognizes a session's calls and state, by these. */
const PINNED_VARIABLES = [
  'CLAUDE_CONFIG_DIR',
  'CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS',
  'ROPEWALK_HOME',
  'ROPEWALK_SESSION',
];

/** Arguments: direnv, the names to pin, the failure text, then the program, which keeps the pid. */
const LOAD_SCRIPT = `
_pinned=$(for name in $2; do declare -p "$name" 2>/dev/null || echo "unset $name"; done)
if _exports=$("$1" export bash </dev/null 2>/dev/null); then eval "$_exports"; else echo "$3" >&2; fi
eval "$_pinned"
shift 3
exec "$@"`;

/** The `.envrc` that applies in `cwd`, and the programs that load it. Undefined if any is missing. */
export function findDirenv(
  cwd: string,
): { file: string; direnv: string; bash: string } | undefined {
  if (process.platform === 'win32') return undefined;
  const file = upFrom(cwd)
    .map((directory) => join(directory, '.envrc'))
    .find((path) => statOf(path)?.isFile());
  const direnv = file && findOnPath('direnv', SYSTEM_FOLDERS);
  const bash = direnv && findOnPath('bash', SYSTEM_FOLDERS);
  return bash ? { file, direnv, bash } : undefined;
}

/**
 * Wraps `program` so that it starts with the direnv environment of `cwd`, if `cwd` is trusted.
 * Loading happens in the program's own process, so stopping that also stops a slow `.envrc`.
 * The `.envrc` cannot change the variables in `pinnedNames`.
 */
export function wrapWithDirenv(
  program: Program,
  cwd: string,
  trust: { covers(directories: string[]): boolean },
  pinnedNames: string[] = [],
): Program {
  const found = findDirenv(cwd);
  if (!found || !trust.covers([cwd])) return program;
  const names = [...PINNED_VARIABLES, ...pinnedNames].filter((name) => /^[a-z_]\w*$/i.test(name));
  const scriptArguments = [found.direnv, names.join(' '), DIRENV_FAILURE, ...program.flat()];
  // Without --norc, bash reads ~/.bashrc when its stdin is a socket, as Node's pipes are.
  return [found.bash, ['--norc', '-c', LOAD_SCRIPT, 'direnv', ...scriptArguments]];
}
