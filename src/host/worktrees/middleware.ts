import type { Host } from '../host.ts';
import { os } from '../routes/implementer.ts';

/** The user wants to work in the session's directory, so a removed worktree is recreated first. */
const RECREATES = /^(files\.save|terminals\.open|previews\.start|messages\.sendNow)$/;
/** In a plain directory at a worktree's path, these would act on the main checkout. */
const REQUIRES = /^changes\./;

/** Keeps procedures from using the path of a removed worktree. */
export const guardWorktrees = ({ sessions, worktrees }: Host) =>
  os.middleware(async ({ next, path }, input: unknown) => {
    const { id } = Object(input) as { id?: string };
    const procedure = path.join('.');
    if (id && RECREATES.test(procedure)) await worktrees.recreate(sessions.get(id));
    if (id && REQUIRES.test(procedure)) worktrees.assertPresent(sessions.get(id).record.cwd);
    return next();
  });
