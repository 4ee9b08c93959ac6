// Puts the safety mod where `claude` can load it. It runs on the machine or in the sandbox of that `claude`.

import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { SAFETY_MOD } from '../../core/mod-safety/reports.ts';
import { callRisk, type Places, pathsIn } from '../../core/mod-safety/risks.ts';
import { namesIn } from '../../node/files.ts';
import { machinesOwnPrivate, paths, truePath } from '../../node/paths.ts';
import { isMod } from '../mods/manifest.ts';
import { claudeConfigDir } from '../transcripts/locate.ts';

// Filled in by the bundler.
declare const ROPEWALK_SAFETY_MOD: string;

export interface SafetyWish {
  cwd: string;
  /** Plugins that `claude` is given, or is known to have. */
  plugins: string[];
  /** Even if no mod is found. */
  always?: boolean;
}

function textOf(...path: string[]): string {
  try {
    return readFileSync(join(...path), 'utf8');
  } catch {
    return '';
  }
}

const within = (folder: string) => namesIn(folder).map((name) => join(folder, name));

export function mayHaveMods({ cwd, plugins }: SafetyWish): boolean {
  const config = claudeConfigDir();
  const given = [...plugins, ...(process.env.CLAUDE_CODE_PLUGIN_DIRS?.split(delimiter) ?? [])];
  const installed = textOf(config, 'plugins/installed_plugins.json').matchAll(
    /"installPath"\s*:\s*("(?:[^"\\]|\\.)*")/g,
  );
  const folders = [
    ...given.flatMap((folder) => [folder, ...within(folder)]),
    ...[config, join(cwd, '.claude')].flatMap((folder) => within(join(folder, 'skills'))),
    ...[...installed].map(([, path = '""']) => String(JSON.parse(path))),
  ];
  return folders.some(isMod);
}

let known: Places | undefined;

function places(): Places {
  const secrets = [paths.private, ...machinesOwnPrivate()];
  known ??= {
    secrets: [...new Set([...secrets, ...secrets.map(truePath)])],
    home: homedir(),
    claudeConfig: claudeConfigDir(),
  };
  return known;
}

/** The host's own check, which also follows a file tool's path through links. */
export function reachesSecrets(tool: string, input: unknown, cwd: string): boolean {
  const resolved = pathsIn(input).map((path) => ({ path: truePath(resolve(cwd, path)) }));
  return [input, ...resolved].some((each) => callRisk(tool, each, cwd, places()) === 'secrets');
}

let name: string | undefined;

/** Returns its folder, or null if no mod is about, so that `claude` starts no slower. */
export function placeSafetyMod(wish: SafetyWish): string | null {
  if (!wish.always && !mayHaveMods(wish)) return null;
  const folder = join(paths.private, 'safety-mod');
  if (!name) rmSync(folder, { recursive: true, force: true });
  name ??= `${SAFETY_MOD}-${randomBytes(4).toString('hex')}`;
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name, description: "Ropewalk's safety mod" }),
    'hooks/hooks.json': JSON.stringify({ modules: ['./register.js'] }),
    'hooks/register.js': `const PLACES = ${JSON.stringify(places())};\n${ROPEWALK_SAFETY_MOD}`,
  };
  for (const [file, text] of Object.entries(files)) {
    if (textOf(folder, file) === text) continue;
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }
  return folder;
}
