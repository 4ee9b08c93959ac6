import { useEffect } from 'react';
import { create } from 'zustand';
import { followConversation } from '../../../client/follow.ts';
import { untilAnswered } from '../../../client/retry.ts';
import type { Stretch } from '../../../contract/conversation.ts';
import {
  applyUpdate,
  type ConversationView,
  type ViewItem,
  withEarlierPage,
} from '../../../core/conversation-view.ts';
import { forgetOldest } from '../../../core/forget-oldest.ts';
import { messageOf } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { joined, withLaterStretch } from './stretch.ts';

interface Conversation {
  view?: ConversationView;
  /** `view` is kept up to date, and not left over from an earlier visit. */
  isFollowed?: boolean;
  /** Shown in place of the view's items, after a jump to somewhere before them. */
  stretch?: Stretch;
  /** Why the hub refused to show it. */
  error?: string;
}

interface Follower {
  panes: number;
  /** Absent while it is not followed. */
  stop?: AbortController;
}

/** How many conversations stay in memory after their pane closed, for an instant return. */
const KEPT_CLOSED = 12;

const useConversations = create<Record<string, Conversation | undefined>>(() => ({}));
const followers = new Map<string, Follower>();
const closed = new Set<string>();

const conversationOf = (id: string): Conversation => useConversations.getState()[id] ?? {};
export const viewOf = (id: string) => conversationOf(id).view;

function change(id: string, parts: Conversation): void {
  useConversations.setState({ [id]: { ...conversationOf(id), ...parts } });
}

/** Keeps a conversation current until the returned function is called. */
export function holdConversation(id: string): () => void {
  const follower: Follower = followers.get(id) ?? { panes: 0 };
  follower.panes++;
  if (!follower.stop) {
    follower.stop = new AbortController();
    followers.set(id, follower);
    closed.delete(id);
    followConversation(
      api,
      id,
      (update) => {
        const view = applyUpdate(viewOf(id), update);
        // A snapshot can follow a rewind, which may have taken the stretch away.
        const stretch = update.snapshot ? undefined : conversationOf(id).stretch;
        change(id, { view, stretch, isFollowed: true, error: undefined });
      },
      follower.stop.signal,
    ).catch((error: unknown) => {
      // The next holder tries again, as after a deletion is undone.
      follower.stop = undefined;
      useConversations.setState({ [id]: { error: messageOf(error) } });
    });
  }
  return () => {
    if (--follower.panes > 0) return;
    follower.stop?.abort();
    followers.delete(id);
    change(id, { isFollowed: false, stretch: undefined });
    closed.add(id);
    for (const stale of [...closed].slice(0, -KEPT_CLOSED)) {
      closed.delete(stale);
      useConversations.setState({ [stale]: undefined });
    }
  };
}

/** How long a pointer rests on a row before that means something, and how long to stay ready. */
const INTENT_MS = 30;
const READY_MS = 3000;
let intent: ReturnType<typeof setTimeout> | undefined;

/** Fetches a conversation that is about to be opened, since drawing would hold up the request. */
export function getReady(id: string): void {
  clearTimeout(intent);
  setTimeout(holdConversation(id), READY_MS);
}

/** The same once the pointer has rested; with no id, calls that off. */
export function anticipate(id: string | undefined): void {
  clearTimeout(intent);
  if (id) intent = setTimeout(() => getReady(id), INTENT_MS);
}

/** Resolves when a held conversation next changes, as it does with its snapshot or a refusal. */
export function nextUpdate(id: string): Promise<void> {
  return new Promise((resolve) => {
    const stop = useConversations.subscribe((all, before) => {
      if (all[id] === before[id]) return;
      stop();
      resolve();
    });
  });
}

/** The pane calls this once; its parts read with `useConversation`. Returns the hub's refusal. */
export function useFollowedConversation(id: string | undefined): string | undefined {
  useEffect(() => (id === undefined ? undefined : holdConversation(id)), [id]);
  return useConversations((all) => (id === undefined ? undefined : all[id]?.error));
}

/** One part of a conversation, so that streaming text redraws only what shows it. */
export function useConversation<Part>(
  id: string | undefined,
  select: (view: ConversationView) => Part,
): Part | undefined {
  return useConversations((all) => {
    const view = id === undefined ? undefined : all[id]?.view;
    return view && select(view);
  });
}

/** What the transcript shows: the live end, or a stretch before it. */
export interface Shown {
  items: ViewItem[];
  before: string | null;
  /** Absent at the live end. */
  after?: string | null;
}

const shownIn = ({ stretch, view }: Conversation = {}): Shown | undefined => stretch ?? view;

export function useShown<Part>(id: string, select: (shown: Shown) => Part): Part | undefined {
  return useConversations((all) => {
    const shown = shownIn(all[id]);
    return shown && select(shown);
  });
}

function showStretch(id: string, stretch: Stretch): void {
  const view = viewOf(id);
  const whole = view && joined(stretch, view);
  change(id, whole ? { view: whole, stretch: undefined } : { stretch });
}

export function showLiveEnd(id: string): void {
  if (conversationOf(id).stretch) change(id, { stretch: undefined });
}

/** Bounds a conversation that stays open. What is forgotten loads again, as any earlier page does. */
export function forgetBefore(id: string, itemId: string): void {
  const view = viewOf(id);
  const shorter = view && forgetOldest(view, itemId);
  if (shorter !== view) change(id, { view: shorter });
}

export async function loadEarlier(id: string): Promise<void> {
  const before = shownIn(conversationOf(id))?.before;
  if (!before) return;
  const page = await untilAnswered(() => api.conversation.page({ id, before }));
  const { view, stretch } = conversationOf(id);
  if (stretch?.before === before) change(id, { stretch: withEarlierPage(stretch, page) });
  else if (view?.before === before) change(id, { view: withEarlierPage(view, page) });
}

export async function loadLater(id: string): Promise<void> {
  const after = conversationOf(id).stretch?.after;
  if (!after) return;
  const later = await untilAnswered(() => api.conversation.later({ id, after }));
  const { stretch } = conversationOf(id);
  if (stretch?.after === after) showStretch(id, withLaterStretch(stretch, later));
}

/** Makes the transcript show the part of a held conversation that has an item, and returns that. */
export async function showItem(id: string, itemId: string, signal: AbortSignal): Promise<Shown> {
  // A snapshot that is on its way would replace what is shown now.
  while (!conversationOf(id).isFollowed) {
    await nextUpdate(id);
    signal.throwIfAborted();
  }
  const hasIt = (shown: Shown | undefined) => shown?.items.some((item) => item.id === itemId);
  if (hasIt(viewOf(id))) showLiveEnd(id);
  else if (!hasIt(conversationOf(id).stretch)) {
    const stretch = await untilAnswered(() => api.conversation.around({ id, itemId }));
    signal.throwIfAborted();
    if (hasIt(stretch)) showStretch(id, stretch);
  }
  const shown = shownIn(conversationOf(id));
  if (shown && hasIt(shown)) return shown;
  throw new Error('That message is no longer part of the conversation');
}
