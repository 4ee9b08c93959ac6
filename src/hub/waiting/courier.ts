import type { Session } from '../../contract/sessions.ts';
import { AT_REST } from '../../core/blank-session.ts';
import { messageOf } from '../../core/format.ts';
import { draftNotice } from '../../core/notice-wording.ts';
import { DiskFull } from '../../node/disk.ts';
import { EditLeases } from '../../node/edit-leases.ts';
import { isUnavailable } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { TurnsByKey } from '../../node/turns.ts';
import type { Hub } from '../hub.ts';
import type { HostLink } from '../machines/host-link.ts';
import type { Letter, Letters } from './letters.ts';
import type { Parcels } from './parcels.ts';

const RETRY_MS = 1000;

function filesOf({ content, creation }: Letter): string[] {
  const source = creation?.sandbox?.source;
  const uploaded = source?.kind === 'files' ? source.files.map((each) => each.attachmentId) : [];
  return [...(content.attachmentIds ?? []), ...uploaded];
}

/**
 * Takes letters to their hosts, and keeps the list true meanwhile. A letter is dropped only once
 * its host has answered, and a host ignores an id that it knows: so each arrives exactly once.
 */
export class Courier {
  /** By session: its deliveries and edits. */
  readonly turns = new TurnsByKey<string>();
  readonly editLeases: EditLeases = new EditLeases((id) => {
    const letter = this.#letters.get(id);
    if (letter && !this.editLeases.has(id)) void this.#round(letter.host);
  });
  readonly #hub: Hub;
  readonly #letters: Letters;
  readonly #parcels: Parcels;
  readonly #rounds = new Map<string, { isDueAgain: boolean }>();
  /** On their first try, which their senders are waiting for. They are not shown as waiting. */
  readonly #fresh = new Map<string, Promise<Session | undefined>>();

  constructor(hub: Hub, letters: Letters, parcels: Parcels) {
    this.#hub = hub;
    this.#letters = letters;
    this.#parcels = parcels;
  }

  async follow(): Promise<void> {
    const { hosts } = this.#hub;
    for await (const index of hosts.changed.follow(() => this.#letters.index())) {
      const due = new Set<string>();
      for (const sessionId of new Set(index.map((each) => each.sessionId))) {
        const first = this.show(sessionId);
        if (!first || first.problem) continue;
        if (hosts.find(first.host)) due.add(first.host);
        else this.#refuseOrphan(first);
      }
      for (const host of due) void this.#round(host);
    }
  }

  /**
   * Stores it, and delivers it if its host is there. A refusal is then thrown, and nothing kept.
   * Returns the session, if it made one.
   */
  async post(letter: Letter): Promise<Session | undefined> {
    if (!this.#letters.get(letter.id)) {
      this.#letters.put(letter);
      this.#fresh.set(letter.id, this.#tryAtOnce(letter));
    }
    return this.#fresh.get(letter.id);
  }

  async #tryAtOnce(letter: Letter): Promise<Session | undefined> {
    const { id, sessionId, host } = letter;
    try {
      await this.#hub.hosts.get(host).client();
      return await this.turns.take(sessionId, () => this.#deliverThrough(letter));
    } catch (error) {
      // A letter that is still stored will be delivered, so its sender must not send it anew.
      const isKept = error instanceof DiskFull && this.#letters.get(id);
      if (!isUnavailable(error) && !isKept) throw error;
      this.#retrySoon(host);
      return undefined;
    } finally {
      this.#fresh.delete(id);
      this.show(sessionId);
    }
  }

  /** Lets a session's refused letter go again, and those behind it. */
  async retry(sessionId: string): Promise<void> {
    await this.turns.take(sessionId, async () => {
      const [first] = this.#letters.of(sessionId, 1);
      if (first?.problem) this.#settle(first, null);
      while (await this.#deliverFirst(sessionId));
    });
  }

  /** Brings a session's row up to date with its letters, and returns the first of them. */
  show(sessionId: string): Letter | undefined {
    const { sessions, hosts } = this.#hub;
    const [first] = this.#letters.of(sessionId, 1);
    const isShown = (each: { id: string; sessionId: string }) =>
      each.sessionId === sessionId && !this.#fresh.has(each.id);
    const count = first ? this.#letters.index(first.host).filter(isShown).length : 0;
    if (!first || count === 0) {
      sessions.hold(sessionId, undefined);
      if (!sessions.get(sessionId)) hosts.release(sessionId);
      return first;
    }
    const { problem } = first;
    const isThere = hosts.find(first.host)?.isConnected;
    const state = problem ? 'failed' : isThere ? 'working' : 'unreachable';
    sessions.hold(sessionId, {
      ...first.standIn,
      ...AT_REST,
      live: true,
      queued: 0,
      state,
      failure: problem,
      activity: state === 'working' ? 'Starting' : null,
      waiting: { count, problem, changedAt: Date.now(), isAll: true },
    });
    return first;
  }

  /** All that waits for one host, oldest first. */
  async #round(host: string): Promise<void> {
    const running = this.#rounds.get(host);
    if (running) return void (running.isDueAgain = true);
    const round = { isDueAgain: true };
    this.#rounds.set(host, round);
    while (round.isDueAgain) {
      round.isDueAgain = false;
      for (const { id, sessionId } of this.#letters.index(host)) {
        const step = () =>
          this.#letters.of(sessionId, 1)[0]?.id === id && this.#deliverFirst(sessionId);
        await this.turns.take(sessionId, step).catch(logFailure(`Delivering to ${host}`));
      }
    }
    this.#rounds.delete(host);
  }

  /** A host that is there can be busy, as with a rewind. One that is away wakes the courier itself. */
  #retrySoon(host: string): void {
    if (this.#hub.hosts.find(host)?.isConnected) setTimeout(() => void this.#round(host), RETRY_MS);
  }

  /** A new message gives one that was refused another try, as it releases a held queue. */
  async #deliverThrough({ id, sessionId, host }: Letter): Promise<Session | undefined> {
    const link = this.#hub.hosts.get(host);
    while (this.#letters.get(id)) {
      const [first] = this.#letters.of(sessionId, 1);
      if (!first || this.editLeases.has(first.id)) break;
      try {
        const made = await this.#deliver(link, first);
        if (first.id === id) return made;
      } catch (error) {
        if (isUnavailable(error) || error instanceof DiskFull) throw error;
        this.#letters.remove(id);
        if (first.id === id) throw error;
        this.#refuse(first, error);
        throw Object.assign(error as Error, {
          message: `An earlier message is in the way. Change or cancel it. ${messageOf(error)}`,
        });
      }
    }
    return undefined;
  }

  /** Returns whether one arrived. */
  async #deliverFirst(sessionId: string): Promise<boolean> {
    const [first] = this.#letters.of(sessionId, 1);
    const link = first && this.#hub.hosts.find(first.host);
    if (first && !link && !first.problem) this.#refuseOrphan(first);
    // A host that has only just started does not know all of its sessions yet.
    const isReady = link?.isConnected && link.history.listed;
    if (!first || !link || !isReady || first.problem || this.#fresh.has(first.id)) return false;
    if (this.editLeases.has(first.id)) return false;
    try {
      await this.#deliver(link, first);
      return true;
    } catch (error) {
      if (isUnavailable(error) || error instanceof DiskFull) this.#retrySoon(first.host);
      else this.#refuse(first, error);
      return false;
    } finally {
      this.show(sessionId);
    }
  }

  async #deliver(link: HostLink, letter: Letter): Promise<Session | undefined> {
    const { id, sessionId, content, creation } = letter;
    await this.#parcels.handOver(link, filesOf(letter));
    const client = await link.client();
    if (creation?.worktree || creation?.sandbox || content.goal || content.from)
      link.assertCurrent();
    this.#letters.put({ ...letter, isInDoubt: true, problem: null });
    const { text = '', attachmentIds, from } = content;
    let made: Session | undefined;
    if (creation) {
      const wanted = { ...creation, ...content, commandId: id, sessionId };
      made = link.own(await client.sessions.create(wanted));
    } else {
      await client.messages.send({ id: sessionId, messageId: id, text, attachmentIds, from });
    }
    this.#letters.remove(id);
    this.#hub.notices.close(id);
    return made;
  }

  /** Or it would go to the next machine that gets the name. */
  #refuseOrphan(letter: Letter): void {
    this.#refuse(letter, `The host "${letter.host}" was removed.`);
  }

  #refuse(letter: Letter, error: unknown): void {
    const doubt = letter.isInDoubt ? ' It may have arrived before the connection was lost.' : '';
    const problem = `${messageOf(error)}${doubt}`;
    this.#settle(letter, problem);
    // A stand-in fails, and is told of like any session that does.
    const session = this.#hub.sessions.get(letter.sessionId);
    if (!session || session.waiting?.isAll || letter.problem) return;
    const failure = `${letter.host} refused a message. ${problem}`;
    this.#hub.notices.add(draftNotice('failed', { ...session, failure }, Date.now()), letter.id);
  }

  #settle(letter: Letter, problem: string | null): void {
    const standIn = { ...letter.standIn, lastActivityAt: Date.now() };
    this.#letters.put({ ...letter, standIn, isInDoubt: false, problem });
    this.show(letter.sessionId);
  }
}
