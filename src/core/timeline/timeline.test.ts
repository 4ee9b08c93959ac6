import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Item } from '../../contract/items.ts';
import { applyItemChange } from '../conversation-view.ts';
import { decodeRecord } from './decode.ts';
import { noticeItem } from './make-item.ts';
import { mergeJournal } from './merge-journal.ts';
import { Timeline } from './timeline.ts';

const words = fc.array(fc.constantFrom('rope', ' ', '\n', 'é', '🪢', '<b>'), { minLength: 1 });

const step = fc.oneof(
  fc.record({ do: fc.constantFrom('text', 'thinking'), pieces: words, streams: fc.boolean() }),
  fc.record({ do: fc.constant('call'), waits: fc.boolean() }),
  fc.record({
    do: fc.constant('result'),
    which: fc.nat(),
    failed: fc.boolean(),
    size: fc.nat(9000),
  }),
  fc.record({ do: fc.constant('abandoned-draft'), pieces: words }),
  fc.record({ do: fc.constantFrom('prompt', 'journalled', 'replay') }),
);

/** Plays steps as the live stream, and returns what the transcript and journal would hold. */
function play(steps) {
  const live = new Timeline();
  const client = [];
  const records = [];
  const journal = new Map();
  const open = [];
  const apply = (event) => {
    for (const change of live.apply(event)) applyItemChange(client, change as any);
  };
  const emit = (type, content) => {
    const index = records.length;
    const timestamp = new Date(index * 10).toISOString();
    records.push({ type, uuid: `r${index}`, timestamp, message: { content } });
    decodeRecord(records[index], '').forEach(apply);
  };
  const stream = (index, kind, pieces) =>
    pieces.forEach((text) => apply({ type: 'delta', id: `draft${index}`, kind, text, at: 0 }));

  steps.forEach((each, index) => {
    if (each.do === 'text' || each.do === 'thinking') {
      if (each.streams) stream(index, each.do === 'text' ? 'assistant' : 'thinking', each.pieces);
      emit('assistant', [{ type: each.do, [each.do]: each.pieces.join('') }]);
    } else if (each.do === 'abandoned-draft') {
      stream(index, 'assistant', each.pieces);
      apply({ type: 'restart' });
    } else if (each.do === 'call') {
      open.push(`t${index}`);
      emit('assistant', [{ type: 'tool_use', id: `t${index}`, name: 'Bash', input: {} }]);
      if (each.waits) apply({ type: 'progress', toolId: `t${index}`, status: 'waiting' });
    } else if (each.do === 'result' && open.length > 0) {
      const [tool_use_id] = open.splice(each.which % open.length, 1);
      const content = 'x'.repeat(each.size);
      emit('user', [{ type: 'tool_result', tool_use_id, content, is_error: each.failed }]);
    } else if (each.do === 'prompt') {
      emit('user', `prompt ${index}`);
    } else if (each.do === 'replay' && records.at(-1)?.type === 'assistant') {
      decodeRecord(records.at(-1), '').forEach(apply);
    } else if (each.do === 'journalled') {
      const item = noticeItem(`j${index}`, records.length * 10 - 5, 'info', 'note');
      journal.set(item.id, {
        id: item.id,
        after: live.items.at(-1)?.id ?? null,
        at: item.at,
        item,
      });
      apply({ type: 'item', item });
    }
  });
  apply({ type: 'halt', shells: true });
  return { live, client, records, journal };
}

function reload(records, journal) {
  const stored = new Timeline();
  for (const event of records.flatMap((record) => decodeRecord(record, ''))) stored.apply(event);
  stored.apply({ type: 'halt', shells: true });
  const window = { items: [...stored.items], from: -Infinity, until: Infinity };
  return mergeJournal(window, [...journal.values()], (id) => journal.get(id).item);
}

const steps = fc.array(step, { maxLength: 40, size: 'max' });

test("a reload shows what the stream showed, and so does a client's copy", async () => {
  await fc.assert(
    fc.property(steps, (played) => {
      const { live, client, records, journal } = play(played);
      expect(client.map(({ key: _, ...item }) => item)).toEqual(live.items);
      expect(reload(records, journal)).toEqual(live.items);
    }),
    { numRuns: 300 },
  );
});

test("no journal entry is lost or doubled when a crash cut off the transcript's end", async () => {
  await fc.assert(
    fc.property(steps, fc.nat(40), (played, kept) => {
      const { records, journal } = play(played);
      const ids = reload(records.slice(0, kept), journal).map((item) => item.id);
      expect(ids.filter((id) => journal.has(id))).toEqual([...journal.keys()]);
    }),
  );
});

test('whatever text a record holds, its items fit the contract', async () => {
  const tag = fc.constantFrom('command-name', 'bash-input', 'task-notification', 'system-reminder');
  const part = fc.oneof(
    fc.string(),
    tag.map((name) => `<${name}>`),
    tag.map((name) => `</${name}>`),
  );
  const type = fc.constantFrom('user', 'assistant', 'system', 'api-request-blob');
  await fc.assert(
    fc.property(type, fc.array(part), fc.jsonValue(), (kind, parts, timestamp: any) => {
      const content = parts.join('');
      const record = {
        type: kind,
        subtype: 'local_command',
        content,
        message: { content },
        timestamp,
      };
      const items = decodeRecord(record, 'id').flatMap((event) =>
        event.type === 'item' ? [event.item] : [],
      );
      expect(Item.array().safeParse(items).error).toBeUndefined();
    }),
    { numRuns: 500 },
  );
});

test.for([
  ['<system-reminder>hidden</system-reminder>\nTyped', [['user', 'Typed']]],
  ['<ide_selection>x</ide_selection>', []],
  [
    '<command-message>x</command-message><command-name>/fix</command-name><command-args>it</command-args>',
    [['user', '/fix it']],
  ],
  ['<bash-input>ls</bash-input>', [['tool', 'ls']]],
  ['[Request interrupted by user for tool use]', [['notice', 'Interrupted']]],
  ['<div>my markup</div>', [['user', '<div>my markup</div>']]],
])('user text %j', ([content, expected]: any) => {
  const events = decodeRecord({ type: 'user', message: { content } }, 'id');
  expect(events.map(({ item }: any) => [item.kind, item.text])).toEqual(expected);
});
