import { spawn } from 'node:child_process';
import { Readable } from 'node:stream';
import { badRequest, findMissingDirectoryError } from '../../../node/errors.ts';
import { gitEnvironment } from '../../git/run.ts';

interface Options {
  cwd: string;
  input: Buffer | string | Readable;
  env?: NodeJS.ProcessEnv;
}

/** git's output, of any length. If git fails, reading it throws with git's stderr. */
export async function* gitOutput(
  args: string[],
  { cwd, env, input }: Options,
): AsyncGenerator<Buffer> {
  const options = { cwd, env: { ...gitEnvironment, ...env }, windowsHide: true };
  const child = spawn('git', ['-c', 'core.fsmonitor=false', ...args], options);
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr = (stderr + text).slice(-1000);
  });
  const failure = new Promise<unknown>((resolve) => {
    const giveUp = (error: unknown) => {
      resolve(error);
      child.kill();
    };
    child.on('error', resolve).once('close', (code) => {
      resolve(code === 0 ? undefined : badRequest(stderr.trim() || 'git was stopped.'));
    });
    // It may exit before it has read all of its input, and then says why.
    child.stdin.on('error', () => {});
    if (input instanceof Readable) input.once('error', giveUp).pipe(child.stdin);
    else child.stdin.end(input);
  });
  try {
    yield* child.stdout;
    const error = await failure;
    if (error) throw findMissingDirectoryError(error, cwd) ?? error;
  } finally {
    child.kill();
    if (input instanceof Readable) input.destroy();
  }
}
