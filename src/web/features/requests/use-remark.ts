import { useEffect } from 'react';
import { takeFormDraft, useFormDraft } from '../../ui/form-draft.ts';
import { toast } from '../../ui/toast.ts';
import { useSessions } from '../sessions/store.ts';
import type { FormProps, Settler } from './use-settle.ts';

const getDraftKey = (requestId: string) => `remark ${requestId}`;

const isPending = (sessionId: string, requestId: string, { byId } = useSessions.getState()) =>
  byId.get(sessionId)?.pending.some(({ id }) => id === requestId) ?? false;

function reportUnsentRemark(requestId: string): void {
  const { text } = takeFormDraft<{ text: string }>(getDraftKey(requestId));
  if (!text?.trim()) return;
  const copy = { title: 'Copy it', run: () => navigator.clipboard.writeText(text) };
  toast('The request was settled without the text that you typed for it.', copy);
}

const watchedRequestIds = new Set<string>();

/** Outlives the form, which also unmounts when the user only looks at another session. */
function watchRequest(sessionId: string, requestId: string): void {
  if (watchedRequestIds.has(requestId)) return;
  watchedRequestIds.add(requestId);
  const unsubscribe = useSessions.subscribe((sessions, previous) => {
    if (isPending(sessionId, requestId, sessions) || !isPending(sessionId, requestId, previous))
      return;
    unsubscribe();
    watchedRequestIds.delete(requestId);
    reportUnsentRemark(requestId);
  });
}

/** A deny reason or plan feedback, which stays with its request, and the action that sends it. */
export function useRemark({ sessionId, request: { id } }: FormProps, { settle }: Settler) {
  const draft = useFormDraft(getDraftKey(id), { text: '' });
  const { text } = draft.values;
  const hasText = text !== '';
  useEffect(() => {
    if (hasText) watchRequest(sessionId, id);
  }, [hasText, sessionId, id]);

  async function deny(): Promise<void> {
    // Before the call: the session's update can arrive ahead of the answer.
    draft.discard();
    if (await settle({ type: 'deny', reason: text.trim() || undefined })) return;
    draft.change({ text });
    if (!isPending(sessionId, id)) reportUnsentRemark(id);
  }

  return { text, change: (typed: string) => draft.change({ text: typed }), deny };
}
