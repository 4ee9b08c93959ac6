import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import { projectRootOf } from '../folders/repository.ts';
import { type ConfigEntry, toConfigEnvironment } from './git-config.ts';
import type { RunProgram } from './programs.ts';
import type { Repository } from './repository.ts';

/**
 * A relative `core.hooksPath` is often an ignored directory, such as husky's `.husky/_`. A fresh
 * worktree lacks it, and git would then run no hook at all, so the main checkout's is used.
 */
function getHooksOverride({ top, config }: Repository): ConfigEntry[] {
  const hooksPath = config.get('core.hookspath');
  if (!hooksPath || existsSync(resolve(top, hooksPath))) return [];
  const fallback = resolve(projectRootOf(top), hooksPath);
  return existsSync(fallback) ? [['core.hooksPath', fallback]] : [];
}

/** Runs git at the top of `repository` with the user's hooks, filters and signing. */
export function runWithHooks(
  run: RunProgram,
  repository: Repository,
  args: string[],
  options: { env?: NodeJS.ProcessEnv; input?: string; config?: ConfigEntry[] } = {},
) {
  const { env, input, config = [] } = options;
  return run('git', args, {
    cwd: repository.top,
    env: { ...toConfigEnvironment([...getHooksOverride(repository), ...config]), ...env },
    input,
    seconds: LIMITS.gitSeconds,
  });
}
