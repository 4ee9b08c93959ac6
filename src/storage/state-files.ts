// The files of a state that is in use, as entries of an archive.
import { closeSync, fstatSync, lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Entry, openToRead, partsOf, toRaw } from '../host/sandbox/work/archive.ts';
import { isKept, ownedIds, type SessionRecord } from '../host/sessions/record.ts';
import { locateTranscript, projectsFolder, sideFolderOf } from '../host/transcripts/locate.ts';
import { isMissing } from '../node/files.ts';
import { paths } from '../node/paths.ts';
import { stateIn } from './contents.ts';

const DATABASE = /^private\/[^/]+\.db(-\w+)?$/;
const HALF_MADE =
  /^private\/(snapshots\/.*(\.lock|\/tmp_\w+)|(snapshots|kept|trash)\/.*\.partial)$/;
/** These name git objects, which must all be read after them. */
const NAMES_OBJECTS = /^private\/snapshots\/[^/]+\/(index-|refs\/.*\/)/;
const TRANSCRIPT = /^private\/(kept|mirrored)\/.*\.jsonl$/;
const MAX_PASSES = 5;

type Sources = Map<string, { path: string; bytes: number; isFolder: boolean }>;

/** Of two files under one name, the longer counts, as transcripts only grow. */
function collect(sources: Sources, name: string, path: string): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const isFolder = stats?.isDirectory() ?? false;
  if (!stats || !(isFolder || stats.isFile()) || DATABASE.test(name) || HALF_MADE.test(name))
    return;
  if (stats.size > (sources.get(name)?.bytes ?? -1)) {
    sources.set(name, { path, bytes: stats.size, isFolder });
  }
  try {
    for (const child of isFolder ? readdirSync(path) : []) {
      collect(sources, `${name}/${child}`, join(path, child));
    }
  } catch (error) {
    if (!isMissing(error)) throw error;
  }
}

function listSources(records: SessionRecord[]): Sources {
  const sources: Sources = new Map();
  for (const name of stateIn(paths.home)) collect(sources, name, join(paths.home, name));
  // The kept copies can lag behind Claude Code's own.
  for (const record of records.filter((each) => isKept(each) && !each.sandbox)) {
    for (const claudeId of ownedIds(record)) {
      const transcript = locateTranscript(claudeId, record.cwd, projectsFolder());
      for (const path of transcript ? [transcript, sideFolderOf(transcript)] : []) {
        collect(sources, `private/kept/${basename(dirname(path))}/${basename(path)}`, path);
      }
    }
  }
  return sources;
}

/** Half a line would spoil the next one that is appended to it. */
function* wholeLines(parts: Iterable<Buffer>): Generator<Buffer> {
  const unfinished: Buffer[] = [];
  for (const part of parts) {
    const end = part.lastIndexOf('\n') + 1;
    if (end > 0) yield* [...unfinished.splice(0), part.subarray(0, end)];
    unfinished.push(part.subarray(end));
  }
}

/** Yields nothing, and returns false, for a file that has gone. */
function* entryOf(name: string, path: string): Generator<Entry, boolean> {
  let file: number;
  try {
    file = openToRead(toRaw(path));
  } catch (error) {
    if (isMissing(error)) return false;
    throw error;
  }
  try {
    const { mode, mtimeMs: modifiedMs } = fstatSync(file);
    const content = TRANSCRIPT.test(name) ? wholeLines(partsOf(file)) : partsOf(file);
    yield { kind: 'file', path: toRaw(name), mode: mode & 0o700, modifiedMs, content };
    return true;
  } finally {
    closeSync(file);
  }
}

/** What goes while this reads, as when git packs its objects, has a new name. So it looks again. */
export function* stateFiles(records: SessionRecord[]): Generator<Entry> {
  const seen = new Set<string>();
  for (let pass = 1; pass <= MAX_PASSES; pass++) {
    let isSettled = pass > 1;
    for (const [name, { path, isFolder }] of listSources(pass === 1 ? records : [])) {
      if (seen.has(name) || (pass > 1 && NAMES_OBJECTS.test(name))) continue;
      seen.add(name);
      if (isFolder) yield { kind: 'folder', path: toRaw(name), mode: 0o700 };
      else if (!(yield* entryOf(name, path))) isSettled = false;
    }
    if (isSettled) return;
  }
  throw new Error('Files kept moving while they were read. Try again.');
}
