import { useCallback, useRef, useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import type { Session } from '../../../contract/sessions.ts';
import type { ViewItem } from '../../../core/conversation-view.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { useChange } from '../../ui/use-change.ts';
import { viewOf } from '../conversation/store.ts';
import { forkWith } from '../sessions/actions.ts';
import { Quote } from './Quote.tsx';
import { recallMessage } from './recall.ts';

interface Props {
  session: Session;
  item: ViewItem;
  close: Close;
}

function ForkDialog({ session, item, close }: Props) {
  const { id, host, cwd } = session;
  const offer = useAnswer(useCallback(() => api.worktrees.offer({ host, cwd }), [host, cwd]));
  const problem = offer.value?.problem ?? offer.error;
  const [worktree, setWorktree] = useState(false);
  const { change, isBusy, error } = useChange();
  const forkButton = useRef<HTMLButtonElement>(null);
  const isPrompt = item.kind === 'user';
  const isUsers = isPrompt && !item.from;

  async function fork(): Promise<void> {
    const putInComposer = isUsers ? await recallMessage(id, item) : undefined;
    const point = isPrompt ? { before: item.id } : { at: item.id };
    const forkId = await forkWith(session, { ...point, worktree });
    putInComposer?.(forkId);
    close();
  }

  const description = isPrompt
    ? `A new session with all that came before this message${isUsers ? ', which goes into its composer' : ''}.`
    : 'A new session with everything up to and including this answer.';
  const footer = (
    <>
      <Button variant="ghost" disabled={isBusy} onClick={() => close()}>
        Cancel
      </Button>
      <Button ref={forkButton} variant="primary" aria-busy={isBusy} onClick={() => change(fork)}>
        {isBusy ? 'Forking…' : 'Fork'}
      </Button>
    </>
  );
  return (
    <Dialog
      title="Fork from here"
      description={`${description} This session stays as it is.`}
      size="sm"
      initialFocus={forkButton}
      footer={footer}
      onClose={close}
    >
      <div className="flex flex-col gap-3">
        <Quote text={item.text} />
        <label className="grid grid-cols-[auto_1fr] items-center gap-x-2.5 py-1">
          <input
            type="checkbox"
            className="size-4 accent-ink"
            checked={worktree && problem === undefined}
            disabled={problem !== undefined}
            onChange={({ target }) => setWorktree(target.checked)}
          />
          In a new worktree, with the files as they were then
          <span className="col-start-2 text-xs text-muted wrap-anywhere">
            {problem ?? 'Otherwise both sessions share this folder as it is now.'}
          </span>
        </label>
        <Failure>{error}</Failure>
      </div>
    </Dialog>
  );
}

export async function showFork(sessionId: string, item: ViewItem): Promise<void> {
  const session =
    viewOf(sessionId)?.session ?? (await untilAnswered(() => api.sessions.get({ id: sessionId })));
  await showDialog((close) => <ForkDialog session={session} item={item} close={close} />);
}
