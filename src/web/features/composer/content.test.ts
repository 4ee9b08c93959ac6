import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../../contract/limits.ts';
import { isShell, joinContents, markOf, messageRefusal, unfold } from './content.ts';

const plain = (text) => ({ text, pastes: [], files: [] });
const id = 'abcdef00-0000-4000-8000-000000000000';
const mark = markOf({ id, characters: 0 });

test('a paste unfolds to exactly its text, even if that holds marks or $ patterns', async () => {
  const pasted = fc.string({ unit: fc.constantFrom('$&', '$1', mark, 'x', '\n') });
  await fc.assert(
    fc.property(fc.array(fc.string()), pasted, (parts, text) => {
      expect(unfold(parts.join(mark), new Map([[mark, text]]))).toBe(parts.join(text));
    }),
  );
});

test('the limit counts the unfolded text', () => {
  const pastes = [{ id, characters: LIMITS.messageCharacters / 2 }];
  expect(messageRefusal({ ...plain(mark + mark), pastes })).toBeUndefined();
  expect(messageRefusal({ ...plain(`${mark}+${mark}`), pastes })).toContain('has 4,000,001');
});

test('joining keeps every text, and never turns prose into a command', async () => {
  const text = fc.tuple(fc.constantFrom('', '!'), fc.string()).map((parts) => parts.join(''));
  await fc.assert(
    fc.property(fc.array(text), (texts) => {
      const joined = joinContents(texts.map(plain)).text;
      for (const part of texts) expect(joined).toContain(part);
      const written = texts.filter(Boolean);
      expect(isShell(joined)).toBe(written.length > 0 && written.every(isShell));
    }),
  );
});
