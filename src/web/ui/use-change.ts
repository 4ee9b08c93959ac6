import { useState } from 'react';
import { messageOf } from '../../core/format.ts';
import { requireConnection } from '../hub.ts';

/** Runs one change at a time, and keeps the reason if it is refused. */
export function useChange() {
  const [outcome, setOutcome] = useState<{ isBusy?: boolean; error?: string }>({});

  async function run(call: () => Promise<unknown>): Promise<void> {
    if (outcome.isBusy) return;
    setOutcome({ isBusy: true });
    try {
      requireConnection();
      await call();
      setOutcome({});
    } catch (error) {
      setOutcome({ error: messageOf(error) });
    }
  }

  return { ...outcome, change: (call: () => Promise<unknown>) => void run(call) };
}
