import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../contract/limits.ts';
import { Database } from '../../node/database.ts';
import { HOST_MIGRATIONS } from '../migrations.ts';
import { HubCalls } from './hub-calls.ts';

const draft = { sessionId: 'one', name: 'report', input: {} };
const { signal } = new AbortController();

function emptyDatabase() {
  const folder = mkdtempSync(join(tmpdir(), 'ropewalk-calls-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return new Database(join(folder, 'host.db'), HOST_MIGRATIONS);
}

test('a call that waits gives up, and says whether a hub had it', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const calls = new HubCalls(emptyDatabase(), () => undefined);
  const taken = calls.ask(draft, signal);
  await calls.watch(signal).next();
  const untaken = calls.ask(draft, signal);
  vi.advanceTimersByTime(LIMITS.hubPatienceSeconds * 1000);
  expect((await taken).text).toContain('may have been done');
  expect((await untaken).text).toContain('nothing was done');
});

test('a posted call outlives its host, and only its own hub can settle it', async () => {
  const db = emptyDatabase();
  new HubCalls(db, () => ({ isBriefedByDialled: true })).post(draft);
  const calls = new HubCalls(db, () => undefined);
  const { value: call } = await calls.watch(signal, true).next();
  calls.answer(call.callId, { outcome: 'ok', text: '' });
  expect(db.all('SELECT id FROM hub_calls')).toHaveLength(1);
  calls.answer(call.callId, { outcome: 'ok', text: '' }, true);
  expect(db.all('SELECT id FROM hub_calls')).toEqual([]);
});
