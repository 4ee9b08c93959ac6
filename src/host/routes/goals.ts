import { randomUUID } from 'node:crypto';
import type { Goal } from '../../contract/goals.ts';
import { LIMITS } from '../../contract/limits.ts';
import { notFound } from '../../node/errors.ts';
import * as commands from '../goals/commands.ts';
import { lastRounds } from '../goals/record.ts';
import type { Host } from '../host.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { onSession, os } from './implementer.ts';

export function goalRoutes(host: Host) {
  const { returningSession, returningDone } = onSession(host);
  const returningGoal =
    <Input extends { id: string }>(act: (session: SessionRunner, input: Input) => unknown) =>
    async (call: { input: Input }): Promise<Goal> => {
      const { goal } = await returningSession(act)(call);
      if (!goal) throw notFound('This session has no goal.');
      return goal;
    };

  return {
    goals: {
      set: os.goals.set.handler(
        returningGoal(async (session, input) => {
          const { commandId = randomUUID(), text = '', attachmentIds } = input;
          await host.worktrees.recreate(session);
          await commands.submit(session, { id: commandId, text, attachmentIds }, input);
        }),
      ),
      setCheck: os.goals.setCheck.handler(
        returningGoal((session, { check, goalId }) =>
          commands.setCheck(session, check ?? undefined, goalId),
        ),
      ),
      clear: os.goals.clear.handler(returningGoal(commands.clear)),
      pause: os.goals.pause.handler(returningGoal(commands.pause)),
      resume: os.goals.resume.handler(
        returningGoal((session, caps) => commands.resume(session, caps)),
      ),
      rounds: os.goals.rounds.handler(({ input }) => {
        const { record, conversation } = host.sessions.get(input.id);
        if (!record.goal) return [];
        return lastRounds(conversation.journal, record.goal, LIMITS.goalRoundsShown);
      }),
      cancelContinue: os.goals.cancelContinue.handler(returningDone(commands.cancelContinue)),
    },
  };
}
