import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join, posix } from 'node:path';
import type { Attachment } from '../../contract/items.ts';
import { oneLine } from '../../core/format.ts';
import { conflict } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import type { Program } from '../../node/platform/types.ts';
import { ClaudeProcess } from '../claude/claude-process.ts';
import { CLAUDE_VARIABLES } from '../claude/environment.ts';
import type { Launch } from '../claude/launch.ts';
import { launchSettings } from '../claude/settings.ts';
import type { Site } from '../claude/site.ts';
import { attachmentPath } from '../conversation/attachments.ts';
import { loadModKit } from '../mods/mods.ts';
import { folderOfMod } from '../mods/store.ts';
import type { WorkEvent } from '../own-changes/turn-recorder.ts';
import type { CheckpointWish, Place, Script } from '../sessions/place.ts';
import { floodGate } from './flood-gate.ts';
import { IdleWatch } from './idle-watch.ts';
import { InnerProcess } from './inner-process.ts';
import { loadKit } from './load-kit.ts';
import { mirrorFolderOf } from './mirror-folder.ts';
import type { Inside, Sandbox } from './sandbox.ts';
import type { CloudSession } from './sandboxes.ts';

/** A cloud session's place. Nothing here touches `record.cwd`, which is a path inside. */
export class SandboxPlace implements Place {
  readonly isBelieved = false;
  readonly idle: IdleWatch;
  readonly #session: CloudSession;
  #sandbox: Sandbox | undefined;
  #loading = 0;

  constructor(session: CloudSession) {
    this.#session = session;
    this.idle = new IdleWatch(session, this);
  }

  get isInUse(): boolean {
    return this.#loading > 0 || this.#session.record.sandbox.state !== 'reclaimed';
  }

  /** Set while the sandbox runs. */
  get inside(): Inside | undefined {
    return this.#sandbox?.inside;
  }

  async sandbox(): Promise<Sandbox> {
    this.#loading++;
    const kit = await loadKit().finally(() => this.#loading--);
    this.#sandbox ??= new kit.Sandbox(this.#session);
    return this.#sandbox;
  }

  async start(): Promise<Inside> {
    if (this.#session.isBeingDeleted) throw conflict('This session is being deleted.');
    this.idle.noteUse();
    return (await this.sandbox()).start();
  }

  // The sandbox is the boundary, so whatever its folder brings may run there.
  assertUsable(): void {}
  assertTrusted(): void {}
  trustRules(): void {}
  isTrusted(): boolean {
    return true;
  }

  async startClaude(launch: Omit<Launch, 'isTrusted'>): Promise<ClaudeProcess> {
    const inside = await this.start();
    await Promise.all([inside.setUp, this.#session.slot.run ?? inside.mirror.push()]);
    const reads = launch.reads && { transcript: launch.reads.transcript && launch.claudeId };
    const given = reads ? undefined : (await loadKit()).extrasFor(this.#session, inside.workplace);
    const site = { ...this.#site(inside), extras: given?.extras };
    // It has only what was chosen anyway, and looking for the rest would read its folder.
    const briefing = launch.briefing && { ...launch.briefing, only: undefined };
    const isTrusted = () => true;
    const process = await ClaudeProcess.start(site, { ...launch, briefing, reads, isTrusted });
    void process.ended.then(given?.close);
    return process;
  }

  /** Each version has a path of its own, so that no file of an older one is left in it. */
  carryMod = async ({ name, hash }: { name: string; hash: string }): Promise<string> => {
    const [{ guest, workplace }, kit] = await Promise.all([this.start(), loadModKit()]);
    const folder = posix.join(workplace.layout.state, 'mods', hash.slice(0, 16), name);
    for (const { path, content, isProgram } of await kit.readFiles(folderOfMod(name))) {
      const wish = { path: posix.join(folder, path), mode: isProgram ? 0o755 : undefined };
      await guest.channel.call('writeFile', wish, content);
    }
    return folder;
  };

  spawnShell(command: string, script?: Script) {
    const { id, cwd } = this.#session.record;
    const wish = { run: script?.program ?? command, cwd, env: { ROPEWALK_SESSION: id } };
    const channel = this.start().then(async ({ guest, setUp }) => {
      if (!script) await setUp;
      return guest.channel;
    });
    return new InnerProcess(channel, wish);
  }

  async toContent(text: string, attachments: Attachment[]) {
    const { services } = this.#session;
    if (attachments.length === 0) return text;
    const { guest, workplace } = await this.start();
    const pathInside = (each: Attachment) =>
      posix.join(workplace.layout.state, 'attachments', each.id, basename(attachmentPath(each)));
    for (const each of attachments) {
      const content = await readFile(attachmentPath(each));
      await guest.channel.call('writeFile', { path: pathInside(each) }, content);
    }
    return services.attachments.toContent(text, attachments, pathInside);
  }

  locate(claudeId: string): string | undefined {
    const path = join(mirrorFolderOf(this.#session.record.id), `${claudeId}.jsonl`);
    return existsSync(path) ? path : undefined;
  }

  noteBranch(): void {
    void this.#ask('branch').then((branch) => {
      if (branch === undefined) return;
      this.#session.record.branch = typeof branch === 'string' ? oneLine(branch, 300) : null;
      this.#session.changed();
    });
  }

  checkpoint(wish: CheckpointWish, onProblem: (problem: string) => void): void {
    this.#ask('checkpoint', wish)
      .then((problem) => typeof problem === 'string' && onProblem(problem))
      .catch(logFailure('Recording a snapshot'));
  }

  async recordWork(event: WorkEvent): Promise<void> {
    await this.#ask('recordWork', event);
  }

  async settled(): Promise<void> {
    await this.#ask('settled');
  }

  async tree(): Promise<string> {
    return String(await this.inside?.guest.channel.call('tree'));
  }

  react(): void {
    this.idle.react();
    this.#session.services.sandboxes.changed.notify();
  }

  async #ask(name: string, params?: unknown): Promise<unknown> {
    return this.inside?.guest.channel.call(name, params).catch(() => undefined);
  }

  #site({ guest, mirror, workplace }: Inside): Site {
    const attachments = posix.join(workplace.layout.state, 'attachments');
    const pull = () => mirror.pull().catch(() => {});
    return {
      program: 'claude',
      env: { ...CLAUDE_VARIABLES, ROPEWALK_SESSION: this.#session.record.id },
      settings: (extraDirs) => ({
        ...launchSettings(extraDirs, { attachments }),
        // It asks a site that the filter refuses.
        skipWebFetchPreflight: true,
      }),
      async placeSafetyMod(wish) {
        const folder = await guest.channel.call(
          'placeSafetyMod',
          {},
          Buffer.from(JSON.stringify(wish)),
        );
        return typeof folder === 'string' ? folder : null;
      },
      spawn: ({ args, cwd, env }) => {
        const wish = { run: ['claude', args] satisfies Program, cwd, env };
        const output = floodGate({
          onOutput: () => mirror.follow(),
          footprint: () => this.#session.conversation.footprint(),
          cutOff(reason) {
            process.stderr.write(`${reason}\n`);
            guest.cutOff(reason);
          },
        });
        const process = new InnerProcess(Promise.resolve(guest.channel), wish, pull, output);
        return process;
      },
    };
  }
}
