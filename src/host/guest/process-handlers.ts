import { once } from 'node:events';
import type { Duplex, Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { messageOf } from '../../core/format.ts';
import type { Handler } from '../../node/channel.ts';
import { platform } from '../../node/platform/index.ts';
import { placeSafetyMod, type SafetyWish } from '../mod-safety/placing.ts';
import type { Supervised } from '../processes/supervisor.ts';
import type { InnerHost } from './inner-host.ts';

export interface ProcessWish {
  /** A shell command, or a program with its arguments. `claude` is the sandbox's own. */
  run: string | [command: string, args: string[]];
  cwd: string | undefined;
  /** Added to the sandbox's. */
  env: NodeJS.ProcessEnv;
}

interface Started extends Supervised {
  exited: Promise<{ code: number | null; signal: string | null; error?: string }>;
}

function pour(source: Readable, stream: Duplex): Promise<unknown> {
  source.pipe(stream, { end: false });
  return source.closed ? Promise.resolve() : once(source, 'close');
}

/** Runs Claude Code and shell commands for the outside, which names each by an id of its own. */
export function processHandlers(inner: InnerHost): Record<string, Handler> {
  const processes = new Map<string, Promise<Started>>();

  function start({ run, cwd, env }: ProcessWish, stream: Duplex) {
    const [command, args] = typeof run === 'string' ? platform.getShellProgram(run) : run;
    const program = command === 'claude' ? (process.env.ROPEWALK_CLAUDE ?? command) : command;
    const options = { cwd, env: { ...process.env, ...env } };
    const started = inner.host.supervisor.spawn(program, args, options);
    started.child.stdin.on('error', () => {});
    const exited = once(started.child, 'exit').then(
      ([code, signal]) => ({ code: code as number | null, signal: signal as string | null }),
      (error: unknown) => ({ code: 127, signal: null, error: messageOf(error) }),
    );
    return { ...started, exited, poured: pour(started.child.stderr, stream) };
  }

  const on =
    (act: (started: Started, stream: Duplex) => Promise<unknown>): Handler<{ id: string }> =>
    async ({ id }, stream) => {
      const started = await processes.get(id);
      return started && act(started, stream);
    };

  return {
    /** Takes the wish, and gives standard error. */
    async spawn({ id }: { id: string }, stream: Duplex) {
      const wish = json(stream) as Promise<ProcessWish>;
      const starting = wish.then((each) => start(each, stream));
      processes.set(id, starting);
      await (await starting).poured;
    },
    stdio: on(({ child }, stream) => {
      stream.pipe(child.stdin);
      return pour(child.stdout, stream);
    }),
    placeSafetyMod: async (_: unknown, stream: Duplex) =>
      placeSafetyMod((await json(stream)) as SafetyWish),
    exit: on(({ exited }) => exited),
    hasOrphans: on((started) => started.hasOrphans()),
    async end({ id }: { id: string }) {
      await (await processes.get(id))?.end();
      processes.delete(id);
    },
  };
}
