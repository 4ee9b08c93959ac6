import type { Session } from '../../contract/sessions.ts';
import { given } from '../../core/json.ts';
import type { Database } from '../../node/database.ts';
import { SessionList } from '../../node/session-list.ts';
import { type Wait, withWait } from './waiting-parent.ts';

export interface Filing {
  pinned: boolean;
  /** Null leaves it as the desktop app has it. */
  archived: boolean | null;
  sectionId: string | null;
  /** Null leaves it as the session's parent has it. */
  remoteControl: boolean | null;
}

interface Row {
  id: string;
  pinned: number;
  archived: number | null;
  sectionId: string | null;
  remoteControl: number | null;
}

const UNFILED: Filing = { pinned: false, archived: null, sectionId: null, remoteControl: null };

export type Kin = Pick<Session, 'parentId' | 'role' | 'projectId'>;

const NO_KIN: Kin = { parentId: null, role: null, projectId: null };

/** Its host guards its transcript against Claude Code's clean-up. */
export const isFiled = (session: Session) => session.pinned || session.sectionId !== null;

const toFlag = (stored: number | null) => (stored === null ? null : stored === 1);
const fromFlag = (flag: boolean | null) => (flag === null ? null : Number(flag));

/** Every host's sessions, each with where the user has put it. */
export class FiledSessions extends SessionList {
  readonly #db: Database;
  readonly #onRemoteControl: () => void;
  readonly #filings = new Map<string, Filing>();
  readonly #kin = new Map<string, Kin>();
  readonly #waits = new Map<string, Wait>();
  /** Stand-ins for the sessions that have messages waiting in the hub. */
  readonly #held = new Map<string, Session>();

  /** `onRemoteControl`: remote devices have gained or lost a session, and perhaps its machine. */
  constructor(db: Database, onRemoteControl: () => void) {
    super();
    this.#onRemoteControl = onRemoteControl;
    this.#db = db;
    const kin =
      'SELECT session_id AS id, parent_id AS parentId, role, project_id AS projectId FROM kin';
    for (const { id, ...rest } of db.all<Kin & { id: string }>(kin)) this.#kin.set(id, rest);
    const sql = `SELECT session_id AS id, pinned, archived, section_id AS sectionId,
                 remote_control AS remoteControl FROM filing`;
    for (const { id, pinned, archived, sectionId, remoteControl } of db.all<Row>(sql)) {
      const flags = { archived: toFlag(archived), remoteControl: toFlag(remoteControl) };
      this.#filings.set(id, { pinned: pinned === 1, sectionId, ...flags });
    }
  }

  /** A session as its host reports it, with the user's filing. */
  filed(session: Session): Session {
    const { pinned, archived, sectionId, remoteControl } = this.#filings.get(session.id) ?? UNFILED;
    const kin = this.kinOf(session.id);
    const parent = kin.parentId === null ? undefined : this.get(kin.parentId);
    const waiting = this.#held.get(session.id)?.waiting;
    return {
      ...withWait(session, this.#waits.get(session.id)),
      ...kin,
      waiting: waiting && { ...waiting, isAll: session.waiting?.isAll ?? false },
      pinned,
      sectionId,
      archived: archived ?? session.archived,
      remoteControl: remoteControl ?? parent?.remoteControl ?? false,
    };
  }

  override put(session: Session): void {
    const was = this.get(session.id)?.remoteControl ?? false;
    const filed = this.filed(session);
    super.put(filed);
    if (filed.remoteControl !== was) this.#passOnRemoteControl(session.id);
  }

  #passOnRemoteControl(id: string): void {
    this.#onRemoteControl();
    for (const [childId, { parentId }] of this.#kin) {
      const child = parentId === id && this.get(childId);
      if (child) this.put(child);
    }
  }

  /** While messages wait for a session, its stand-in is listed whenever it is not. */
  hold(id: string, standIn: Session | undefined): void {
    if (standIn) this.#held.set(id, standIn);
    else if (!this.#held.delete(id)) return;
    const listed = this.get(id);
    if (listed && !listed.waiting?.isAll) this.put(listed);
    else this.remove(id);
  }

  override remove(id: string): void {
    const standIn = this.#held.get(id);
    if (standIn) return this.put(standIn);
    const wasRemote = this.get(id)?.remoteControl;
    super.remove(id);
    if (wasRemote) this.#passOnRemoteControl(id);
  }

  /** Files a session that was just made. When the command is repeated, the user's choice stays. */
  adopt(session: Session, remoteControl: boolean): Session {
    const isUnset = (this.#filings.get(session.id)?.remoteControl ?? null) === null;
    if (remoteControl && isUnset && session.parentId === null)
      this.file([session.id], { remoteControl });
    return this.filed(session);
  }

  kinOf(id: string): Kin {
    return this.#kin.get(id) ?? NO_KIN;
  }

  /** Call before the session is made, so that it is never listed without. */
  relate(id: string, kin: Kin): void {
    const sql = 'INSERT OR REPLACE INTO kin VALUES (?, ?, ?, ?)';
    this.#db.run(sql, id, kin.parentId, kin.role, kin.projectId);
    this.#kin.set(id, kin);
    const session = this.get(id);
    if (session) this.put(session);
  }

  /** Whether it waits for children. */
  markWaiting(id: string, wait: Wait | undefined): void {
    if (wait) this.#waits.set(id, wait);
    else if (!this.#waits.delete(id)) return;
    const session = this.get(id);
    if (session) this.put(session);
  }

  /** What is undefined in `change` stays. */
  file(ids: string[], change: Partial<Filing>): void {
    const filings = ids.map((id): [string, Filing] => [
      id,
      { ...(this.#filings.get(id) ?? UNFILED), ...given(change) },
    ]);
    this.#db.transaction(() => {
      for (const [id, { pinned, archived, sectionId, remoteControl }] of filings) {
        const values = [id, Number(pinned), fromFlag(archived), sectionId, fromFlag(remoteControl)];
        this.#db.run('INSERT OR REPLACE INTO filing VALUES (?, ?, ?, ?, ?)', ...values);
      }
    });
    for (const [id, filing] of filings) {
      this.#filings.set(id, filing);
      const session = this.get(id);
      if (session) this.put(session);
    }
  }

  /** Call when a session is given work, which never runs out of sight. */
  unarchive(id: string): void {
    if (this.get(id)?.archived) this.file([id], { archived: false });
  }

  idsIn(sectionId: string): string[] {
    return [...this.#filings].flatMap(([id, filing]) => (filing.sectionId === sectionId ? id : []));
  }
}
