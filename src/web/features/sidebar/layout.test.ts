import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { holdRows, layOut, type View } from './layout.ts';

const sessions: fc.Arbitrary<any[]> = fc.uniqueArray(
  fc.record({
    id: fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f'),
    state: fc.constantFrom('idle', 'needs-you'),
    archived: fc.boolean(),
    pinned: fc.boolean(),
    sectionId: fc.constantFrom(null, 'one', 'removed'),
    project: fc.constantFrom('/work/shop', '/play/shop', ''),
  }),
  { selector: ({ id }) => id },
);
const SECTIONS = [{ id: 'one', name: 'One', collapsed: false }];
const ALL: View = { show: 'all', byProject: false, collapsed: [], whole: [] };
const keysOf = (rows) => rows.map(({ key }) => key);
const idsIn = (rows) => rows.flatMap(({ session }) => session?.id ?? []);

test('a session is listed in the archive, or else in each group that it belongs to', async () => {
  await fc.assert(
    fc.property(sessions, fc.boolean(), (placed, byProject) => {
      const listed = layOut(placed, SECTIONS, { ...ALL, byProject });
      const rows = [...listed, ...layOut(placed, SECTIONS, { ...ALL, show: 'archived' })];
      expect(new Set(keysOf(rows)).size).toBe(rows.length);
      for (const { id, archived, pinned, sectionId, project } of placed) {
        const filed = [pinned && 'pinned', sectionId === 'one' && 'section one'].filter(Boolean);
        const expected = filed.length > 0 ? filed : [byProject ? `project ${project}` : 'recent'];
        const groups = rows.filter((row) => row.session?.id === id).map(({ group }) => group.key);
        expect(groups).toEqual(archived ? ['filtered'] : expected);
      }
    }),
  );
});

test('held rows stay where they are, and no session is hidden or doubled meanwhile', async () => {
  await fc.assert(
    fc.property(sessions, sessions, fc.boolean(), (before, after, byProject) => {
      const [held, fresh] = [before, after].map((placed) =>
        layOut(placed, SECTIONS, { ...ALL, byProject }),
      );
      const rows = holdRows(held, fresh);
      expect(keysOf(rows).slice(0, held.length)).toEqual(keysOf(held));
      expect(idsIn(rows)).toEqual(expect.arrayContaining(idsIn(fresh)));
      expect(new Set(keysOf(rows)).size).toBe(rows.length);
    }),
  );
});

test('projects of one name are told apart, and a collapsed one shows its heading only', () => {
  const placed: any[] = ['/work/shop', '/play/shop', '/work/blog'].map((project, id) => ({
    id: String(id),
    project,
  }));
  const rows = layOut(placed, [], { ...ALL, byProject: true, collapsed: ['project /play/shop'] });
  const shown = rows.map(({ session, group }) => session?.id ?? group.name);
  expect(shown).toEqual(['shop (work)', '0', 'shop (play)', 'blog', '2']);
});

test('the same folder on two machines makes two projects', () => {
  const placed: any[] = ['local', 'laptop', 'local'].map((host, id) => ({
    id: String(id),
    host,
    project: '/work/shop',
  }));
  const rows = layOut(placed, [], { ...ALL, byProject: true });
  expect(rows.map(({ session, group }) => session?.id ?? group.name)).toEqual([
    'shop',
    '0',
    '2',
    'shop on laptop',
    '1',
  ]);
});
