import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../contract/limits.ts';
import { ELEMENTS } from './props.ts';
import { elementsIn, vetTree } from './tree.ts';

const NAMES = ['href', 'color', 'width', 'key', 'source', 'style', 'onClick', 'constructor'];
const VALUES = [
  'javascript:alert(1)',
  ' JavaScript:x',
  'https://example.com',
  'url(//x)',
  'red',
  '50%',
  1e9,
];

const { node } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 4 },
    fc.jsonValue({ maxDepth: 2 }),
    fc.record({
      type: fc.constantFrom(...Object.keys(ELEMENTS), 'Link', 'b', 'script', 'toString'),
      props: fc.dictionary(
        fc.constantFrom(...NAMES),
        fc.oneof(fc.constantFrom<unknown>(...VALUES), fc.jsonValue()),
      ),
      press: fc.record({ plugin: fc.string(), handle: fc.oneof(fc.nat(), fc.string()) }),
      children: fc.array(tie('node'), { maxLength: 4 }),
    }),
  ),
}));

test('whatever is vetted has only known elements and harmless props, and then stays as it is', async () => {
  await fc.assert(
    fc.property(node, (raw) => {
      const tree = vetTree(raw);
      for (const { type, props } of elementsIn(tree)) {
        expect(Object.keys(ELEMENTS[type])).toEqual(expect.arrayContaining(Object.keys(props)));
        expect(Object.values(props).filter((value) => typeof value === 'object')).toEqual([]);
        expect(props.href ?? 'https:').toMatch(/^https:/);
        expect(`${props.color} ${props.width}`).not.toMatch(/url\(|1000000000/);
      }
      expect(vetTree(tree)).toEqual(tree);
    }),
    { numRuns: 300 },
  );
});

test('what cannot be drawn says so in its place, and its neighbours stay', () => {
  const tree = vetTree({ type: 'Box', children: ['before', { type: 'Hologram' }, 'after'] });
  const missing = { props: { reason: 'Hologram cannot be drawn here' } };
  expect(tree).toMatchObject({ children: ['before', missing, 'after'] });
});

test('a tree is bounded in depth, nodes and text', () => {
  let deep: unknown = 'end';
  for (let level = 0; level < 100_000; level++) deep = { type: 'Box', children: [deep] };
  expect(elementsIn(vetTree(deep))).toHaveLength(LIMITS.modDepth + 2);
  for (const children of [
    Array(LIMITS.modNodes).fill(''),
    ['x'.repeat(LIMITS.modCharacters + 1)],
  ]) {
    expect(vetTree({ type: 'Box', children })).toMatchObject({ type: 'Missing' });
  }
});
