import { useEffect, useEffectEvent, useState } from 'react';
import { useAnswer } from '../../ui/use-answer.ts';

/** A read is renewed this often at most, however quickly its cause changes. */
const PAUSE_MS = 500;

/** `useAnswer`, asked again when `cause` changes. The last value stays until the next is there. */
export function useRenewedAnswer<Value>(ask: () => Promise<Value>, cause: unknown) {
  const { value, error, reload } = useAnswer(ask);
  const [last, setLast] = useState(value);
  if (value !== undefined && value !== last) setLast(value);

  const [answered, setAnswered] = useState(cause);
  const isBehind = answered !== cause;
  const renew = useEffectEvent(() => {
    setAnswered(cause);
    reload();
  });
  useEffect(() => {
    if (!isBehind) return undefined;
    const timer = setTimeout(renew, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [isBehind, answered]);

  return { value: error === undefined ? (value ?? last) : undefined, error, reload };
}
