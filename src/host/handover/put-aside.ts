import { randomUUID } from 'node:crypto';
import { renameSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, join, relative, sep } from 'node:path';
import type { Output } from '../../contract/files.ts';
import type { MadeFile } from '../../contract/handover.ts';
import { cut, messageOf, plural } from '../../core/format.ts';
import { chooseFiles, leftOutNote } from '../../core/library/choose.ts';
import { hashOf, putPart } from '../../node/file-parts.ts';
import { isInside, paths } from '../../node/paths.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import type { Workspace } from './workspace.ts';

/** Some file systems keep times no finer than this. */
const CLOCK_SLACK_MS = 2000;

export const batchFolder = (batch: string) => join(paths.outgoing, batch);

interface Handed {
  source: string;
  stamp: string;
  /** Null if it was left out. */
  hash: string | null;
}

const stampOf = ({ bytes, changedAt }: Output) => `${bytes} ${changedAt}`;

async function copy(workspace: Workspace, source: string, bytes: number, folder: string) {
  const target = join(folder, 'part');
  let stamp: string | undefined;
  for (let from = 0, isWhole = false; !isWhole;) {
    const part = await workspace.read(source, from);
    stamp ??= part.stamp;
    if (part.stamp !== stamp || part.bytes !== bytes) throw new Error('It is being written.');
    const content = Buffer.from(part.base64, 'base64');
    isWhole = await putPart(target, content, from, bytes);
    from += content.length;
  }
  const hash = await hashOf(target);
  await rename(target, join(folder, hash));
  return hash;
}

/** The files that are new or changed since they were last handed over. */
async function survey(session: SessionRunner, workspace: Workspace, since: number) {
  const { id, cwd, sandbox } = session.record;
  const sql = 'SELECT source, stamp, hash FROM handed_files WHERE session_id = ?';
  const rows = session.services.db.all<Handed>(sql, id);
  const handed = new Map(rows.map((row) => [row.source, row]));
  const { files, more, gap } = await workspace
    .outputs()
    .catch((error: unknown) => ({ files: [], more: 0, gap: messageOf(error) }));

  const changed = files.flatMap((output) => {
    const { path: source, role, bytes, changedAt = since, isNamed = false } = output;
    const stamp = stampOf(output);
    const before = handed.get(source);
    if (role !== 'made' || bytes === null || before?.stamp === stamp) return [];
    // What changed in a folder while the session was at rest is someone else's work.
    if (!workspace.holds(source) || (!sandbox && changedAt < since - CLOCK_SLACK_MS)) return [];
    const path = isInside(cwd, source) ? relative(cwd, source) : basename(source);
    return { source, path: path.replaceAll(sep, '/'), bytes, isNamed, stamp, was: before?.hash };
  });
  const gaps = [
    ...(gap ? [`What its commands made could not be found. ${cut(gap, 500)}`] : []),
    ...(more > 0 ? [`${plural(more, 'more file')} that were not looked at`] : []),
  ];
  return { changed, gaps };
}

/** Copies what the session has made into the state folder, and has the hub told of it. */
export async function putAside(session: SessionRunner, workspace: Workspace, since: number) {
  const { id } = session.record;
  const { db, hubCalls } = session.services;
  const { changed, gaps } = await survey(session, workspace, since);
  if (changed.length + gaps.length === 0) return;

  const folder = batchFolder(`${id}.partial`);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  const { chosen, leftOut } = chooseFiles(changed);
  const files: MadeFile[] = [];
  const hashes = new Map<string, string>();
  const unread = new Map<string, string>();
  for (const { source, path, bytes, isNamed, was } of chosen) {
    const hash = await copy(workspace, source, bytes, folder).catch(() => undefined);
    if (hash) hashes.set(source, hash);
    else unread.set(source, path);
    if (hash && hash !== was) files.push({ source, path, bytes, isNamed, hash });
  }
  if (unread.size > 0) leftOut.push(leftOutNote('that could not be read', [...unread.values()]));

  const batch = randomUUID();
  renameSync(folder, batchFolder(batch));
  db.transaction(() => {
    for (const { source, stamp } of changed.filter((each) => !unread.has(each.source))) {
      const sql = 'INSERT OR REPLACE INTO handed_files VALUES (?, ?, ?, ?)';
      db.run(sql, id, source, stamp, hashes.get(source) ?? null);
    }
    const input = { batch, files, leftOut: [...leftOut, ...gaps] };
    hubCalls.post({ sessionId: id, name: 'collect', input });
  });
}
