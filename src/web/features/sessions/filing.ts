// Pinning, archiving, deleting and marking, for one session or many.

import { untilAnswered } from '../../../client/retry.ts';
import { LIMITS } from '../../../contract/limits.ts';
import type { Session } from '../../../contract/sessions.ts';
import { oneLine, plural } from '../../../core/format.ts';
import { api, requireConnection } from '../../hub.ts';
import { loadPrompts } from '../../ui/on-demand.ts';
import { toast } from '../../ui/toast.ts';
import { confirmAndDeleteProject } from '../projects/delete-project.ts';
import { isReachable } from './abilities.ts';
import { isAtWorkHere } from './actions.ts';
import { forgetSession, learnSessions } from './store.ts';
import { keepUnread } from './use-mark-seen.ts';

export type Filing = Partial<Pick<Session, 'pinned' | 'archived' | 'sectionId' | 'remoteControl'>>;

function nameOf(sessions: Session[]): string {
  const [only, another] = sessions;
  return only && !another ? `“${oneLine(only.title, 50)}”` : plural(sessions.length, 'session');
}

export async function fileSessions(sessions: Session[], change: Filing): Promise<void> {
  requireConnection();
  const filed = await api.sessions.file({ ids: sessions.map(({ id }) => id), ...change });
  learnSessions(filed, Object.keys(change) as (keyof Filing)[]);
}

/** Undo brings a session back, but not the work that was cut off. */
async function mayStop(sessions: Session[], verb: string): Promise<boolean> {
  const atWork = sessions.filter(isAtWorkHere);
  if (atWork.length === 0) return true;
  const { askChoice } = await loadPrompts();
  const answer = await askChoice({
    title: `Stop and ${verb}?`,
    description: `${nameOf(atWork)} ${atWork.length === 1 ? 'has' : 'have'} not finished.`,
    options: [{ answer: true, label: `Stop and ${verb}`, variant: 'danger' }],
  });
  return answer ?? false;
}

export async function archiveSessions(sessions: Session[]): Promise<void> {
  if (!(await mayStop(sessions, 'archive'))) return;
  await fileSessions(sessions, { archived: true });
  const run = () => fileSessions(sessions, { archived: false });
  toast(`Archived ${nameOf(sessions)}`, { title: 'Undo', run });
}

export async function restoreSessions(deleted: { id: string; host?: string }[]): Promise<void> {
  requireConnection();
  for (const { id, host } of deleted) {
    learnSessions([await api.trash.restore({ host, trashedId: id })]);
  }
}

export const canDelete = (session: Session) =>
  session.readOnly === null && session.desktop === null && isReachable(session);

async function mayDeleteMany(sessions: Session[]): Promise<boolean | undefined> {
  const { askChoice } = await loadPrompts();
  return askChoice({
    title: `Delete ${nameOf(sessions)}?`,
    description: `Their transcripts go to the trash, which keeps them for ${LIMITS.trashDays} days.`,
    options: [{ answer: true, label: 'Delete', variant: 'danger' }],
  });
}

/** Stops at the first refusal; what was deleted until then can still be undone. */
async function moveToTrash(sessions: Session[]): Promise<void> {
  if (sessions.length > 1 && !(await mayDeleteMany(sessions))) return;
  if (!(await mayStop(sessions, 'delete'))) return;
  requireConnection();
  const deleted: Session[] = [];
  try {
    for (const session of sessions) {
      await api.sessions.remove({ id: session.id });
      forgetSession(session.id);
      deleted.push(session);
    }
  } finally {
    const undo = { title: 'Undo', run: () => restoreSessions(deleted) };
    if (deleted.length > 0) toast(`Deleted ${nameOf(deleted)}`, undo);
  }
}

/** The row of a project's conversation stands for the project. */
export async function deleteSessions(sessions: Session[]): Promise<void> {
  const plainSessions: Session[] = [];
  for (const session of sessions) {
    const { role, projectId, title } = session;
    if (role !== 'project' || !projectId) plainSessions.push(session);
    else if (!(await confirmAndDeleteProject(projectId, title))) return;
  }
  if (plainSessions.length > 0) await moveToTrash(plainSessions);
}

export async function markSessions(sessions: Session[], unread: boolean): Promise<void> {
  requireConnection();
  for (const session of sessions) {
    if (unread) keepUnread(session);
    await untilAnswered(() => api.sessions.markSeen({ id: session.id, unread }));
  }
}
