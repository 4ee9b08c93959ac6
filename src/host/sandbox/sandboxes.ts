import { rm } from 'node:fs/promises';
import { posix } from 'node:path';
import { ENGINES, type EngineName } from '../../contract/choices.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { SandboxStatus, SandboxWish } from '../../contract/sandboxes.ts';
import type { Check } from '../../contract/system.ts';
import { messageOf } from '../../core/format.ts';
import { badRequest } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { Host } from '../host.ts';
import { stopWork } from '../sessions/commands.ts';
import type { Companion } from '../sessions/companion.ts';
import type { SessionRecord } from '../sessions/record.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { layoutOf } from './layout.ts';
import { loadKit } from './load-kit.ts';
import { mirrorFolderOf } from './mirror-folder.ts';
import type { SandboxRecord } from './record.ts';
import type { SandboxPlace } from './sandbox-place.ts';
import { sandboxSettings } from './settings.ts';
import { importOperation } from './work/import-operation.ts';

const RETRY_MS = 30 * 60_000;

export type CloudSession = SessionRunner & {
  record: { sandbox: SandboxRecord };
  place: SandboxPlace;
};

export const isCloud = (session: SessionRunner): session is CloudSession =>
  session.record.sandbox !== undefined;

/** The sandboxes of a host's cloud sessions. */
export class Sandboxes implements Companion {
  readonly changed = new Wakeup();
  readonly #host: Host;
  readonly #swept = new Set<EngineName>();
  #retry: NodeJS.Timeout | undefined;

  constructor(host: Host) {
    this.#host = host;
    host.operations.register(importOperation);
  }

  async status(): Promise<SandboxStatus> {
    const { db } = this.#host;
    const [kit, settings] = [await loadKit(), sandboxSettings(db)];
    const engines = await Promise.all(
      ENGINES.map(async (name) => {
        const problem = await kit.ENGINE_BY_NAME[name].problem(settings);
        return { name, problem: problem ?? null };
      }),
    );
    const chosen = engines.find(({ name }) => name === settings.engine);
    const problem = kit.modelProblem(db) ?? chosen?.problem ?? null;
    return { problem, engines, settings, keys: kit.storedKeys(db) };
  }

  /** For `doctor`. The page asks for that too, so a host with no cloud session loads nothing. */
  async check(): Promise<Check> {
    const { db, sessions } = this.#host;
    const settings = sandboxSettings(db);
    const passed = { name: 'Sandboxes', status: 'ok', fix: null, minor: true } as const;
    if (!sessions.records.some(({ sandbox }) => sandbox))
      return { ...passed, detail: 'not in use; `ropewalk sandbox status` says what they need' };
    const problem = await this.#problem(settings.engine).catch(messageOf);
    if (!problem) return { ...passed, detail: `can start, with the ${settings.engine} engine` };
    return { ...passed, status: 'warning', detail: problem, fix: 'See `ropewalk sandbox status`.' };
  }

  /** Why none could start on a copy of that folder. */
  async problemWith(home: string): Promise<string | null> {
    const { db, attachments } = this.#host;
    const problem = await this.#problem(sandboxSettings(db).engine);
    const { admitSource } = await loadKit();
    return (
      problem ?? admitSource({ kind: 'folder' }, home, attachments).then(() => null, messageOf)
    );
  }

  /** A new session's folder and sandbox. Rejects if none can start: it never runs unconfined. */
  async plan(id: string, home: string, wish: SandboxWish, isTrusted = false) {
    const { db, attachments, trust } = this.#host;
    const [kit, settings] = [await loadKit(), sandboxSettings(db)];
    const { engine = settings.engine, source = { kind: 'folder' } } = wish;
    const sites = kit.checkSites(wish.sites ?? settings.sites);
    const [problem, { folderName }] = await Promise.all([
      this.#problem(engine),
      kit.admitSource(source, home, attachments),
    ]);
    if (problem) throw badRequest(`No sandbox can start. ${problem}`);
    const root = kit.ENGINE_BY_NAME[engine].rootOf(id);
    const { skills = [], plugins = [], connectors = [], presets = settings.presets } = wish;
    const sandbox: SandboxRecord = {
      engine,
      root,
      source,
      home,
      settings,
      sites,
      presets,
      skills,
      plugins,
      connectors,
      state: 'starting',
      setup: wish.setup ?? null,
      folders: [],
      allowed: [],
      refusals: [],
      box: 'none',
      savedAt: null,
      stopped: [],
      problem: null,
    };
    if (kit.admitExtras(sandbox, home).needsTrust) {
      if (isTrusted) trust.grant(home);
      trust.assert([home]);
    }
    this.#sweep(sandbox).catch(logFailure('Clearing away sandboxes'));
    return { cwd: posix.join(layoutOf(root).work, folderName), sandbox };
  }

  /** A save can fail for a passing cause, and a pod does not wait for ever. */
  recoverLater(): void {
    if (this.#retry) return;
    this.#retry = setTimeout(() => {
      this.#retry = undefined;
      this.recover(({ state }) => state === 'reclaimed');
    }, RETRY_MS).unref();
  }

  /** Saves and destroys those that an earlier host left, or that could not be saved. */
  recover(isLeft = (_: SandboxRecord) => true): void {
    for (const { id, sandbox } of this.#host.sessions.records) {
      if (!sandbox || !isLeft(sandbox)) continue;
      if (sandbox.box === 'none' && sandbox.state === 'reclaimed') continue;
      sandbox.state = sandbox.box === 'none' ? 'reclaimed' : 'saving';
      const session = this.#host.sessions.get(id) as CloudSession;
      session.changed();
      void session.place
        .sandbox()
        .then((each) => each.reclaim(() => each.inside !== undefined))
        .then(() => this.#sweep(sandbox))
        .catch(logFailure('Recovering a sandbox'));
    }
  }

  async endFor(id: string): Promise<void> {
    const session = this.#inUse.find(({ record }) => record.id === id);
    if (!session) return;
    const sandbox = await session.place.sandbox();
    sandbox.callOff();
    await Promise.all([session.place.idle.noteRunning(), stopWork(session)]);
    await sandbox.reclaim(() => !session.slot.isVacant || session.shell.count > 0);
  }

  /** Call as the host begins to leave, so that no guest can hold it up. */
  limitLeaving(): void {
    const seconds = LIMITS.sandboxShutdownSeconds;
    setTimeout(() => {
      for (const { place } of this.#inUse)
        void place.sandbox().then((each) => each.giveUp(seconds));
    }, seconds * 1000).unref();
  }

  /** For a host that is on its way out, and has wound its sessions down. */
  async reclaimAll(): Promise<void> {
    await Promise.allSettled(
      this.#inUse.map(async ({ place }) => {
        await place.idle.noteRunning();
        await (await place.sandbox()).reclaim();
      }),
    );
  }

  async hasWork(): Promise<boolean> {
    const answers = this.#inUse.map(
      async ({ place }) =>
        !place.inside || (await place.inside.guest.channel.call('hasWork').catch(() => false)),
    );
    return (await Promise.all(answers)).includes(true);
  }

  /** The session has been deleted for good. */
  async discard({ id, sandbox }: SessionRecord): Promise<void> {
    if (!sandbox) return;
    const kit = await loadKit();
    await kit.discardWork(id);
    const uploads = sandbox.source.kind === 'files' ? sandbox.source.files : [];
    // A parent and its children start from the same uploads.
    const sql = `SELECT 1 FROM (SELECT id, record FROM sessions UNION ALL SELECT id, record FROM trash)
                 WHERE id != ? AND record ->> '$.sandbox.source.files[0].attachmentId' = ?`;
    const isShared = uploads[0] && this.#host.db.get(sql, id, uploads[0].attachmentId);
    for (const { attachmentId } of isShared ? [] : uploads)
      await this.#host.attachments.remove(attachmentId);
    await rm(mirrorFolderOf(id), { recursive: true, force: true });
    if (sandbox.box === 'none') return;
    const engine = kit.ENGINE_BY_NAME[sandbox.engine];
    await engine.sweep(sandbox.settings, (each) => each !== id).catch(logFailure('Discarding'));
  }

  get #inUse(): CloudSession[] {
    return this.#host.sessions.runners.filter(isCloud).filter(({ place }) => place.isInUse);
  }

  async #problem(engine: EngineName): Promise<string | undefined> {
    const [{ db }, kit] = [this.#host, await loadKit()];
    return kit.modelProblem(db) ?? kit.ENGINE_BY_NAME[engine].problem(sandboxSettings(db));
  }

  /** Once for each engine, destroys the sandboxes that no session has on record. */
  async #sweep({ engine, settings }: SandboxRecord): Promise<void> {
    if (this.#swept.has(engine)) return;
    this.#swept.add(engine);
    const sql = `SELECT 1 FROM (SELECT id, record FROM sessions UNION ALL SELECT id, record FROM trash)
                 WHERE id = ? AND record ->> '$.sandbox.box' != 'none'`;
    const keeps = (id: string) => this.#host.db.get(sql, id) !== undefined;
    await (await loadKit()).ENGINE_BY_NAME[engine].sweep(settings, keeps);
  }
}
