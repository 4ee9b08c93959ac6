import type { Session } from '../../contract/sessions.ts';
import { DERIVED_WORKING_MS } from '../../core/session-state.ts';
import { notFound } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import { masked } from '../mod-safety/hidden-text.ts';
import { foundRecord } from '../outside/outside-view.ts';
import { crashText, reclaimSteering, recordFailure } from './aftermath.ts';
import {
  claudeIdOf,
  hasRunHere,
  hasWorkAhead,
  loadRecords,
  ownedIds,
  type SessionRecord,
} from './record.ts';
import type { Services } from './services.ts';
import { SessionRunner } from './session-runner.ts';
import { DORMANT, sessionView } from './view.ts';

/** How many sessions with no process and no reader keep their conversation in memory. */
const KEPT_UNUSED = 20;

/**
 * The host's sessions: those with a record, and those only found on the machine. A session gets a
 * runner while it is used, and a found one gets a record once the user changes anything of it.
 */
export class SessionRegistry {
  readonly #services: Services;
  readonly #records = new Map<string, SessionRecord>();
  /** By Claude conversation. */
  readonly #owners = new Map<string, SessionRecord>();
  /** Least recently used first. */
  readonly #runners = new Map<string, SessionRunner>();
  readonly #expiries = new Map<string, NodeJS.Timeout>();

  constructor(services: Services) {
    this.#services = services;
  }

  get records(): SessionRecord[] {
    return [...this.#records.values()];
  }

  get runners(): SessionRunner[] {
    return [...this.#runners.values()];
  }

  /** Takes up where the last host left off, or tells what died with it. */
  async restore(): Promise<void> {
    const { db } = this.#services;
    const sql =
      "SELECT DISTINCT session_id AS id FROM messages WHERE state IN ('queued', 'steering')";
    const withQueue = new Set(db.all<{ id: string }>(sql).map((row) => row.id));
    for (const record of loadRecords(db)) {
      this.claim(record);
      const isCutOff =
        record.busy || (withQueue.has(record.id) && this.get(record.id).queue.isSteering);
      if (isCutOff) await this.#recover(this.get(record.id)).catch(logFailure('Recovering'));
      if (record.filesOwedSince) void this.get(record.id).madeFiles.gather();
      if (withQueue.has(record.id) || hasWorkAhead(record)) {
        this.#services.list.put(this.get(record.id).view());
      }
      this.review(claudeIdOf(record));
    }
  }

  /** The record is stored, and its conversations are no sessions of their own. */
  claim(record: SessionRecord): void {
    this.#records.set(record.id, record);
    for (const claudeId of ownedIds(record)) {
      this.#owners.set(claudeId, record);
      if (!this.#records.has(claudeId)) this.#services.list.remove(claudeId);
    }
  }

  add(record: SessionRecord, spare?: ClaudeProcess): SessionRunner {
    const runner = new SessionRunner(this.#services, record, spare);
    this.claim(record);
    this.#runners.set(record.id, runner);
    runner.changed();
    return runner;
  }

  forget(record: SessionRecord): void {
    const { id } = record;
    this.#runners.get(id)?.retire();
    this.#runners.delete(id);
    this.#records.delete(id);
    this.#services.list.remove(id);
    for (const claudeId of ownedIds(record)) this.#owners.delete(claudeId);
  }

  recordOf(claudeId: string): SessionRecord | undefined {
    return this.#owners.get(claudeId);
  }

  /** The listed session that a Claude conversation is part of. */
  sessionOf(claudeId: string): Session | undefined {
    const record = this.recordOf(claudeId);
    if (record && !record.claudeIds.includes(claudeId)) return undefined;
    return this.#services.list.get(record?.id ?? claudeId);
  }

  /** Brings the list up to date with what the machine shows of a Claude conversation. */
  review(claudeId: string): void {
    const { list, surroundings, worktrees } = this.#services;
    const stored = this.recordOf(claudeId);
    const id = stored?.id ?? claudeId;
    const runner = this.#runners.get(id);
    const outside = surroundings.about(stored ? claudeIdOf(stored) : claudeId, false);
    const found = stored && hasRunHere(stored) ? stored : foundRecord(claudeId, outside);
    if (!found) {
      if (runner && !stored) this.forget(runner.record);
      return list.remove(id);
    }
    // A terminal's session is found before its transcript names the folder, and can move.
    const record = stored ?? runner?.record;
    if (record && !record.isRelocated) record.cwd = found.cwd;
    const view =
      runner?.view() ??
      masked(
        this.#services.db,
        stored,
        sessionView(stored ?? found, DORMANT, outside, worktrees.locator),
      );
    list.put(view);
    runner?.noteOutsideChange();

    clearTimeout(this.#expiries.get(id));
    this.#expiries.delete(id);
    if (!view.derived || view.state !== 'working') return;
    const leftMs = Math.min(view.lastActivityAt - Date.now(), 0) + DERIVED_WORKING_MS;
    this.#expiries.set(
      id,
      setTimeout(() => this.review(claudeId), Math.max(leftMs, 0) + 100).unref(),
    );
  }

  /** By its id, or by that of any of its Claude conversations. */
  get(id: string): SessionRunner {
    const record =
      this.#records.get(id) ??
      this.recordOf(id) ??
      this.#runners.get(id)?.record ??
      foundRecord(id, this.#services.surroundings.about(id, false));
    if (!record) throw notFound(`No session has the id "${id}". \`ropewalk ls\` lists them.`);
    const runner = this.#runners.get(record.id) ?? new SessionRunner(this.#services, record);
    this.#runners.delete(record.id);
    this.#runners.set(record.id, runner);
    const isSpent = (each: SessionRunner) => each.isUnused && each.queue.prompts.length === 0;
    for (const old of this.runners.slice(0, -KEPT_UNUSED).filter(isSpent)) {
      this.#runners.delete(old.record.id);
    }
    return runner;
  }

  async #recover(session: SessionRunner): Promise<void> {
    session.record.held = true;
    await session.loadConversation();
    await reclaimSteering(session);
    const cause = "Ropewalk's host process stopped, and this session's work with it.";
    recordFailure(session, crashText(session.record, cause, []));
  }
}
