import { useMemo } from 'react';
import type { Session } from '../../../contract/sessions.ts';
import { navigate, useRoute } from '../../route.ts';
import { toast } from '../../ui/toast.ts';
import { unreachableHosts, useHubStatus } from '../connection/status.ts';
import { useSessions } from './store.ts';

export const needsYou = ({ state }: Session) => state === 'needs-you';

/** How many sessions are known to need you now. */
export function useWaitingCount(): number {
  const placed = useSessions((list) => (list.status === 'current' ? list.placed : undefined));
  const status = useHubStatus();
  return useMemo(() => {
    const cutOff = unreachableHosts(status);
    return placed?.filter((one) => needsYou(one) && !cutOff.includes(one.host)).length ?? 0;
  }, [placed, status]);
}

/** Goes round them, from the one whose turn is the oldest. */
export function goToNextWaiting(): void {
  const waiting = useSessions.getState().placed.filter(needsYou).reverse();
  const open = waiting.findIndex(({ id }) => id === useRoute.getState().sessionId);
  const next = waiting[(open + 1) % waiting.length];
  if (next) navigate({ sessionId: next.id });
  else toast('No session needs you');
}
