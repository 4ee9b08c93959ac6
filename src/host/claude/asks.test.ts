import { expect, test } from 'vitest';
import { type Ask, toolGate } from './asks.ts';

test('defaultToNo reaches the request, which bypass mode then does not answer', async () => {
  const asks: Ask[] = [];
  const canUseTool = toolGate(async (ask) => {
    asks.push(ask);
    return { type: 'deny' };
  });
  const { signal } = new AbortController();
  await canUseTool('Bash', {}, { signal, toolUseID: 'id', requestId: 'id', defaultToNo: true });
  expect(asks).toMatchObject([{ defaultToNo: true, insistent: true }]);
});
