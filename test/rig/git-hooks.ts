import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pidIn } from './sessions.ts';
import type { World } from './world.ts';

export function writeScript(world: World, path: string, body: string): string {
  const file = world.write(path, `#!/bin/sh\n${body}\n`);
  chmodSync(file, 0o755);
  return file;
}

/**
 * Installs a hook or a filter that blocks if the shell test `condition` holds. The returned function
 * waits until it does, uninstalls it, and resolves with the pid of the git process that runs it.
 */
export function blockInScript(world: World, path: string, condition = 'true') {
  const pidFile = join(world.root, 'tmp/blocked.pid');
  const body = `${condition} || exit 0\necho $PPID >${pidFile}\nexec tail -f /dev/null`;
  const script = writeScript(world, path, body);
  return async () => {
    const pid = await pidIn(world, pidFile);
    for (const file of [script, pidFile]) rmSync(file);
    return pid;
  };
}

/** husky's layout: tracked hooks, called by stubs in an ignored directory. */
export function installHusky(world: World, hooks: Record<string, string>): void {
  world.write('.husky/_/.gitignore', '*\n');
  for (const [name, body] of Object.entries(hooks)) {
    world.write(`.husky/${name}`, `${body}\n`);
    writeScript(world, `.husky/_/${name}`, `sh -e "$(dirname "$0")/../${name}" "$@"`);
  }
  world.git(['config', 'core.hooksPath', '.husky/_']);
}

export async function getHostPid(world: World): Promise<number> {
  return Number((await world.api.hub.status()).hosts[0]?.pid);
}
