// Claude Code's WorktreeCreate and WorktreeRemove hooks, run as Claude Code runs them.
import { isAbsolute, join } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import { badRequest } from '../../node/errors.ts';
import type { Program } from '../../node/platform/types.ts';
import type { RunProgram } from '../changes/programs.ts';
import { resolveSettings } from '../claude/settings.ts';
import { resolveFolder } from '../folders/resolve.ts';
import { transcriptFolderOf } from '../transcripts/locate.ts';

type HookEvent = 'WorktreeCreate' | 'WorktreeRemove';

/** The `hooks` setting names the same event once for each settings file. */
async function listHooks(cwd: string, event: HookEvent) {
  const { effective, sources } = await resolveSettings(cwd);
  const managed = sources.filter(({ source }) => source === 'managed');
  if (managed.some(({ settings }) => settings.disableAllHooks)) return { hooks: [], env: {} };
  const isManagedOnly =
    effective.disableAllHooks || managed.some(({ settings }) => settings.allowManagedHooksOnly);
  const hooks = (isManagedOnly ? managed : sources)
    .flatMap(({ settings }) => settings.hooks?.[event] ?? [])
    .flatMap((matcher) => matcher.hooks);
  const unique = new Map(hooks.map((hook) => [JSON.stringify(hook), hook]));
  return { hooks: [...unique.values()], env: effective.env ?? {} };
}

export const hasHook = async (cwd: string, event: HookEvent): Promise<boolean> =>
  (await listHooks(cwd, event)).hooks.length > 0;

function getProgram(hook: { command: string; args?: string[]; shell?: string }, cwd: string) {
  const expand = (text: string) => text.replace(/\$\{CLAUDE_PROJECT_DIR\}/g, () => cwd);
  if (hook.args) return [expand(hook.command), hook.args.map(expand)] satisfies Program;
  if (hook.shell === 'powershell') return ['pwsh', ['-Command', hook.command]] satisfies Program;
  return [
    process.platform === 'win32' ? 'bash' : '/bin/sh',
    ['-c', hook.command],
  ] satisfies Program;
}

/** `cwd` must be trusted. Resolves with each hook's standard output, and rejects if one fails. */
async function runHooks(
  run: RunProgram,
  event: HookEvent,
  { cwd, sessionId }: HookContext,
  fields: object,
): Promise<string[]> {
  const { hooks, env } = await listHooks(cwd, event);
  const input = JSON.stringify({
    session_id: sessionId,
    transcript_path: join(transcriptFolderOf(cwd), `${sessionId}.jsonl`),
    cwd,
    hook_event_name: event,
    ...fields,
  });
  const outputs: string[] = [];
  for (const hook of hooks) {
    if (hook.type !== 'command') {
      throw badRequest(`The ${event} hook has type "${hook.type}". Ropewalk runs only "command".`);
    }
    const { code, stdout, said } = await run(...getProgram(hook, cwd), {
      cwd,
      input,
      env: { ...env, CLAUDE_PROJECT_DIR: cwd },
      seconds: Math.min(hook.timeout ?? Infinity, LIMITS.gitSeconds),
    });
    if (code !== 0) throw badRequest(`The ${event} hook exited with code ${code}. ${said}`.trim());
    outputs.push(stdout);
  }
  return outputs;
}

export interface HookContext {
  /** Its settings name the hooks. */
  cwd: string;
  sessionId: string;
}

/** Resolves with the real path of the directory that the hook created. */
export async function runCreateHook(run: RunProgram, context: HookContext, name: string) {
  const outputs = await runHooks(run, 'WorktreeCreate', context, { name });
  const path = outputs.map((output) => output.trim().split('\n').at(-1)?.trim()).find(Boolean);
  if (!path || !isAbsolute(path)) {
    throw badRequest(`The WorktreeCreate hook printed "${path ?? ''}", not an absolute path.`);
  }
  return resolveFolder(path);
}

export async function runRemoveHook(run: RunProgram, context: HookContext, path: string) {
  await runHooks(run, 'WorktreeRemove', context, { worktree_path: path });
}
