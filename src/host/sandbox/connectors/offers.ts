// What the user has set up for Claude Code, and can choose for a sandbox.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import type { Extras } from '../../../contract/sandboxes.ts';
import { getErrorReason, oneLine } from '../../../core/format.ts';
import { badRequest } from '../../../node/errors.ts';
import { namesIn, readText } from '../../../node/files.ts';
import { isInside } from '../../../node/paths.ts';
import { projectRootOf } from '../../folders/repository.ts';
import { claudeConfigDir } from '../../transcripts/locate.ts';

const Texts = z.record(z.string(), z.string()).default({});

const ConnectorConfig = z.union([
  z.object({ command: z.string(), args: z.array(z.string()).default([]), env: Texts }),
  z.object({ type: z.enum(['http', 'sse']), url: z.string(), headers: Texts }),
]);
export type ConnectorConfig = z.infer<typeof ConnectorConfig>;

const Servers = z.object({ mcpServers: z.record(z.string(), z.unknown()).default({}) });
const UserFile = Servers.extend({ projects: z.record(z.string(), Servers).default({}) });
const Installs = z.array(z.object({ installPath: z.string(), projectPath: z.string().optional() }));
const PluginsFile = z.object({ plugins: z.record(z.string(), Installs.catch([])).default({}) });
const Manifest = z.object({ description: z.string().default('') });

interface Offer {
  name: string;
  description: string;
}

export interface FolderOffer extends Offer {
  folder: string;
}

export interface ConnectorOffer extends Offer {
  config: ConnectorConfig;
  /** The folder brings it, so it runs only if that is trusted. */
  isFolders: boolean;
}

function readJson<Schema extends z.ZodType>(schema: Schema, path: string): z.infer<Schema> {
  try {
    return schema.parse(JSON.parse(readText(path)?.trim() || '{}'));
  } catch (error) {
    throw badRequest(`${path} cannot be read: ${oneLine(getErrorReason(error), 200)}.`);
  }
}

export function skillOffers(): FolderOffer[] {
  const root = join(claudeConfigDir(), 'skills');
  return namesIn(root).flatMap((name) => {
    const file = join(root, name, 'SKILL.md');
    if (!existsSync(file)) return [];
    const description = /^description:\s*[>|"']?-?\s*(.*?)["']?\r?$/m.exec(readText(file) ?? '');
    return { name, description: oneLine(description?.[1] ?? '', 200), folder: join(root, name) };
  });
}

export function pluginOffers(cwd: string): FolderOffer[] {
  const file = join(claudeConfigDir(), 'plugins/installed_plugins.json');
  return Object.entries(readJson(PluginsFile, file).plugins).flatMap(([name, installs]) => {
    const install =
      installs.find(({ projectPath }) => projectPath && isInside(projectPath, cwd)) ??
      installs.find(({ projectPath }) => !projectPath);
    if (!install || !existsSync(install.installPath)) return [];
    const folder = install.installPath;
    const { description } = readJson(Manifest, join(folder, '.claude-plugin/plugin.json'));
    return { name, description: oneLine(description, 200), folder };
  });
}

/** Of two with one name, the user's for this project counts, then the folder's, then the user's. */
export function connectorOffers(cwd: string): ConnectorOffer[] {
  const user = readJson(UserFile, join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'));
  const root = projectRootOf(cwd);
  const layers = [
    [user.mcpServers, false],
    ...[root, cwd].map((each) => [readJson(Servers, join(each, '.mcp.json')).mcpServers, true]),
    [user.projects[root.replaceAll('\\', '/')]?.mcpServers ?? {}, false],
  ] as [Record<string, unknown>, boolean][];
  const offers = new Map<string, ConnectorOffer>();
  for (const [servers, isFolders] of layers) {
    for (const [name, given] of Object.entries(servers)) {
      const { data: config } = ConnectorConfig.safeParse(given);
      if (!config) continue;
      // An address or an argument can hold a key.
      const description = 'url' in config ? 'A remote server' : `Runs ${config.command}`;
      offers.set(name, { name, description, config, isFolders });
    }
  }
  return [...offers.values()];
}

const OFFERS = { skills: skillOffers, plugins: pluginOffers, connectors: connectorOffers };

export function offersIn(cwd: string) {
  const shown = (offers: Offer[]) => offers.map(({ name, description }) => ({ name, description }));
  return {
    skills: shown(skillOffers()),
    plugins: shown(pluginOffers(cwd)),
    connectors: shown(connectorOffers(cwd)),
  };
}

/** Throws if one of them is not on offer. Returns whether the folder brings any. */
export function admitExtras(extras: Extras, cwd: string): { needsTrust: boolean } {
  for (const kind of ['skills', 'plugins', 'connectors'] as const) {
    if (extras[kind].length === 0) continue;
    const names = OFFERS[kind](cwd).map(({ name }) => name);
    const unknown = extras[kind].find((name) => !names.includes(name));
    if (unknown === undefined) continue;
    const known = names.length > 0 ? `You have: ${names.join(', ')}.` : 'You have none.';
    throw badRequest(`"${unknown}" is not one of your ${kind}. ${known}`);
  }
  const chosen = extras.connectors.length > 0 ? connectorOffers(cwd) : [];
  return {
    needsTrust: chosen.some((each) => each.isFolders && extras.connectors.includes(each.name)),
  };
}
