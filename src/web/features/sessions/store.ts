import { create } from 'zustand';
import { useShallow } from 'zustand/shallow';
import { followSessions } from '../../../client/follow.ts';
import type { HistoryProgress, Session, SessionsUpdate } from '../../../contract/sessions.ts';
import type { ConversationView } from '../../../core/conversation-view.ts';
import { messageOf } from '../../../core/format.ts';
import { SessionMirror } from '../../../core/session-mirror.ts';
import { api, useConnection } from '../../hub.ts';
import { useConversation } from '../conversation/store.ts';
import { applySessions, NO_SESSIONS, type SessionList } from './list.ts';
import { inGrowingSteps } from './listing.ts';

interface Sessions extends SessionList {
  /** `stale` lasts from a lost connection until the list begins to arrive again. */
  status: 'loading' | 'current' | 'stale';
  /** The page has every session that the hub knows. */
  isComplete: boolean;
  history: HistoryProgress;
  /** Counts the changes made from this page, which a list that holds still must show at once. */
  edits: number;
  /** Why the hub refused to list them. */
  error?: string;
}

export const useSessions = create<Sessions>(() => ({
  ...NO_SESSIONS,
  status: 'loading',
  isComplete: false,
  history: { listed: false, indexed: 0 },
  edits: 0,
}));

const mirror = new SessionMirror();

function takeUpdate(update: SessionsUpdate): void {
  useSessions.setState((list) => {
    const gone = mirror.gone(update, () => list.byId.keys());
    const { listed, indexed } = update.history;
    const isSameProgress = listed === list.history.listed && indexed === list.history.indexed;
    return {
      ...applySessions(list, update.sessions, gone),
      status: 'current',
      isComplete: update.complete || (list.isComplete && !update.reset),
      history: isSameProgress ? list.history : update.history,
    };
  });
}

const onUpdate = inGrowingSteps(() => useSessions.getState().byId, takeUpdate);
followSessions(api, onUpdate, new AbortController().signal).catch((error: unknown) =>
  useSessions.setState({ status: 'stale', error: messageOf(error) }),
);

useConnection.subscribe(({ state }) => {
  if (state === 'lost') useSessions.setState({ status: 'stale' });
});

/** A part of a session, compared shallowly. The whole changes several times in every turn. */
export function useSessionPart<Part>(
  id: string | undefined,
  select: (session: Session) => Part,
): Part | undefined {
  const listed = useSessions(
    useShallow(({ byId }: Sessions) => {
      const session = byId.get(id ?? '');
      return session && select(session);
    }),
  );
  const isListed = useSessions(({ byId }) => byId.has(id ?? ''));
  const followed = useConversation(
    isListed ? undefined : id,
    useShallow((view: ConversationView) => select(view.session)),
  );
  return isListed ? listed : followed;
}

export const useSession = (id: string | undefined) => useSessionPart(id, (session) => session);

export const hostOf = (id: string) => useSessions.getState().byId.get(id)?.host;

/** Those of `ids` that still exist, as they are now. */
export function sessionsOf(ids: Iterable<string>): Session[] {
  const { byId } = useSessions.getState();
  return [...ids].flatMap((id) => byId.get(id) ?? []);
}

function edit(sessions: Session[], gone?: string[]): void {
  useSessions.setState((list) => ({
    ...applySessions(list, sessions, gone),
    edits: list.edits + 1,
  }));
}

/** Takes in a command's answer ahead of the list. Of a known session, only `fields` are taken. */
export function learnSessions(sessions: Session[], fields: (keyof Session)[] = []): void {
  const { byId } = useSessions.getState();
  const learnt = sessions.map((session) => ({
    ...(byId.get(session.id) ?? session),
    ...Object.fromEntries(fields.map((field) => [field, session[field]])),
  }));
  edit(learnt);
}

export const forgetSession = (id: string) => edit([], [id]);
