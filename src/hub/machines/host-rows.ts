import { LOCAL_HOST } from '../../contract/choices.ts';
import { LIMITS } from '../../contract/limits.ts';
import { Session } from '../../contract/sessions.ts';
import { AT_REST } from '../../core/blank-session.ts';
import { isInProgress } from '../../core/session-state.ts';
import type { FiledSessions } from '../sessions/filing.ts';
import type { StoredRows } from './stored-rows.ts';

/** A shorter id could pass for the prefix by which the user names another host's session. */
const UUID_LENGTH = 36;

/** Nothing that may have changed since. `live` tells whether work may be going on. */
function unreachable(session: Session): Session {
  const live = session.live || isInProgress(session.state);
  return { ...session, ...AT_REST, state: 'unreachable', live };
}

/**
 * One host's part of the hub's list. A host may be in an agent's hands, so it speaks only for its
 * own sessions, and in due form.
 */
export class HostRows {
  readonly #host: string;
  readonly #list: FiledSessions;
  readonly #stored: StoredRows | undefined;
  readonly #onRelease: (id: string) => void;
  readonly #ids = new Set<string>();
  /** How long each row of another machine is, as JSON. */
  readonly #lengths = new Map<string, number>();
  #characters = 0;
  /** Copies of transcripts that another host has too. One is listed when the original goes. */
  readonly #copies = new Map<string, Session>();

  constructor(
    host: string,
    list: FiledSessions,
    stored: StoredRows | undefined,
    onRelease: (id: string) => void,
  ) {
    this.#host = host;
    this.#list = list;
    this.#stored = stored;
    this.#onRelease = onRelease;
    for (const session of stored?.load() ?? []) {
      this.#count(session.id, JSON.stringify(session).length);
      this.#show(session);
    }
  }

  /** With the copies. */
  get ids(): Set<string> {
    return this.#ids;
  }

  all(): Session[] {
    return [...this.#ids].flatMap((id) => (this.owns(id) && this.#list.get(id)) || []);
  }

  owns(id: string): boolean {
    return this.#list.get(id)?.host === this.#host;
  }

  /**
   * The first to list an id keeps it, except against this machine. That gives way only where it
   * merely sees the transcript of a session that Ropewalk runs elsewhere, as in a shared home.
   */
  isAnothers({ id, origin }: Session): boolean {
    const holder = this.#list.get(id);
    if (!holder || holder.host === this.#host) return false;
    return this.#host !== LOCAL_HOST || (holder.origin === 'ropewalk' && origin !== 'ropewalk');
  }

  /** What the host claims, if it is a session. */
  parse(claimed: unknown): Session | undefined {
    const { data: session } = Session.safeParse(claimed);
    if (!session || (this.#host !== LOCAL_HOST && session.id.length < UUID_LENGTH))
      return undefined;
    // A child would get its parent's Remote Control.
    const parentsHost = this.#list.get(session.parentId ?? '')?.host ?? this.#host;
    const parentId = parentsHost === this.#host ? session.parentId : null;
    return { ...session, parentId, host: this.#host, waiting: undefined };
  }

  put(session: Session): void {
    if (this.#host !== LOCAL_HOST) this.#makeRoomFor(session);
    // A stored copy could be loaded ahead of the original, and take its place.
    if (this.isAnothers(session)) this.#stored?.remove(session.id);
    else this.#stored?.put(unreachable(session));
    this.#show(session);
  }

  remove(id: string): void {
    this.#ids.delete(id);
    this.#count(id, 0);
    this.#lengths.delete(id);
    this.#copies.delete(id);
    this.#stored?.remove(id);
    if (!this.owns(id)) return;
    this.#list.remove(id);
    this.#onRelease(id);
  }

  /** Of a host that was removed. No write is left to hit the next one that gets its name. */
  clear(): void {
    for (const id of this.#ids) this.remove(id);
    this.#stored?.flush();
  }

  /** Another host's session with this id is gone. */
  offerCopy(id: string): void {
    const copy = this.#copies.get(id);
    // Storing it would count as a sign of life.
    if (copy?.state === 'unreachable') this.#show(copy);
    else if (copy) this.put(copy);
  }

  /** Keeps its own as a copy, before this machine lists the same id. */
  giveWay(id: string): void {
    const session = this.#list.get(id);
    if (session && this.owns(id)) this.#copies.set(id, session);
  }

  markUnreachable(): void {
    for (const session of [...this.all(), ...this.#copies.values()])
      this.#show(unreachable(session));
    this.#stored?.flush();
  }

  #makeRoomFor(session: Session): void {
    const { hostSessions, hostRowCharacters } = LIMITS;
    if (this.#ids.size >= hostSessions && !this.#ids.has(session.id))
      throw new Error(`It lists more than ${hostSessions} sessions, which is the limit.`);
    const { length } = JSON.stringify(session);
    const characters = this.#characters + length - (this.#lengths.get(session.id) ?? 0);
    if (characters > hostRowCharacters)
      throw new Error(`Its list is past ${hostRowCharacters} characters, which is the limit.`);
    this.#count(session.id, length);
  }

  #count(id: string, length: number): void {
    this.#characters += length - (this.#lengths.get(id) ?? 0);
    this.#lengths.set(id, length);
  }

  #show(session: Session): void {
    this.#ids.add(session.id);
    if (this.isAnothers(session)) {
      this.#copies.set(session.id, session);
    } else {
      this.#copies.delete(session.id);
      this.#list.put(session);
    }
  }
}
