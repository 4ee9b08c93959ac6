import { useEffect, useState } from 'react';
import { LIMITS } from '../../../contract/limits.ts';
import { messageOf } from '../../../core/format.ts';
import { api } from '../../hub.ts';

const RENEWAL_INTERVAL_MS = (LIMITS.editLeaseSeconds * 1000) / 6;

/** Keeps a queued message from running while the caller is mounted. Returns the error, if it cannot. */
export function useEditLease(sessionId: string, messageId: string): string | undefined {
  const [error, setError] = useState<string>();
  useEffect(() => {
    const setEditing = (isEditing: boolean) =>
      api.messages.setEditing({ id: sessionId, messageId, isEditing }).then(
        () => setError(undefined),
        (cause: unknown) => setError(messageOf(cause)),
      );
    let renewal = setEditing(true);
    const timer = setInterval(() => {
      renewal = setEditing(true);
    }, RENEWAL_INTERVAL_MS);
    // Waits for the last renewal, which could otherwise overtake it. If it fails, the lease expires.
    const release = () => void renewal.then(() => setEditing(false));
    window.addEventListener('pagehide', release);
    return () => {
      window.removeEventListener('pagehide', release);
      clearInterval(timer);
      release();
    };
  }, [sessionId, messageId]);
  return error;
}
