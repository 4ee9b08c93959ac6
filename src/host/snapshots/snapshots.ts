import { homedir } from 'node:os';
import { sep } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import type { Settings } from '../../contract/system.ts';
import type { Database } from '../../node/database.ts';
import { badRequest } from '../../node/errors.ts';
import { namesIn } from '../../node/files.ts';
import { logFailure } from '../../node/log.ts';
import { paths, truePath } from '../../node/paths.ts';
import { Turns } from '../../node/turns.ts';
import { projectRootOf } from '../folders/repository.ts';
import { upFrom } from '../folders/resolve.ts';
import { ChangeSetStore } from '../own-changes/change-sets.ts';
import { TurnRecorder } from '../own-changes/turn-recorder.ts';
import { type Checkpoint, Checkpoints } from './checkpoints.ts';
import { compactStores, enforceDiskLimit, type RetentionScope } from './disk-limit.ts';
import { FolderSnapshots, HOME_DIRECTORY_ERROR } from './folder-snapshots.ts';
import { SnapshotStore, shortHash } from './store.ts';

const LIMIT_CHECK_MS = 30_000;

export const NO_SNAPSHOT =
  'There is no snapshot, since Ropewalk did not run that turn in this folder.';

/** A session, and the directory that it works in. */
export interface Workspace {
  id: string;
  cwd: string;
}

/** The snapshot stores of a host, the records that point into them, and their disk limit. */
export class Snapshots {
  readonly checkpoints: Checkpoints;
  readonly changeSets: ChangeSetStore;
  readonly recorder: TurnRecorder = new TurnRecorder(this);
  readonly #db: Database;
  readonly #settings: () => Settings;
  readonly #stores = new Map<string, SnapshotStore>();
  readonly #folders = new Map<string, FolderSnapshots>();
  #limitCheck: NodeJS.Timeout | undefined;
  readonly #cleanUps = new Turns();

  constructor(db: Database, settings: () => Settings) {
    this.#db = db;
    this.#settings = settings;
    this.checkpoints = new Checkpoints(db);
    this.changeSets = new ChangeSetStore(db);
  }

  /** A directory keeps the store of its last checkpoint, even if its repository changes. */
  of(folder: string, storeName?: string): FolderSnapshots {
    const name =
      storeName ?? this.checkpoints.findStore(folder) ?? shortHash(projectRootOf(folder));
    const maxBytes = () => Math.min(LIMITS.snapshotFolderBytes, this.#limit);
    return this.#folders.getOrInsertComputed(
      `${name} ${folder}`,
      () =>
        new FolderSnapshots(folder, this.getStore(name), maxBytes, () => this.#checkLimitSoon()),
    );
  }

  getStore(name: string): SnapshotStore {
    return this.#stores.getOrInsertComputed(name, () => new SnapshotStore(name));
  }

  /** The checkpoint that the last turn, or the session, began with in its current directory. */
  async getBaseline({ id, cwd }: Workspace, scope: 'turn' | 'session') {
    await this.recorder.waitUntilRecorded(id);
    const { checkpoints } = this;
    const point = scope === 'turn' ? checkpoints.lastTurn(id, cwd) : checkpoints.first(id, cwd);
    if (!point?.tree) throw badRequest(point?.problem ?? NO_SNAPSHOT);
    if (point.store === this.of(cwd).store.name) return point as Checkpoint & { tree: string };
    throw badRequest(`${cwd} has become part of another repository since that snapshot.`);
  }

  /** Call in the transaction that points sessions at a renamed directory. */
  relocate(oldDirectory: string, newDirectory: string): void {
    for (const [table, column] of [
      ['checkpoints', 'folder'],
      ['change_sets', 'directory'],
    ]) {
      this.#db.run(
        `UPDATE OR REPLACE ${table} SET ${column} = ?2 || substr(${column}, length(?1) + 1)
         WHERE substr(${column} || ?3, 1, length(?1) + 1) = ?1 || ?3`,
        oldDirectory,
        newDirectory,
        sep,
      );
    }
  }

  enforceLimit(): Promise<void> {
    return this.#cleanUp(() => enforceDiskLimit(this.#scope, this.#limit));
  }

  /** Call when sessions have been deleted for good. */
  dropUnrecorded(): Promise<void> {
    return this.#cleanUp(() => compactStores(this.#scope));
  }

  /** State of format 3 can hold snapshots of the home directory, and so copies of `~/.ssh`. */
  async dropHomeSnapshots(): Promise<void> {
    const directories = JSON.stringify(upFrom(truePath(homedir())));
    const isHome = 'IN (SELECT value FROM json_each(?1)) AND tree IS NOT NULL';
    if (!this.#db.get(`SELECT 1 FROM checkpoints WHERE folder ${isHome}`, directories)) return;
    this.#db.transaction(() => {
      const sql = `UPDATE checkpoints SET tree = NULL, problem = ?2 WHERE folder ${isHome}`;
      this.#db.run(sql, directories, HOME_DIRECTORY_ERROR);
      this.#db.run(
        `DELETE FROM change_sets WHERE kind = 'turn' AND directory ${isHome}`,
        directories,
      );
    });
    await this.dropUnrecorded();
  }

  get #limit(): number {
    return this.#settings().snapshotMegabytes * 2 ** 20;
  }

  get #scope(): RetentionScope {
    const names = namesIn(paths.snapshots).filter((name) => !name.includes('.'));
    return {
      db: this.#db,
      stores: names.map((name) => this.getStore(name)),
      getInUse: (store) => {
        const inUse = [...this.#folders.values()].filter(
          (each) => each.store === store && each.treeInUse,
        );
        const trees = inUse.flatMap(({ treeInUse }) => treeInUse ?? []);
        return {
          trees: [...trees, ...this.recorder.listOpenTrees(store.name)],
          directories: inUse.map(({ folder }) => folder),
        };
      },
    };
  }

  #cleanUp(work: () => Promise<void>): Promise<void> {
    return this.#cleanUps.take(work).catch(logFailure('Clearing away snapshots'));
  }

  #checkLimitSoon(): void {
    if (this.#limitCheck) return;
    this.#limitCheck = setTimeout(() => {
      this.#limitCheck = undefined;
      void this.enforceLimit();
    }, LIMIT_CHECK_MS).unref();
  }
}
