import { gitBytes, splitPaths } from '../../git/run.ts';
import { bytesOf } from './archive.ts';

/** Runs git in one directory and environment. Input and output have one character for each byte. */
export class GitRunner {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;

  constructor(cwd: string, env: NodeJS.ProcessEnv = {}) {
    this.cwd = cwd;
    // A partial clone must not fetch, and a replace ref must not hide an object.
    this.env = { GIT_NO_LAZY_FETCH: '1', GIT_NO_REPLACE_OBJECTS: '1', ...env };
  }

  withEnv(env: NodeJS.ProcessEnv): GitRunner {
    return new GitRunner(this.cwd, { ...this.env, ...env });
  }

  /** Writes new objects to `directory`, and still reads those in `baseDirectory`. */
  withObjectDirectory(directory: string, baseDirectory: string): GitRunner {
    return this.withEnv({
      GIT_OBJECT_DIRECTORY: directory,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(baseDirectory),
    });
  }

  /** The complete output. Exit code 1 rejects unless `accept` has it. */
  async readRaw(args: string[], input = '', accept: number[] = []): Promise<string> {
    const { cwd, env } = this;
    // A temporary index must run no hook, and leave no shared index in the repository.
    const config = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.splitIndex=false'];
    const output = await gitBytes([...config, ...args], {
      cwd,
      env,
      input: bytesOf(input),
      accept,
    });
    return output.toString('latin1');
  }

  /** The output without its last newline. */
  async run(args: string[], input = '', accept: number[] = []): Promise<string> {
    return (await this.readRaw(args, input, accept)).replace(/\n$/, '');
  }

  async readLines(args: string[], input = ''): Promise<string[]> {
    return (await this.readRaw(args, input)).split('\n').filter(Boolean);
  }

  /** For a command with `-z`. */
  async readFields(args: string[], input = '', accept: number[] = []): Promise<string[]> {
    return splitPaths(await this.readRaw(args, input, accept));
  }

  /** The id that `revision` names, or null. */
  async resolve(revision: string): Promise<string | null> {
    return (await this.run(['rev-parse', '--verify', '--quiet', revision], '', [1])) || null;
  }

  /** The absolute path of `name` in the git directory. */
  async getGitPath(name: string): Promise<string> {
    const path = await this.run(['rev-parse', '--path-format=absolute', '--git-path', name]);
    return bytesOf(path).toString();
  }

  /** Those of `ids` that the repository has. */
  async filterExisting(ids: string[]): Promise<string[]> {
    const args = ['cat-file', '--batch-check=%(objectname)', '--buffer'];
    return (await this.readLines(args, joinLines(ids))).filter((line) => !line.includes(' '));
  }

  /** Whether `commit` is one of `tips`, or an ancestor of one. */
  async isReachable(commit: string, tips: string[]): Promise<boolean> {
    const input = joinLines([commit, ...negateRevisions(tips)]);
    return !(await this.run(['rev-list', '--max-count=1', '--stdin'], input));
  }
}

export const joinLines = (lines: string[]): string => lines.map((line) => `${line}\n`).join('');

export const negateRevisions = (ids: string[]): string[] => ids.map((id) => `^${id}`);
