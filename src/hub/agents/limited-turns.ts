// Tracks which turns act for a remote device, so that the agent's tools show them no more than it sees.
import { LIMITS } from '../../contract/limits.ts';
import type { Session } from '../../contract/sessions.ts';
import { readJson, replaceFile } from '../../node/files.ts';
import { paths } from '../../node/paths.ts';

type SessionLookup = { get(id: string): Session | undefined };

/**
 * Input from a device can take effect much later, through a queue, a goal, a timer or a child's
 * report. So once a session has had any, only a turn that an owner's message starts is unlimited.
 */
export class LimitedTurns {
  readonly #sessions: SessionLookup;
  readonly #limitedSessionIds = new Set(readJson<string[]>(paths.limitedSessions));
  /** By session. Not stored: after a restart, the turns of these messages are limited. */
  readonly #ownerMessageIds = new Map<string, string[]>();

  constructor(sessions: SessionLookup) {
    this.#sessions = sessions;
  }

  recordOwnerMessage(sessionId: string, messageId: string): void {
    const earlierIds = this.#ownerMessageIds.get(sessionId) ?? [];
    this.#ownerMessageIds.set(sessionId, [...earlierIds.slice(-LIMITS.queuedMessages), messageId]);
  }

  /** A message that joins a running turn did not start it, and must not lift its limit. */
  forgetOwnerMessage(sessionId: string, messageId: string): void {
    const ids = this.#ownerMessageIds.get(sessionId);
    if (ids)
      this.#ownerMessageIds.set(
        sessionId,
        ids.filter((id) => id !== messageId),
      );
  }

  /** `messageId` is that of a message with a turn of its own; other input can alter any turn. */
  recordLimitedInput(sessionId: string, messageId?: string): void {
    if (messageId === undefined || this.#ownerMessageIds.get(sessionId)?.includes(messageId)) {
      this.#ownerMessageIds.delete(sessionId);
    }
    if (this.#limitedSessionIds.has(sessionId)) return;
    replaceFile(paths.limitedSessions, JSON.stringify([...this.#limitedSessionIds, sessionId]));
    this.#limitedSessionIds.add(sessionId);
  }

  /** `messageId` is that of the last message that the session took up. */
  isLimited(sessionId: string, messageId: string | null | undefined): boolean {
    if (messageId && this.#ownerMessageIds.get(sessionId)?.includes(messageId)) return false;
    // A child inherits the limit, since its report reaches the parent.
    let session = this.#sessions.get(sessionId);
    for (; session; session = session.parentId ? this.#sessions.get(session.parentId) : undefined) {
      if (session.remoteControl && this.#limitedSessionIds.has(session.id)) return true;
    }
    return false;
  }
}
