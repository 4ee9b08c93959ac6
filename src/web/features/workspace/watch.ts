import { useEffect } from 'react';
import { create } from 'zustand';
import { follow } from '../../../client/follow.ts';
import { LIMITS } from '../../../contract/limits.ts';
import type { Session } from '../../../contract/sessions.ts';
import { api } from '../../hub.ts';
import { isDormant } from '../sessions/abilities.ts';
import { useFilesVersion } from './version.ts';

const useEventCounts = create<Record<string, number | undefined>>(() => ({}));
const subscriptions = new Map<string, { userCount: number; controller: AbortController }>();

/** All users of `key` share one stream. Returns a function that unsubscribes. */
function subscribe(key: string, id: string, headOnly: boolean): () => void {
  const subscription = subscriptions.get(key) ?? {
    userCount: 0,
    controller: new AbortController(),
  };
  subscriptions.set(key, subscription);
  if (subscription.userCount++ === 0) {
    const { signal } = subscription.controller;
    const countEvent = () => {
      if (!headOnly) useEventCounts.setState((counts) => ({ [id]: (counts[id] ?? 0) + 1 }));
    };
    const followEvents = () => {
      if (signal.aborted) return;
      // The host refuses while the directory is gone, as a removed worktree is until it is recreated.
      follow(() => api.changes.watch({ id, headOnly }, { signal }), countEvent, signal).catch(
        () => {
          if (signal.aborted) return;
          countEvent();
          setTimeout(followEvents, LIMITS.workspacePollSeconds * 1000);
        },
      );
    };
    followEvents();
  }
  return () => {
    if (--subscription.userCount > 0) return;
    subscription.controller.abort();
    subscriptions.delete(key);
  };
}

function useWatch(session: Session | undefined, headOnly: boolean): void {
  const id = session && !isDormant(session) ? session.id : undefined;
  // A turn can recreate a removed worktree or run `git init`, so the watches are set anew after it.
  const key = `${id} ${headOnly} ${session?.cwd} ${session?.state === 'working'}`;
  useEffect(() => (id ? subscribe(key, id, headOnly) : undefined), [key, id, headOnly]);
}

/** Makes the host update `session.branch` when a terminal switches the branch. */
export const useBranchWatch = (session: Session | undefined) => useWatch(session, true);

/** Like `useFilesVersion`, but also changes when a terminal or an editor changes files, HEAD or the index. */
export function useWorkspaceVersion(session: Session): string {
  useWatch(session, false);
  const eventCount = useEventCounts((counts) => counts[session.id] ?? 0);
  return `${String(useFilesVersion(session.id))} ${eventCount}`;
}
