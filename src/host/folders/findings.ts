import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { oneLine } from '../../core/format.ts';
import { isObject } from '../../core/json.ts';
import { readText } from '../../node/files.ts';
import { sha256 } from '../../node/identity.ts';
import { claudeConfigDir } from '../transcripts/locate.ts';
import { findDirenv } from './direnv.ts';
import { upFrom } from './resolve.ts';

/** Something in a folder that Claude Code would act on without asking. */
export interface Finding {
  file: string;
  kind: string;
  detail: string;
  /** The same for the same thing in any checkout of the project. */
  fingerprint: string;
}

/** Settings known to run nothing and allow nothing. Any other, even a future one, needs trust. */
const HARMLESS = new Set([
  '$schema',
  'alwaysThinkingEnabled',
  'attribution',
  'companyAnnouncements',
  'effortLevel',
  'includeCoAuthoredBy',
  'includeGitInstructions',
  'language',
  'model',
  'outputStyle',
  'respectGitignore',
  'showThinkingSummaries',
  'spinnerTipsEnabled',
  'spinnerVerbs',
  'theme',
]);

const KINDS: Record<string, string> = {
  hooks: 'Hook',
  mcpServers: 'MCP server',
  enabledPlugins: 'Plugin',
  extraKnownMarketplaces: 'Plugin marketplace',
  env: 'Environment variable',
  permissions: 'Permission setting',
};

const SETTINGS_FILES = ['.claude/settings.json', '.claude/settings.local.json', '.mcp.json'];
/** Runs in each new worktree. */
export const SETUP_SCRIPT = `.ropewalk/setup.${process.platform === 'win32' ? 'cmd' : 'sh'}`;
const POWERFUL_FRONT_MATTER = /\b(hooks|allowed-tools|mcpServers|permissionMode)["']?\s*:/;

const fingerprintOf = (...parts: string[]) => sha256(JSON.stringify(parts));

/** Claude Code escapes parentheses and backslashes when it saves a rule. */
export const ruleFingerprint = (behavior: string, rule: string): string =>
  fingerprintOf('rule', behavior, rule.replace(/\\+([()\\])/g, '$1'));

function settingFindings(file: string, key: string, value: unknown): Finding[] {
  const kind = KINDS[key];
  const found = (name: string, content: unknown): Finding => {
    const detail = `${name}: ${JSON.stringify(content)}`;
    return { file, kind: kind ?? 'Setting', detail, fingerprint: fingerprintOf(key, detail) };
  };
  if (!kind || !isObject(value)) return [found(key, value)];
  return Object.entries(value).flatMap(([name, content]) => {
    const isRules = key === 'permissions' && /^(allow|ask|deny)$/.test(name);
    if (!isRules || !Array.isArray(content)) return [found(name, content)];
    return content.map(String).map((rule) => ({
      file,
      kind: 'Permission rule',
      detail: `${name}: ${rule}`,
      fingerprint: ruleFingerprint(name, rule),
    }));
  });
}

function settingsFindings(file: string): Finding[] {
  const text = readText(file)?.trim();
  if (!text) return [];
  try {
    return Object.entries(JSON.parse(text) as object)
      .filter(([key]) => !HARMLESS.has(key))
      .flatMap(([key, value]) => settingFindings(file, key, value));
  } catch {
    const detail = oneLine(text, 2000);
    return [{ file, kind: 'Settings that are not JSON', detail, fingerprint: fingerprintOf(text) }];
  }
}

/** Follows symlinks, as Claude Code does. */
function filesUnder(folder: string, seen = new Set<string>()): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const real = realpathSync(folder);
  if (seen.has(real)) return [];
  seen.add(real);
  return readdirSync(folder)
    .filter((name) => !['node_modules', '.git', '__pycache__'].includes(name))
    .map((name) => join(folder, name))
    .flatMap((path) =>
      statSync(path, { throwIfNoEntry: false })?.isFile() ? [path] : filesUnder(path, seen),
    );
}

function extensionFindings(claudeFolder: string): Finding[] {
  const found = (file: string, kind: string, detail: string): Finding => {
    const content = sha256(readFileSync(file, 'latin1').replaceAll('\r\n', '\n'));
    return {
      file,
      kind,
      detail,
      fingerprint: fingerprintOf(relative(claudeFolder, file), content),
    };
  };
  // Hooks keep their logs and state here too, which must not ask again each time.
  const scripts = filesUnder(join(claudeFolder, 'hooks'))
    .filter((file) => !/\.(log|jsonl?|txt|md|db|pid|lock)$/.test(file))
    .map((file) => found(file, 'Hook script', 'Runs when a hook calls it'));
  const extensions = ['skills', 'agents', 'commands']
    .flatMap((name) => filesUnder(join(claudeFolder, name)))
    .flatMap((file) => {
      const folders = upFrom(file).filter((folder) => folder.startsWith(claudeFolder));
      if (folders.some((folder) => existsSync(join(folder, '.claude-plugin')))) {
        return [found(file, 'Plugin file', 'Loads with the session')];
      }
      const head = file.endsWith('.md') && /^\s*---([^]*?)\n---/.exec(readText(file) ?? '')?.[1];
      if (!head || !POWERFUL_FRONT_MATTER.test(head)) return [];
      return [found(file, 'Skill, agent or command with permissions', oneLine(head, 2000))];
    });
  return [...scripts, ...extensions];
}

function setUpFindings(folder: string): Finding[] {
  const file = join(folder, SETUP_SCRIPT);
  const script = readText(file)?.replaceAll('\r\n', '\n');
  if (script === undefined) return [];
  const fingerprint = fingerprintOf(SETUP_SCRIPT, script);
  return [{ file, kind: 'Worktree set-up script', detail: script, fingerprint }];
}

function listDirenvFindings(cwd: string): Finding[] {
  const file = findDirenv(cwd)?.file;
  if (!file) return [];
  // The content is not shown, since it often holds secrets.
  const detail = 'Runs before Claude Code and each command, if `direnv allow` has allowed it';
  const fingerprint = fingerprintOf('.envrc', readText(file) ?? '');
  return [{ file, kind: 'direnv script', detail, fingerprint }];
}

/** What the folder and those above it bring. The user's own Claude folder is theirs already. */
export function findingsIn(cwd: string): Finding[] {
  const usersOwn = [claudeConfigDir(), join(homedir(), '.claude')]
    .filter(existsSync)
    .map((folder) => realpathSync.native(folder));
  const findings = upFrom(cwd).flatMap((folder) => {
    const claudeFolder = join(folder, '.claude');
    const isUsersOwn =
      existsSync(claudeFolder) && usersOwn.includes(realpathSync.native(claudeFolder));
    if (isUsersOwn)
      return [...settingsFindings(join(folder, '.mcp.json')), ...setUpFindings(folder)];
    return [
      ...SETTINGS_FILES.flatMap((name) => settingsFindings(join(folder, name))),
      ...extensionFindings(claudeFolder),
      ...setUpFindings(folder),
    ];
  });
  return [...findings, ...listDirenvFindings(cwd)];
}
