import { type ChildProcess, execFile } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Credential } from '../../contract/choices.ts';
import type { Check } from '../../contract/system.ts';
import { getErrorReason, messageOf } from '../../core/format.ts';
import { shellWord } from '../../core/shell-word.ts';
import { readText } from '../../node/files.ts';
import { paths } from '../../node/paths.ts';
import { tooOldForMods } from '../mods/support.ts';
import { claudeConfigDir } from '../transcripts/locate.ts';
import { BOTH_CREDENTIALS, CHOOSE_CREDENTIAL, WITHOUT_API_KEY } from './account.ts';
import { claudeEnvironment } from './environment.ts';
import { type Executable, findClaude } from './executable.ts';

const ok = (name: string, detail: string): Check => ({ name, status: 'ok', detail, fix: null });

const running = new Set<ChildProcess>();
let isOver = false;

/** For a host on its way out: `claude auth status` writes to the user's files. */
export async function endChecks(): Promise<void> {
  isOver = true;
  const ended = [...running].filter((child) => child.kill());
  await Promise.all(ended.map((child) => once(child, 'close')));
}

/** Whatever it printed, even if it failed; undefined if there is no such program. */
function outputOf(command: string, args: string[], env = process.env) {
  const options = { env, cwd: paths.home, timeout: 20_000, windowsHide: true };
  return new Promise<string | undefined>((resolve) => {
    if (isOver) return resolve(undefined);
    const child = execFile(command, args, options, (error, stdout) => {
      running.delete(child);
      resolve(error?.code === 'ENOENT' ? undefined : stdout.trim());
    });
    running.add(child);
  });
}

function programCheck({ path, source, version, passedOver }: Executable): Check {
  const detail = `${version}, ${source === 'bundled' ? 'the bundled one' : path}`;
  if (!passedOver) return ok('Claude Code', detail);
  return {
    name: 'Claude Code',
    status: 'warning',
    detail: `${passedOver} Running ${detail}, instead.`,
    fix: 'Run `claude update`, or install Claude Code again.',
  };
}

/** Claude Code says whether it is signed in; Ropewalk never reads its tokens. */
async function getAuthMethod({ path, searchPath }: Executable, overrides = {}) {
  const env = { ...claudeEnvironment('', searchPath), ...overrides };
  const text = (await outputOf(path, ['auth', 'status'], env)) ?? '';
  if (!/"loggedIn":\s*true/.test(text)) return undefined;
  return /"authMethod":\s*"([^"]+)"/.exec(text)?.[1] ?? 'a login';
}

async function signInCheck(executable: Executable, credential: Credential | null): Promise<Check> {
  const { path, source } = executable;
  const mayHaveBoth = credential === null && Boolean(process.env.ANTHROPIC_API_KEY);
  const [method, methodWithoutKey] = await Promise.all([
    getAuthMethod(executable, credential === 'subscription' ? WITHOUT_API_KEY : {}),
    mayHaveBoth ? getAuthMethod(executable, WITHOUT_API_KEY) : undefined,
  ]);
  const hasSubscription = methodWithoutKey === 'claude.ai' || process.env.CLAUDE_CODE_OAUTH_TOKEN;
  if (mayHaveBoth && method === 'api_key' && hasSubscription) {
    return {
      name: 'Account',
      status: 'error',
      detail: `${BOTH_CREDENTIALS} Sessions start once you have chosen one.`,
      fix: CHOOSE_CREDENTIAL,
      needsCredentialChoice: true,
    };
  }
  if (method) return ok('Sign-in', `Claude Code uses ${method.replace('api_key', 'an API key')}`);
  const command = source === 'bundled' ? shellWord(path) : 'claude';
  const keyCommand = credential === 'subscription' ? '`ropewalk account use api-key` and ' : '';
  return {
    name: 'Sign-in',
    status: 'error',
    detail: 'Claude Code is not signed in.',
    fix: `Run \`${command} auth login\` in a terminal, or set ANTHROPIC_API_KEY and run ${keyCommand}\`ropewalk restart\`.`,
  };
}

function settingsCheck(): Check {
  const file = join(claudeConfigDir(), 'settings.json');
  try {
    const text = readText(file);
    JSON.parse(text?.trim() || '{}');
    return ok('Settings', text === undefined ? 'none, so the defaults hold' : file);
  } catch (error) {
    const detail = `Claude Code cannot read ${file}: ${getErrorReason(error)}.`;
    return { name: 'Settings', status: 'warning', detail, fix: 'Mend the JSON in that file.' };
  }
}

async function gitCheck(): Promise<Check> {
  const version = await outputOf('git', ['--version']);
  if (version) return ok('Git', version);
  const detail = 'git was not found. Claude cannot commit, and @file lists ignored files.';
  return { name: 'Git', status: 'warning', detail, fix: 'Install git.' };
}

function modCheck({ version }: Executable): Check[] {
  const detail = tooOldForMods(version);
  const fix = 'Sessions run without mods until then.';
  return detail ? [{ name: 'Mods', status: 'warning', detail, fix, minor: true }] : [];
}

async function claudeChecks(credential: Credential | null): Promise<Check[]> {
  try {
    const executable = await findClaude(process.env, homedir());
    return [
      programCheck(executable),
      await signInCheck(executable, credential),
      ...modCheck(executable),
    ];
  } catch (error) {
    const fix = process.env.ROPEWALK_CLAUDE
      ? 'Correct or unset ROPEWALK_CLAUDE, then run `ropewalk restart`.'
      : 'Install Claude Code, or install Ropewalk again with its optional dependencies.';
    return [{ name: 'Claude Code', status: 'error', detail: messageOf(error), fix }];
  }
}

export async function runChecks(credential: Credential | null): Promise<Check[]> {
  const [claude, git] = await Promise.all([claudeChecks(credential), gitCheck()]);
  return [ok('Node.js', process.version), ...claude, settingsCheck(), git];
}
