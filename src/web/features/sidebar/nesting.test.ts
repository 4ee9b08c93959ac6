import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdRows, layOut, type View } from './layout.ts';
import { CHILDREN_SHOWN, familyKey } from './nesting.ts';

const ALL: View = { show: 'all', byProject: false, collapsed: [], whole: [] };
const rarely = fc.nat(5).map((n) => n === 0);

/** A parent is an earlier session, or one that is not listed. */
const forest: fc.Arbitrary<any[]> = fc
  .array(
    fc.record({
      parent: fc.option(fc.nat(3)),
      state: fc.constantFrom('idle', 'idle', 'working', 'needs-you'),
      archived: rarely,
      pinned: rarely,
    }),
    { maxLength: 40, size: 'max' },
  )
  .map((all) =>
    all.map(({ parent, ...rest }, index) => ({
      ...rest,
      id: String(index),
      parentId: parent === null ? null : parent < index ? String(parent) : 'deleted',
    })),
  );
const idsIn = (rows): string[] => rows.flatMap(({ session }) => session?.id ?? []);

test('opened in full, every session is listed once, and a nested one under its parent', async () => {
  await fc.assert(
    fc.property(forest, (placed) => {
      const rows = layOut(placed, [], { ...ALL, whole: placed.map(({ id }) => id) });
      const listed: string[] = placed.filter(({ archived }) => !archived).map(({ id }) => id);
      expect(idsIn(rows).sort()).toEqual(listed.toSorted());
      for (const [index, { session, depth }] of rows.entries()) {
        if (!session) continue;
        const above = rows.slice(0, index).findLast((row) => row.depth < depth);
        const isNested = !session.pinned && listed.includes(session.parentId);
        expect(above?.session.id).toBe(isNested ? session.parentId : undefined);
      }
    }),
  );
});

test('no fold hides a session that needs you, or the open one', async () => {
  await fc.assert(
    fc.property(forest, fc.subarray(['0', '1', '2', '3']), (placed, closed) => {
      const rows = layOut(placed, [], { ...ALL, collapsed: closed.map(familyKey) }, '9');
      const evident = placed.filter(
        ({ id, state, archived }) => !archived && (state === 'needs-you' || id === '9'),
      );
      expect(idsIn(rows)).toEqual(expect.arrayContaining(evident.map(({ id }) => id)));
    }),
  );
});

test('of 500 threads a few show, the working first, and a new one moves no held row', () => {
  const threads = Array.from({ length: 500 }, (_, index) => ({
    id: String(index),
    parentId: 'lead',
    state: index === 499 ? 'working' : 'idle',
  }));
  const placed: any[] = [...threads, { id: 'lead', role: 'project' }];
  const rows = layOut(placed, [], ALL);
  expect(idsIn(rows)).toEqual(['lead', '0', '1', '2', '3', '4', '499']);
  expect(rows.find(({ more }) => more).more.hidden).toBe(500 - CHILDREN_SHOWN);

  const added: any = { id: 'new', parentId: 'lead', state: 'needs-you' };
  const held = holdRows(rows, layOut([added, ...placed], [], ALL));
  expect(held.map(({ key }) => key)).toEqual([...rows.map(({ key }) => key), 'arrived', 'new']);
});
