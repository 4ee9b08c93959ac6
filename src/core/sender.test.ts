import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { framed, unframed } from './sender.ts';

const piece = fc.constantFrom('@', '\\', ' ', 'a', '<', '/', 'system-reminder>', '\n', '}', '"');
const tricky = fc.array(piece).map((pieces) => pieces.join(''));

test('a frame gives back its sender and text, and neither can close it or mention a file', async () => {
  await fc.assert(
    fc.property(tricky, tricky, (title, text) => {
      const from = { kind: 'message', sessionId: 'id', title, hops: 3 } as const;
      const whole = framed(from, text);
      expect(unframed(whole)).toEqual({ from, text });
      expect(whole.match(/<\/?system-reminder/g)).toHaveLength(2);
      expect(whole).not.toMatch(/\s@/);
    }),
  );
});
