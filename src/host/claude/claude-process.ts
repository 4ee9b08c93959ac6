import type { UUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import type {
  AccountInfo,
  HookInput,
  HookJSONOutput,
  Query,
  SDKUserMessage,
  SpawnOptions,
} from '@anthropic-ai/claude-agent-sdk';
import { AGENT_SERVER } from '../../contract/agent-tools.ts';
import type { Connector, ContextUse } from '../../contract/insights.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Catalog, Timer } from '../../contract/sessions.ts';
import { messageOf, oneLine } from '../../core/format.ts';
import type { Content } from '../../core/timeline/record.ts';
import { conflict } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { DIRENV_FAILURE } from '../folders/direnv.ts';
import type { Running } from '../processes/running.ts';
import {
  BOTH_CREDENTIALS,
  CHOOSE_CREDENTIAL,
  describeAccount,
  hasBothCredentials,
} from './account.ts';
import { agentServer, type UseTool } from './agent-server.ts';
import { type AskPerson, elicitationGate, toolGate } from './asks.ts';
import { settingsFor } from './confinement.ts';
import { toConnector, toContextUse } from './context-use.ts';
import { type Launch, launchOptions } from './launch.ts';
import { ModLoader, type ModSet, NO_MODS } from './mod-loader.ts';
import { ModSafety, safetyOptions } from './mod-safety.ts';
import { ModSurface } from './mod-surface.ts';
import { PeerGuard } from './peers.ts';
import { loadSdk, type Sdk } from './sdk.ts';
import { asEffort, DEFAULT_EFFORT, type LaunchChoices } from './settings.ts';
import type { Site } from './site.ts';
import { parseTimers } from './timers.ts';
import { type ClaudeEvent, translate } from './translate.ts';
import { unlistedFeatures } from './unlisted.ts';

/** The session that a process works for. A spare has none yet. */
export interface ProcessOwner {
  onEvent(event: ClaudeEvent): void;
  /** While mods are loaded, each event waits for this first. It yields what can be shown. */
  screen?(event: ClaudeEvent): Promise<ClaudeEvent | undefined>;
  /** After `/clear`. */
  onNewConversation(claudeId: string): void;
  /** Each tool call waits for this, and does not run if it yields a refusal. */
  beforeTool(tool: string, input: unknown, toolId: string): Promise<string | undefined>;
  /** Claude has come to a stop. False ends the turn, even if a goal would have it go on. */
  onStop(hasBackground: boolean, timers: Timer[] | undefined): Promise<boolean>;
  ask: AskPerson;
  useTool: UseTool;
}

/** `turn` waits for the running turn, `steer` joins it, and `context` asks for no answer. */
export type Delivery = 'turn' | 'steer' | 'context';

const START_TIMEOUT_MS = 120_000;
const STDERR_KEPT = 2000;
/** Longer than any snapshot takes. */
const HOLD_SECONDS = 5 * LIMITS.snapshotSeconds;

/** One running `claude`. */
export class ClaudeProcess {
  readonly launch: Launch;
  /** What it runs with now. */
  readonly choices: LaunchChoices;
  /** Rejects, with the cause, if it cannot start. */
  readonly ready: Promise<void>;
  /** Resolves, with how it ended, once it has exited and all that it said has been handled. */
  readonly ended: Promise<string>;
  /** Resolves once nothing that it started is left either. */
  readonly gone: Promise<void>;
  readonly unlisted: ReturnType<typeof unlistedFeatures>;
  readonly mods: ModSurface;
  readonly safety: ModSafety;
  readonly modLoader: ModLoader;
  owner: ProcessOwner | undefined;
  /** The account in use, in words. Set once it is ready. */
  account: string | undefined;

  readonly #input = new PassThrough({ objectMode: true });
  readonly #query: Query;
  readonly #site: Site;
  readonly #peers = new PeerGuard();
  #supervised: Running | undefined;
  #claudeId: string;
  #stderr = '';

  static async start(site: Site | Promise<Site>, launch: Launch): Promise<ClaudeProcess> {
    const [sdk, where] = await Promise.all([loadSdk(), site]);
    const given = [...(where.extras?.plugins ?? []), ...(launch.mods?.mods ?? [])];
    const plugins = given.map(({ path }) => path);
    const safetyMod = launch.reads
      ? null
      : await where.placeSafetyMod({ cwd: launch.cwd, plugins });
    return new ClaudeProcess(sdk, where, launch, safetyMod);
  }

  private constructor(sdk: Sdk, site: Site, launch: Launch, safetyMod: string | null) {
    const { claudeId, choices, mods = NO_MODS } = launch;
    this.launch = launch;
    this.#site = site;
    this.choices = { ...choices };
    this.#claudeId = claudeId;
    const ask: AskPerson = async (request) => {
      await this.safety.caughtUp();
      return this.owner?.ask(request) ?? { type: 'deny' };
    };
    const tools = agentServer(launch.briefing?.role, async (call) => {
      if (!this.owner) throw new Error('This process works for no session.');
      return this.owner.useTool(call);
    });
    const confinement = settingsFor(launch.briefing, launch.cwd);
    this.modLoader = new ModLoader(mods, confinement.enabledPlugins);
    const settings = { ...confinement, enabledPlugins: this.modLoader.switches() };
    this.#query = sdk.query({
      prompt: this.#input,
      options: safetyOptions(safetyMod, {
        ...launchOptions(launch, site, tools, settings),
        spawnClaudeCodeProcess: (options) => this.#spawn(options),
        canUseTool: toolGate(ask),
        onElicitation: elicitationGate(ask),
        hooks: {
          ConfigChange: [{ hooks: [async (input) => this.#guardSettings(input)] }],
          PreToolUse: [{ hooks: [(call) => this.#holdTool(call)], timeout: HOLD_SECONDS }],
          PostToolUse: [{ matcher: 'Agent', hooks: [async (call) => this.#peers.note(call)] }],
          Stop: [{ hooks: [(stop) => this.#holdStop(stop)], timeout: HOLD_SECONDS }],
        },
      }),
    });
    this.safety = new ModSafety(this.#query, site, launch, safetyMod !== null);
    this.unlisted = unlistedFeatures(this.#query);
    this.mods = new ModSurface(this.#query);
    this.ended = this.#read();
    this.gone = this.ended.then(() => this.#supervised?.end());
    this.ready = this.#initialize();
    this.ready.catch(() => this.end());
  }

  get pid(): number | null {
    return this.#supervised?.child.pid ?? null;
  }

  get hasDirenvFailed(): boolean {
    return this.#stderr.includes(DIRENV_FAILURE);
  }

  get canBypass(): boolean {
    return this.launch.choices.mode === 'bypassPermissions';
  }

  /** `isFromPerson` enables what Claude Code reserves for typed text, such as its keywords. */
  send(id: string, content: Content, delivery: Delivery, isFromPerson = false): void {
    const message = {
      type: 'user',
      uuid: id as UUID,
      message: { role: 'user', content } as SDKUserMessage['message'],
      parent_tool_use_id: null,
      ...(isFromPerson && { origin: { kind: 'human' } }),
      ...(delivery !== 'steer' && { priority: 'later' }),
      ...(delivery === 'context' && { shouldQuery: false }),
    } satisfies SDKUserMessage;
    this.safety.beforeMessage(content, () => this.#input.write(message));
  }

  interrupt(): void {
    this.#query.interrupt().catch(logFailure('Interrupting'));
  }

  stopTask(id: string): Promise<void> {
    return this.#query.stopTask(id).catch(logFailure('Stopping a task'));
  }

  /** Rejects if Claude Code refuses. Bypass needs a new process, unless it was started in it. */
  async choose({ model, effort, mode }: Partial<LaunchChoices>): Promise<void> {
    const { choices } = this;
    if (mode && mode !== choices.mode && (mode !== 'bypassPermissions' || this.canBypass)) {
      this.safety.chosenMode = mode;
      await this.#query.setPermissionMode(mode);
      choices.mode = mode;
    }
    if (model && model !== choices.model) {
      await this.#query.setModel(model);
      choices.model = model;
    }
    if (effort && effort !== choices.effort) {
      await this.#query.applyFlagSettings({ effortLevel: effort });
      choices.effort = effort;
    }
  }

  /** Also makes it read its settings files again, at once. */
  async applyFolders(extraDirs: string[]): Promise<void> {
    await this.#query.applyFlagSettings({
      permissions: this.#site.settings(extraDirs).permissions,
    });
  }

  /** False if it takes a new process to have them all. */
  async loadMods(set: ModSet): Promise<boolean> {
    await this.safety.arm();
    return this.modLoader.load(this.#query, set);
  }

  async catalog(): Promise<Catalog> {
    await this.ready;
    const models = (await this.#query.supportedModels()).map((model) => ({
      value: model.value,
      label: model.displayName,
      description: model.description,
      resolved: model.resolvedModel ?? null,
      efforts: (model.supportedEffortLevels ?? []).flatMap((level) => asEffort(level) ?? []),
    }));
    const commands = (await this.#query.supportedCommands())
      .filter(({ name }) => !name.startsWith('__'))
      .map(({ name, description, argumentHint }) => ({
        name,
        description: oneLine(description ?? '', 200),
        argumentHint: String(argumentHint ?? ''),
      }));
    const defaults = { ...this.choices, effort: this.choices.effort ?? DEFAULT_EFFORT };
    return { models, commands, defaults };
  }

  /** An estimate, since the exact count takes dozens of calls to the API. */
  async contextUse(connectors: Connector[]): Promise<ContextUse> {
    return toContextUse(await this.#query.getContextUsage({ detail: 'summary' }), connectors);
  }

  async connectors(): Promise<Connector[]> {
    const servers = await this.#query.mcpServerStatus();
    return servers.filter(({ name }) => name !== AGENT_SERVER).map(toConnector);
  }

  switchConnector(name: string, enabled: boolean): Promise<void> {
    return this.#query.toggleMcpServer(name, enabled);
  }

  reconnect(name: string): Promise<void> {
    return this.#query.reconnectMcpServer(name);
  }

  /** Work that it does not report as a background task, and that would end with it. */
  async hasHiddenWork(): Promise<boolean> {
    return Boolean(
      this.unlisted.isAnsweringAside() ||
        (await this.unlisted.hasScheduledWork()) ||
        (await this.#supervised?.hasOrphans()),
    );
  }

  async end(): Promise<void> {
    await this.#supervised?.end();
    this.#query.close();
    await this.gone;
  }

  #spawn(options: SpawnOptions) {
    const supervised = this.#site.spawn(options);
    this.#supervised = supervised;
    supervised.child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + this.safety.sift(text)).slice(-STDERR_KEPT);
    });
    // Its children can hold its output open, and then the stream would never end.
    supervised.child.once('exit', () => void supervised.end());
    return supervised.child;
  }

  async #holdTool(call: HookInput): Promise<HookJSONOutput> {
    if (call.hook_event_name !== 'PreToolUse') return {};
    const { tool_name: tool, tool_input: input } = call;
    await this.safety.beforeTool(input);
    const refusal =
      this.#peers.refusal(tool, input) ??
      (await this.owner?.beforeTool(tool, input, call.tool_use_id));
    if (!refusal) return {};
    const denial = { permissionDecision: 'deny', permissionDecisionReason: refusal } as const;
    return { hookSpecificOutput: { hookEventName: 'PreToolUse', ...denial } };
  }

  async #holdStop(stop: HookInput): Promise<HookJSONOutput> {
    await this.safety.caughtUp();
    if (stop.hook_event_name !== 'Stop') return {};
    const hasBackground = Boolean(stop.background_tasks?.length);
    const mayContinue = await this.owner?.onStop(hasBackground, parseTimers(stop.session_crons));
    return mayContinue === false ? { continue: false } : {};
  }

  #guardSettings(input: HookInput): HookJSONOutput {
    const isUsers = 'source' in input && /^(user|policy)_/.test(String(input.source));
    if (isUsers || this.launch.isTrusted()) return {};
    return { decision: 'block', reason: 'The folder is not trusted with these settings yet.' };
  }

  async #initialize(): Promise<void> {
    const timer = setTimeout(() => {
      this.#stderr ||= `It did not start within ${START_TIMEOUT_MS / 1000} seconds.`;
      void this.end();
    }, START_TIMEOUT_MS);
    let account: AccountInfo;
    try {
      account = (await this.#query.initializationResult()).account ?? {};
    } catch {
      await this.end();
      throw new Error(await this.ended);
    } finally {
      clearTimeout(timer);
    }
    if (this.#site.needsCredentialChoice && hasBothCredentials(account)) {
      throw conflict(`${BOTH_CREDENTIALS} ${CHOOSE_CREDENTIAL}`);
    }
    this.account = describeAccount(account);
    this.choices.effort ??= asEffort((await this.unlisted.applied())?.effort) ?? DEFAULT_EFFORT;
  }

  async #read(): Promise<string> {
    let cause = '';
    try {
      for await (const message of this.#query) {
        if (message.type === 'result' && 'errors' in message) cause = message.errors.join(' ');
        else if (message.type === 'assistant') cause = '';
        try {
          if (
            message.type === 'result' ||
            (message.type === 'system' && message.subtype === 'init')
          ) {
            this.#noteConversation(message.session_id);
          }
          if (!this.safety.takes(message)) this.mods.hear(message);
          for (const said of translate(message)) {
            const screening = this.safety.isActive && this.owner?.screen?.(said);
            const event = screening ? await this.safety.waitFor(screening, said) : said;
            if (!event) continue;
            if (event.type === 'mode') this.choices.mode = event.mode;
            this.owner?.onEvent(event);
          }
        } catch (error) {
          logFailure(`Handling a message of type ${message.type}`)(error);
        }
      }
    } catch (error) {
      cause ||= messageOf(error);
    }
    const child = this.#supervised?.child;
    // The stream can fail while the process lives.
    if (child?.exitCode === null && child.signalCode === null) await this.#supervised?.end();
    const { signalCode, exitCode } = child ?? {};
    if (signalCode) return `Claude Code was ended by ${signalCode}.`;
    const detail = oneLine(this.#stderr || cause, 500);
    return `Claude Code exited with code ${exitCode ?? 'unknown'}. ${detail}`.trim();
  }

  #noteConversation(claudeId: string): void {
    if (claudeId === this.#claudeId) return;
    this.#claudeId = claudeId;
    this.owner?.onNewConversation(claudeId);
  }
}
