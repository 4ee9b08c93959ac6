import type { Family } from '../../contract/families.ts';
import type { Sender } from '../../contract/items.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Reach } from '../../contract/sandboxes.ts';
import { plural } from '../../core/format.ts';
import { isDiskFull } from '../../node/disk.ts';
import { conflict, notFound } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { TurnsByKey } from '../../node/turns.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { Delivery } from '../agents/deliver.ts';
import type { Hub } from '../hub.ts';
import { confine, free } from './ceilings.ts';
import { FamilyAtHand } from './family-at-hand.ts';
import { type Assignment, Ledger } from './ledger.ts';
import { markStopping, runRound } from './round.ts';
import { openIds } from './rules.ts';
import { narrowSites } from './sites.ts';

/** A turn's every step changes its session. */
const GATHER_MS = 30;
const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 60_000;

export interface NewAssignment extends Pick<Assignment, 'id' | 'parentId' | 'role' | 'title'> {
  brief: string;
  itemId?: string | null;
  /** Those of the call that asks for it. */
  hops?: number;
  /** By default the parent. */
  from?: Sender;
  /** Any JSON, for the planner. */
  data?: unknown;
}

export interface FamilyLimits {
  atOnce: number;
  spendCapUsd: number | null;
  /** Whether the cost of the family's root counts towards the cap. */
  countsRoot: boolean;
  paused: boolean;
}

/** Where and how a session is to run. Its id, title and brief are added, and its mode narrowed. */
export type Planner = (assignment: Assignment) => Promise<Parameters<Hub['createSession']>[0]>;

/** Sessions that others start: their queue, their limits, and their reports. */
export class Families {
  /** Anything may have changed in a family, or in one of its sessions. */
  readonly changed = new Wakeup();
  readonly ledger: Ledger;
  /** Asked when an assignment's turn has come. What it throws is reported as a failed start. */
  readonly planners: Partial<Record<Assignment['role'], Planner>> = {};
  /** Replaces the settings for a root. Call `review` when its answer changes. */
  limitsOf: (rootId: string) => FamilyLimits | undefined = () => undefined;
  readonly #hub: Hub;
  readonly #turns = new TurnsByKey<string>();
  /** By root: the round that has not begun yet. */
  readonly #due = new Map<string, Promise<void>>();
  readonly #retries = new Map<string, { timer: NodeJS.Timeout; ms: number }>();

  constructor(hub: Hub) {
    this.#hub = hub;
    this.ledger = new Ledger(hub.store.db);
  }

  /** Call before hosts connect, so that no parent is ever listed as finished while it waits. */
  start(): void {
    for (const rootId of this.ledger.roots) this.#show(rootId);
    this.#follow().catch(logFailure('Following families'));
    this.#followHosts().catch(logFailure('Following families'));
  }

  /** Stores it, and starts it when a slot is free. The same id again changes nothing. */
  assign(wanted: NewAssignment): Assignment {
    const { id, parentId, role, title, brief, itemId = null, hops = 0, data } = wanted;
    const known = this.ledger.get(id);
    if (known) return known;
    const { sessions } = this.#hub;
    const parent = sessions.get(parentId);
    if (!parent) throw notFound(`No session has the id "${parentId}".`);
    // It would outlive the stop, and wake its parent again.
    if (this.ledger.get(parentId)?.isStopping) throw conflict('This session is being stopped.');
    const rootId = this.ledger.rootOf(parentId);
    this.#assertRoom(rootId);
    const { from = { kind: 'brief', sessionId: parentId, title: parent.title, hops: hops + 1 } } =
      wanted;
    const assignment: Assignment = {
      id,
      parentId,
      rootId,
      role,
      title,
      itemId,
      data,
      hops: from.hops,
      depth: (this.ledger.get(parentId)?.depth ?? 0) + 1,
      createdAt: Date.now(),
      host: null,
      isActive: false,
      owes: true,
      isStopping: false,
      isCapped: false,
      report: null,
      told: null,
      costUsd: 0,
      ceiling: null,
    };
    this.ledger.add(assignment, () => {
      sessions.relate(id, { parentId, role, projectId: parent.projectId });
      this.ledger.post({ messageId: id, to: id, text: brief, from }, rootId);
    });
    void this.review(rootId);
    return assignment;
  }

  /** Takes over a parent's message to its child, which then waits for a slot and earns a report. */
  followUp(delivery: Delivery): boolean {
    const child = this.ledger.get(delivery.to);
    if (!child || child.parentId !== delivery.from.sessionId) return false;
    this.#assertRoom(child.rootId);
    this.#hub.store.db.transaction(() => {
      if (!this.ledger.post(delivery, child.rootId)) return;
      this.ledger.change(child, { owes: true, hops: delivery.from.hops });
    });
    void this.review(child.rootId);
    return true;
  }

  limits(rootId: string): FamilyLimits {
    const given = this.limitsOf(rootId);
    if (given) return given;
    const { childrenAtOnce, childrenSpendCapUsd } = this.#hub.store.settings;
    const spendCapUsd = this.ledger.capOf(rootId) ?? (childrenSpendCapUsd || null);
    return { atOnce: childrenAtOnce, spendCapUsd, countsRoot: false, paused: false };
  }

  /** With what a session that has been deleted had cost. */
  costOf(id: string): number {
    const listed = this.#hub.sessions.get(id)?.usage.costUsd ?? 0;
    return Math.max(listed, this.ledger.get(id)?.costUsd ?? 0);
  }

  standing(rootId: string): Pick<Family, 'atOnce' | 'spentUsd' | 'spendCapUsd' | 'held'> {
    const { atOnce, spendCapUsd, countsRoot, paused } = this.limits(rootId);
    const spentUsd = this.ledger
      .under(rootId)
      .reduce((sum, { id }) => sum + this.costOf(id), countsRoot ? this.costOf(rootId) : 0);
    const isCapped = spendCapUsd !== null && spentUsd >= spendCapUsd;
    const held = isCapped ? 'spend-cap' : paused ? 'paused' : null;
    return { atOnce, spentUsd, spendCapUsd, held };
  }

  /** Does what is due in a session's family. It resolves when that is done, and never rejects. */
  review(id: string): Promise<void> {
    const rootId = this.ledger.rootOf(id);
    if (this.ledger.under(rootId).length === 0) return Promise.resolve();
    this.#show(rootId);
    const due =
      this.#due.get(rootId) ??
      this.#inTurn(rootId, async () => {
        this.#due.delete(rootId);
      }).catch(logFailure('Running a family'));
    this.#due.set(rootId, due);
    return due;
  }

  reviewAll(): void {
    for (const rootId of this.ledger.roots) void this.review(rootId);
  }

  /** Call when a session has been deleted. */
  async orphan(id: string): Promise<void> {
    if (this.ledger.under(id).length === 0) return;
    await this.#inTurn(this.ledger.rootOf(id), (family) => free(family, id));
  }

  /** Returns once no child of it, at any depth, has a wider mode. The list may not show it yet. */
  async passOnMode(id: string): Promise<void> {
    if (this.ledger.under(id).length === 0) return;
    await this.#inTurn(this.ledger.rootOf(id), (family) => confine(family, id));
  }

  /** In turn, so that it also reaches a child that is just being made. */
  async passOnSites(id: string, reach: Reach): Promise<void> {
    if (this.ledger.under(id).length === 0) return;
    await this.#inTurn(this.ledger.rootOf(id), () => narrowSites(this.#hub, id, reach));
  }

  /** Stops all under a session, and wakes none of them. A child itself reports that it was stopped. */
  async stop(id: string): Promise<void> {
    const rootId = this.ledger.rootOf(id);
    if (this.ledger.under(rootId).length === 0) return;
    await this.#inTurn(rootId, async (family) => markStopping(family, id));
  }

  #assertRoom(rootId: string): void {
    if (this.ledger.mail(rootId).length < LIMITS.queuedInFamily) return;
    throw conflict(`At most ${LIMITS.queuedInFamily} briefs and messages can wait in a family.`);
  }

  /** One round at a time, each after a step of the caller's. */
  #inTurn(rootId: string, first: (family: FamilyAtHand) => Promise<void>): Promise<void> {
    return this.#turns.take(rootId, async () => {
      const family = new FamilyAtHand(this.#hub, rootId);
      try {
        await first(family);
        if (!this.#hub.isStopping) await runRound(family);
      } catch (error) {
        family.wasHindered ||= isDiskFull(error);
        throw error;
      } finally {
        this.#show(rootId);
        this.#planRetry(rootId, family.wasHindered);
      }
    });
  }

  /** One at a time, and ever more seldom, since a machine can be away for days. */
  #planRetry(rootId: string, isNeeded: boolean): void {
    const last = this.#retries.get(rootId);
    clearTimeout(last?.timer);
    this.#retries.delete(rootId);
    if (!isNeeded) return;
    const ms = last ? Math.min(last.ms * 2, LONGEST_RETRY_MS) : FIRST_RETRY_MS;
    this.#retries.set(rootId, { ms, timer: setTimeout(() => void this.review(rootId), ms) });
  }

  /** Marks the sessions that wait for children, which would otherwise look finished. */
  #show(rootId: string): void {
    const members = this.ledger.under(rootId);
    const open = openIds(members, this.ledger.mail(rootId));
    const counts = new Map<string, number>();
    for (const { id, parentId } of members) {
      if (open.has(id)) counts.set(parentId, (counts.get(parentId) ?? 0) + 1);
    }
    const { held } = open.size > 0 ? this.standing(rootId) : { held: null };
    const isMoving = held === null || members.some(({ isActive }) => isActive);
    for (const id of new Set([rootId, ...members.map(({ parentId }) => parentId)])) {
      const count = counts.get(id);
      const needsYou = id === rootId && held === 'spend-cap' && !isMoving;
      const waiting = `Waiting for ${plural(count ?? 0, this.limitsOf(id) ? 'thread' : 'session')}`;
      const activity = needsYou ? 'Stopped at the spend cap' : isMoving ? waiting : 'Paused';
      this.#hub.sessions.markWaiting(id, count ? { isMoving, needsYou, activity } : undefined);
    }
    this.changed.notify();
  }

  async #followHosts(): Promise<void> {
    for await (const rootIds of this.#hub.hosts.changed.follow(() => [...this.#retries.keys()])) {
      for (const rootId of rootIds) void this.review(rootId);
    }
  }

  async #follow(): Promise<void> {
    const { sessions } = this.#hub;
    let wasListed = false;
    for await (const update of sessions.watch(undefined, GATHER_MS)) {
      const ids = [...update.sessions.map(({ id }) => id), ...update.removed];
      const isNowListed = update.history.listed && !wasListed;
      wasListed = update.history.listed;
      const roots = isNowListed ? this.ledger.roots : ids.map((id) => this.ledger.rootOf(id));
      // A deletion is also the time to clear away what earlier ones have left.
      if (update.history.listed) this.#prune(update.removed[0] ? this.ledger.roots : roots);
      for (const rootId of new Set(roots)) void this.review(rootId);
    }
  }

  #prune(rootIds: string[]): void {
    const { sessions, projects } = this.#hub;
    const exists = (id: string) => Boolean(sessions.get(id) ?? projects.ofConversation(id));
    try {
      for (const rootId of rootIds) this.ledger.prune(rootId, exists, Date.now());
    } catch (error) {
      logFailure('Clearing away deleted families')(error);
    }
  }
}
