import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import * as z from 'zod';
import { damagedFile, localDamage, relinking } from '../../../test/rig/damaged-transcripts.ts';
import { runs } from '../../../test/rig/seed.ts';
import { Item, Todo } from '../../contract/items.ts';
import { searchableText } from '../../core/search-text.ts';
import { decodeRecord } from '../../core/timeline/decode.ts';
import { Database } from '../../node/database.ts';
import { summarize } from '../history/summarize.ts';
import { INDEX_FORMAT } from '../search/index-format.ts';
import { indexTranscript } from '../search/index-transcript.ts';
import { IndexWriter } from '../search/index-writer.ts';
import { toEntry } from './entry.ts';
import { offsetOfItem } from './find-item.ts';
import { Forks } from './forks.ts';
import { readItems } from './read-items.ts';
import { endOfWindow, readWindow } from './window.ts';

const folder = mkdtempSync(join(tmpdir(), 'ropewalk-fuzz-'));
const path = join(folder, 'session.jsonl');
const db = new Database(join(folder, 'index.db'), [INDEX_FORMAT.schema]).skipSyncing();
afterAll(() => {
  db.close();
  rmSync(folder, { recursive: true });
});

const anyDamage = damagedFile(fc.oneof(localDamage, relinking));
const readWhole = async () =>
  (await readItems(path, undefined, (entry) => entry.events, 0)).timeline;

/** Indexes the file as it grows to each of these, and gives the ids of what can be found. */
async function indexed(...stages: Buffer[]) {
  const writer = new IndexWriter(db);
  writer.removeTranscript('session');
  for (const bytes of stages) {
    writeFileSync(path, bytes);
    await indexTranscript(writer, path, () => {});
    writer.commit();
  }
  return db
    .all<{ id: string }>('SELECT item_id AS id FROM documents ORDER BY 1')
    .map(({ id }) => id);
}

const Facts = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));

test('whatever a transcript holds, each reader ends, and gives what the contract allows', async () => {
  await fc.assert(
    fc.property(anyDamage, async ({ bytes }) => {
      await indexed(bytes);
      Facts.parse(await summarize(path));
      const { items, plan } = await readWhole();
      expect(Item.array().safeParse(JSON.parse(JSON.stringify(items))).error).toBeUndefined();
      expect(Todo.array().safeParse(plan).error).toBeUndefined();
      for (const id of ['u0', 'u3', 'word1x']) await offsetOfItem(path, id);
    }),
    runs(150),
  );
});

test('pages of any size add up to a whole read, in either direction', async () => {
  const offsetsIn = ({ entries }) => entries.map(({ offset }) => offset);
  await fc.assert(
    fc.property(anyDamage, fc.integer({ min: 1, max: 6 }), async ({ bytes }, entries) => {
      writeFileSync(path, bytes);
      const whole = await readWindow(path, undefined, { entries: Infinity, bytes: Infinity });
      const paged = [];
      for (let before: number | undefined; before !== 0;) {
        const window = await readWindow(path, before, { entries, bytes: Infinity });
        expect(window.start).toBeLessThan(before ?? Infinity);
        paged.unshift(...offsetsIn(window));
        before = window.start;
      }
      expect(paged).toEqual(offsetsIn(whole));
      for (let start = 0; start < Infinity;) {
        const end = (await endOfWindow(path, start, entries)) ?? Infinity;
        expect(end).toBeGreaterThan(start);
        start = end;
      }
    }),
    runs(100),
  );
});

test('a sound line is shown and found, whatever happened to the others', async () => {
  await fc.assert(
    fc.property(damagedFile(localDamage), fc.nat(), async ({ bytes, unharmed }, at) => {
      const items = unharmed
        .filter((record: any) => !record.isSidechain)
        .flatMap((record) => decodeRecord(record, ''))
        .flatMap((event) => (event.type === 'item' ? [event.item] : []));
      const found = await indexed(bytes.subarray(0, at % (bytes.length + 1)), bytes);
      expect(found).toEqual(
        expect.arrayContaining(items.filter(searchableText).map(({ id }) => id)),
      );
      const timeline = await readWhole();
      expect(items.map(({ id }) => timeline.get(id)?.text)).toEqual(items.map(({ text }) => text));
    }),
    runs(100),
  );
});

test('rewinds are still found past the search budget, without reading the file again', async () => {
  const prompt = (uuid, content) =>
    JSON.stringify({ type: 'user', uuid, parentUuid: 'first', message: { content } });
  const before = `${prompt('first', 'x'.repeat(1_000_000))}\n${prompt('abandoned', 'x')}\n`;
  writeFileSync(path, before);
  const last = toEntry(path, {
    bytes: Buffer.from(prompt('last', 'x')),
    offset: before.length,
    complete: true,
  });
  const forks = new Forks(path);
  const starts = [];
  while (starts.length < 30) starts.push(await forks.startOfAbandoned(last));
  rmSync(path);
  starts.push(await forks.startOfAbandoned(last));
  expect(new Set(starts)).toEqual(new Set([before.indexOf('\n') + 1]));
});
