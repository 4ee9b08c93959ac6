// Only writes files, which the system reads at the next login. It calls no service manager.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { dirname } from 'node:path';
import type { ServiceStatus } from '../../contract/computer.ts';
import { readJson, readText, replaceFile } from '../../node/files.ts';
import { sha256, shapingVariables } from '../../node/identity.ts';
import { loginPath } from '../../node/login-shell.ts';
import { builtFile, makeStateFolder, paths } from '../../node/paths.ts';
import { platform } from '../../node/platform/index.ts';
import { entryFor } from './entries.ts';

interface Saved {
  command: string[];
  env: Record<string, string | undefined>;
  /** Else `env.PATH` is that of the command that installed it. */
  hasLoginPath: boolean;
}

const COMMANDS = { start: ['open', '--no-open'], restart: ['restart'], stop: ['shutdown'] };
export type Verb = keyof typeof COMMANDS;

const isWindows = process.platform === 'win32';

/** Each state folder has an entry of its own. */
function entryOf(command: string[]) {
  const suffix =
    paths.home === platform.getDefaultStateDirectory() ? '' : `-${sha256(paths.home).slice(0, 8)}`;
  return entryFor(process.platform, `ropewalk${suffix}`, command);
}

function problemsOf(saved: Saved | undefined): string[] {
  const again = 'Run `ropewalk service install` again.';
  if (!saved) return [`${paths.service} is missing. ${again}`];
  const { file, content, link } = entryOf(saved.command);
  const gone = saved.command.slice(0, 2).filter((path) => !existsSync(path));
  const problems = gone.map((path) => `${path} is gone. ${again}`);
  if (readText(file) !== content) problems.push(`${file} is not as Ropewalk writes it. ${again}`);
  if (link && !existsSync(link)) problems.push(`The unit is disabled. ${again}`);
  if (link && !existsSync('/run/systemd/system')) {
    problems.push('This system does not run systemd, so nothing will start the unit.');
  }
  if (!isWindows && !saved.hasLoginPath) {
    problems.push('Your login shell did not tell its PATH, so the one at hand was saved instead.');
  }
  return problems;
}

export function status(): ServiceStatus {
  const { file } = entryOf([]);
  if (!existsSync(file)) return { installed: false, file, variables: [], problems: [] };
  const saved = readJson<Saved>(paths.service);
  const variables = Object.keys(saved?.env ?? {}).sort();
  return { installed: true, file, variables, problems: problemsOf(saved) };
}

export async function install(): Promise<ServiceStatus> {
  const command = [process.execPath, builtFile('cli.js'), 'service', 'run', paths.service];
  const odd = command.find((word) => /\p{Cc}/u.test(word));
  if (odd)
    throw new Error(`A service cannot use a path with a control character: ${JSON.stringify(odd)}`);

  // Windows gives whatever starts at logon the user's own PATH.
  const variables = shapingVariables().filter(([name]) => !(isWindows && /^path$/i.test(name)));
  const env: Saved['env'] = { ...Object.fromEntries(variables), ROPEWALK_HOME: paths.home };
  let path: string | undefined;
  if (!isWindows) {
    const shell = process.env.SHELL || userInfo().shell || '/bin/sh';
    path = await loginPath(shell, process.env);
    Object.assign(env, { SHELL: shell, LANG: process.env.LANG, PATH: path ?? env.PATH });
  }
  makeStateFolder();
  const saved: Saved = { command, env, hasLoginPath: path !== undefined };
  replaceFile(paths.service, JSON.stringify(saved, null, 2));

  const { file, content, link } = entryOf(command);
  mkdirSync(dirname(link ?? file), { recursive: true });
  replaceFile(file, content, 0o644);
  if (link) {
    rmSync(link, { force: true });
    symlinkSync(file, link);
  }
  return status();
}

export function remove(): ServiceStatus {
  const { file, link } = entryOf([]);
  for (const path of [link, file, paths.service]) if (path) rmSync(path, { force: true });
  return status();
}

/** What the entry runs. The state folder is read at start-up, so the verb needs a new process. */
export async function run(savedFile: string, verb: Verb): Promise<number> {
  const saved = readJson<Saved>(savedFile);
  if (!saved) throw new Error(`Cannot read ${savedFile}. Run \`ropewalk service install\` again.`);
  const env = { ...process.env, ...saved.env };
  if (saved.env.SHELL && verb !== 'stop') {
    // Anew each time, so that it follows the user's start-up files.
    const atLogin = { ...env, PATH: process.env.PATH ?? '/usr/bin:/bin' };
    env.PATH = (await loginPath(saved.env.SHELL, atLogin)) ?? env.PATH;
  }
  const { status: code } = spawnSync(process.execPath, [builtFile('cli.js'), ...COMMANDS[verb]], {
    env,
    cwd: homedir(),
    // It prints the sign-in link, which must stay out of the system's log.
    stdio: ['ignore', 'ignore', 'inherit'],
    windowsHide: true,
  });
  return code ?? 1;
}
