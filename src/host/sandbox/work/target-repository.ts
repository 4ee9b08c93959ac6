import { badRequest } from '../../../node/errors.ts';
import { checkoutTopOf } from '../../folders/repository.ts';
import { resolveFolder } from '../../folders/resolve.ts';
import { settingsIn } from '../../git/run.ts';
import { repositoryKey } from './git-address.ts';
import type { Workplace } from './place.ts';
import { checkoutFor } from './source.ts';

/** The checkout that the sandbox was copied from, or the local clone of its remote. */
export async function getSourceRepository({ sandbox }: Workplace): Promise<string> {
  const { source, home } = sandbox;
  const top = source.kind === 'files' ? undefined : await checkoutFor(resolveFolder(home));
  if (source.kind !== 'git') {
    if (top) return top;
    throw badRequest(
      'This session did not start from a repository. Download its work, or name a repository for the branch.',
    );
  }
  const isClone = ([key, value]: [string, string]) =>
    /^remote\..+\.url$/.test(key) && repositoryKey(value) === repositoryKey(source.url);
  if (top && (await settingsIn(top)).some(isClone)) return top;
  throw badRequest(
    `The branch needs a clone of ${source.url} on this machine. Name the folder of one, or download the work.`,
  );
}

export function getNamedRepository(cwd: string): string {
  const top = checkoutTopOf(resolveFolder(cwd));
  if (!top) throw badRequest(`${cwd} is not in a git repository.`);
  return top;
}
