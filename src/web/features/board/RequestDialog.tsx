import { useEffect } from 'react';
import { Dialog } from '../../ui/Dialog.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { OldestRequest } from '../requests/Requests.tsx';
import { useSession } from '../sessions/store.ts';

function RequestDialog({ id, close }: { id: string; close: Close }) {
  const session = useSession(id);
  const isSettled = !session?.pending.length;
  useEffect(() => {
    if (isSettled) close();
  }, [isSettled, close]);
  if (!session) return null;
  return (
    <Dialog title={session.title} description={session.cwd} onClose={close}>
      <OldestRequest sessionId={id} pending={session.pending} />
    </Dialog>
  );
}

/** The same forms as above the composer, until none is left. */
export const showRequests = (id: string) =>
  showDialog((close) => <RequestDialog id={id} close={close} />);
