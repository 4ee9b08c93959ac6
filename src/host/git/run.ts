import { execFile } from 'node:child_process';
import { messageOf } from '../../core/format.ts';
import { badRequest, findMissingDirectoryError } from '../../node/errors.ts';
import { errorCode } from '../../node/files.ts';
import { removeRelativePathEntries } from '../../node/programs.ts';

export interface GitOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  input?: string | Buffer;
  signal?: AbortSignal;
  /** Past this much output it is stopped, and fails with an `OutputTooLong`. */
  maxBytes?: number;
  /** Exit codes besides 0 that are answers, not failures. */
  accept?: number[];
}

export class OutputTooLong extends Error {}

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** They would point every command at the repository from which Ropewalk was started. */
const NAMES_A_REPOSITORY = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)$/;

export const gitEnvironment = {
  // The working directory may be untrusted, and must supply neither git nor what git runs.
  ...removeRelativePathEntries(
    Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !NAMES_A_REPOSITORY.test(name)),
    ),
  ),
  // Nobody is there to answer.
  GIT_TERMINAL_PROMPT: '0',
  // Or `status` and `diff` rewrite the user's index.
  GIT_OPTIONAL_LOCKS: '0',
};

/** Runs git, and rejects with its own words. Put `--literal-pathspecs` first where paths are named. */
export function gitBytes(args: string[], options: GitOptions): Promise<Buffer> {
  const { cwd, env, input, signal, maxBytes = MAX_OUTPUT_BYTES, accept = [] } = options;
  return new Promise((resolve, reject) => {
    const child = execFile(
      'git',
      // The folder may be untrusted, and its configuration can name a monitor to run.
      ['-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false', ...args],
      {
        cwd,
        env: { ...gitEnvironment, ...env },
        signal,
        maxBuffer: maxBytes,
        encoding: 'buffer',
        windowsHide: true,
      },
      (error, stdout, stderr) => {
        if (!error || accept.includes(Number(error.code))) return resolve(stdout);
        if (error.name === 'AbortError') return reject(error);
        if (errorCode(error) === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
          return reject(new OutputTooLong(`git printed more than ${maxBytes} bytes.`));
        }
        const said = stderr.toString().trim() || stdout.toString().trim();
        reject(findMissingDirectoryError(error, cwd) ?? badRequest(said || messageOf(error)));
      },
    );
    // It may exit before it has read all of its input, and then says why.
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** The output without its last line end. */
export async function git(args: string[], options: GitOptions): Promise<string> {
  return (await gitBytes(args, options)).toString().replace(/\n$/, '');
}

/** For output made with `-z`. */
export const splitPaths = (output: string): string[] => output.split('\0').filter(Boolean);

/** For input read with `-z`. */
export const joinPaths = (paths: string[]): string => paths.map((path) => `${path}\0`).join('');

/** Every setting that holds in a folder, in git's order. A key with no value is true. */
export async function settingsIn(cwd: string): Promise<[key: string, value: string][]> {
  return parseSettings(await git(['config', '--list', '-z'], { cwd }));
}

/** For the output of `git config --list -z`. */
export function parseSettings(output: string): [key: string, value: string][] {
  return splitPaths(output).map((entry) => {
    const [key = '', ...lines] = entry.split('\n');
    return [key, lines.length > 0 ? lines.join('\n') : 'true'];
  });
}
