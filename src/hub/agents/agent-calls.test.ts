import { randomUUID } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import { notFound, unavailable } from '../../node/errors.ts';
import { AgentCalls } from './agent-calls.ts';
import { LimitedTurns } from './limited-turns.ts';

vi.mock('../../node/log.ts', () => ({ log: () => {}, logFailure: () => () => {} }));

/** Has `agents` serve these calls of a host, and gives the answers in their order. */
async function serve(agents: AgentCalls, calls: object[], get: () => object) {
  const answers: object[] = [];
  let finish: () => void;
  const finished = new Promise<void>((resolve) => (finish = resolve));
  async function* stream() {
    for (const call of calls) {
      yield { callId: randomUUID(), sessionId: 'child', itemId: null, hops: 0, ...call };
    }
    await finished;
  }
  const answer = async (given) => answers.push(given) === calls.length && finish();
  const link = { name: 'local', own: (each) => each, vetted: (each) => each };
  await agents.follow(link as any, { agents: { calls: stream, answer }, sessions: { get } } as any);
  return answers;
}

const newAgents = () =>
  new AgentCalls({
    hosts: { untilListed: async () => {} },
    limitedTurns: new LimitedTurns(new Map()),
  } as any);

test("a deleted session's posted calls outlast a passing failure, and keep their order", async () => {
  const agents = newAgents();
  const failures = [unavailable('The host is away.')];
  agents.handle('digest', ({ caller, itemId }) => {
    if (failures[0]) throw failures.pop();
    return `${caller.id} ${itemId}`;
  });
  const posted = ['first', 'second'].map((itemId) => ({
    name: 'digest',
    isPosted: true,
    itemId,
    input: {},
  }));
  const answers = await serve(agents, posted, () => Promise.reject(notFound('It is gone.')));
  expect(answers).toMatchObject([{ text: 'child first' }, { text: 'child second' }]);
});

test('a tool is refused to a session whose role lacks it', async () => {
  const agents = newAgents();
  agents.handle('remember', () => 'Remembered');
  const call = { name: 'remember', isPosted: false, input: { text: 'A note' } };
  expect(await serve(agents, [call], () => ({ role: null }))).toMatchObject([
    { outcome: 'failed', text: 'This session has no remember.' },
  ]);
});
