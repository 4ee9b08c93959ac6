import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { hintsFor } from './hints.ts';
import { EMPTY_BRIEF } from './text.ts';

const SOUND = { ...EMPTY_BRIEF, outcome: 'Fix the cart.', doneWhen: 'npm test passes' };
const kinds = (change: object) => hintsFor({ ...SOUND, ...change }).map(({ kind }) => kind);

const FILLER = [
  'Think carefully.',
  'Please think step by step about the design.',
  'Fix it, and double-check everything!',
  "Let's think step-by-step",
  '- **Be very thorough**',
  'Don’t make mistakes.',
  'Take a deep breath and begin.',
];

const ORDINARY = [
  'Be careful with the migration of 2019.',
  'Double-check the VAT against the invoice.',
  'Remove "think carefully" from the prompt.',
  'The prompt says `Think hard. Do your best.`',
  'Readers should stop and think carefully.',
  'I think hardware is the cause.',
  'Think hardware first.',
  '> Take your time.',
  '```\nThink carefully.\n```',
  'Take your time zone from the profile.',
];

test('a finish line is missed only once there is an outcome without one', () => {
  expect(hintsFor(EMPTY_BRIEF)).toEqual([]);
  expect(kinds({ doneWhen: '' })).toEqual(['no-finish-line']);
  expect(kinds({ outcome: 'Fix it. Done when CI is green.', doneWhen: '' })).toEqual([]);
});

test.each([
  'it works',
  "It's done.",
  'everything works properly and looks good',
  'the bug is fixed',
  'I am happy with it',
  'done',
])('"%s" is vague', (doneWhen) => {
  expect(kinds({ doneWhen })).toEqual(['vague-finish-line']);
});

test.each([
  'it works offline in Safari',
  'tests pass',
  'it builds',
  'it looks good, and Lighthouse gives 95',
  'alle Tests bestehen',
])('"%s" is not', (doneWhen) => {
  expect(kinds({ doneWhen })).toEqual([]);
});

test.each(FILLER)('%j is filler', (constraints) => {
  expect(hintsFor({ ...SOUND, constraints })).toMatchObject([
    { kind: 'filler', part: 'constraints' },
  ]);
});

test('ordinary text raises nothing, and does not hide filler', async () => {
  await fc.assert(
    fc.property(fc.shuffledSubarray(ORDINARY), fc.constantFrom(...FILLER), (lines, filler) => {
      expect(kinds({ context: lines.join('\r\n') })).toEqual([]);
      expect(kinds({ context: [...lines, filler].join('\n') })).toEqual(['filler']);
    }),
  );
});
