import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { outsideState, sessionState } from './session-state.ts';

const count = fc.nat(1);
const evidence = fc.record({
  alive: fc.boolean(),
  turnOpen: fc.boolean(),
  pendingRequests: count,
  backgroundTasks: count,
  runnableMessages: count,
  shellCommands: count,
  goesOn: fc.boolean(),
  waitsForLimit: fc.boolean(),
  failed: fc.boolean(),
  unread: fc.boolean(),
});

test('a dead process neither works nor needs you, whatever it last said', async () => {
  await fc.assert(
    fc.property(evidence, (each) => {
      const nothingAhead = { runnableMessages: 0, goesOn: false, waitsForLimit: false };
      const dead = { ...each, ...nothingAhead, alive: false, shellCommands: 0 };
      expect(['failed', 'done', 'idle']).toContain(sessionState(dead));
    }),
  );
});

test('a session with anything left to run never looks finished', async () => {
  await fc.assert(
    fc.property(evidence, (each) => {
      const claudes = each.turnOpen || each.pendingRequests + each.backgroundTasks > 0;
      const ahead = each.goesOn || each.waitsForLimit || each.runnableMessages > 0;
      fc.pre((each.alive && claudes) || ahead || each.shellCommands > 0);
      expect(['done', 'idle']).not.toContain(sessionState(each));
    }),
  );
});

test('it needs you exactly when a living process has asked', async () => {
  await fc.assert(
    fc.property(evidence, (each) => {
      expect(sessionState(each) === 'needs-you').toBe(each.alive && each.pendingRequests > 0);
    }),
  );
});

test('a state from the transcript alone says so, and is never amber or red', async () => {
  const status = fc.constantFrom('busy', 'waiting', 'idle', 'shell', 'something new', undefined);
  const outside = fc.record({
    hookIsAsking: fc.boolean(),
    process: fc.oneof(fc.record({ status }), fc.constantFrom('gone' as const, undefined)),
    ending: fc.constantFrom('open' as const, 'answered' as const, 'error' as const),
    silentMs: fc.nat(),
    unread: fc.boolean(),
  });
  await fc.assert(
    fc.property(outside, (each) => {
      const { state, derived } = outsideState(each);
      expect(derived || each.hookIsAsking || each.process !== undefined).toBe(true);
      expect(derived && /needs-you|failed|background/.test(state)).toBe(false);
      expect(each.process === 'gone' && state === 'working').toBe(false);
    }),
    { numRuns: 500 },
  );
});
