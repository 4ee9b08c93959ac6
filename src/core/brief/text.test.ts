import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findBrief } from './find.ts';
import {
  briefProblem,
  CLOSING,
  EMPTY_BRIEF,
  goalProblem,
  parseBrief,
  renderBrief,
  tidyBrief,
} from './text.ts';

const TRICKY = [
  ['## Context', '## Outcome', '# Format', 'Format: CSV', '**Constraints:**', 'Outcome'],
  ['Done when it rains', 'Done when:', 'Go. Done when x', '\\## Format', '\\\\Done when y'],
  ['```', '````', '```js', '~~~', '\\```', '---', '', '  indented', '- item', 'é 日本', CLOSING],
].flat();
const line = fc.oneof(fc.constantFrom(...TRICKY), fc.string());
const part = fc.array(line, { maxLength: 6 }).map((lines) => lines.join('\n'));
const briefs = fc.record({
  outcome: part,
  doneWhen: part,
  context: part,
  format: part,
  constraints: part,
});

const CART = {
  outcome: 'Fix the café cart.',
  doneWhen: '`npm test` passes.',
  context: 'See src/cart.js.',
  format: 'A short note.',
  constraints: '- Keep the API\n- Ask before deleting',
};

test('a brief reads back from its text, whatever its parts hold', async () => {
  await fc.assert(
    fc.property(briefs, (brief) => {
      const text = renderBrief(brief);
      expect(text.endsWith(CLOSING)).toBe(true);
      expect(parseBrief(text)).toEqual(tidyBrief(brief));
      expect(tidyBrief(tidyBrief(brief))).toEqual(tidyBrief(brief));
    }),
    { numRuns: 1000 },
  );
});

test('line ends, a BOM and blank lines around it change nothing', async () => {
  await fc.assert(
    fc.property(part, fc.constantFrom('\r\n', '\r'), (text, lineEnd) => {
      const saved = `\uFEFF${`${text}\n\n`.replaceAll('\n', lineEnd)}`;
      expect(parseBrief(saved)).toEqual(parseBrief(text));
    }),
  );
});

test('no word of an unlabelled line is lost', async () => {
  await fc.assert(
    fc.property(part, part, (before, after) => {
      const brief = parseBrief(`${before}\nneedle\n${after}`);
      expect(Object.values(brief).join('\n')).toContain('needle');
    }),
  );
});

test('the text leaves out empty parts, and closes by asking for evidence', () => {
  expect(
    renderBrief({ ...CART, doneWhen: 'Done when it builds', context: '', constraints: ' ' }),
  ).toBe(
    '## Outcome\nFix the café cart.\n\nDone when: it builds\n\n## Format\nA short note.\n\n' +
      'When you finish, show what you checked, what you found, and what you could not verify.',
  );
});

const styled = (label: (name: string) => string) =>
  [
    label('Outcome') + CART.outcome,
    label('Done when') + CART.doneWhen,
    label('Context') + CART.context,
    label('Format') + CART.format,
    `${label('Constraints').trimEnd()}\n${CART.constraints}`,
  ].join('\n\n');

const STYLES = [
  (name) => `${name}: `,
  (name) => `${name.toUpperCase()}\n`,
  (name) => `**${name}:** `,
  (name) => `- **${name}**: `,
  (name) => `**${name}** — `,
  (name) => `### 1. ${name}\n\n`,
  (name) => `## ${name} :\n`.replaceAll(' ', '\u00A0'),
  (name) => `# **${name}**\n`,
].map(styled);

test.each(STYLES)('labels can be written as in %j', (text) => {
  expect(parseBrief(text)).toEqual(CART);
  expect(findBrief(`Here it is.\n\n${text}\n\n---\nShall I?`)).toMatchObject({
    brief: CART,
    before: 'Here it is.',
  });
});

test('words that only look like labels stay where they are', () => {
  const context = 'Format: CSV\nContext switches are slow.\n```\n## Format\n```';
  expect(parseBrief(`## Outcome\nExport it.\n## Context\n${context}`).context).toBe(context);
  expect(renderBrief({ ...CART, context })).toContain(context);
  expect(parseBrief('Mark it done when paid. Done when all 15 are marked.')).toEqual({
    ...EMPTY_BRIEF,
    outcome: 'Mark it done when paid.',
    doneWhen: 'all 15 are marked.',
  });
});

test('the last brief of an answer is found, however it is fenced', () => {
  const context = 'Run:\n```sh\nnpm test\n```';
  const text = renderBrief({ ...CART, context });
  const earlier = '```brief\nOutcome: An earlier try\n```';
  for (const [open, close] of [
    ['````brief', '````'],
    ['```Brief', '```'],
    ['~~~markdown', '~~~'],
    ['````', '````'],
  ]) {
    expect(findBrief(`${earlier}\n${open}\n${text}\n${close}\nAnything else?`)).toEqual({
      brief: { ...CART, context },
      before: earlier,
      after: 'Anything else?',
    });
  }
  expect(findBrief(`\`\`\`brief\n${renderBrief(CART)}`)?.brief).toEqual(CART);
});

test.each([
  '## Outcome\nThe tests pass.\n\n## Context\nIt was a typo.',
  'The job is done when the queue is empty.\nFormat: JSON',
  '```yaml\noutcome: ok\ndone when: never\nformat: json\n```',
  '```brief\n```',
])('an ordinary answer holds no brief: %j', (answer) => {
  expect(findBrief(answer)).toBeUndefined();
});

test('what cannot be sent says why', () => {
  expect(briefProblem(CART) ?? goalProblem(CART)).toBeUndefined();
  expect(briefProblem({ ...CART, outcome: ' ' })).toBe('A brief needs an outcome.');
  expect(briefProblem({ ...CART, context: 'x'.repeat(100_000) })).toContain('at most 100000');
  expect(goalProblem({ ...CART, doneWhen: '' })).toContain('no "Done when"');
  expect(goalProblem({ ...CART, doneWhen: 'x'.repeat(4001) })).toContain('at most 4000');
});
