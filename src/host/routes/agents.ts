import { mkdir } from 'node:fs/promises';
import { DONE } from '../../contract/fields.ts';
import { paths } from '../../node/paths.ts';
import type { Host } from '../host.ts';
import { os } from './implementer.ts';

export function agentRoutes({ hubCalls, sessions }: Host) {
  return {
    agents: {
      calls: os.agents.calls.handler(({ input, signal }) => hubCalls.watch(signal, input.dialled)),
      hops: os.agents.hops.handler(({ input }) => sessions.get(input.id).record.hops ?? 0),
      messageId: os.agents.messageId.handler(
        ({ input }) => sessions.get(input.id).record.messageId ?? null,
      ),
      desk: os.agents.desk.handler(async () => {
        await mkdir(paths.desk, { recursive: true });
        return { cwd: paths.desk };
      }),
      answer: os.agents.answer.handler(({ input: { callId, dialled, ...answer } }) => {
        hubCalls.answer(callId, answer, dialled);
        return DONE;
      }),
    },
  };
}
