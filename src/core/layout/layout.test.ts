import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Layout, Tree } from '../../contract/layouts.ts';
import { LIMITS } from '../../contract/limits.ts';
import { arrange, neighbour } from './geometry.ts';
import {
  add,
  CONVERSATION,
  close,
  exchange,
  focus,
  move,
  ONE_PANE,
  paneOf,
  problemOf,
  shift,
  show,
  showAt,
  toggleZoom,
} from './layout.ts';
import { mergeParams, openTool } from './tools.ts';
import { evenOut, leavesOf, resize, SIDES } from './tree.ts';

const FILES = { kind: 'files', side: 'right' } as const;
const CHANGES = { kind: 'changes', side: 'right' } as const;
const TERMINAL = { kind: 'terminal', side: 'down' } as const;

const choice = fc.record({
  one: fc.nat(),
  other: fc.nat(),
  side: fc.constantFrom(...SIDES),
  session: fc.constantFrom('a', 'b', 'c', 'd'),
  tool: fc.constantFrom(FILES, CHANGES, TERMINAL),
  ratio: fc.double({ min: -1, max: 2, noNaN: true }),
});

const pick = (layout: Layout, index: number) => layout.panes[index % layout.panes.length].id;
const placeOf = (layout: Layout, { other, side }) => ({ beside: pick(layout, other), side });

const STEPS = {
  split: (layout, c) => add(layout, { kind: CONVERSATION }, placeOf(layout, c)),
  showAt: (layout, c) => showAt(layout, c.session, placeOf(layout, c)),
  show: (layout, c) => show(layout, c.one % 4 === 0 ? undefined : c.session),
  tool: (layout, c) => openTool(layout, c.tool, c.session),
  close: (layout, c) => close(layout, pick(layout, c.one)),
  focus: (layout, c) => focus(layout, pick(layout, c.one)),
  move: (layout, c) => move(layout, pick(layout, c.one), placeOf(layout, c)),
  swap: (layout, c) => exchange(layout, pick(layout, c.one), pick(layout, c.other)),
  shift: (layout, c) => shift(layout, pick(layout, c.one), c.side),
  zoom: toggleZoom,
  even: (layout) => ({ ...layout, tree: evenOut(layout.tree) }),
  resize(layout, c) {
    const { dividers } = arrange(layout.tree);
    const divider = dividers[c.one % dividers.length];
    return divider ? { ...layout, tree: resize(layout.tree, divider, c.ratio) } : layout;
  },
};
const step = fc.tuple(fc.constantFrom(...Object.keys(STEPS)), choice);

/** Any layout that a user can reach, with room for one more pane. */
const layouts = fc.array(step, { maxLength: 40, size: 'max' }).map((steps) => {
  let layout = ONE_PANE;
  for (const [name, c] of steps) {
    const next = STEPS[name](layout, c);
    if (next.panes.length < LIMITS.panes) layout = next;
  }
  return layout;
});

function expectTidy(tree: Tree, outer?: string) {
  if (typeof tree === 'string') return;
  expect(tree.direction).not.toBe(outer);
  expect(tree.parts.length).toBeGreaterThan(1);
  expect(tree.parts.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1);
  for (const part of tree.parts) expectTidy(part.tree, tree.direction);
}

function expectSameBoxes(a: Tree, b: Tree, ids: string[]) {
  const [first, second] = [arrange(a).boxes, arrange(b).boxes];
  for (const id of ids) {
    for (const [name, value] of Object.entries(first.get(id))) {
      expect(second.get(id)[name]).toBeCloseTo(value, 9);
    }
  }
}

test('every layout is sound, and its panes fill the area without overlapping', async () => {
  await fc.assert(
    fc.property(layouts, (layout) => {
      expect(problemOf(layout)).toBeUndefined();
      expectTidy(layout.tree);
      expect(layout.zoomed && layout.panes.length === 1).toBe(false);
      const boxes = [...arrange(layout.tree).boxes.values()];
      expect(boxes.reduce((sum, box) => sum + box.width * box.height, 0)).toBeCloseTo(1);
      for (const box of boxes) {
        const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
        const covering = boxes.filter(
          ({ left, top, width, height }) =>
            x > left && x < left + width && y > top && y < top + height,
        );
        expect(covering).toEqual([box]);
      }
    }),
  );
});

test('a tool shows the session of the conversation it follows, which is current with it', async () => {
  await fc.assert(
    fc.property(layouts, (layout) => {
      for (const pane of layout.panes.filter(({ follows }) => follows)) {
        expect(pane.sessionId).toBe(paneOf(layout, pane.follows).sessionId);
      }
      const focused = paneOf(layout, layout.focus);
      const leader = focused.kind === CONVERSATION ? focused.id : focused.follows;
      expect(layout.current).toBe(leader ?? layout.current);
    }),
  );
});

test('no step reorders the panes, which would load an iframe again', async () => {
  await fc.assert(
    fc.property(layouts, step, (layout, [name, c]) => {
      const before = layout.panes.map(({ id }) => id);
      const after = STEPS[name](layout, c).panes.map(({ id }) => id);
      const kept = before.filter((id) => after.includes(id));
      expect(after.slice(0, kept.length)).toEqual(kept);
      expect(name === 'close' || kept.length === before.length).toBe(true);
    }),
  );
});

test('a split puts the new pane on that side, and closing it gives the room back', async () => {
  await fc.assert(
    fc.property(layouts, choice, (layout, c) => {
      const split = STEPS.split(layout, c);
      expect(neighbour(split.tree, pick(layout, c.other), c.side)).toBe(split.focus);
      expectSameBoxes(layout.tree, close(split, split.focus).tree, leavesOf(layout.tree));
    }),
  );
});

test('a resize moves one line, and leaves no part without room', async () => {
  await fc.assert(
    fc.property(layouts, choice, (layout, c) => {
      const before = arrange(layout.tree).dividers;
      const after = arrange(STEPS.resize(layout, c).tree).dividers;
      for (const [index, { path, ratio, ...line }] of before.entries()) {
        const moved = before[c.one % before.length];
        const isBeside =
          String(path) === String(moved.path) && Math.abs(line.index - moved.index) === 1;
        const wanted = before[index] === moved ? Math.min(Math.max(c.ratio, 0.1), 0.9) : ratio;
        if (isBeside) continue;
        expect(after[index].ratio).toBeCloseTo(wanted);
      }
    }),
  );
});

test('tools stack beside their conversation, follow it, and outlive it', () => {
  let layout = show(ONE_PANE, 'a');
  for (const tool of [FILES, CHANGES, TERMINAL, FILES]) layout = openTool(layout, tool, 'a');
  expect(Object.fromEntries(arrange(layout.tree).boxes)).toEqual({
    1: { left: 0, top: 0, width: 0.5, height: 0.65 },
    2: { left: 0.5, top: 0, width: 0.5, height: 0.5 },
    3: { left: 0.5, top: 0.5, width: 0.5, height: 0.5 },
    4: { left: 0, top: 0.65, width: 0.5, height: 0.35 },
  });
  expect(layout.focus).toBe('2');

  layout = mergeParams(layout, '2', 'a', { path: 'a.ts', line: '3' });
  layout = mergeParams(show(layout, 'b'), '2', 'b', { path: 'b.ts' });
  layout = mergeParams(layout, '2', 'a', { line: '9' });
  expect(paneOf(layout, '2')).toMatchObject({
    sessionId: 'b',
    params: { a: { path: 'a.ts', line: '9' }, b: { path: 'b.ts' } },
  });

  layout = show(close(layout, '1'), 'c');
  expect(layout.panes.map(({ sessionId }) => sessionId)).toEqual(['c', 'b', 'b', 'b']);
});

test('a pane too many is refused, naming the limit', () => {
  const split = (layout: Layout) => add(layout, { kind: 'x' }, { beside: '1', side: 'down' });
  const full = Array.from({ length: LIMITS.panes - 1 }).reduce<Layout>(split, ONE_PANE);
  expect(() => split(full)).toThrow(`at most ${LIMITS.panes} panes`);
});
