import { LIMITS } from '../../../contract/limits.ts';
import { messageOf } from '../../../core/format.ts';
import { git } from '../../git/run.ts';
import { recordInitialTips } from './initial-tips.ts';

export interface CloneWish {
  url: string;
  ref?: string;
  folder: string;
}

const NEEDS_A_KEY = /could not read Username|Authentication failed|error: 40[13]|not found/i;

export async function clone({ url, ref, folder }: CloneWish): Promise<void> {
  const { host } = new URL(url);
  const signal = AbortSignal.timeout(LIMITS.gitSeconds * 1000);
  // The filter's variables were set after the guest had started.
  const env = { ...process.env, GIT_TERMINAL_PROMPT: '0' };
  const run = (...args: string[]) => git(args, { cwd: folder, env, signal });
  try {
    await run('clone', '--quiet', '--', url, '.');
  } catch (error) {
    const cause = signal.aborted ? `It took over ${LIMITS.gitSeconds} seconds.` : messageOf(error);
    const hint = NEEDS_A_KEY.test(cause)
      ? `\nIf it is private, store a key with: ropewalk sandbox key set ${host}`
      : '';
    throw new Error(`${url} could not be cloned. ${cause}${hint}`);
  }
  if (ref) {
    // A clone does not bring every ref: not those of pull requests, for one.
    await run('checkout', '--quiet', ref, '--')
      .catch(async () => {
        await run('fetch', '--quiet', 'origin', ref);
        await run('checkout', '--quiet', '--detach', 'FETCH_HEAD');
      })
      .catch((error: unknown) => {
        throw new Error(`"${ref}" could not be checked out from ${url}. ${messageOf(error)}`);
      });
  }
  await recordInitialTips(folder);
  // One on a site that is not allowed stays empty, and the session shows the refusal.
  await run('submodule', 'update', '--init', '--recursive').catch(() => {});
}
