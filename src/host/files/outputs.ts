import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Output, Outputs } from '../../contract/files.ts';
import { LIMITS } from '../../contract/limits.ts';
import { messageOf } from '../../core/format.ts';
import { isDocument } from '../../core/library/choose.ts';
import type { SessionRecord } from '../sessions/record.ts';
import type { Services } from '../sessions/services.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { addUse, type Use } from './tool-uses.ts';
import { usedFiles } from './used-files.ts';

const ROLE_ORDER = { made: 0, attached: 1, read: 2 };

/** No call names what a command wrote, but the folder shows it. */
async function madeInFolder({ snapshots }: Services, record: SessionRecord): Promise<string[]> {
  const { tree: start } = await snapshots.getBaseline(record, 'session');
  const folder = snapshots.of(record.cwd);
  const changes = await folder.changes(start, await folder.take());
  return changes.flatMap(({ path, status }) =>
    status === 'deleted' ? [] : join(record.cwd, path),
  );
}

async function measured({ path, role, at }: Use): Promise<Output & { at: number }> {
  const stats = await stat(path).catch(() => undefined);
  const lastUse = role === 'made' && stats ? stats.mtimeMs : at;
  return { path, role, at: lastUse, bytes: stats?.size ?? null, changedAt: stats?.ctimeMs };
}

const inOrder = (a: Use, b: Use) => ROLE_ORDER[a.role] - ROLE_ORDER[b.role] || b.at - a.at;

export async function outputsOf(host: Services, session: SessionRunner): Promise<Outputs> {
  const [uses, folder] = await Promise.all([
    usedFiles(session),
    madeInFolder(host, session.record).then(
      (made) => ({ made, gap: null }),
      (error: unknown) => ({ made: [], gap: messageOf(error) }),
    ),
  ]);
  const named = new Set(uses.keys());
  const written = new Set([...named].filter((path) => uses.get(path)?.role === 'made'));
  for (const path of folder.made) addUse(uses, { path, role: 'made', at: 0 });
  // A command that unpacks thousands of files must not push out those that Claude named, nor a report.
  const weight = ({ path }: Use) => (named.has(path) ? 2 : Number(isDocument(path)));
  const shown = [...uses.values()]
    .sort((a, b) => weight(b) - weight(a) || inOrder(a, b))
    .slice(0, LIMITS.outputs);
  const files = (await Promise.all(shown.map(measured)))
    .sort(inOrder)
    .map((file) => ({ ...file, isNamed: written.has(file.path) }));
  return { files, more: uses.size - files.length, gap: folder.gap };
}
