// The sessions that share a rewound session's files, and what they and Claude are told.
import { join, relative, sep } from 'node:path';
import type { RewindPreview } from '../../contract/rewinds.ts';
import { worktreeOf } from '../../core/folder-label.ts';
import { oneLine, plural } from '../../core/format.ts';
import { isInProgress } from '../../core/session-state.ts';
import { logFailure } from '../../node/log.ts';
import { isInside } from '../../node/paths.ts';
import type { FileTransaction } from '../operations/file-transaction.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';

const MAX_PATHS_FOR_CLAUDE = 50;
const MAX_PATHS_IN_NOTICE = 5;

/** Whether a session that works in `directory` sees `path`. Its snapshots leave out worktrees. */
const isVisibleFrom = (directory: string, path: string) =>
  isInside(directory, path) && worktreeOf(directory) === worktreeOf(path);

/** Other sessions, here or elsewhere, that have worked in this one's directory since `since`. */
export function listOtherSessions(
  { record, services }: SessionRunner,
  since: number,
): RewindPreview['others'] {
  const overlaps = (directory: string) =>
    isVisibleFrom(directory, record.cwd) || isVisibleFrom(record.cwd, directory);
  services.surroundings.processes.scan();
  return services.list.all().flatMap(({ id, title, state, cwd, extraDirs, lastActivityAt }) => {
    const isWorking = isInProgress(state);
    const isActive = id !== record.id && (isWorking || lastActivityAt >= since);
    return isActive && cwd && [cwd, ...extraDirs].some(overlaps) ? { id, title, isWorking } : [];
  });
}

function formatPaths(paths: string[], maxCount: number): string {
  const more = paths.length > maxCount ? ` and ${paths.length - maxCount} more` : '';
  return paths.slice(0, maxCount).join(', ') + more;
}

export function tellClaude({ queue }: SessionRunner, paths: string[]): void {
  const names = formatPaths(
    paths.map((path) => JSON.stringify(path)),
    MAX_PATHS_FOR_CLAUDE,
  );
  queue.remind(
    `The user put these files back to an earlier state, so read them again before you rely on them: ${names}.`,
  );
}

/** Tells each session that has a process, or has been active since `since`, which of its files changed. */
export async function notifyOtherSessions(
  session: SessionRunner,
  findSession: (id: string) => SessionRunner | undefined,
  transactions: FileTransaction[],
  since: number,
): Promise<void> {
  const changedPaths = transactions.flatMap(({ directory, changes, moves }) =>
    [...changes.map(({ path }) => path), ...moves.flatMap(({ from, to }) => [from, to])].map(
      (path) => join(directory, path),
    ),
  );
  if (changedPaths.length === 0) return;
  const title = oneLine(session.view().title, 60);
  for (const { id, cwd, extraDirs, live, lastActivityAt } of session.services.list.all()) {
    if (id === session.record.id || !cwd || (!live && lastActivityAt < since)) continue;
    const paths = changedPaths
      .filter((path) => [cwd, ...extraDirs].some((directory) => isVisibleFrom(directory, path)))
      .map((path) => relative(cwd, path).replaceAll(sep, '/'));
    const other = paths[0] && findSession(id);
    if (!other || other.record.sandbox) continue;
    try {
      const names = formatPaths(paths, MAX_PATHS_IN_NOTICE);
      const text = `${plural(paths.length, 'file')} here changed by a rewind or a revert in "${title}": ${names}.`;
      (await other.loadConversation()).note(text);
      tellClaude(other, paths);
    } catch (error) {
      logFailure(`Telling session ${id} of changed files`)(error);
    }
  }
}
