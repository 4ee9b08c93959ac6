// What a `claude` is started with.

import type { McpServerConfig, Options, Settings } from '@anthropic-ai/claude-agent-sdk';
import { AGENT_SERVER } from '../../contract/agent-tools.ts';
import type { Briefing } from '../../contract/agents.ts';
import { agentToolRules } from './agent-server.ts';
import { optionsFor } from './confinement.ts';
import { asPlugins, type ModSet, NO_MODS } from './mod-loader.ts';
import type { LaunchChoices } from './settings.ts';
import type { Site } from './site.ts';

export interface Launch {
  claudeId: string;
  resume: boolean;
  briefing?: Briefing | undefined;
  /** Claude Code is not to use the system prompt that the transcript records. */
  hasOthersPrompt?: boolean | undefined;
  /** It only reads this conversation, runs no hook and saves nothing. */
  reads?: { transcript: string | undefined };
  cwd: string;
  extraDirs: string[];
  choices: LaunchChoices;
  mods?: ModSet;
  /** Asked before Claude Code takes up a change to the folder's settings. */
  isTrusted(): boolean;
}

function conversationOptions({ reads, resume, claudeId }: Launch) {
  if (!reads) return resume ? { resume: claudeId } : { sessionId: claudeId };
  const { transcript } = reads;
  return { persistSession: false, ...(transcript && { resume: transcript, forkSession: true }) };
}

/** All the options but those by which the process calls back. */
export function launchOptions(
  launch: Launch,
  site: Site,
  ownTools: McpServerConfig,
  settings: Settings,
): Options {
  const { briefing, choices, extraDirs, mods = NO_MODS } = launch;
  const { extras } = site;
  return {
    ...conversationOptions(launch),
    ...optionsFor(briefing),
    plugins: [...(extras?.plugins ?? []), ...asPlugins(mods)],
    mcpServers: { ...extras?.mcpServers, [AGENT_SERVER]: ownTools },
    // The hub decides which of these need a person.
    allowedTools: [...(extras?.allowedTools ?? []), ...agentToolRules(briefing?.role)],
    cwd: launch.cwd,
    additionalDirectories: extraDirs,
    env: site.env,
    pathToClaudeCodeExecutable: site.program,
    systemPrompt: {
      type: 'preset',
      preset: 'claude_code',
      append: briefing?.prompt,
      ...(launch.hasOthersPrompt && { snapshot: false }),
    },
    settingSources: ['user', 'project', 'local'],
    settings: {
      ...site.settings(extraDirs),
      ...settings,
      ...(launch.reads && { disableAllHooks: true }),
      crossSessionInbound: 'refuse',
    },
    // They hold no secret, and versions before 2.1.327 can take them no other way.
    settingsDelivery: 'argv',
    model: choices.model,
    effort: choices.effort ?? undefined,
    permissionMode: choices.mode,
    // Not in other modes: with it, some versions skip permissions in plan mode too.
    allowDangerouslySkipPermissions: choices.mode === 'bypassPermissions',
    askWhenAutoModeCannotCheck: true,
    // Or thinking has no text. The SDK's own option would also override whether it thinks.
    extraArgs: { 'thinking-display': 'summarized' },
    // Without it, an interrupt also kills the background subagents and workflows of earlier turns.
    perTaskStopAffordance: true,
    includePartialMessages: true,
    forwardSubagentText: true,
  };
}
