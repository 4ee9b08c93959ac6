import { join } from 'node:path';
import type { ModWish } from '../../contract/mods.ts';
import type { Database } from '../../node/database.ts';
import { notFound } from '../../node/errors.ts';
import { paths } from '../../node/paths.ts';
import { projectRootOf } from '../folders/repository.ts';
import type { SessionRecord } from '../sessions/record.ts';
import type { Source } from './policy.ts';

export interface Provenance {
  /** In words. */
  origin: string;
  wish: ModWish | null;
  sources: Source[];
}

export interface ModRecord extends Provenance {
  name: string;
  description: string;
  version: string | null;
  hash: string;
  everywhere: boolean;
  /** The roots of projects in which it is otherwise. */
  exceptions: string[];
}

export type Wanting = Pick<SessionRecord, 'cwd' | 'sandbox' | 'modsOff'>;

export const projectOf = ({ cwd, sandbox }: Wanting) => projectRootOf(sandbox?.home ?? cwd);

export const folderOfMod = (name: string) => join(paths.mods, name);

/** Where Claude's drafts of mods lie, until they are installed. */
export const draftsFolderOf = (sessionId: string) => join(paths.cache, 'mod-drafts', sessionId);

export const isOnIn = (mod: ModRecord, project: string) =>
  mod.everywhere !== mod.exceptions.includes(project);

/** A sandbox learns nothing of the mods that it is not given. */
export const isKnownTo = (mod: ModRecord, session: Wanting) =>
  !session.sandbox || isOnIn(mod, projectOf(session));

/** With no project, it holds for all of them. */
export function switched(mod: ModRecord, on: boolean, project?: string): ModRecord {
  if (project === undefined) return { ...mod, everywhere: on, exceptions: [] };
  const others = mod.exceptions.filter((each) => each !== project);
  return { ...mod, exceptions: on === mod.everywhere ? others : [...others, project] };
}

export class ModStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  all(): ModRecord[] {
    const rows = this.#db.all<{ record: string }>('SELECT record FROM mods ORDER BY name');
    return rows.map(({ record }) => JSON.parse(record) as ModRecord);
  }

  find(name: string): ModRecord | undefined {
    return this.all().find((mod) => mod.name === name);
  }

  get(name: string): ModRecord {
    const found = this.find(name);
    if (found) return found;
    if (!name.includes('@')) throw notFound(`No mod named "${name}" is installed.`);
    throw notFound(`Claude Code loads ${name} by itself. Change that with \`claude plugin\`.`);
  }

  put(mod: ModRecord): void {
    this.#db.run('INSERT OR REPLACE INTO mods VALUES (?, ?)', mod.name, JSON.stringify(mod));
  }

  remove(name: string): void {
    this.#db.run('DELETE FROM mods WHERE name = ?', name);
  }

  get areOff(): boolean {
    return this.#db.get('SELECT 1 FROM mods_off') !== undefined;
  }

  set areOff(areOff: boolean) {
    this.#db.run(areOff ? 'INSERT OR IGNORE INTO mods_off VALUES (1)' : 'DELETE FROM mods_off');
  }
}
