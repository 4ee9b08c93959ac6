import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ask, findRepository, type Repository } from '../changes/repository.ts';
import { joinPaths, splitPaths } from '../git/run.ts';
import { checkOutIntoStore } from '../snapshots/checkout.ts';
import { isSameVersion, parseRawDiff, RAW_DIFF } from '../snapshots/file-versions.ts';
import { mergeVersions } from '../snapshots/merge-versions.ts';
import type { SnapshotStore } from '../snapshots/store.ts';
import type { OwnChange } from './change-sets.ts';
import { type HeadMove, listHeadMoves } from './head-moves.ts';
import type { WorkspaceState } from './workspace-state.ts';

async function listFilteredPaths(repository: Repository, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  const input = joinPaths(paths.map((path) => repository.prefix + path));
  const output = await repository.look(['check-attr', '-z', '--stdin', 'filter'], { input });
  const fields = splitPaths(String(output));
  return new Set(
    paths.filter((_, index) => !/^un(specified|set)$/.test(fields[index * 3 + 2] ?? '')),
  );
}

/** Applies `move` to the `before` side of `changes`, whose keys are below the repository's prefix. */
async function subtractHeadMove(
  store: SnapshotStore,
  repository: Repository,
  move: HeadMove,
  changes: Map<string, OwnChange>,
): Promise<void> {
  const from = move.from ?? (await ask(repository, 'hash-object', '-t', 'tree', '--stdin'));
  const diff = [...RAW_DIFF, `--relative=${repository.prefix}`, from, move.to, '--'];
  const inexact = parseRawDiff(await repository.look(diff)).filter(({ path, before, after }) => {
    const change = changes.get(path);
    if (!change || change.uncertainty) return false;
    const isExact =
      move.certainty !== 'ambiguous' &&
      isSameVersion(change.before, before) &&
      isSameVersion(change.after, after);
    if (isExact) change.before = change.after;
    return !isExact;
  });
  const checkOut = (side: 'before' | 'after') =>
    checkOutIntoStore(
      repository,
      repository.look,
      store,
      inexact.map((file) => [file.path, file[side]]),
    );
  const paths = inexact.map(({ path }) => path);
  const [bases, targets, filteredPaths] = await Promise.all([
    checkOut('before'),
    checkOut('after'),
    listFilteredPaths(repository, paths),
  ]);
  for (const path of paths) {
    const change = changes.get(path) as OwnChange;
    const target = targets.get(path) ?? null;
    if (isSameVersion(change.before, target)) continue;
    const merged = await mergeVersions(store, change.before, bases.get(path) ?? null, target);
    // Where a filter did not run, `target` is a pointer or ciphertext, which must never reach the disk.
    const needsProof = move.certainty === 'unverified' || filteredPaths.has(path);
    const isUnproven =
      move.certainty === 'ambiguous' || (needsProof && !isSameVersion(change.after, target));
    if (merged === undefined || isUnproven) {
      change.uncertainty = 'git';
    } else {
      change.before = merged && { permissions: change.before?.permissions, ...merged };
    }
  }
}

/**
 * Takes out of `changes` what git brought in by a pull, merge, rebase, cherry-pick, reset or switch,
 * in the directory's repository and in those nested in it.
 */
export async function subtractGitChanges(
  store: SnapshotStore,
  start: WorkspaceState,
  end: WorkspaceState,
  changes: OwnChange[],
): Promise<OwnChange[]> {
  for (const [root, endState] of end.repositories) {
    const startState = start.repositories.get(root);
    const hasNewHead = root === '' && start.head !== end.head;
    if (!startState || (!hasNewHead && isDeepStrictEqual(startState, endState))) continue;
    const prefix = root && `${root}/`;
    const inside = changes.filter(({ path }) => path.startsWith(prefix));
    const repository = inside[0] && (await findRepository(join(end.directory, root)));
    if (!repository) continue;
    const heads = root === '' ? { from: start.head, to: end.head } : { from: null, to: null };
    const moves = await listHeadMoves(repository, startState, endState, heads);
    const byPath = new Map(inside.map((change) => [change.path.slice(prefix.length), change]));
    for (const move of moves) await subtractHeadMove(store, repository, move, byPath);
  }
  return changes.filter(({ before, after }) => !isSameVersion(before, after));
}
