import type { Hub } from '../hub.ts';
import type { Intercepted } from './caller.ts';

async function isInLimitedTurn(hub: Hub, id: string): Promise<boolean> {
  // Whether a session is limited depends on its row and its ancestors'.
  if (!hub.sessions.get(id)) await hub.hosts.untilListed();
  if (!hub.limitedTurns.isLimited(id, null)) return false;
  const { client, input } = await hub.route({ id });
  // A draining host of the previous release lacks the procedure.
  const messageId = await client.agents.messageId(input).catch(() => null);
  return hub.limitedTurns.isLimited(id, messageId);
}

/**
 * An interceptor, ahead of the guards. The CLI has the install's token, but in a turn that acts for
 * a remote device it gets that device's role.
 */
export function applyTurnRole(hub: Hub) {
  return async <Call extends Intercepted, Result>({
    next,
    ...call
  }: Call & { next: (call?: Call) => Promise<Result> }): Promise<Result> => {
    const { caller, fromSession } = call.context;
    if (fromSession === undefined || !(await isInLimitedTurn(hub, fromSession))) return next();
    const context = { ...call.context, caller: { ...caller, role: 'remote' } };
    return next({ ...call, context } as unknown as Call);
  };
}
