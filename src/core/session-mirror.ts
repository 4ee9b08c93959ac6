import type { SessionsUpdate } from '../contract/sessions.ts';

/** Tells a copy of the session list which sessions to forget, update by update. */
export class SessionMirror {
  #unnamed = new Set<string>();

  /** `known` is asked for the ids in the copy when a new listing begins. */
  gone(update: SessionsUpdate, known: () => Iterable<string>): string[] {
    if (update.reset) this.#unnamed = new Set(known());
    for (const { id } of update.sessions) this.#unnamed.delete(id);
    if (!update.complete) return update.removed;
    const gone = [...update.removed, ...this.#unnamed];
    this.#unnamed.clear();
    return gone;
  }
}
