import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { GoalInput } from '../../contract/goals.ts';
import type { Sender } from '../../contract/items.ts';
import type { SandboxWish } from '../../contract/sandboxes.ts';
import type { Catalog, Choices } from '../../contract/sessions.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { paths } from '../../node/paths.ts';
import { assertModeAllowed, defaultChoices } from '../claude/settings.ts';
import { branchOf } from '../folders/repository.ts';
import { resolveFolder } from '../folders/resolve.ts';
import { goalIn, submit } from '../goals/commands.ts';
import { createInSandbox } from '../sandbox/create.ts';
import { type ForkWish, forkRecord } from './fork.ts';
import {
  applyWishes,
  insertRecord,
  newRecord,
  type SessionRecord,
  sessionMadeBy,
  type Wishes,
} from './record.ts';
import type { SessionRegistry } from './registry.ts';
import { assertRoomForWork } from './room.ts';
import type { Services } from './services.ts';
import type { SessionRunner } from './session-runner.ts';
import { Spare } from './spare.ts';

interface Folders {
  cwd: string;
  extraDirs?: string[];
  trust?: boolean;
}

export interface NewSession extends Folders, Wishes, Partial<Choices> {
  sessionId?: string;
  text?: string;
  attachmentIds?: string[];
  goal?: GoalInput;
  worktree?: boolean;
  from?: Sender;
  automated?: boolean;
  sandbox?: SandboxWish;
}

/** Makes sessions: new ones and forks. The same command id always yields the same session. */
export class SessionFactory {
  readonly spare: Spare;
  readonly #services: Services;
  readonly #registry: SessionRegistry;
  readonly #making = new Map<string, Promise<SessionRunner>>();

  constructor(services: Services, registry: SessionRegistry) {
    this.#services = services;
    this.#registry = registry;
    this.spare = new Spare(services);
  }

  async prepare(folders: Folders): Promise<Catalog> {
    const { cwd, extraDirs } = this.#admit(folders);
    return (await this.spare.prepare(cwd, extraDirs)).catalog();
  }

  /** The folder is not trusted, so Claude Code is asked in an empty one. */
  async prepareForSandbox(cwd: string): Promise<Catalog> {
    const empty = join(paths.cache, 'empty');
    await mkdir(empty, { recursive: true });
    const [process, { model, mode, effort }] = await Promise.all([
      this.spare.prepare(empty, []),
      defaultChoices(resolveFolder(cwd)),
    ]);
    const { models, defaults } = await process.catalog();
    return { models, commands: [], defaults: { model, mode, effort: effort ?? defaults.effort } };
  }

  async create(commandId: string, wanted: NewSession): Promise<SessionRunner> {
    const { text = '', attachmentIds = [], goal, from } = wanted;
    const hasMessage = wanted.text !== undefined || attachmentIds.length > 0;
    // Refused before there is a session, so that a bad first message leaves none behind.
    for (const id of attachmentIds) this.#services.attachments.get(id);
    const isEmpty = !goalIn(text, goal) && !text.trim() && !attachmentIds[0];
    if (hasMessage && isEmpty) throw badRequest('The message is empty.');
    const session = await this.#once(commandId, () => {
      this.#assertFree(wanted.sessionId);
      assertRoomForWork();
      if (!wanted.sandbox) return this.#create(commandId, wanted);
      return createInSandbox(this.#services, this.#registry, commandId, wanted);
    });
    if (wanted.automated) session.record.automatedMessageId = commandId;
    if (hasMessage || goal)
      await submit(session, { id: commandId, text, attachmentIds, from }, goal);
    return session;
  }

  fork(commandId: string, source: SessionRunner, wish: ForkWish): Promise<SessionRunner> {
    return this.#once(commandId, async () => {
      const record = await forkRecord(commandId, source, wish);
      return wish.worktree ? this.#inWorktree(record) : this.#registry.add(record);
    });
  }

  #once(commandId: string, make: () => Promise<SessionRunner>): Promise<SessionRunner> {
    const made = sessionMadeBy(this.#services.db, commandId);
    if (made) return Promise.resolve(this.#registry.get(made));
    const making =
      this.#making.get(commandId) ?? make().finally(() => this.#finishMaking(commandId));
    this.#making.set(commandId, making);
    return making;
  }

  async #finishMaking(commandId: string): Promise<void> {
    const { factory } = this.#services.worktrees;
    this.#making.delete(commandId);
    // With no creation in progress, a worktree that still has no session belongs to a failed one.
    if (this.#making.size === 0) await factory.discard(factory.listUnused(['session']));
  }

  #assertFree(id: string | undefined): void {
    const isTaken = id && (this.#services.list.get(id) ?? this.#registry.recordOf(id));
    if (isTaken) throw conflict(`A session has the id ${id} already.`);
  }

  #admit(folders: Folders): { cwd: string; extraDirs: string[] } {
    const { trust } = this.#services;
    const cwd = resolveFolder(folders.cwd);
    this.#services.worktrees.assertPresent(cwd);
    const extraDirs = [...new Set(folders.extraDirs?.map(resolveFolder))];
    if (folders.trust) for (const folder of [cwd, ...extraDirs]) trust.grant(folder);
    trust.assert([cwd, ...extraDirs]);
    return { cwd, extraDirs };
  }

  async #create(commandId: string, wanted: NewSession): Promise<SessionRunner> {
    const { cwd: folder, extraDirs } = this.#admit(wanted);
    await assertModeAllowed(folder, wanted.mode);
    const cwd = wanted.worktree
      ? await this.#services.worktrees.factory.createTrusted(folder, wanted.trust)
      : folder;
    const isPlain = !wanted.briefing && wanted.mods !== false;
    const spare = isPlain ? await this.spare.take(cwd, extraDirs) : undefined;
    const defaults = spare?.choices ?? (await defaultChoices(folder));
    const claudeId = spare?.launch.claudeId ?? wanted.sessionId ?? randomUUID();
    const record = newRecord(claudeId, cwd, extraDirs, {
      model: wanted.model ?? defaults.model,
      effort: wanted.effort ?? defaults.effort,
      mode: wanted.mode ?? defaults.mode,
    });
    record.id = wanted.sessionId ?? claudeId;
    record.branch = branchOf(cwd);
    applyWishes(record, wanted);
    const suits = spare?.canBypass === (record.mode === 'bypassPermissions');
    try {
      if (!suits) await spare?.end();
      insertRecord(this.#services.db, record, commandId);
    } catch (error) {
      await spare?.end();
      throw error;
    }
    if (wanted.worktree) return this.#inWorktree(record);
    const session = this.#registry.add(record, suits ? spare : undefined);
    // A failure shows when the first message needs the process.
    if (suits) session.slot.ensure().catch(() => {});
    return session;
  }

  async #inWorktree(record: SessionRecord): Promise<SessionRunner> {
    const session = this.#registry.add(record);
    await this.#services.worktrees.factory.attachSession(session);
    return session;
  }
}
