import type { Mode } from '../../contract/choices.ts';
import type { Report } from '../../contract/families.ts';
import type { Sender } from '../../contract/items.ts';
import { LIMITS } from '../../contract/limits.ts';
import { cut, DAY_MS } from '../../core/format.ts';
import type { Database } from '../../node/database.ts';
import type { Delivery } from '../agents/deliver.ts';

/** Of a report, in memory. */
const SUMMARY_CHARACTERS = 400;

/** Work that a session has given to a child. */
export interface Assignment {
  /** Also that of its session, and of its brief. */
  id: string;
  parentId: string;
  rootId: string;
  /** 1 for a child of the root. */
  depth: number;
  role: 'child' | 'thread';
  title: string;
  itemId: string | null;
  createdAt: number;
  /** For whoever plans its session. */
  data?: unknown;
  /** Null until it has a session. */
  host: string | null;
  /** It was given work, or seen at work, and its host has not said since that it rests. */
  isActive: boolean;
  /** Its parent waits for a report. */
  owes: boolean;
  /** The user has stopped it, which its host has yet to carry out. */
  isStopping: boolean;
  /** The spend cap stopped it. */
  isCapped: boolean;
  /** Those of the last message that it was given. */
  hops: number;
  /** How it last came to rest, whoever gave it the work. Only the start of the text. */
  report: Report | null;
  /** Its answers before this time have been reported, or are of no more use to its parent. */
  since?: number | undefined;
  /** What its parent last heard. */
  told: Report['outcome'] | null;
  /** It outlasts the session. */
  costUsd: number;
  /** The widest mode that its host allows it. */
  ceiling: Mode | null;
  /** On a family's first member: since when none of the family's sessions has been listed. */
  goneSince?: number | undefined;
}

/** A brief, a follow-up or a report that is yet to be delivered. */
export interface Envelope {
  messageId: string;
  to: string;
  kind: Sender['kind'];
  senderId: string | null;
}

/** Every assignment, and the messages that wait within each family. */
export class Ledger {
  readonly #db: Database;
  readonly #byId = new Map<string, Assignment>();
  readonly #byRoot = new Map<string, Assignment[]>();

  constructor(db: Database) {
    this.#db = db;
    for (const row of db.iterate<{ json: string }>('SELECT json FROM assignments ORDER BY rowid')) {
      this.#remember(JSON.parse(row.json) as Assignment);
    }
  }

  get roots(): string[] {
    return [...this.#byRoot.keys()];
  }

  get(id: string): Assignment | undefined {
    return this.#byId.get(id);
  }

  rootOf(id: string): string {
    return this.get(id)?.rootId ?? id;
  }

  /** Oldest first, so a parent comes before its children. */
  under(id: string): Assignment[] {
    const members = this.#byRoot.get(this.rootOf(id)) ?? [];
    if (!this.get(id)) return members;
    const line = new Set([id]);
    return members.filter((member) => line.has(member.parentId) && line.add(member.id));
  }

  /** `before` is committed with it. */
  add(assignment: Assignment, before: () => void): void {
    this.#db.transaction(() => {
      before();
      const sql = 'INSERT INTO assignments (id, json) VALUES (?, ?)';
      this.#db.run(sql, assignment.id, JSON.stringify(assignment));
    });
    this.#remember(assignment);
  }

  /** `also` is committed with it. */
  change(member: Assignment, change: Partial<Assignment>, also?: () => void): void {
    const { report } = change;
    const kept = report
      ? { ...change, report: { ...report, text: cut(report.text, SUMMARY_CHARACTERS) } }
      : change;
    this.#db.transaction(() => {
      also?.();
      const sql = 'UPDATE assignments SET json = ?, report = coalesce(?, report) WHERE id = ?';
      this.#db.run(sql, JSON.stringify({ ...member, ...kept }), report?.text ?? null, member.id);
    });
    Object.assign(member, kept);
  }

  reportText(id: string): string {
    const sql = 'SELECT report FROM assignments WHERE id = ?';
    return this.#db.get<{ report: string | null }>(sql, id)?.report ?? '';
  }

  /** Oldest first. */
  mail(rootId: string): Envelope[] {
    const sql = `SELECT id AS messageId, to_id AS "to", sender ->> 'kind' AS kind,
                 sender ->> 'sessionId' AS senderId FROM family_mail
                 WHERE root_id = ? AND text IS NOT NULL ORDER BY rowid`;
    return this.#db.all<Envelope>(sql, rootId);
  }

  /** Returns false for an id that has been posted before. */
  post({ messageId, to, text, from, attachmentIds }: Delivery, rootId: string): boolean {
    const sql = 'INSERT OR IGNORE INTO family_mail VALUES (?, ?, ?, ?, ?, ?)';
    const files = JSON.stringify(attachmentIds ?? []);
    return this.#db.run(sql, messageId, rootId, to, JSON.stringify(from), files, text) > 0;
  }

  open({ messageId, to }: Envelope): Delivery {
    const sql = 'SELECT sender, files, text FROM family_mail WHERE id = ?';
    const row = this.#db.get<{ sender: string; files: string; text: string }>(sql, messageId);
    if (!row) throw new Error(`The message ${messageId} is not in the mail.`);
    const attachmentIds = JSON.parse(row.files) as string[];
    return { messageId, to, text: row.text, from: JSON.parse(row.sender) as Sender, attachmentIds };
  }

  /** Its id stays, so that a call which comes again earns no second report. */
  discard(messageId: string): void {
    this.#db.run('UPDATE family_mail SET text = NULL WHERE id = ?', messageId);
  }

  capOf(rootId: string): number | undefined {
    const sql = 'SELECT usd FROM spend_caps WHERE root_id = ?';
    return this.#db.get<{ usd: number }>(sql, rootId)?.usd;
  }

  setCap(rootId: string, usd: number): void {
    this.#db.run('INSERT OR REPLACE INTO spend_caps VALUES (?, ?)', rootId, usd);
  }

  /** Forgets a family whose sessions have all been gone for longer than the trash keeps them. */
  prune(rootId: string, exists: (id: string) => boolean, now: number): void {
    const members = this.#byRoot.get(rootId) ?? [];
    const [first] = members;
    if (!first) return;
    const ids = [rootId, ...members.map(({ id }) => id)];
    const goneSince = ids.some(exists) ? undefined : (first.goneSince ?? now);
    if (goneSince !== first.goneSince) this.change(first, { goneSince });
    if (goneSince === undefined || now - goneSince <= LIMITS.trashDays * DAY_MS) return;
    this.#db.transaction(() => {
      for (const id of ids) {
        this.#db.run('DELETE FROM assignments WHERE id = ?', id);
        this.#db.run('DELETE FROM suggestions WHERE session_id = ?', id);
      }
      this.#db.run('DELETE FROM family_mail WHERE root_id = ?', rootId);
      this.#db.run('DELETE FROM spend_caps WHERE root_id = ?', rootId);
    });
    for (const id of ids) this.#byId.delete(id);
    this.#byRoot.delete(rootId);
  }

  #remember(assignment: Assignment): void {
    this.#byId.set(assignment.id, assignment);
    const members = this.#byRoot.get(assignment.rootId) ?? [];
    this.#byRoot.set(assignment.rootId, members);
    members.push(assignment);
  }
}
