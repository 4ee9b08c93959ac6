import { untilAnswered } from '../../src/client/retry.ts';
import type { World } from '../rig/world.ts';
import type { Client } from './clients.ts';
import { createDice } from './dice.ts';
import type { Ledger, Verdict } from './ledger.ts';
import { commandsRun } from './model.ts';

/** Answers each request that the client sees. Clients race each other, and do not always agree. */
export async function answerRequests(world: World, ledger: Ledger, client: Client, seed: number) {
  const seen = new Set<string>();

  async function answer(id: string, request) {
    const [, token] = /echo (\w+) >>/.exec(request.input.command);
    ledger.moments.emit('asking', id);
    await ledger.standstill?.opened;
    const type = createDice(`${seed} ${client.name} ${token}`).oneIn(4) ? 'deny' : 'allow';
    const isFirst = !ledger.verdicts.some((each) => each.token === token);
    const isLate = isFirst && commandsRun(world).includes(token);
    const verdict: Verdict = { token, type, isLate, isAccepted: false };
    ledger.verdicts.push(verdict);
    setImmediate(() => ledger.moments.emit('approving', id));
    const settle = () =>
      client.api.requests.settle({ id, requestId: request.id, answer: { type } });
    await untilAnswered(settle);
    verdict.isAccepted = true;
    ledger.note(`${client.name}: ${type} ${token}`);
  }

  const rows = client.listChanged.follow(() => [...client.list.values()], client.signal);
  for await (const sessions of rows) {
    for (const { id, pending } of sessions) {
      for (const request of pending.filter((each) => !seen.has(each.id))) {
        seen.add(request.id);
        answer(id, request).catch((error) => {
          // Another answer won, or its process died.
          if (error.code === 'CONFLICT') return;
          ledger.violations.push({
            check: 'calls',
            subject: `answer in ${id}`,
            detail: `${error}`,
          });
        });
      }
    }
  }
}
