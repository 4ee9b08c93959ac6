import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../../src/node/files.ts';
import { followSession } from './sessions.ts';
import type { World } from './world.ts';

/** Starts a session in a new worktree, without starting Claude Code. */
export async function createWorktreeSession(world: World, options: object = {}) {
  const created = await world.api.sessions.create({
    cwd: world.project,
    worktree: true,
    ...options,
  });
  return { ...(await followWorktreeSession(world, created.id)), cwd: created.cwd };
}

export async function followWorktreeSession(world: World, id: string) {
  const session = await followSession(world, id);
  return {
    id,
    session,
    archive: () => world.api.sessions.file({ ids: [id], archived: true }),
    /** Runs a `!` command, which recreates a removed worktree as a message does. */
    runShell: async (command: string): Promise<string> => {
      const { itemId } = await world.api.messages.shell({ id, command });
      const findTool = () => session.view.items.find((item) => item.id === itemId)?.tool;
      await session.until(() => ['ok', 'failed'].includes(findTool()?.status ?? ''));
      await session.settled();
      return findTool()?.output ?? '';
    },
  };
}

/** Everything that a worktree leaves in its repository. */
export const listWorktreeTraces = (world: World) => [
  ...world
    .git(['branch', '--format=%(refname:short)'])
    .split('\n')
    .filter((name) => name && name !== 'main'),
  ...namesIn(join(world.project, '.git/worktrees')),
  ...namesIn(join(world.project, '.claude/worktrees')).filter((name) => name !== '.gitignore'),
];

export const getHostPid = (world: World): number =>
  JSON.parse(readFileSync(join(world.env.ROPEWALK_HOME, 'private/host.json'), 'utf8')).pid;
