import { untilAnswered } from '../../../client/retry.ts';
import type { Session } from '../../../contract/sessions.ts';
import { oneLine } from '../../../core/format.ts';
import { changePane, close, paneOf } from '../../../core/layout/layout.ts';
import { describeNextWakeup, formatTimerCount } from '../../../core/timers.ts';
import { api, requireConnection } from '../../hub.ts';
import { navigate } from '../../route.ts';
import { loadPrompts } from '../../ui/on-demand.ts';
import { toast } from '../../ui/toast.ts';
import { moveDraft } from '../composer/drafts.ts';
import { pickFolder } from '../folders/dialogs.ts';
import { findSessionFolderError } from '../folders/problem.ts';
import { withTrust } from '../folders/trust.ts';
import { goTo } from '../layout/store.ts';
import { folderOf } from '../new-session/draft.ts';
import { learnSessions } from './store.ts';

/** It needs you with no turn of its own, because its children have reached their spend cap. */
export const isAtSpendCap = ({ state, family }: Session) =>
  state === 'needs-you' && family !== undefined && family.ownState !== state;

export const hasTurn = (session: Session) =>
  session.state === 'working' || (session.state === 'needs-you' && !isAtSpendCap(session));

/** It has work that ending it from here would cut off. */
export const isAtWorkHere = (session: Session) =>
  session.readOnly === null && ['working', 'needs-you', 'background'].includes(session.state);

type SessionChange = Partial<Pick<Session, 'title' | 'model' | 'effort' | 'mode' | 'extraDirs'>>;

export async function updateSession(
  { id, host }: Pick<Session, 'id' | 'host'>,
  change: SessionChange,
): Promise<void> {
  requireConnection();
  const updated = await withTrust(() => api.sessions.update({ id, ...change }), host);
  learnSessions([updated], Object.keys(change) as (keyof SessionChange)[]);
}

export async function renameSession(session: Session): Promise<void> {
  const isProject = session.role === 'project';
  const { askText } = await loadPrompts();
  await askText({
    title: isProject ? 'Rename project' : 'Rename session',
    label: isProject ? 'Name' : 'Title',
    initial: session.title,
    submitLabel: 'Rename',
    submit: (title) => updateSession(session, { title }),
  });
}

type ForkOptions = Omit<Parameters<typeof api.sessions.fork>[0], 'id' | 'commandId'>;

/** Shows the fork, and resolves with its id. */
export async function forkWith({ id, host }: Session, options?: ForkOptions): Promise<string> {
  requireConnection();
  const input = { id, commandId: crypto.randomUUID(), ...options };
  const fork = await withTrust(() => untilAnswered(() => api.sessions.fork(input)), host);
  learnSessions([fork]);
  navigate({ sessionId: fork.id, arrival: 'forked' });
  return fork.id;
}

/** For a session whose folder is gone. */
export async function forkElsewhere(session: Session): Promise<void> {
  const label = 'Go on in another folder';
  const cwd = await pickFolder({ label, host: session.host, start: undefined });
  if (cwd) moveDraft(session.id, await forkWith(session, { cwd }));
}

export async function forkSession(session: Session): Promise<void> {
  requireConnection();
  const error = await findSessionFolderError(session);
  if (error) {
    toast(`${error.message} Choose another for the fork.`);
    return forkElsewhere(session);
  }
  const forkId = await forkWith(session);
  // What could not be sent to the original is meant for the fork.
  if (session.readOnly !== null) moveDraft(session.id, forkId);
}

export async function stopTurn({ id }: Pick<Session, 'id'>): Promise<void> {
  requireConnection();
  // The turn can end before this arrives, as it does for the second click of a double click.
  await api.sessions.interrupt({ id, keepBackground: true });
}

/** Between turns, stops background tasks and timers. */
export async function stopBackgroundWork({ id }: Pick<Session, 'id'>): Promise<void> {
  requireConnection();
  await api.sessions.interrupt({ id });
}

async function endSession({ id }: Session): Promise<void> {
  requireConnection();
  await api.sessions.end({ id });
  toast('Session ended. A new message resumes it.');
}

/** Asks first if a timer is pending, since nothing in the conversation looks unfinished then. */
export async function confirmAndEndSession(session: Session): Promise<void> {
  const { timers } = session;
  if (timers) {
    const { askChoice } = await loadPrompts();
    const answer = await askChoice({
      title: 'End this session?',
      description: `It has ${formatTimerCount(timers)}. ${describeNextWakeup(timers)}. No timer fires while the session is ended.`,
      options: [{ answer: 'end', label: 'End session', variant: 'danger' }],
    });
    if (!answer) return;
  }
  await endSession(session);
}

export async function closePane(paneId: string, session: Session | undefined): Promise<void> {
  if (session && isAtWorkHere(session)) {
    const { askChoice } = await loadPrompts();
    const answer = await askChoice({
      title: 'Stop this session?',
      description: `“${oneLine(session.title, 80)}” has not finished. It can go on without this pane.`,
      options: [
        { answer: 'stop', label: 'Stop and close', variant: 'danger' },
        { answer: 'keep', label: 'Keep running', variant: 'primary' },
      ],
    });
    if (!answer) return;
    // Not an interrupt, after which queued messages and background work would go on unseen.
    if (answer === 'stop') await endSession(session);
  }
  // The last conversation turns to a new session, in the same folder.
  goTo((layout) =>
    close(changePane(layout, paneId, { folder: folderOf(paneOf(layout, paneId)) }), paneId),
  );
}
