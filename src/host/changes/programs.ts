import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { formatDuration } from '../../core/format.ts';
import { badRequest, findMissingDirectoryError } from '../../node/errors.ts';
import { gitEnvironment } from '../git/run.ts';
import type { Supervised, Supervisor } from '../processes/supervisor.ts';
import type { Companion } from '../sessions/companion.ts';

/** Nobody is there to type a password. */
const NO_PROMPTS = {
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  GIT_EDITOR: ':',
  GH_PROMPT_DISABLED: '1',
  GH_NO_UPDATE_NOTIFIER: '1',
  NO_COLOR: '1',
};

/** The end of a hook's output says why it failed. */
const KEPT_CHARACTERS = 1_000_000;
const SHOWN_CHARACTERS = 4000;
/** A daemon that it started, such as gpg's agent, may hold the output open for good. */
const DRAIN_MS = 500;

interface RunOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  seconds: number;
}

export interface Outcome {
  code: number | null;
  stdout: string;
  /** Its last words, on either stream. */
  said: string;
}

export type RunProgram = (command: string, args: string[], options: RunOptions) => Promise<Outcome>;

/** Runs what may take long or start the user's own programs: commits, pushes and `gh`. */
export class Programs implements Companion {
  readonly #supervisor: Supervisor;
  /** With the id of each one's session. */
  readonly #running = new Map<Supervised, string>();

  constructor(supervisor: Supervisor) {
    this.#supervisor = supervisor;
  }

  runnerFor(sessionId: string): RunProgram {
    return async (command, args, { cwd, env, input, seconds }) => {
      const options = { cwd, env: { ...gitEnvironment, ...NO_PROMPTS, ...env } };
      const program = this.#supervisor.spawn(command, args, options);
      this.#running.set(program, sessionId);
      let isLate = false;
      const timer = setTimeout(() => {
        isLate = true;
        void program.end();
      }, seconds * 1000);
      try {
        const outcome = await outcomeOf(program, input);
        if (outcome.code !== null && !isLate) return outcome;
        const why = isLate ? `after ${formatDuration(seconds * 1000)}` : 'before it finished';
        throw badRequest(`${command} ${args[0]} was stopped ${why}.\n${outcome.said}`.trim());
      } catch (error) {
        throw findMissingDirectoryError(error, cwd) ?? error;
      } finally {
        clearTimeout(timer);
        this.#running.delete(program);
        if (!(await program.hasOrphans())) await program.end();
      }
    };
  }

  async endFor(sessionId: string): Promise<void> {
    const own = [...this.#running].filter(([, id]) => id === sessionId);
    await Promise.all(own.map(([program]) => program.end()));
  }

  async hasWork(): Promise<boolean> {
    return this.#running.size > 0;
  }
}

async function outcomeOf({ child }: Supervised, input: string | undefined): Promise<Outcome> {
  let [stdout, said] = ['', ''];
  child.stdin.on('error', () => {}).end(input);
  child.stdout.on('data', (text: string) => {
    stdout = (stdout + text).slice(-KEPT_CHARACTERS);
  });
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      said = (said + text).slice(-SHOWN_CHARACTERS);
    });
  }
  const closed = once(child, 'close').catch(() => {});
  await once(child, 'exit');
  await Promise.race([closed, delay(DRAIN_MS)]);
  return { code: child.exitCode, stdout, said: stripVTControlCharacters(said).trim() };
}
