import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withQuestions } from './chats.ts';

const plan = fc.record({
  chatId: fc.constantFrom('a', 'b', 'c'),
  where: fc.constantFrom('host', 'page', 'both'),
  refusal: fc.option(fc.constant('No'), { nil: undefined }),
});

test('each question shows once, in its chat, and as the host has it if it has', async () => {
  await fc.assert(
    fc.property(fc.array(plan), (plans) => {
      const all = plans.map((each, at) => ({ ...each, at, id: `${at}`, question: `q${at}` }));
      const onHost = all.filter(({ where }) => where !== 'page');
      const saved = [...new Set(onHost.map(({ chatId }) => chatId))].map((id) => ({
        id,
        exchanges: onHost
          .filter(({ chatId }) => chatId === id)
          .map((each) => ({ ...each, status: 'answered' as const, text: 'Yes' })),
      }));
      const questions = all
        .filter(({ where }) => where !== 'host')
        .map((each) => ({ ...each, sessionId: 's', host: 'local' }));

      const shown = withQuestions(saved, questions).flatMap((chat) =>
        chat.exchanges.map(({ id, status }) => `${chat.id} ${id} ${status}`),
      );
      const expected = all.map(({ chatId, id, where, refusal }) => {
        const unsaved = refusal ? 'failed' : 'asking';
        return `${chatId} ${id} ${where === 'page' ? unsaved : 'answered'}`;
      });
      expect(shown.sort()).toEqual(expected.sort());
    }),
  );
});
