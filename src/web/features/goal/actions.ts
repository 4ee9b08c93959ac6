import type { Session } from '../../../contract/sessions.ts';
import { capReached, isOpen } from '../../../core/goal/rules.ts';
import { api, requireConnection } from '../../hub.ts';
import type { Action } from '../../ui/action.ts';
import { withTrust } from '../folders/trust.ts';
import { isOwner } from '../sign-in/role.ts';
import { loadDialogs, setGoal } from './load.ts';

async function resume(session: Session): Promise<unknown> {
  const { id, host, goal } = session;
  if (goal && capReached(goal, Date.now())) return (await loadDialogs()).askForCaps(session, goal);
  return withTrust(() => api.goals.resume({ id }), host);
}

/** Nothing unless the goal is open and this device is an owner. */
export function getCheckAction(session: Session): (Action & { label: string }) | undefined {
  const { goal, readOnly } = session;
  if (!goal || !isOpen(goal) || readOnly !== null || !isOwner()) return undefined;
  return {
    id: 'goal.check',
    label: goal.check ? 'Edit check…' : 'Add a check…',
    title: goal.check ? "Edit the goal's check…" : 'Add a check to the goal…',
    run: async () => (await loadDialogs()).askForCheck(session, goal),
  };
}

/** What can be done with a session's goal as it stands. `label` is for a button beside it. */
export function goalActions(session: Session): (Action & { label: string })[] {
  const { id, goal, readOnly } = session;
  const action = (label: string, run: () => unknown) => ({
    id: `goal.${label}`,
    label,
    title: `${label} the goal`,
    forRemote: true,
    run() {
      requireConnection();
      return run();
    },
  });
  if (readOnly !== null) return [];
  if (!isOpen(goal)) return [action(goal ? 'New goal…' : 'Set a goal…', () => setGoal(session))];
  return [
    goal?.status === 'active'
      ? action('Pause', () => api.goals.pause({ id }))
      : action('Resume', () => resume(session)),
    action('Clear', () => api.goals.clear({ id })),
  ];
}
