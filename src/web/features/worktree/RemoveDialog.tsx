import { useState } from 'react';
import { LIMITS } from '../../../contract/limits.ts';
import type { Session } from '../../../contract/sessions.ts';
import type { Worktree } from '../../../contract/worktrees.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { Failure } from '../../ui/Failure.tsx';
import { toast } from '../../ui/toast.ts';
import { useChange } from '../../ui/use-change.ts';
import { withTrust } from '../folders/trust.ts';
import { isAtWorkHere } from '../sessions/actions.ts';
import { noteFilesChanged } from '../workspace/version.ts';
import { presentWorktree, REMOVED } from './standing.ts';

interface Props {
  session: Session;
  worktree: Worktree;
  close: Close;
}

function KeptDialog({ worktree, close }: Props) {
  return (
    <Dialog
      title="This worktree is kept"
      description="Removing it now could lose work."
      size="sm"
      footer={<Button onClick={() => close()}>OK</Button>}
      onClose={close}
    >
      <ul className="list-disc pl-5 wrap-anywhere">
        {worktree.keptBecause.map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ul>
    </Dialog>
  );
}

function RemoveDialog({ session, worktree: { ignoredFiles, ignoredHash }, close }: Props) {
  const { change, isBusy, error } = useChange();
  const [discardIgnored, setDiscardIgnored] = useState(false);

  async function remove(): Promise<void> {
    const input = { id: session.id, discardIgnored, ignoredHash };
    await withTrust(() => api.worktrees.remove(input), session.host).finally(noteFilesChanged);
    toast(REMOVED);
    close();
  }

  const label = discardIgnored ? 'Delete them and remove' : 'Remove';
  const footer = (
    <>
      <Button variant="ghost" disabled={isBusy} onClick={() => close()}>
        Cancel
      </Button>
      <Button variant="danger" aria-busy={isBusy} onClick={() => change(remove)}>
        {isBusy ? 'Removing…' : label}
      </Button>
    </>
  );
  return (
    <Dialog
      title="Remove this worktree?"
      description="This ends the session and deletes the worktree's directory. The conversation stays."
      size="sm"
      footer={footer}
      onClose={close}
    >
      <div className="flex flex-col gap-2">
        {isAtWorkHere(session) && <p className="text-danger">Claude is still working in it.</p>}
        <p>All of its work is merged or pushed.</p>
        {ignoredFiles.length > 0 && (
          <>
            <p>
              {discardIgnored
                ? 'These ignored files will be gone for good, except those that hold a repository:'
                : `These ignored files come back with the worktree. They are kept in the project's .git directory until the session has been in the trash for ${LIMITS.trashDays} days:`}
            </p>
            <ul aria-label="Ignored files" className="font-mono text-xs leading-5 wrap-anywhere">
              {ignoredFiles.map((path) => (
                <li key={path}>{path}</li>
              ))}
            </ul>
            <label className="flex items-center gap-2.5 py-1">
              <input
                type="checkbox"
                className="size-4 accent-ink"
                checked={discardIgnored}
                disabled={isBusy}
                onChange={({ target }) => setDiscardIgnored(target.checked)}
              />
              Delete them instead
            </label>
          </>
        )}
        <Failure>{error}</Failure>
      </div>
    </Dialog>
  );
}

export async function showRemove(session: Session): Promise<void> {
  const worktree = await presentWorktree(session.id);
  const Shown = worktree.keptBecause.length > 0 ? KeptDialog : RemoveDialog;
  await showDialog((close) => <Shown session={session} worktree={worktree} close={close} />);
}
