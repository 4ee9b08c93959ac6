import type { SessionState } from '../../contract/choices.ts';
import type { Session } from '../../contract/sessions.ts';
import { isInProgress } from '../../core/session-state.ts';
import { logFailure } from '../../node/log.ts';
import type { Conversation } from '../conversation/conversation.ts';
import { FolderWatch } from '../history/folder-watch.ts';
import { subagentFolder } from '../transcripts/subagents.ts';

const REREAD_MS = 30;

interface Followed {
  conversation: Conversation;
  slot: { isVacant: boolean };
  view(): Session;
  loadConversation(): Promise<unknown>;
}

/** Keeps a session's readers up to date while something else writes its transcript. */
export class Follower {
  readonly #session: Followed;
  #subagents: FolderWatch | undefined;
  #isDue = false;

  constructor(session: Followed) {
    this.#session = session;
  }

  /** The session's state while something else is in the middle of its work. */
  get workElsewhere(): SessionState | undefined {
    const { state, readOnly } = this.#session.view();
    return this.#session.slot.isVacant && readOnly !== null && isInProgress(state)
      ? state
      : undefined;
  }

  reread(): void {
    const { conversation, slot } = this.#session;
    if (!slot.isVacant) return;
    conversation.markStale();
    if (conversation.feed.readers === 0 || this.#isDue) return;
    this.#isDue = true;
    setTimeout(() => {
      this.#isDue = false;
      this.adjust();
      this.#session.loadConversation().catch(logFailure('Reading a transcript'));
    }, REREAD_MS);
  }

  /** A subagent writes to a file of its own, and meanwhile the transcript stands still. */
  adjust(): void {
    const { conversation } = this.#session;
    const isWanted = conversation.feed.readers > 0 && this.workElsewhere !== undefined;
    if (isWanted === (this.#subagents !== undefined)) return;
    const transcript = isWanted && conversation.stored.transcript();
    this.#subagents?.close();
    this.#subagents = transcript
      ? new FolderWatch(subagentFolder(transcript), () => this.reread())
      : undefined;
  }
}
