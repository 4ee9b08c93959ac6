import type { Suggestion } from '../../contract/families.ts';
import type { Sender } from '../../contract/items.ts';
import type { Session } from '../../contract/sessions.ts';
import { conflict, notFound } from '../../node/errors.ts';
import { Turns } from '../../node/turns.ts';
import type { Hub } from '../hub.ts';

interface Task {
  id: string;
  title: string;
  brief: string;
  from: Sender;
}

/** Work that Claude has offered, and that only a person starts. */
export class Suggestions {
  readonly #hub: Hub;
  /** So that of two clicks, on whichever buttons, one wins. */
  readonly #turns = new Turns();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  of(sessionId: string): Suggestion[] {
    const sql = `SELECT id, item_id AS itemId, title, status FROM suggestions
                 WHERE session_id = ? ORDER BY rowid`;
    const isThread = this.#isThread(this.#hub.sessions.get(sessionId));
    const rows = this.#hub.store.db.all<Omit<Suggestion, 'isThread'>>(sql, sessionId);
    return rows.map((row) => ({ ...row, isThread }));
  }

  add(sessionId: string, itemId: string | null, { id, title, brief }: Omit<Task, 'from'>): void {
    const sql = "INSERT OR IGNORE INTO suggestions VALUES (?, ?, ?, ?, ?, 'open')";
    this.#hub.store.db.run(sql, id, sessionId, itemId, title, brief);
    this.#hub.families.changed.notify();
  }

  start(suggester: Session, id: string): Promise<Suggestion> {
    return this.#settle(suggester, id, 'started', async ({ title }) => {
      const sql = 'SELECT brief FROM suggestions WHERE id = ?';
      const { brief = '' } = this.#hub.store.db.get<{ brief: string }>(sql, id) ?? {};
      const { id: sessionId, host, remoteControl } = suggester;
      const from = { kind: 'brief', sessionId, title: suggester.title, hops: 0 } as const;
      if (suggester.projectId) {
        const project = this.#hub.projects.find(suggester.projectId);
        return this.#hub.threads.start({ id, project, title, brief, from });
      }
      const { only: _, ...place } = await (await this.#hub.hosts.get(host).client()).kin.nursery({
        id: sessionId,
      });
      const task = { sessionId: id, commandId: id, title, text: brief, from };
      await this.#hub.createSession({ ...place, ...task, host });
      // Or the phone that started it could not open it.
      if (this.#hub.limitedTurns.isLimited(sessionId, null))
        this.#hub.limitedTurns.recordLimitedInput(id);
      if (remoteControl) this.#hub.sessions.file([id], { remoteControl });
      return undefined;
    });
  }

  dismiss(suggester: Session, id: string): Promise<Suggestion> {
    return this.#settle(suggester, id, 'dismissed');
  }

  #isThread(suggester: Session | undefined): boolean {
    return Boolean(suggester?.projectId);
  }

  #settle(
    suggester: Session,
    id: string,
    status: Suggestion['status'],
    act?: (suggestion: Suggestion) => Promise<unknown>,
  ): Promise<Suggestion> {
    return this.#turns.take(async () => {
      const suggestion = this.of(suggester.id).find((each) => each.id === id);
      if (!suggestion) throw notFound(`This session has no suggestion ${id}.`);
      if (suggestion.status === status) return suggestion;
      if (suggestion.status !== 'open') throw conflict(`It has been ${suggestion.status} already.`);
      await act?.(suggestion);
      this.#hub.store.db.run(
        "UPDATE suggestions SET status = ?, brief = '' WHERE id = ?",
        status,
        id,
      );
      this.#hub.families.changed.notify();
      return { ...suggestion, status };
    });
  }
}
