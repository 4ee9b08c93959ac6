import { ORPCError } from '@orpc/client';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { LIMITS } from '../../../contract/limits.ts';
import { inputQueue } from './input-queue.ts';

test('keystrokes arrive in order and once, whichever calls and answers are lost', async () => {
  vi.useFakeTimers();
  const fates = fc.array(fc.constantFrom('fine', 'call lost', 'answer lost'));
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.string(), fc.nat(50))), fates, async (keys, script) => {
      const upcoming = [...script];
      let received = '';
      let last = -1;
      const type = inputQueue(
        async ({ data, once }) => {
          const fate = upcoming.shift() ?? 'fine';
          if (fate !== 'call lost' && once.sequence > last) {
            last = once.sequence;
            received += data;
          }
          if (fate !== 'fine') throw new ORPCError('SERVICE_UNAVAILABLE');
        },
        expect.unreachable as () => never,
      );
      for (const [key, pause] of keys) {
        type(key);
        await vi.advanceTimersByTimeAsync(pause);
      }
      await vi.runAllTimersAsync();
      expect(received).toBe(keys.map(([key]) => key).join(''));
    }),
  );
  vi.useRealTimers();
});

test('a paste past the limit is refused whole', () => {
  const [send, refuse] = [vi.fn<() => Promise<void>>(), vi.fn<(error: any) => void>()];
  inputQueue(send, refuse)('x'.repeat(LIMITS.terminalInputCharacters + 1));
  expect(send).not.toHaveBeenCalled();
  expect(refuse.mock.calls[0]?.[0].message).toContain('1,000,000 characters');
});
