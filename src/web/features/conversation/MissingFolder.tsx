import { FolderX } from 'lucide-react';
import { useCallback } from 'react';
import type { Session } from '../../../contract/sessions.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { changeDraft, useDraft } from '../composer/drafts.ts';
import { openRelocate } from '../folders/dialogs.ts';
import { findSessionFolderError } from '../folders/problem.ts';
import { forkElsewhere } from '../sessions/actions.ts';

export function MissingFolder({ session }: { session: Session }) {
  const { id, host, cwd, project } = session;
  // The directory can be renamed while the session is open; a refused message is the first sign.
  const wasRefused = useDraft(id).problem !== undefined;
  const ask = useCallback(
    () => findSessionFolderError({ id, host, cwd, project }, wasRefused),
    [id, host, cwd, project, wasRefused],
  );
  const { value: error } = useAnswer(ask);
  if (!error) return null;

  const { message, missingDirectory } = error;
  async function relocate(directory: string): Promise<void> {
    if (await openRelocate(host, directory)) changeDraft(id, { problem: undefined });
  }
  const buttons = (
    <>
      {missingDirectory && (
        <Button size="sm" onClick={() => attempt(() => relocate(missingDirectory))}>
          It was renamed…
        </Button>
      )}
      <Button size="sm" onClick={() => attempt(() => forkElsewhere(session))}>
        Go on in another folder…
      </Button>
    </>
  );
  return (
    <Notice tone="plain" icon={FolderX} title="This session needs a folder" button={buttons}>
      {message} A fork can go on in another.
    </Notice>
  );
}
