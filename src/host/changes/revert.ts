import type { FileChange, Scope, ShownFile } from '../../contract/changes.ts';
import type { Rewind } from '../../contract/rewinds.ts';
import { badRequest } from '../../node/errors.ts';
import { gitBytes } from '../git/run.ts';
import type { Host } from '../host.ts';
import { createBlockTest, prepareTransaction } from '../operations/file-transaction.ts';
import { planUnstaging } from '../operations/index-changes.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';
import { checkOutIntoStore } from '../snapshots/checkout.ts';
import { captureFiles, type FileVersion, isLeftOut } from '../snapshots/file-versions.ts';
import { PermissionLookup } from '../snapshots/permissions.ts';
import type { Snapshots, Workspace } from '../snapshots/snapshots.ts';
import { asShown, listChanges } from './list.ts';
import { type RunGit, requireRepository } from './repository.ts';
import { compare, isRepositoryScope } from './scopes.ts';
import { SUBMODULE_MODE } from './working-tree.ts';

/** The earlier side of `file`, in the snapshot store. */
async function storeOldVersion(snapshots: Snapshots, cwd: string, scope: Scope, file: FileChange) {
  if (!file.before) return null;
  const version: FileVersion = { mode: file.before.mode, blob: file.before.blob };
  if (!isRepositoryScope(scope)) return version;
  const path = file.oldPath ?? file.path;
  const repository = await requireRepository(cwd);
  // With the user's filters, as `git restore` would write it.
  const runGit: RunGit = (args, options) => gitBytes(args, { ...options, cwd: repository.top });
  const { store } = snapshots.of(cwd);
  return (await checkOutIntoStore(repository, runGit, store, [[path, version]])).get(path);
}

/** A file that is gone has its permissions only in the session's checkpoints. */
function loadPermissions({ checkpoints }: Snapshots, { id, cwd }: Workspace): PermissionLookup {
  const tables = [checkpoints.first(id, cwd), checkpoints.lastTurn(id, cwd)].flatMap(
    (checkpoint) => checkpoint?.permissions ?? [],
  );
  const exceptions = tables.flatMap((table) => table.exceptions);
  return new PermissionLookup({ defaults: tables[0]?.defaults ?? {}, exceptions });
}

/** Puts one file back as `scope` has it. Commits stay as they are. */
export async function revertFile(
  host: Host,
  session: SessionRunner,
  { scope, ...shown }: ShownFile & { scope: Scope },
): Promise<Rewind> {
  const { snapshots } = host;
  const { record } = session;
  const { store } = snapshots.of(record.cwd);
  const refuse = (reason: string) => badRequest(`${shown.path} was not reverted: ${reason}.`);
  const findShownFile = async () => {
    const { files } = await compare(host, record, scope, listChanges);
    return asShown(files, [shown], 'It was not reverted')[0] as FileChange;
  };
  using _lease = await store.acquire();
  return await host.rewinds.revert(session, shown.path, async () => {
    const file = await findShownFile();
    const oldPath = file.oldPath ?? file.path;
    if (!file.isLeftOut && [file.before?.mode, file.after?.mode].includes(SUBMODULE_MODE)) {
      throw refuse('it is a submodule');
    }
    const current = await captureFiles(store, record.cwd, [file.path]);
    const before = (file.after && current.get(file.path)) ?? null;
    const oldVersion = await storeOldVersion(snapshots, record.cwd, scope, file);
    if (oldVersion === undefined || isLeftOut(oldVersion) || isLeftOut(before)) {
      throw refuse('snapshots leave it out, so that could not be undone');
    }
    // Again, since an edit up to the capture would have been saved, but never shown.
    await findShownFile();

    const permissions = loadPermissions(snapshots, record);
    const isInPlace = before !== null && !file.oldPath;
    const after = isInPlace ? oldVersion : permissions.annotate(oldPath, oldVersion);
    const changes = file.oldPath
      ? [
          { path: file.path, before, after: null },
          { path: oldPath, before: null, after },
        ]
      : [{ path: file.path, before, after }];
    if (!isInPlace && createBlockTest(record.cwd, changes)(oldPath)) {
      throw refuse(`something else is now at ${oldPath}`);
    }
    return prepareTransaction(store, record.cwd, {
      changes,
      moves: [],
      indexChanges: await planUnstaging(record.cwd, changes),
      directoryPermissions: permissions.listDirectories([oldPath]),
    });
  });
}
