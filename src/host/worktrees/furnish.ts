// What a new worktree gets besides its checkout.
import { randomUUID } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { readText } from '../../node/files.ts';
import { platform } from '../../node/platform/index.ts';
import type { Program } from '../../node/platform/types.ts';
import { assertUtf8ExceptComments } from '../../node/utf8.ts';
import { SETUP_SCRIPT } from '../folders/findings.ts';
import { projectRootOf } from '../folders/repository.ts';
import { git, joinPaths, splitPaths } from '../git/run.ts';
import { interpreterFor } from '../processes/shell.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import type { WorktreeLocation } from './store.ts';

/** In another encoding, the patterns would match nothing and the script would be garbled. */
export function assertSetupFilesAreUtf8(checkout: string): void {
  assertUtf8ExceptComments(join(checkout, '.worktreeinclude'));
  // cmd.exe reads its script itself, in the system's code page.
  if (SETUP_SCRIPT.endsWith('.sh')) {
    assertUtf8ExceptComments(join(projectRootOf(checkout), SETUP_SCRIPT));
  }
}

/** Copies the files that `.worktreeinclude` names and git ignores, such as `.env`. */
export async function copyIncluded(checkout: string, worktree: string): Promise<void> {
  if (!existsSync(join(checkout, '.worktreeinclude'))) return;
  const list = ['ls-files', '-z', '--others', '--ignored', '--exclude-from=.worktreeinclude'];
  const named = splitPaths(await git(list, { cwd: checkout })).filter(
    (path) => !path.startsWith('.claude/worktrees/'),
  );
  const input = joinPaths(named.map((path) => `./${path}`));
  const ignored = await git(['check-ignore', '-z', '--stdin'], {
    cwd: checkout,
    input,
    accept: [1],
  });
  for (const path of splitPaths(ignored)) {
    await cp(join(checkout, path), join(worktree, path), {
      recursive: true,
      force: false,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }
}

function programFor(file: string, script: string, name: string): Program {
  if (process.platform !== 'win32') return interpreterFor(script, name);
  return platform.getShellProgram(`"${file}"`);
}

/** Starts the project's set-up script as a `!` command, which the first message waits for. */
export async function startSetUp(
  session: SessionRunner,
  location: WorktreeLocation,
): Promise<void> {
  const { services } = session;
  const { path: worktree, project } = location;
  // The project's own copy, since that is the one that the user trusted.
  const file = join(project, SETUP_SCRIPT);
  await session.loadConversation();
  const script = readText(file)?.replaceAll('\r\n', '\n');
  if (script === undefined) return;
  services.trust.assert([project]);
  session.shell.start(randomUUID(), SETUP_SCRIPT, {
    program: programFor(file, script, join(worktree, SETUP_SCRIPT)),
    cwd: worktree,
    env: { ROPEWALK_PROJECT: project },
  });
}
