import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { paths } from '../../node/paths.ts';
import { LimitedTurns } from './limited-turns.ts';

test("a device's input limits later turns, children and altered turns, also after a restart", () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'ropewalk-limited-'));
  paths.limitedSessions = join(directory.path, 'limited-sessions.json');
  const sessions = new Map<string, any>([
    ['parent', { id: 'parent', parentId: null, remoteControl: true }],
    ['child', { id: 'child', parentId: 'parent', remoteControl: true }],
  ]);
  const turns = new LimitedTurns(sessions);
  expect(turns.isLimited('child', 'brief')).toBe(false);

  turns.recordOwnerMessage('parent', 'from-owner');
  turns.recordLimitedInput('parent', 'from-device');
  expect(turns.isLimited('parent', 'from-owner')).toBe(false);
  expect(turns.isLimited('parent', 'report')).toBe(true);
  expect(turns.isLimited('child', 'brief')).toBe(true);
  expect(new LimitedTurns(sessions).isLimited('parent', 'from-device')).toBe(true);

  turns.recordOwnerMessage('parent', 'steering');
  turns.forgetOwnerMessage('parent', 'steering');
  expect(turns.isLimited('parent', 'steering')).toBe(true);
  turns.recordLimitedInput('parent');
  expect(turns.isLimited('parent', 'from-owner')).toBe(true);
  sessions.get('parent').remoteControl = false;
  expect(turns.isLimited('parent', 'report')).toBe(false);
});
