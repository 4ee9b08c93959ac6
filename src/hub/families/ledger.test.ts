import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../contract/limits.ts';
import { DAY_MS } from '../../core/format.ts';
import { Database } from '../../node/database.ts';
import { HUB_MIGRATIONS } from '../migrations.ts';
import { Ledger } from './ledger.ts';

test('a family is forgotten once none of it can come back from the trash', () => {
  const folder = mkdtempSync(join(tmpdir(), 'ropewalk-ledger-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const db = new Database(join(folder, 'hub.db'), HUB_MIGRATIONS).skipSyncing();
  let ledger = new Ledger(db);
  for (const rootId of ['kept', 'deleted']) {
    const id = `child of ${rootId}`;
    const from = { kind: 'brief', sessionId: rootId, title: '', hops: 1 } as const;
    ledger.add({ id, parentId: rootId, rootId } as any, () => {
      ledger.post({ messageId: id, to: id, text: 'Go', from }, rootId);
    });
    ledger.setCap(rootId, 5);
  }
  function rootsOn(day: number, listed: string[]) {
    for (const id of ledger.roots) ledger.prune(id, (each) => listed.includes(each), day * DAY_MS);
    const { roots } = ledger;
    ledger = new Ledger(db);
    expect(ledger.roots).toEqual(roots);
    return roots;
  }
  const days = LIMITS.trashDays;

  rootsOn(0, ['child of kept']);
  // Restored and deleted again, it has its whole time anew.
  rootsOn(1, ['child of kept', 'deleted']);
  rootsOn(2, ['child of kept']);
  expect(rootsOn(2 + days, ['child of kept'])).toEqual(['kept', 'deleted']);
  expect(rootsOn(3 + days, ['child of kept'])).toEqual(['kept']);
  for (const table of ['family_mail', 'spend_caps']) {
    expect(db.all(`SELECT root_id AS id FROM ${table}`)).toMatchObject([{ id: 'kept' }]);
  }
});
