import { ORPCError } from '@orpc/client';
import { untilAnswered } from '../../../client/retry.ts';
import type { Session } from '../../../contract/sessions.ts';
import { api } from '../../hub.ts';

interface FolderError {
  message: string;
  /** The outermost directory of the path that does not exist. */
  missingDirectory?: string;
}

async function findFolderError(host: string, path: string): Promise<FolderError | null> {
  if (!path) return { message: 'Its folder is not known.' };
  try {
    await untilAnswered(() => api.folders.browse({ host, path }));
    return null;
  } catch (error) {
    if (!(error instanceof ORPCError) || error.code !== 'BAD_REQUEST') throw error;
    return { message: error.message, ...(error.data as Partial<FolderError> | undefined) };
  }
}

/**
 * Why the session cannot work in its directory; null if it can. A removed worktree is no error,
 * since it is recreated on use, unless `wasRefused` says that the attempt failed.
 */
export async function findSessionFolderError(
  { id, host, cwd, project }: Pick<Session, 'id' | 'host' | 'cwd' | 'project'>,
  wasRefused = false,
): Promise<FolderError | null> {
  const projectError = await findFolderError(host, project);
  if (projectError || cwd === project) return projectError;
  const error = await findFolderError(host, cwd);
  if (!error || wasRefused) return error;
  return (await untilAnswered(() => api.worktrees.get({ id })))?.removed ? null : error;
}
