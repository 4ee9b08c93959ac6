import { homedir } from 'node:os';
import type { Options, Settings, SpawnOptions } from '@anthropic-ai/claude-agent-sdk';
import type { Database } from '../../node/database.ts';
import { wrapWithDirenv } from '../folders/direnv.ts';
import type { Trust } from '../folders/trust.ts';
import { placeSafetyMod, type SafetyWish } from '../mod-safety/placing.ts';
import type { Running } from '../processes/running.ts';
import type { Supervisor } from '../processes/supervisor.ts';
import { getCredential, WITHOUT_API_KEY } from './account.ts';
import { claudeEnvironment } from './environment.ts';
import { findClaude } from './executable.ts';
import { launchSettings, managedSettings } from './settings.ts';

/** Where a `claude` runs: on this machine, or in a sandbox. */
export interface Site {
  program: string;
  env: NodeJS.ProcessEnv;
  extras?: Pick<Options, 'plugins' | 'mcpServers' | 'allowedTools'>;
  /** The user has not chosen a credential, so a process that has two must not be used. */
  needsCredentialChoice?: boolean;
  settings(extraDirs: string[]): Settings;
  spawn(options: SpawnOptions): Running;
  /** Yields its folder there, or null if it is not needed or not allowed. */
  placeSafetyMod(wish: SafetyWish): Promise<string | null>;
}

async function placeHere(wish: SafetyWish): Promise<string | null> {
  const folder = placeSafetyMod(wish);
  if (!folder) return null;
  // Claude Code would refuse to start.
  return (await managedSettings()).disableSideloadFlags ? null : folder;
}

export async function localSite(
  { db, supervisor, trust }: { db: Database; supervisor: Supervisor; trust: Trust },
  sessionId: string,
): Promise<Site> {
  const { path, searchPath } = await findClaude(process.env, homedir());
  const credential = getCredential(db);
  return {
    program: path,
    env: claudeEnvironment(sessionId, searchPath),
    needsCredentialChoice: credential === null,
    settings: (extraDirs) => ({
      ...launchSettings(extraDirs),
      // As a setting, it also overrides a key in the user's or the project's settings.
      ...(credential === 'subscription' && { env: WITHOUT_API_KEY }),
    }),
    placeSafetyMod: placeHere,
    spawn: ({ command, args, cwd = homedir(), env }) =>
      supervisor.spawn(...wrapWithDirenv([command, args], cwd, trust), { cwd, env }),
  };
}
