import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { withEarlierPage } from '../../core/conversation-view.ts';
import { Database } from '../../node/database.ts';
import { HOST_MIGRATIONS } from '../migrations.ts';
import { Journal } from './journal.ts';
import { StoredConversation } from './stored-conversation.ts';

/** Each of 200 prompts, a second apart, has one entry in the journal. */
async function expectEntriesInPlace(placeOf) {
  const folder = mkdtempSync(join(tmpdir(), 'ropewalk-stored-'));
  const db = new Database(join(folder, 'host.db'), HOST_MIGRATIONS).skipSyncing();
  onTestFinished(() => {
    db.close();
    rmSync(folder, { recursive: true });
  });
  const journal = new Journal(db, 'session');
  const [lines, expected] = [[], []];
  for (let turn = 1; turn <= 200; turn++) {
    const [uuid, at] = [`prompt ${turn}`, turn * 1000];
    const timestamp = new Date(at).toISOString();
    lines.push(JSON.stringify({ type: 'user', uuid, timestamp, message: { content: 'Go' } }));
    const { after, delay } = placeOf(uuid);
    journal.write(0, { id: `end ${turn}`, kind: 'error', text: 'Killed', at: at + delay }, after);
    expected.push(uuid, `end ${turn}`);
  }
  const path = join(folder, 'session.jsonl');
  writeFileSync(path, `${lines.join('\n')}\n`);
  const source = { cwd: folder, claudeIds: ['session'], journalSince: 0 };
  const machine = { locate: () => path, workElsewhere: () => undefined };
  const stored = new StoredConversation(source, journal, machine);

  let whole = await stored.page();
  expect(whole.before).not.toBeNull();
  while (whole.before) whole = withEarlierPage(whole, await stored.page(whole.before));
  expect(whole.items.map(({ id }) => id)).toEqual(expected);
}

test('an entry that followed an item lost in a crash is shown, also between two pages', () =>
  expectEntriesInPlace(() => ({ after: 'lost', delay: 1 })));

test('an entry that was noted after the next page had begun stays on its own', () =>
  expectEntriesInPlace((prompt) => ({ after: prompt, delay: 2500 })));
