import type { Settings } from '@anthropic-ai/claude-agent-sdk';
import { EFFORTS, type Effort, MODES, type Mode } from '../../contract/choices.ts';
import type { Rule } from '../../contract/folders.ts';
import { badRequest } from '../../node/errors.ts';
import { machinesOwnPrivate, paths } from '../../node/paths.ts';
import { loadSdk } from './sdk.ts';

export type { Settings };

export interface LaunchChoices {
  model: string;
  /** Null leaves it to the user's settings, which can name an effort for each model. */
  effort: Effort | null;
  mode: Mode;
}

export const DEFAULT_EFFORT: Effort = 'medium';

export const asEffort = (value: unknown) => EFFORTS.find((effort) => effort === value);
export const asMode = (value: unknown) => MODES.find((mode) => mode === value);

export async function resolveSettings(cwd: string) {
  return (await loadSdk()).resolveSettings({ cwd });
}

/** What an administrator has set. */
export async function managedSettings(): Promise<Settings> {
  const { effective } = await (await loadSdk()).resolveSettings({ settingSources: [] });
  return effective;
}

function bypassRefusal(settings: Settings, inSandbox = false): string | undefined {
  if (settings.permissions?.disableBypassPermissionsMode) {
    return 'Your Claude Code settings do not allow bypassing permissions.';
  }
  if (process.getuid?.() === 0 && !inSandbox && process.env.IS_SANDBOX !== '1') {
    return 'Claude Code does not bypass permissions for root. Run Ropewalk as another user.';
  }
  return undefined;
}

export async function assertModeAllowed(
  cwd: string,
  mode: Mode | undefined,
  inSandbox = false,
): Promise<void> {
  if (mode !== 'bypassPermissions') return;
  const refusal = bypassRefusal((await resolveSettings(cwd)).effective, inSandbox);
  if (refusal) throw badRequest(refusal);
}

/** What the user's settings ask for in a folder, and Ropewalk's defaults where they are silent. */
export async function defaultChoices(cwd: string): Promise<LaunchChoices> {
  const resolved = await resolveSettings(cwd);
  const settings = (await loadSdk()).filterEscalatingDefaultMode(resolved);
  const env = { ...process.env, ...settings.env };

  let mode = asMode(settings.permissions?.defaultMode) ?? 'default';
  if (mode === 'bypassPermissions') {
    // Only the user picks this mode; a folder's files never do.
    const isUsers = resolved.sources.some(
      (layer) => layer.source === 'user' && layer.settings.permissions?.defaultMode === mode,
    );
    if (!isUsers || bypassRefusal(settings)) mode = 'default';
  }
  const perModel = Object.values(settings.modelSettings ?? {}).some((each) => each?.effortLevel);
  const effort =
    asEffort(env.CLAUDE_CODE_EFFORT_LEVEL) ??
    (perModel ? null : (asEffort(settings.effortLevel) ?? DEFAULT_EFFORT));
  return { model: env.ANTHROPIC_MODEL || settings.model || 'default', effort, mode };
}

/** An absolute path as a permission rule spells it: `//`, POSIX separators, no live wildcards. */
export function rulePath(path: string): string {
  const posix =
    process.platform === 'win32'
      ? path
          .replaceAll('\\', '/')
          .replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`)
      : path;
  return `/${posix.replace(/\/$/, '').replace(/[*?[\]]/g, '\\$&')}`;
}

/** Laid over the user's settings for one process; never written to their files. */
export function launchSettings(
  extraDirs: string[],
  folders: { attachments: string; private?: string } = paths,
): Settings {
  const hidden = folders.private ? [folders.private, ...machinesOwnPrivate()] : [];
  const secrets = hidden.map((folder) => `${rulePath(folder)}/**`);
  return {
    // Starting `claude` otherwise deletes every transcript that is 30 days old.
    cleanupPeriodDays: 36_500,
    permissions: {
      additionalDirectories: extraDirs,
      allow: [`Read(${rulePath(folders.attachments)}/**)`],
      deny: secrets.flatMap((path) => [`Read(${path})`, `Edit(${path})`]),
    },
  };
}

export async function savedRules(cwd: string): Promise<Rule[]> {
  return (await resolveSettings(cwd)).sources.flatMap(({ source, settings, path }) =>
    (['allow', 'ask', 'deny'] as const).flatMap((behavior) =>
      (settings.permissions?.[behavior] ?? []).map((rule) => ({
        rule,
        behavior,
        source: source === 'flag' ? 'managed' : source,
        file: path ?? null,
      })),
    ),
  );
}
