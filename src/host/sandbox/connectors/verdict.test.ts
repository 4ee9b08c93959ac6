import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { MODES } from '../../../contract/choices.ts';
import { verdictOn } from './verdict.ts';

const deed = (access, path) => ({
  tool: 'mcp__folders__copy_out',
  file: { access, path: `/home/me/docs/${path}`, folder: '/home/me/docs', home: '/home/me' },
});
const allowed = { behavior: 'allow', rule: 'mcp__folders' };

test.each([
  ['Read(./.env)', 'Read', '.env', true],
  ['Read(.env)', 'Read', 'app/.env', true],
  ['Read(./secrets/**)', 'Edit', 'secrets/a/b', true],
  ['Read(~/docs/*.key)', 'Read', 'a.key', true],
  ['Read(//home/me/docs/tax)', 'Read', 'tax/2026.pdf', true],
  ['Edit', 'Edit', 'a', true],
  ['mcp__folders__*', 'Read', 'a', true],
  ['Edit(*.md)', 'Read', 'a.md', false],
  ['Read(~/other/**)', 'Read', 'other/a', false],
  ['Read(/a)', 'Read', 'b/a', false],
  ['mcp__fold', 'Read', 'a', false],
])('deny %s, for %s of %s', (rule, access, path, isDenied) => {
  const rules = [allowed, { behavior: 'deny', rule }];
  const { behavior } = verdictOn(deed(access, path), 'bypassPermissions', rules);
  expect(behavior).toBe(isDenied ? 'deny' : 'allow');
});

test('no mode or rule lets a hidden file be changed unasked', async () => {
  const part = fc.stringMatching(/^[a-z]{1,4}$/);
  const path = fc.tuple(fc.array(part), part, fc.array(part));
  await fc.assert(
    fc.property(fc.constantFrom(...MODES), path, (mode, [before, name, after]) => {
      const hidden = deed('Edit', [...before, `.${name}`, ...after].join('/'));
      expect(verdictOn(hidden, mode, [allowed]).behavior).not.toBe('allow');
    }),
  );
});

test('with no rule, a connector asks unless permissions are bypassed', () => {
  const behaviors = MODES.map((mode) => verdictOn({ tool: 'mcp__a__b' }, mode, []).behavior);
  expect(behaviors).toEqual(['ask', 'deny', 'ask', 'ask', 'ask', 'allow']);
});
