import { ORPCError } from '@orpc/client';
import { useCallback, useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import type { RewindPreview } from '../../../contract/rewinds.ts';
import { api } from '../../hub.ts';
import { navigate } from '../../route.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { Failure } from '../../ui/Failure.tsx';
import { toast } from '../../ui/toast.ts';
import { useAnswer } from '../../ui/use-answer.ts';
import { useChange } from '../../ui/use-change.ts';
import { Segments } from '../settings/Segments.tsx';
import { noteFilesChanged } from '../workspace/version.ts';
import { Consequences } from './Consequences.tsx';
import { Quote } from './Quote.tsx';
import { recallMessage } from './recall.ts';
import { changesNothing, forcedScope, SCOPES, type Scope } from './scope.ts';

/** Just before a user's message, or just before an earlier rewind. */
export type Target = { to: string } | { undo: string };

async function rewind(
  id: string,
  target: Target,
  preview: RewindPreview,
  what: Scope,
  restorePaths: string[],
) {
  // Another session's words must not come back as the user's draft.
  const message = what === 'files' || preview.message?.from ? null : preview.message;
  const putInComposer = message && (await recallMessage(id, message));
  const hash = what === 'conversation' ? undefined : preview.hash;
  const input = { id, ...target, what, hash, restorePaths, rewindId: crypto.randomUUID() };
  const done = await untilAnswered(() => api.rewinds.apply(input)).finally(noteFilesChanged);
  putInComposer?.(id);
  toast(done.summary, { title: 'Undo', run: () => showRewind(id, { undo: done.id }) });
}

interface Props {
  id: string;
  target: Target;
  /** What an undo undoes. */
  noun: 'rewind' | 'revert';
  close: Close<Scope>;
}

function RewindDialog({ id, target, noun, close }: Props) {
  // A new round drops the old preview at once, so that it cannot be confirmed again.
  const [round, setRound] = useState({ id, ...target });
  const reading = useAnswer(useCallback(() => api.rewinds.preview(round), [round]));
  const preview = reading.value;
  const [chosen, choose] = useState<Scope>('both');
  const scope = (preview && forcedScope(preview)) ?? chosen;
  // A selection holds only for the preview that it was made in.
  const [selected, setSelected] = useState({ preview, paths: [] as string[] });
  const restorePaths = selected.preview === preview ? selected.paths : [];
  const selection = {
    restorePaths,
    onChange: (paths: string[]) => setSelected({ preview, paths }),
  };
  const { change, isBusy, error } = useChange();
  const isUndo = 'undo' in target;

  async function apply(shown: RewindPreview): Promise<void> {
    try {
      await rewind(id, target, shown, scope, restorePaths);
      close(scope);
    } catch (refusal) {
      if (refusal instanceof ORPCError && refusal.code === 'CONFLICT') setRound({ ...round });
      throw refusal;
    }
  }

  const footer = (
    <>
      <Button variant="ghost" disabled={isBusy} onClick={() => close()}>
        Cancel
      </Button>
      {reading.error === undefined ? (
        <Button
          variant="primary"
          aria-busy={isBusy}
          disabled={!preview || changesNothing(preview, scope, restorePaths)}
          onClick={() => preview && change(() => apply(preview))}
        >
          {isBusy ? 'Rewinding…' : isUndo ? `Undo ${noun}` : 'Rewind'}
        </Button>
      ) : (
        <Button onClick={() => setRound({ ...round })}>Try again</Button>
      )}
    </>
  );
  return (
    <Dialog
      title={isUndo ? `Undo the ${noun}` : 'Rewind to before this message'}
      description="What this replaces is kept, so it can be undone."
      footer={footer}
      onClose={close}
    >
      <div className="flex flex-col gap-3.5">
        <Failure>{reading.error ?? error}</Failure>
        {!preview && reading.error === undefined && (
          <output className="text-muted">Working out what would change…</output>
        )}
        {preview?.message && <Quote text={preview.message.text} />}
        {preview && !forcedScope(preview) && (
          <Segments label="What goes back" options={SCOPES} value={chosen} onChange={choose} />
        )}
        {preview && (
          <Consequences
            preview={preview}
            scope={scope}
            stopsWork={preview.stopsWork}
            selection={selection}
          />
        )}
      </div>
    </Dialog>
  );
}

export async function showRewind(
  sessionId: string,
  target: Target,
  noun: Props['noun'] = 'rewind',
): Promise<void> {
  const done = await showDialog<Scope>((close) => (
    <RewindDialog id={sessionId} target={target} noun={noun} close={close} />
  ));
  // This sends the keyboard to the composer, and drops an address of an item that may be gone.
  if (done && done !== 'files') navigate({ sessionId }, { replace: true });
}
