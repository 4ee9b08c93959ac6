import { homedir } from 'node:os';
import { shellWord } from '../../core/shell-word.ts';
import { conflict } from '../../node/errors.ts';
import { findClaude } from '../claude/executable.ts';
import { resolveFolder } from '../folders/resolve.ts';
import { leaveNoGoalBehind } from '../goals/commands.ts';
import { originalOf } from '../history/keeper.ts';
import { assertWritable, end } from '../sessions/commands.ts';
import { claudeIdOf, hasRunHere } from '../sessions/record.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';

const powerShellWord = (text: string) => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`;

function commandLine(cwd: string, env: Record<string, string>, words: string[]): string {
  const variables = Object.entries(env);
  if (process.platform === 'win32') {
    const settings = variables.map(([name, value]) => `$env:${name} = ${powerShellWord(value)}`);
    const run = `& ${words.map(powerShellWord).join(' ')}`;
    return [`Set-Location -LiteralPath ${powerShellWord(cwd)}`, ...settings, run].join('; ');
  }
  const settings = variables.map(([name, value]) => `${name}=${shellWord(value)}`);
  return `cd ${shellWord(cwd)} && ${[...settings, ...words.map(shellWord)].join(' ')}`;
}

/** Lets go of a session, and says how a terminal takes it up with the same choices. */
export async function handOver(session: SessionRunner) {
  const { record, conversation, services } = session;
  assertWritable(session);
  const cwd = resolveFolder(record.cwd);
  if (session.isBusy) throw conflict('The session is working. Stop it or let it finish first.');
  await end(session);
  const transcript = conversation.stored.transcript();
  if (!transcript) throw conflict('The session has no conversation to continue yet.');
  await services.keeper.restore(transcript);
  await leaveNoGoalBehind(session, originalOf(transcript));

  const { path: program } = await findClaude(process.env, homedir());
  const args = ['--resume', claudeIdOf(record)];
  if (hasRunHere(record)) {
    args.push(`--model=${record.model}`, `--permission-mode=${record.mode}`);
    if (record.effort) args.push(`--effort=${record.effort}`);
    args.push(...record.extraDirs.map((folder) => `--add-dir=${folder}`));
  }
  const { CLAUDE_CONFIG_DIR } = process.env;
  const env: Record<string, string> = CLAUDE_CONFIG_DIR ? { CLAUDE_CONFIG_DIR } : {};
  return { cwd, program, args, env, command: commandLine(cwd, env, [program, ...args]) };
}
