import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import type { Relocation } from '../../contract/folders.ts';
import { relocatePath } from '../../core/relocate-path.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { statOf } from '../../node/files.ts';
import { truePath } from '../../node/paths.ts';
import { expandHome, resolveFolder } from '../folders/resolve.ts';
import type { OperationType } from '../operations/operations.ts';
import { relocateRow, repairWorktrees } from '../worktrees/repair.ts';
import type { SessionRecord } from './record.ts';
import type { SessionRegistry } from './registry.ts';
import type { Services } from './services.ts';

/** The old path of a renamed directory, as records spell it. A symlink may have been left there. */
function resolveOldPath(given: string): string {
  const path = expandHome(given);
  if (!isAbsolute(path)) throw badRequest(`Give the old directory's full path, not "${given}".`);
  const oldPath = join(truePath(dirname(resolve(path))), basename(resolve(path)));
  if (!statOf(oldPath)?.isDirectory()) return oldPath;
  throw badRequest(`${oldPath} still exists. Only a directory that is missing can be relocated.`);
}

function relocateRecord(record: SessionRecord, relocate: (path: string) => string): void {
  const { sandbox } = record;
  if (sandbox) {
    sandbox.home = relocate(sandbox.home);
    sandbox.folders = sandbox.folders.map(relocate);
    return;
  }
  if (relocate(record.cwd) !== record.cwd) record.isRelocated = true;
  record.cwd = relocate(record.cwd);
  record.extraDirs = record.extraDirs.map(relocate);
}

/** Points everything that this host stores about a renamed directory at its new path. */
export class DirectoryRelocator {
  readonly #services: Services;
  readonly #sessions: SessionRegistry;
  readonly #operation: OperationType<Relocation>;

  constructor(services: Services, sessions: SessionRegistry) {
    this.#services = services;
    this.#sessions = sessions;
    this.#operation = services.operations.register<Relocation>({
      kind: 'relocate-directory',
      apply: (intent) => this.#apply(intent),
      recover: async (intent) => {
        await this.#apply(intent);
        return { outcome: 'completed', message: `${intent.from} was relocated to ${intent.to}.` };
      },
    });
  }

  relocate(oldPath: string, newPath: string): Promise<Relocation> {
    const to = resolveFolder(newPath);
    return this.#services.operations.run(this.#operation, {
      sessionId: '',
      directory: to,
      prepare: async () => {
        const from = resolveOldPath(oldPath);
        const sessionIds = this.#listSessionIds(from, to);
        for (const { record, isBusy } of this.#sessions.runners) {
          if (!isBusy || record.sandbox || !sessionIds.includes(record.id)) continue;
          throw conflict(`"${record.title}" is working in ${from}. Stop it or wait, then retry.`);
        }
        return { from, to, sessionIds };
      },
    });
  }

  /** Also sessions that were only discovered, and have no stored record yet. */
  #listSessionIds(from: string, to: string): string[] {
    const isMoved = (path: string) => relocatePath(path, from, to) !== path;
    const stored = this.#sessions.records.filter(({ cwd, extraDirs, sandbox }) =>
      (sandbox ? [sandbox.home, ...sandbox.folders] : [cwd, ...extraDirs]).some(isMoved),
    );
    const listed = this.#services.list
      .all()
      .filter(({ cwd, sandbox, remote }) => !sandbox && !remote && isMoved(cwd));
    return [...new Set([...stored, ...listed].map(({ id }) => id))];
  }

  async #apply({ from, to, sessionIds }: Relocation): Promise<void> {
    const { db, worktrees, snapshots, mods, list } = this.#services;
    const relocate = (path: string) => relocatePath(path, from, to);
    const rows = worktrees.store
      .list()
      .filter(({ path, project }) => relocate(path) !== path || relocate(project) !== project);
    const existingIds = sessionIds.filter((id) => list.get(id) ?? this.#sessions.recordOf(id));
    const directories = existingIds.map((id) => relocate(list.get(id)?.cwd ?? to));
    if (existsSync(to)) await repairWorktrees(rows, directories, { from, to });

    const sessions = existingIds.map((id) => this.#sessions.get(id));
    db.transaction(() => {
      for (const row of rows) worktrees.store.delete(row.path);
      for (const row of rows) worktrees.store.save(relocateRow(row, from, to));
      snapshots.relocate(from, to);
      for (const mod of mods.store.all()) {
        mods.store.put({ ...mod, exceptions: mod.exceptions.map(relocate) });
      }
      for (const row of db.all<{ id: string; record: string }>('SELECT id, record FROM trash')) {
        const record = JSON.parse(row.record) as SessionRecord;
        relocateRecord(record, relocate);
        db.run('UPDATE trash SET record = ? WHERE id = ?', JSON.stringify(record), row.id);
      }
      for (const session of sessions) {
        relocateRecord(session.record, relocate);
        session.save();
      }
    });
    for (const session of sessions) {
      // Claude Code keeps the path that it was started with.
      if (!session.slot.isVacant && !session.record.sandbox) session.slot.isOutdated = true;
      session.changed();
    }
  }
}
