import { rm, utimes } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Trashed } from '../../contract/history.ts';
import { LIMITS } from '../../contract/limits.ts';
import { folderLabel } from '../../core/folder-label.ts';
import { DAY_MS } from '../../core/format.ts';
import { conflict, oneByPrefix } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { paths } from '../../node/paths.ts';
import { keptCopyOf, originalOf } from '../history/keeper.ts';
import { deleteTranscript, mirrorTranscript } from '../history/mirror-files.ts';
import { draftsFolderOf } from '../mods/store.ts';
import { end } from './commands.ts';
import { ownedIds, type SessionRecord, saveRecord } from './record.ts';
import type { SessionRegistry } from './registry.ts';
import type { Services } from './services.ts';
import type { SessionRunner } from './session-runner.ts';

interface Row {
  id: string;
  deletedAt: number;
  title: string;
  record: string;
  /** Where its transcripts were. */
  files: string;
}

const SELECT = 'SELECT id, deleted_at AS deletedAt, title, record, files FROM trash';

const TABLES_BY_SESSION = [
  'handed_files',
  'hidden_text',
  'messages',
  'journal',
  'checkpoints',
  'rewinds',
  'operations',
  'change_sets',
  'side_exchanges',
  'contexts',
];

const inTrash = (id: string, file: string) =>
  join(paths.trash, id, basename(dirname(file)), basename(file));

export function trashedAs<Each extends { id: string }>(all: Each[], prefix: string): Each {
  const none = `The trash has no session with the id "${prefix}".`;
  return oneByPrefix(all, prefix, { several: 'deleted sessions', none });
}

/** Deleted sessions. Their transcripts leave Claude Code's folder, and can be put back for a time. */
export class Trash {
  readonly #services: Services;
  readonly #registry: SessionRegistry;

  constructor(services: Services, registry: SessionRegistry) {
    this.#services = services;
    this.#registry = registry;
  }

  list(): Trashed[] {
    return this.#rows().map(({ id, title, deletedAt, record }) => ({
      id,
      title,
      deletedAt,
      label: folderLabel((JSON.parse(record) as SessionRecord).cwd),
    }));
  }

  async add(session: SessionRunner): Promise<void> {
    const { readOnly, title } = session.currentView();
    if (readOnly) throw conflict(`${readOnly} It cannot be deleted from here; archive it instead.`);
    if (session.outside.desktop)
      throw conflict('Delete this session in the Claude app, or archive it here.');
    if (session.isBeingDeleted) throw conflict('This session is being deleted.');
    session.isBeingDeleted = true;
    try {
      await end(session);
      await session.madeFiles.gather();
      await this.#services.worktrees.cleanUp(session);
      await this.#moveIn(session, title);
    } finally {
      session.isBeingDeleted = false;
    }
    await this.purgeExpired();
  }

  async #moveIn(session: SessionRunner, title: string): Promise<void> {
    const { db, surroundings, keeper } = this.#services;
    const { record } = session;
    const files = ownedIds(record).flatMap((id) => session.place.locate(id) ?? []);
    // Nothing is deleted before its copy is in the trash, and recorded.
    for (const file of files) await mirrorTranscript(file, inTrash(record.id, file));
    const originals = files.map(originalOf);
    db.transaction(() => {
      const values = [
        record.id,
        Date.now(),
        title,
        JSON.stringify(record),
        JSON.stringify(originals),
      ];
      db.run('INSERT OR REPLACE INTO trash VALUES (?, ?, ?, ?, ?)', ...values);
      db.run('DELETE FROM sessions WHERE id = ?', record.id);
    });
    this.#registry.forget(record);
    session.retire();
    // A transcript that moved, as into a worktree, has left a kept copy at each place.
    const copies = ownedIds(record).flatMap((claudeId) =>
      surroundings.transcripts.copiesOf(claudeId),
    );
    for (const file of new Set([...originals, ...originals.map(keptCopyOf), ...copies])) {
      await keeper.inTurn(() => deleteTranscript(file));
    }
    for (const file of originals) await surroundings.transcripts.refresh(file);
  }

  async restore(prefix: string): Promise<SessionRunner> {
    const { db, surroundings } = this.#services;
    const row = trashedAs(this.#rows(), prefix);
    const record = JSON.parse(row.record) as SessionRecord;
    const files = JSON.parse(row.files) as string[];
    for (const file of files) {
      // Or Claude Code's clean-up could take it again at once.
      await utimes(inTrash(row.id, file), new Date(), new Date());
      await mirrorTranscript(inTrash(row.id, file), file);
    }
    db.transaction(() => {
      saveRecord(db, record);
      db.run('DELETE FROM trash WHERE id = ?', row.id);
    });
    const session = this.#registry.add(record);
    for (const file of files) await surroundings.transcripts.refresh(file);
    await rm(join(paths.trash, row.id), { recursive: true, force: true });
    return session;
  }

  purgeExpired(): Promise<void> {
    return this.purge(Date.now() - LIMITS.trashDays * DAY_MS);
  }

  /** Removes for good what was deleted until then. */
  async purge(until: number): Promise<void> {
    const { db, attachments, snapshots, sandboxes, worktrees } = this.#services;
    const expired = this.#rows().filter((row) => row.deletedAt <= until);
    for (const { id, record } of expired) {
      await sandboxes.discard(JSON.parse(record) as SessionRecord);
      db.run(
        'DELETE FROM journal WHERE session_id IN (SELECT id FROM rewinds WHERE session_id = ?)',
        id,
      );
      for (const folder of [join(paths.trash, id), draftsFolderOf(id)]) {
        await rm(folder, { recursive: true, force: true });
      }
      await attachments.removeOf(id);
      db.transaction(() => {
        for (const table of TABLES_BY_SESSION)
          db.run(`DELETE FROM ${table} WHERE session_id = ?`, id);
        db.run('DELETE FROM trash WHERE id = ?', id);
      });
    }
    const getDirectory = ({ record }: Row) => (JSON.parse(record) as SessionRecord).cwd;
    const trashedDirectories = expired[0] ? this.#rows().map(getDirectory) : [];
    for (const cwd of new Set(expired.map(getDirectory))) {
      await worktrees
        .deleteIfUnused(cwd, trashedDirectories)
        .catch(logFailure(`Deleting the retained files of ${cwd}`));
    }
    if (expired.length > 0) await snapshots.dropUnrecorded();
  }

  #rows(): Row[] {
    return this.#services.db.all<Row>(`${SELECT} ORDER BY deleted_at DESC`);
  }
}
