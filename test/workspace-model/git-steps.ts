// Commit, merge back, and the life cycle of a worktree.
import assert from 'node:assert/strict';
import { attemptOperation } from './attempt.ts';
import { listReplacedVersions } from './checks.ts';
import type { Model, ModelSession } from './model.ts';
import { getBranch, listChangedPaths, readFiles, runGit, tryGit } from './repository.ts';

const listNames = (cwd: string, ...args: string[]) =>
  runGit(cwd, 'diff', '--name-only', '--no-renames', '-z', ...args)
    .split('\0')
    .filter(Boolean)
    .sort();

/** A kill with no notice came before the operation began, or after it was complete. */
function assertReportMatches(result, isDone: boolean, donePattern: RegExp) {
  const isAnsweredDone = !result.error || donePattern.test(result.error);
  if (!result.wasKilled) assert.equal(isAnsweredDone, isDone, 'The answer is not what happened');
  else if (result.notices[0]) {
    assert.equal(donePattern.test(result.report), isDone, 'The notice is not what happened');
  }
}

export async function commit(model: Model, session: ModelSession) {
  const { random, host } = model;
  const { id, cwd } = session;
  const list = await host.call('changes.list', { id, scope: 'uncommitted' });
  const selected = list.files.filter(() => !random.oneIn(3));
  if (!selected[0]) return;
  const newBranch = cwd === model.root && random.oneIn(5) ? `topic${model.log.length}` : undefined;
  const files = selected.map(({ path, version }) => ({ path, version }));
  const input = { message: 'From the dialog', files, newBranch };
  const triggers = ['pre-commit', 'post-commit', 'filter'];
  const result = await attemptOperation(model, session, 'changes.commit', input, {
    triggers,
    effectCount: 46,
  });
  const [before, after] = [result.before, result.after].map(({ checkouts }) => checkouts[cwd]);
  assertReportMatches(result, !result.isUnchanged, COMMITTED);
  if (result.isUnchanged) return;

  assert.deepEqual(after.files, before.files, 'A commit changed files');
  // A rebase that fails in a read-only directory leaves HEAD detached.
  const isDetached = !before.head.startsWith('ref: ');
  const expectedBranch =
    newBranch ?? (isDetached ? runGit(cwd, 'rev-parse', 'HEAD') : getBranch(before));
  assert.equal(getBranch(after), expectedBranch, 'It committed to another branch');
  const parent = isDetached ? before.head : result.before.branches[getBranch(before)];
  assert.equal(runGit(cwd, 'rev-parse', 'HEAD^'), parent);
  const paths = selected
    .flatMap(({ path, oldPath }) => (oldPath ? [path, oldPath] : [path]))
    .sort();
  assert.deepEqual(
    listNames(cwd, 'HEAD^', 'HEAD'),
    paths,
    'The commit has other files than chosen',
  );
  assert.deepEqual(
    listNames(cwd, '--cached', '--', ...paths),
    [],
    'The index would revert the commit',
  );
}

const COMMITTED = /^ ?The commit was made/;
const MERGED = /^ ?The worktree was merged/;

export async function mergeBack(model: Model, session: ModelSession) {
  const { root } = model;
  const { cwd } = session;
  if (cwd === root) return;
  const triggers = ['pre-commit', 'pre-merge-commit', 'post-commit', 'post-merge', 'filter'];
  const input = { commitMessage: 'Merge it' };
  const result = await attemptOperation(model, session, 'worktrees.merge', input, {
    triggers,
    effectCount: 180,
  });
  const { before, after } = result;
  assert.deepEqual(listReplacedVersions(root, before, after), [], 'A merge back lost versions');
  const [oldBase, newBase] = [before.branches.main, after.branches.main];
  if (result.value?.commits === 0) return assert.equal(newBase, oldBase);
  assertReportMatches(result, newBase !== oldBase, MERGED);
  const branch = getBranch(before.checkouts[cwd]);
  if (newBase === oldBase) {
    assert.deepEqual(
      after.checkouts[root],
      before.checkouts[root],
      'A failed merge changed the main checkout',
    );
    assert.deepEqual(
      after.checkouts[cwd].files,
      before.checkouts[cwd].files,
      'A failed merge changed the worktree',
    );
    if (after.branches[branch] !== before.branches[branch]) {
      assert.ok(
        /commit/i.test(result.report) || result.wasKilled,
        'A failed merge made a commit, unreported',
      );
    }
    return;
  }
  assert.ok(
    runGit(root, 'rev-list', '--first-parent', newBase).includes(oldBase),
    'The base is not the first parent',
  );
  assert.equal(
    tryGit(root, 'merge-base', '--is-ancestor', before.branches[branch], newBase).status,
    0,
  );
  // An earlier version that is only staged stays staged.
  const unmerged = [
    ...listNames(cwd, 'HEAD'),
    runGit(cwd, 'ls-files', '--others', '--exclude-standard'),
  ];
  assert.deepEqual(unmerged.filter(Boolean), [], 'The worktree has changes that were not merged');
  const isOnBase = getBranch(after.checkouts[root]) === 'main';
  const mergedPaths = isOnBase ? listNames(root, oldBase, newBase) : [];
  const changedPaths = listChangedPaths(before.checkouts[root].files, after.checkouts[root].files);
  assert.deepEqual(
    changedPaths.filter((path) => !mergedPaths.includes(path)),
    [],
    'It changed unmerged files',
  );
  if (mergedPaths[0]) {
    assert.equal(
      runGit(root, 'status', '--short', '--', ...mergedPaths),
      '',
      'The main checkout is behind its branch',
    );
  }
}

/** Returns the new session's directory, unless a fault prevented it. */
export async function createWorktree(model: Model, input: object) {
  const options = { triggers: ['post-checkout', 'filter'], effectCount: 21 };
  const result = await attemptOperation(model, model.sessions[0], 'createSession', input, options);
  const { before, after } = result;
  const { [model.root]: main, ...worktrees } = after.checkouts;
  assert.deepEqual(main, before.checkouts[model.root]);
  // A kill can also come when the worktree is complete, and its session is not yet stored.
  for (const { files } of Object.values(worktrees)) {
    assert.deepEqual(
      listChangedPaths(main.files, files),
      ['data/x.csv'],
      'A worktree is incomplete',
    );
  }
  assert.equal(
    Object.keys(after.branches).length,
    2 + Object.keys(worktrees).length,
    'A branch is left',
  );
  if (result.error) assert.deepEqual(after, before, 'A failed creation left something');
  return result.value;
}

export async function removeWorktree(model: Model, session: ModelSession) {
  const { root, random } = model;
  const { cwd } = session;
  if (cwd === root) return;
  // Most would be refused otherwise.
  if (!random.oneIn(4)) {
    for (const command of [
      ['add', '-A'],
      ['commit', '-qm', 'Mine'],
      ['branch', '-f', 'pushed'],
    ])
      tryGit(cwd, ...command);
    model.log.push('user commits and pushes the worktree');
  }
  const [name, input] = random.oneIn(2)
    ? ['worktrees.remove', {}]
    : ['control.end', { ids: [session.id], archived: [] }];
  const result = await attemptOperation(model, session, name, input, {
    triggers: ['filter'],
    effectCount: 25,
  });
  const isRemoved = result.after.checkouts[cwd] === undefined;
  if (name === 'worktrees.remove' && !result.wasKilled) assert.equal(!result.error, isRemoved);
  const worktree = await model.host.call('worktrees.get', { id: session.id });
  assert.equal(worktree.removed, isRemoved, 'The worktree card is not what happened');
  assert.deepEqual(result.after.checkouts[root], result.before.checkouts[root]);
  if (isRemoved) session.removedFiles = result.before.checkouts[cwd].files;
  else assert.deepEqual(result.after, result.before, 'A worktree that stays has changed');
}

/** As the session's next message does. Every file must come back, ignored ones too. */
export async function recreateWorktree(model: Model, session: ModelSession) {
  const { removedFiles, id, cwd } = session;
  if (!removedFiles) return;
  const triggers = ['post-checkout', 'filter'];
  await attemptOperation(model, session, 'recreateWorktree', {}, { triggers, effectCount: 43 });
  await model.host.call('recreateWorktree', { id });
  session.removedFiles = undefined;
  // A checkout converts line endings, and git stores no permissions.
  const normalize = (files) =>
    Object.fromEntries(
      Object.entries<any>(files).map(([path, { content }]) => [
        path,
        content.replaceAll('\r\n', '\n'),
      ]),
    );
  assert.deepEqual(
    normalize(readFiles(cwd)),
    normalize(removedFiles),
    'The worktree came back different',
  );
}
