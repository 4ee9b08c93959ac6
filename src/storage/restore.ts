import { createHash } from 'node:crypto';
import {
  copyFileSync,
  createReadStream,
  createWriteStream,
  existsSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { originalOf } from '../host/history/keeper.ts';
import { mirrorTranscript } from '../host/history/mirror-files.ts';
import { projectsFolder } from '../host/transcripts/locate.ts';
import { Database } from '../node/database.ts';
import { hashOf } from '../node/file-parts.ts';
import { namesIn, replaceFile } from '../node/files.ts';
import { isInside, paths } from '../node/paths.ts';
import { carryOverHost, carryOverHub } from './carry-over.ts';
import { MANIFEST, type Manifest, newManifest, stateIn } from './contents.ts';
import { CREDENTIAL_FILES, type Credential, findMissingCredentials } from './credentials.ts';
import {
  DATABASES,
  damageIn,
  exists,
  filesOf,
  formatOf,
  HOST,
  HUB,
  type StateDatabase,
} from './databases.ts';
import { type Held, holdMail, holdSchedules, holdSessions } from './hold.ts';
import { salvage } from './salvage.ts';
import { SCRATCH, SET_ASIDE, STAGED, swapIn } from './swap.ts';

const REASON = 'It was restored from a backup, and may have run since.';

export interface Restored extends Held {
  backedUpAt: number;
  sessions: number;
  /** The folder that holds the state that was there before. */
  replaced: string;
  /** Omitted from the backup, and not in the replaced state either. */
  missingCredentials: Credential[];
}

const staged = (path: string) => join(STAGED, relative(paths.home, path));

/** The backup's database, with the present one attached, or as much of that as can be read. */
function openBoth(database: StateDatabase): Database {
  const { name, path, migrations } = database;
  const isUsable = exists(database) && !damageIn(database) && formatOf(path) === migrations.length;
  const present = isUsable ? path : join(SCRATCH, name);
  if (!isUsable) {
    salvage(path, present, migrations);
    new Database(present, migrations).flush().close();
  }
  const db = new Database(join(STAGED, name), migrations);
  db.run('ATTACH ? AS present', present);
  return db;
}

function keepPresentFile(name: string): void {
  rmSync(join(STAGED, name), { force: true });
  if (existsSync(join(paths.home, name))) copyFileSync(join(paths.home, name), join(STAGED, name));
}

function prepareHub(): void {
  const db = openBoth(HUB);
  try {
    if (carryOverHub(db)) for (const name of CREDENTIAL_FILES.keys()) keepPresentFile(name);
    if (existsSync(paths.token)) keepPresentFile('private/token');
    db.run('DETACH present');
    db.transaction(() => {
      holdSchedules(db, REASON);
      holdMail(db, REASON);
    });
  } finally {
    db.flush().close();
  }
}

/** For another state folder or another machine. The user's own folders stay as they were named. */
function relocate(db: Database, { desk, projects }: Manifest): void {
  for (const table of ['sessions', 'trash']) {
    const sql = `UPDATE ${table} SET record = json_set(record, '$.cwd', ?) WHERE record ->> 'cwd' = ?`;
    db.run(sql, paths.desk, desk);
  }
  const moved = (file: string) =>
    isInside(projects, file) ? join(projectsFolder(), relative(projects, file)) : file;
  for (const { id, files } of db.all<{ id: string; files: string }>(
    'SELECT id, files FROM trash',
  )) {
    const here = (JSON.parse(files) as string[]).map(moved);
    db.run('UPDATE trash SET files = ? WHERE id = ?', JSON.stringify(here), id);
  }
}

async function prepareHost(manifest: Manifest) {
  const db = openBoth(HOST);
  try {
    // They are those of the time of the backup, and may be another Ropewalk's now.
    db.run('DELETE FROM main.processes');
    // They ended after the backup was made, and recovering one now would undo later work.
    db.run('DELETE FROM main.operations');
    // A worktree that had no session yet may hold later work, so it must not be discarded.
    db.run('UPDATE main.worktrees SET pending = NULL');
    carryOverHost(db, manifest.omittedCredentials !== undefined);
    db.run('DETACH present');
    relocate(db, manifest);
    const held = await holdSessions(db, staged(paths.kept), REASON);
    return { ...held, sessions: db.all('SELECT 1 FROM sessions').length };
  } finally {
    db.flush().close();
  }
}

/** Claude Code's own copy counts before a kept one, so one that is only its start gets the rest. */
async function completeTranscript(kept: string): Promise<void> {
  const original = originalOf(kept);
  const size = statSync(original, { throwIfNoEntry: false })?.size;
  if (!size || size >= statSync(kept).size) return;
  const start = createHash('sha256');
  for await (const part of createReadStream(kept, { end: size - 1 })) start.update(part as Buffer);
  if (start.digest('hex') !== (await hashOf(original))) return;
  await pipeline(
    createReadStream(kept, { start: size }),
    createWriteStream(original, { flags: 'a' }),
  );
}

/** Puts what is on the stage in place. Hub and host must have stopped. */
export async function restoreStaged(manifest: Manifest): Promise<Restored> {
  // Like the user's own folders, conversations and a sandbox's work are never set back.
  for (const folder of [paths.kept, paths.mirrored, paths.savedWork]) {
    await mirrorTranscript(folder, staged(folder));
  }
  prepareHub();
  const counts = await prepareHost(manifest);
  const missingCredentials = findMissingCredentials(manifest.omittedCredentials ?? [], STAGED);
  replaceFile(join(SET_ASIDE, MANIFEST), JSON.stringify(newManifest()));
  const names = [...stateIn(paths.home), ...stateIn(STAGED), ...DATABASES.flatMap(filesOf)];
  const replaced = await swapIn([...new Set(names)]);
  for (const project of namesIn(paths.kept)) {
    const kept = namesIn(join(paths.kept, project)).filter((name) => name.endsWith('.jsonl'));
    for (const name of kept) await completeTranscript(join(paths.kept, project, name));
  }
  return { ...counts, backedUpAt: manifest.at, replaced, missingCredentials };
}
