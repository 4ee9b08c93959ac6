import { implement } from '@orpc/server';
import { DONE } from '../../contract/fields.ts';
import { hostContract } from '../../contract/host-contract.ts';
import type { Host } from '../host.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';

export const os = implement(hostContract);
/** For the session list, which is long, and whose rows the hub checks as they arrive. */
export const unchecked = os.$config({ disableOutputValidation: true });

type Act<Input> = (session: SessionRunner, input: Input) => unknown;

/** Handlers that do something to the session that their input names. */
export function onSession({ sessions }: Host) {
  const returningSession =
    <Input extends { id: string }>(act: Act<Input>) =>
    async ({ input }: { input: Input }) => {
      const session = sessions.get(input.id);
      await act(session, input);
      return session.view();
    };
  const returningDone =
    <Input extends { id: string }>(act: Act<Input>) =>
    async ({ input }: { input: Input }) => {
      await act(sessions.get(input.id), input);
      return DONE;
    };

  return { returningSession, returningDone };
}
