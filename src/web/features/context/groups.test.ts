import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupParts } from './groups.ts';

const part = fc.record({
  kind: fc.constantFrom('messages', 'system', 'tools', 'connector', 'skills', 'agents', 'memory'),
  name: fc.string(),
  tokens: fc.nat(50),
  onDemandTokens: fc.option(fc.nat(2), { nil: undefined }),
});
const sum = (parts) => parts.reduce((total, { tokens }) => total + tokens, 0);

test('groups add up to the parts, and name every connector and memory file that takes room', async () => {
  await fc.assert(
    fc.property(fc.array(part), (parts) => {
      const groups = groupParts(parts);
      const sizes = groups.map(({ tokens }) => tokens);
      expect(sum(groups)).toBe(sum(parts));
      expect(sizes).toEqual([...sizes].sort((a, b) => b - a));
      const present = parts.filter(({ tokens, onDemandTokens }) => tokens || onDemandTokens);
      expect(groups).toHaveLength(new Set(present.map(({ kind }) => kind)).size);
      const named = present.filter(({ kind }) => /connector|memory/.test(kind));
      expect(groups.flatMap(({ members }) => members)).toEqual(expect.arrayContaining(named));
    }),
  );
});
