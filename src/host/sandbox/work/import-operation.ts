// The part of an import that changes the user's repository. The host's own bundle has it too, so
// that recovery at start needs no lazy bundle.
import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { readText } from '../../../node/files.ts';
import { REBASE_DIRECTORIES, resolveRevision } from '../../git/head.ts';
import { git } from '../../git/run.ts';
import type { OperationType } from '../../operations/operations.ts';
import { type ImportHistory, writeImportedTips, writeImportHistory } from './import-history.ts';

export interface RefUpdate {
  branch: string;
  /** Empty for a new branch. */
  oldId: string;
  newId: string;
}

export interface ImportIntent {
  /** From `projectRootOf`. git runs here, since a worktree may be gone by the time of recovery. */
  root: string;
  /** The repository's common git directory. */
  gitDirectory: string;
  objectDirectory: string;
  /** The staged pack's files. git uses a pack once it sees the `.idx`, so that comes last. */
  packFiles: string[];
  updates: RefUpdate[];
  history: ImportHistory;
}

export const toRef = (branch: string): string => `refs/heads/${branch}`;

export const getLockPath = (gitDirectory: string, branch: string): string =>
  join(gitDirectory, `${toRef(branch)}.lock`);

/** The branches that any worktree has checked out, or is rebasing. */
export async function listCheckedOutBranches(cwd: string): Promise<Set<string>> {
  const lines = (await git(['worktree', 'list', '--porcelain'], { cwd })).split('\n');
  const refs = lines.flatMap((line) => /^branch (.+)/.exec(line)?.[1] ?? []);
  for (const worktree of lines.flatMap((line) => /^worktree (.+)/.exec(line)?.[1] ?? [])) {
    const args = ['rev-parse', '--absolute-git-dir'];
    const gitDirectory = await git(args, { cwd: worktree }).catch(() => undefined);
    for (const state of gitDirectory ? REBASE_DIRECTORIES : []) {
      refs.push(readText(`${gitDirectory}/${state}/head-name`)?.trim() ?? '');
    }
  }
  return new Set(refs.map((ref) => ref.replace('refs/heads/', '')));
}

function getPackPaths({ objectDirectory }: ImportIntent, stagedFile: string) {
  const name = basename(stagedFile);
  const directory = join(objectDirectory, 'pack');
  return { target: join(directory, name), temporary: join(directory, `tmp_ropewalk_${name}`) };
}

async function installPack(intent: ImportIntent): Promise<void> {
  await mkdir(join(intent.objectDirectory, 'pack'), { recursive: true });
  const copies = intent.packFiles
    .map((source) => ({ source, ...getPackPaths(intent, source) }))
    .filter(({ target }) => !existsSync(target));
  for (const { source, temporary } of copies) {
    const output = createWriteStream(temporary, { mode: 0o444, flush: true });
    await pipeline(createReadStream(source), output);
  }
  for (const { temporary, target } of copies) await rename(temporary, target);
}

/** One transaction, which fails unless each ref is still at its `oldId`. */
async function updateRefs(cwd: string, updates: RefUpdate[]): Promise<void> {
  const commands = updates.map(({ branch, oldId, newId }) =>
    oldId ? `update ${toRef(branch)} ${newId} ${oldId}` : `create ${toRef(branch)} ${newId}`,
  );
  // Without `commit`, as when the host dies while it writes this, git aborts the transaction.
  const input = ['start', ...commands, 'commit', ''].join('\n');
  const options = ['--no-deref', '--create-reflog', '-m', 'Import from a sandbox', '--stdin'];
  await git(['-c', 'core.hooksPath=/dev/null', 'update-ref', ...options], { cwd, input });
}

async function removeTemporaryFiles(intent: ImportIntent): Promise<void> {
  const packPaths = intent.packFiles.map((file) => getPackPaths(intent, file));
  const isPackComplete = packPaths.every(({ target }) => existsSync(target));
  for (const { temporary, target } of packPaths) {
    await rm(temporary, { force: true });
    // A complete pack stays, as git may rely on its objects by now. `git gc` drops unused ones.
    if (!isPackComplete) await rm(target, { force: true });
  }
  for (const { branch, newId } of intent.updates) {
    // There was no lock when the import began, and git writes the new id into the lock that it takes.
    const lockPath = getLockPath(intent.gitDirectory, branch);
    const content = readText(lockPath)?.trim();
    if (content === '' || content === newId) await rm(lockPath, { force: true });
  }
}

export const importOperation: OperationType<ImportIntent> = {
  kind: 'sandbox-import',

  async apply(intent, sessionId) {
    const { root, updates, history } = intent;
    await installPack(intent);
    const tips = updates.map(({ branch, oldId, newId }): [string, string[]] => [
      toRef(branch),
      [oldId, newId],
    ]);
    writeImportedTips(sessionId, root, tips);
    await updateRefs(root, updates);
    writeImportHistory(sessionId, root, history);
  },

  async recover(intent, sessionId) {
    const { root, updates, history } = intent;
    const message = `The import of the sandbox's work into ${root} was rolled back: no branch changed.`;
    if (!existsSync(intent.gitDirectory)) return { outcome: 'rolled-back', message };
    await removeTemporaryFiles(intent);
    const tips = await Promise.all(
      updates.map(({ branch }) => resolveRevision(root, toRef(branch))),
    );
    if (!updates.some(({ newId }, index) => tips[index] === newId)) {
      return { outcome: 'rolled-back', message };
    }
    const checkedOut = await listCheckedOutBranches(root);
    const pending = updates.filter(({ newId }, index) => tips[index] !== newId);
    const movable = updates.filter(
      ({ branch, oldId }, index) => (tips[index] ?? '') === oldId && !checkedOut.has(branch),
    );
    await updateRefs(root, movable);
    writeImportHistory(sessionId, root, history);
    const skipped = pending.filter((update) => !movable.includes(update));
    const formatNames = (list: RefUpdate[]) => list.map(({ branch }) => branch).join(', ');
    const moved = formatNames(updates.filter((update) => !skipped.includes(update)));
    const remark = skipped[0]
      ? ` Left as it is, since you have used it: ${formatNames(skipped)}.`
      : '';
    return {
      outcome: 'completed',
      message: `The import of the sandbox's work into ${root} was completed: ${moved}.${remark}`,
    };
  },
};
