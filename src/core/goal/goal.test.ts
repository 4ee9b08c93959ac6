import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { goalCommand, parseGoalCommand, reasonIn } from './command.ts';
import { capReached, endingOf, pauseDue } from './rules.ts';

const condition = fc.string({ unit: 'binary' }).map((text) => `if ${text}.`);
const GOAL: any = { turns: 0, costUsd: 0, workMs: 0, runningSince: null };

test('any condition survives /goal, and any reason the feedback around it', async () => {
  await fc.assert(
    fc.property(condition, fc.string(), (text, reason) => {
      const parsed = parseGoalCommand(` ${goalCommand(text)}\r\n`);
      expect(parsed).toEqual({ type: 'set', condition: text });
      expect(reasonIn(`Stop hook feedback:\n[${text}]: ${reason}`, text)).toBe(reason);
    }),
  );
});

test('only the command itself is read as one', () => {
  const typed = ['/goal', '/goal\nOff', '/goal clear the cache', '/goals', 'my /goal x'];
  const types = typed.map((text) => parseGoalCommand(text)?.type);
  expect(types).toEqual(['show', 'clear', 'set', undefined, undefined]);
});

test('a goal with a check is never met without it', async () => {
  const verdict = fc.constantFrom('met', 'not-met', 'impossible', 'none');
  const check = fc.constantFrom(null, { passed: true }, { passed: false });
  await fc.assert(
    fc.property(fc.record({ verdict, check }), (round: any) => {
      const isMet = endingOf({ ...GOAL, check: 'true' }, round) === 'met';
      expect(isMet).toBe(round.verdict === 'met' && round.check?.passed === true);
    }),
  );
});

test('time counts what was worked and what is running, and not the pauses between', () => {
  const goal = { ...GOAL, maxSeconds: 10, workMs: 4000 };
  expect(capReached(goal, 1e12)).toBeUndefined();
  expect(capReached({ ...goal, runningSince: 1000 }, 6999)).toBeUndefined();
  expect(capReached({ ...goal, runningSince: 1000 }, 7000)?.cause).toBe('time');
});

test('it pauses at the fifth round with no progress, and not before', () => {
  const causes = [4, 5].map((stalled) => pauseDue(GOAL, { stalled, unjudged: 0 }, 0)?.cause);
  expect(causes).toEqual([undefined, 'no-progress']);
});
