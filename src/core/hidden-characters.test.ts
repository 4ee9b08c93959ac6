import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { revealHidden } from './hidden-characters.ts';

test('ordinary text is left alone', () => {
  const text = 'é 日本語 שלום\t👩🏽‍💻 ❤️\r\n$(x)\n';
  expect(revealHidden({ text, n: [1, null] })).toEqual({ shown: { text, n: [1, null] }, count: 0 });
});

test('each hidden character is spelt out, wherever it stands', async () => {
  const codes = ['202E', '2066', '200B', '200D', 'FEFF', '001B', '0000', '00A0', '3164', 'E0041'];
  await fc.assert(
    fc.property(fc.string(), fc.constantFrom(...codes), fc.string(), (before, code, after) => {
      const text = before + String.fromCodePoint(parseInt(code, 16)) + after;
      const shown = `${before}⟨U+${code}⟩${after}`;
      expect(revealHidden({ [text]: [text] })).toEqual({ shown: { [shown]: [shown] }, count: 2 });
    }),
  );
});

test('a carriage return that would overwrite its line is spelt out', () => {
  expect(revealHidden('rm x\rls').shown).toBe('rm x⟨U+000D⟩ls');
});
