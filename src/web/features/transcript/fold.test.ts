import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldRows, isEvident, VIEW_MODES } from './fold.ts';
import { summarise } from './summary.ts';

const call = (id: string, name: string, status: string, text = id): any => ({
  id,
  kind: 'tool',
  text,
  at: 0,
  tool: { name, status, input: {}, output: '', outputLength: 0 },
});

const sketch = fc.record({
  kind: fc.constantFrom('tool', 'tool', 'tool', 'thinking', 'assistant', 'user', 'turn', 'error'),
  name: fc.constantFrom('Bash', 'Agent', 'Shell'),
  status: fc.constantFrom('ok', 'ok', 'ok', 'running', 'failed', 'waiting', 'denied'),
  live: fc.constantFrom(undefined, undefined, true),
  parent: fc.option(fc.nat(), { freq: 2 }),
});

/** A parent is an earlier call, or one that is not loaded. */
const conversation = fc.array(sketch, { maxLength: 30, size: 'max' }).map((sketches) => {
  const calls = ['on an earlier page'];
  return sketches.map(({ kind, name, status, live, parent }, index) => {
    const id = `item ${index}`;
    const parentId = parent === null ? undefined : calls[parent % calls.length];
    if (kind !== 'tool') return { id, kind, text: id, at: 0, live, parentId };
    calls.push(id);
    return { ...call(id, name, status), parentId };
  });
});

const mode = fc.constantFrom(...VIEW_MODES);
const CLOSED = { isOpen: () => false, isKnown: () => false };
const OPEN = { ...CLOSED, isOpen: () => true };

const itemsIn = (rows) => rows.flatMap((row) => (row.item ? [row.item, ...row.steps] : []));
const ids = (items) => items.map((item) => item.id);

test('with every run open, each item is there once, in order, under a key of its own', async () => {
  await fc.assert(
    fc.property(conversation, mode, (items, view) => {
      const rows = foldRows(items, view, OPEN);
      expect(ids(itemsIn(rows)).sort()).toEqual(ids(items).sort());
      const heads = rows.flatMap((row) => (row.type === 'item' ? [row.item] : []));
      expect(heads).toEqual(items.filter((item) => heads.includes(item)));
      expect(new Set(rows.map((row) => row.key)).size).toBe(rows.length);
    }),
  );
});

test('opening a run adds exactly its steps below it', async () => {
  await fc.assert(
    fc.property(conversation, mode, (items, view) => {
      const expected = foldRows(items, view, CLOSED).flatMap((row) =>
        row.type === 'run' ? [row.key, ...ids(row.items)] : [row.key],
      );
      expect(foldRows(items, view, OPEN).map((row) => row.key)).toEqual(expected);
    }),
  );
});

test('no view folds what waits, was denied, was said or was typed', async () => {
  await fc.assert(
    fc.property(conversation, mode, (items, view) => {
      const mustShow = items.filter(
        (item) =>
          isEvident(item) ||
          (item.parentId === undefined &&
            (item.tool ? item.tool.name === 'Shell' : item.kind !== 'thinking' || item.live)),
      );
      expect(itemsIn(foldRows(items, view, CLOSED))).toEqual(expect.arrayContaining(mustShow));
    }),
  );
});

test('runs are as long as they can be, Thinking folds no thought, and Verbose nothing', async () => {
  await fc.assert(
    fc.property(conversation, (items) => {
      const shape = (view) => foldRows(items, view, CLOSED).map((row) => row.type);
      expect(shape('normal').join()).not.toContain('run,run');
      expect(shape('verbose')).not.toContain('run');
      const folded = foldRows(items, 'thinking', CLOSED).flatMap((row: any) => row.items ?? []);
      expect(folded.filter((item) => !item.tool)).toEqual([]);
    }),
  );
});

test('a run keeps its key when earlier steps are loaded into it', () => {
  const [first, second] = [call('a', 'Bash', 'ok'), call('b', 'Bash', 'ok')];
  const [{ key }] = foldRows([second], 'normal', CLOSED);
  const rows = foldRows([first, second], 'normal', { ...CLOSED, isKnown: (one) => one === key });
  expect(rows).toEqual([{ type: 'run', key, items: [first, second] }]);
});

test('a summary counts a file once, and never claims a step that failed', () => {
  const activities = {
    Edit: { done: 'edited', doing: 'editing', noun: 'file', byPath: true },
    Bash: { done: 'ran', doing: 'running', noun: 'command' },
  };
  const steps = [
    call('1', 'Edit', 'ok', '/a'),
    call('2', 'Bash', 'ok', 'ls'),
    call('3', 'Edit', 'ok', '/a'),
    call('4', 'Edit', 'failed', '/b'),
    call('5', 'Bash', 'ok', 'ls'),
    call('6', 'Bash', 'running'),
  ];
  expect(summarise(steps, (name) => activities[name])).toEqual({
    words: 'Edited 1 file, ran 2 commands, running 1 command',
    failed: 1,
  });
});
