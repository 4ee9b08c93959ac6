import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Timeline } from '../../core/timeline/timeline.ts';
import { AbandonedBranches } from './abandoned-branches.ts';
import { readItems } from './read-items.ts';
import { readWindow } from './window.ts';

const folder = mkdtempSync(join(tmpdir(), 'ropewalk-read-'));
const path = join(folder, 'session.jsonl');
afterAll(() => rmSync(folder, { recursive: true }));

const turn = fc.record({
  parallelCalls: fc.nat(3),
  padding: fc.constantFrom(0, 0, 0, 0, 0, 0, 300_000),
  /** How many earlier turns the user rewound over. */
  rewinds: fc.constantFrom(0, 0, 0, 1, 2),
});

/** The transcript's records, and the ids of the items on its living branch. */
function history(turns) {
  const records = [];
  const living = [];
  const add = (type, parentUuid, content) => {
    const uuid = `u${records.length}`;
    records.push({ parentUuid, type, uuid, message: { content } }, { type: 'last-prompt' });
    return uuid;
  };
  for (const { parallelCalls, padding, rewinds } of turns) {
    living.length = Math.max(Math.min(living.length, 1), living.length - rewinds);
    let tip = add('user', living.at(-1)?.at(-1) ?? null, 'é prompt');
    const ids = [tip];
    const calls = Array.from({ length: parallelCalls }, () => {
      const id = `t${records.length}`;
      tip = add('assistant', tip, [{ type: 'tool_use', id, name: 'Read', input: {} }]);
      ids.push(id);
      return [tip, id];
    });
    for (const [parent, tool_use_id] of calls) {
      tip = add('user', parent, [
        { type: 'tool_result', tool_use_id, content: 'é'.repeat(padding) },
      ]);
    }
    living.push([...ids, add('assistant', tip, 'answer')]);
  }
  return { lines: records.map((record) => JSON.stringify(record)), ids: living.flat() };
}

test('windows of any size, in either direction, of a file saved any way, add up to the living branch', async () => {
  const saved = fc.record({
    start: fc.constantFrom('', '\uFEFF'),
    end: fc.constantFrom('\n', '\r\n', '\n\n'),
  });
  const size = fc.integer({ min: 1, max: 12 });
  await fc.assert(
    fc.property(fc.array(turn), saved, size, async (turns, { start, end }, entries) => {
      const { lines, ids } = history(turns);
      writeFileSync(path, `${start}${lines.join(end)}${end}{"type":"user","mess`);
      const items = [];
      for (let before: number | undefined; before !== 0;) {
        const window = await readWindow(path, before, { entries, bytes: Infinity });
        const timeline = new Timeline();
        for (const event of window.entries.flatMap((entry) => entry.events)) timeline.apply(event);
        items.unshift(...timeline.items);
        before = window.start;
      }
      expect(items.map((item) => item.id)).toEqual(ids);
      expect(items.filter((item) => item.tool && item.tool.status !== 'ok')).toEqual([]);

      const branches = new AbandonedBranches(path);
      const forwardIds = new Set<string>();
      for (let offset: number | undefined = 0; offset !== undefined;) {
        const window = await branches.findWindow(offset, entries);
        const { timeline } = await readItems(
          path,
          window.end,
          (entry) => entry.events,
          window.start,
        );
        for (const item of timeline.items) forwardIds.add(item.id);
        offset = window.end;
      }
      expect([...forwardIds]).toEqual(ids);
    }),
    { numRuns: 60 },
  );
});

test('a damaged line costs that line only, and says so', async () => {
  const { lines } = history([{ parallelCalls: 0, padding: 0, rewinds: 0 }]);
  writeFileSync(path, `${lines.toSpliced(1, 0, '{"type":"assist').join('\n')}\n`);
  const { timeline } = await readItems(path, undefined, (entry) => entry.events);
  expect(timeline.items.map((item) => item.text)).toEqual([
    'é prompt',
    expect.stringContaining('damaged line'),
    'answer',
  ]);
});
