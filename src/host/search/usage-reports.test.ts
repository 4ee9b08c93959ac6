import { expect, test } from 'vitest';
import { NO_TOKENS } from '../../core/token-counts.ts';
import { Database } from '../../node/database.ts';
import { HOST_MIGRATIONS } from '../migrations.ts';
import { INDEX_FORMAT } from './index-format.ts';
import { IndexWriter } from './index-writer.ts';
import { listUnindexedUsage, saveUsageReport } from './usage-reports.ts';

test('a call counts once, though its report comes later or names the model differently', () => {
  const db = new Database(':memory:', HOST_MIGRATIONS);
  const index = new Database(':memory:', [INDEX_FORMAT.schema, ...(INDEX_FORMAT.additions ?? [])]);
  const common = { claudeId: 'session', project: '/shop' };
  const writer = new IndexWriter(index);
  // The first is from before the process, as in a fork. The last is in flight at the first report.
  for (const at of [5, 15, 18]) {
    writer.addCall({ ...common, id: `${at}`, at, model: 'opus', usage: { input_tokens: 100 } });
  }
  writer.commit();
  const saveReport = (at: number, model: string, input: number) =>
    saveUsageReport(db, { ...common, ...NO_TOKENS, startedAt: 10, at, model, input });
  saveReport(20, 'gateway/opus[1m]', 130);
  saveReport(20, 'haiku', 7);
  saveReport(30, 'gateway/opus[1m]', 100);
  expect(listUnindexedUsage(db, index, 0)).toMatchObject([
    { at: 30, model: 'gateway/opus', input: 30 },
    { at: 20, model: 'haiku', input: 7 },
  ]);
});
