import { ChevronDown, ChevronUp } from 'lucide-react';
import { useState } from 'react';
import type { Scope } from '../../../contract/changes.ts';
import type { Session } from '../../../contract/sessions.ts';
import { plural } from '../../../core/format.ts';
import { useConnection } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { postMessage } from '../composer/sending.ts';
import { useCommands } from '../palette/commands.ts';
import { CommentBox, discard } from './CommentBox.tsx';
import { edit, isWritten, removeComment, useComments, useCommentsWhere } from './comments.ts';
import { relocateComments } from './relocate.ts';
import { type Comment, inReadingOrder, reviewMessage } from './review.ts';

const RELOCATE_TIMEOUT_MS = 10_000;

async function send(session: Session, scope: Scope, comments: Comment[]): Promise<void> {
  if (session.readOnly) throw new Error(session.readOnly);
  // Without an answer from the host the message still goes to the outbox, and says so.
  const outdated = comments.map((comment) => ({ ...comment, isOutdated: true }));
  const relocated =
    useConnection.getState().state === 'lost'
      ? outdated
      : await Promise.race([
          relocateComments(session.id, scope, comments).catch(() => outdated),
          new Promise<Comment[]>((resolve) => setTimeout(resolve, RELOCATE_TIMEOUT_MS, outdated)),
        ]);
  // Meanwhile a comment can have been edited, deleted, or sent by a second click or another tab.
  const { byId } = useComments.getState();
  const unsent = relocated.flatMap((comment) => {
    const current = byId[comment.id];
    return current && isWritten(current) ? { ...comment, text: current.text } : [];
  });
  if (unsent.length === 0) return;
  // The outbox has stored the message by the time that the comments go.
  postMessage(session, reviewMessage(unsent));
  for (const comment of unsent) removeComment(comment);
  edit(undefined);
}

/** Every unsent comment, also those whose lines have changed or are not in this scope. */
export function ReviewBar({ session, scope }: { session: Session; scope: Scope }) {
  const [isOpen, setOpen] = useState(false);
  const all = useCommentsWhere((comment) => comment.sessionId === session.id);
  const written = all.filter(isWritten);
  const run = () => send(session, scope, written);
  useCommands(
    written.length > 0
      ? [{ id: 'changes.send', title: 'Send comments', group: 'Changes', forRemote: true, run }]
      : [],
  );
  // Also for an empty one, or the bar would come up over it with the first letter.
  if (all.length === 0) return null;

  const Chevron = isOpen ? ChevronDown : ChevronUp;
  return (
    <div className="flex max-h-1/2 shrink-0 flex-col border-t border-line bg-panel">
      {isOpen && (
        <ul aria-label="Comments" className="flex flex-col gap-2 overflow-y-auto p-2 pb-0">
          {inReadingOrder(all).map((comment) => (
            <li key={comment.id}>
              <CommentBox comment={comment} isInDiff={false} />
            </li>
          ))}
        </ul>
      )}
      <div className="flex items-center gap-1 p-1.5">
        <Button variant="ghost" size="sm" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {plural(written.length, 'comment')}
          <Chevron aria-hidden size={13} />
        </Button>
        <Button
          variant="ghost"
          size="sm"
          className="ml-auto"
          onClick={() => discard(all, `Discarded ${plural(written.length, 'comment')}`)}
        >
          Discard
        </Button>
        <Button variant="primary" size="sm" disabled={!written[0]} onClick={() => attempt(run)}>
          Send comments
        </Button>
      </div>
    </div>
  );
}
