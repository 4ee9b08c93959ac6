import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { logFailure } from '../../node/log.ts';
import { ClaudeProcess } from '../claude/claude-process.ts';
import { defaultChoices } from '../claude/settings.ts';
import { localSite } from '../claude/site.ts';
import { branchOf } from '../folders/repository.ts';
import { upFrom } from '../folders/resolve.ts';
import { claudeConfigDir } from '../transcripts/locate.ts';
import type { Services } from './services.ts';

const KEPT_MS = 10 * 60_000;

const READ_AT_START = [
  'settings.json',
  'settings.local.json',
  'CLAUDE.md',
  'rules',
  'skills',
  'agents',
  'commands',
  'plugins/installed_plugins.json',
];

/** Changes when a process started now would differ from one started earlier. */
function circumstances(cwd: string, extraDirs: string[]): string {
  const folders = upFrom(cwd).filter((folder) => folder !== homedir());
  const files = [
    ...[claudeConfigDir(), ...folders.map((folder) => join(folder, '.claude'))].flatMap((folder) =>
      READ_AT_START.map((name) => join(folder, name)),
    ),
    ...folders.flatMap((folder) =>
      ['CLAUDE.md', 'CLAUDE.local.md', '.mcp.json', '.envrc'].map((name) => join(folder, name)),
    ),
  ];
  const times = files.map((file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs);
  return JSON.stringify([cwd, extraDirs, branchOf(cwd), times]);
}

interface Warming {
  circumstances: string;
  process: Promise<ClaudeProcess>;
  expiry: NodeJS.Timeout;
}

/** One `claude` started ahead of the next new session, which then skips the start-up. */
export class Spare {
  readonly #services: Services;
  #warming: Warming | undefined;

  constructor(services: Services) {
    this.#services = services;
  }

  prepare(cwd: string, extraDirs: string[]): Promise<ClaudeProcess> {
    const wanted = circumstances(cwd, extraDirs);
    if (this.#warming?.circumstances === wanted) {
      this.#warming.expiry.refresh();
      return this.#warming.process;
    }
    void this.discard();
    const warming = {
      circumstances: wanted,
      process: this.#start(cwd, extraDirs),
      expiry: setTimeout(() => void this.discard(), KEPT_MS),
    };
    this.#warming = warming;
    const forget = () => {
      if (this.#warming === warming) void this.#release();
    };
    warming.process.then((process) => process.gone).then(forget, forget);
    return warming.process;
  }

  /** The spare, if it suits; it is then the caller's to end. */
  async take(cwd: string, extraDirs: string[]): Promise<ClaudeProcess | undefined> {
    if (this.#warming?.circumstances !== circumstances(cwd, extraDirs)) return undefined;
    return this.#release()?.catch(() => undefined);
  }

  async discard(): Promise<void> {
    await this.#release()
      ?.then((process) => process.end())
      .catch(logFailure('Ending the spare'));
  }

  #release(): Promise<ClaudeProcess> | undefined {
    const warming = this.#warming;
    this.#warming = undefined;
    clearTimeout(warming?.expiry);
    return warming?.process;
  }

  async #start(cwd: string, extraDirs: string[]): Promise<ClaudeProcess> {
    const { trust, mods } = this.#services;
    const [id, choices] = [randomUUID(), await defaultChoices(cwd)];
    return ClaudeProcess.start(localSite(this.#services, id), {
      claudeId: id,
      resume: false,
      cwd,
      extraDirs,
      choices,
      mods: await mods.setFor({ cwd }),
      isTrusted: () => trust.covers([cwd, ...extraDirs]),
    });
  }
}
