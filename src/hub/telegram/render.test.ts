import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { keyboard, meaningOf } from './buttons.ts';
import { ended, render } from './render.ts';

const request = (input, kind = 'permission') =>
  ({ kind, tool: 'Bash', input, reason: null }) as any;
const session = { title: 'T'.repeat(300), label: 'project' };
const card = { key: 'k'.repeat(12), isComplete: true };
const unspelt = (text) =>
  text.replace(/⟨U\+(\w+)⟩/g, (_, code) => String.fromCodePoint(parseInt(code, 16)));

test('any input can be read back exactly, and fits with its ending', async () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('\r\n', '\n│ ', '```', ' '),
  );
  await fc.assert(
    fc.property(fc.array(piece), fc.integer({ min: 3400, max: 4200 }), (pieces, padding) => {
      const command = 'x'.repeat(padding) + pieces.join('');
      const rendered = render(request({ command }), session);
      const { text, entities, document } = rendered;
      const block = entities.find(({ type }) => type === 'pre');
      const shown = document
        ? document.slice(document.indexOf('\n│ ')).replaceAll('\n│ ', '\n').slice(1)
        : text.slice(block?.offset).slice(0, block?.length);
      expect(unspelt(shown)).toBe(command);
      expect(shown).not.toMatch(/[\r\u202E\0]/);
      const after = ended(rendered, 'e'.repeat(100)).text;
      expect(after.length).toBeLessThanOrEqual(document ? 1024 : 4096);
    }),
  );
});

test('what is too large to send cannot be allowed, even with made-up data', () => {
  const huge = request({ content: 'x'.repeat(20_000_001) });
  const { isComplete } = render(huge, session);
  const rows = keyboard({ ...card, isComplete }, huge).inline_keyboard;
  expect(rows.flat().map(({ text }) => text)).toEqual(['Deny']);
  expect(meaningOf('k:allow', huge, isComplete)).toBeUndefined();
});

test('the buttons of the largest question fit 64 bytes', () => {
  const options = Array.from({ length: 10 }, (_, index) => ({ label: `é${index}`.repeat(99) }));
  const questions = Array.from({ length: 8 }, () => ({
    question: 'Q',
    multiSelect: true,
    options,
  }));
  const { inline_keyboard } = keyboard(
    card,
    request({ questions }, 'question'),
    Array(8).fill(1023),
  );
  const sizes = inline_keyboard.flat().map(({ callback_data }) => Buffer.byteLength(callback_data));
  expect(sizes).toHaveLength(82);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(64);
});

test('one question with one choice takes one press', () => {
  const options = [{ label: 'A' }, { label: 'B' }];
  const asked = request({ questions: [{ question: 'Q', options }] }, 'question');
  const data = keyboard(card, asked).inline_keyboard[1]?.[0]?.callback_data ?? '';
  expect(meaningOf(data, asked, true)).toEqual({
    answer: { type: 'answer', values: { Q: ['B'] } },
  });
  expect(meaningOf('k:allow', asked, true)).toBeUndefined();
});
