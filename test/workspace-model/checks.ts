// The promises that hold after every operation, whatever became of it.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Model } from './model.ts';
import { getBlobId, parseTokens, type RepositoryState, readFiles, runGit } from './repository.ts';

/** The paths whose version from `before` is now neither on disk nor in a commit. */
export function listReplacedVersions(
  root: string,
  before: RepositoryState,
  after: RepositoryState,
) {
  const listFiles = ({ checkouts }: RepositoryState) =>
    Object.values(checkouts).flatMap(({ files }) => Object.entries(files));
  const onDisk = new Set(listFiles(after).map(([, { content }]) => content));
  const missing = listFiles(before).filter(([, { content }]) => !onDisk.has(content));
  const objects = missing[0] ? runGit(root, 'rev-list', '--objects', '--all') : '';
  return missing.flatMap(([path, { content }]) =>
    objects.includes(getBlobId(path, content)) ? [] : path,
  );
}

export function assertNoCommitLost(root: string, before: RepositoryState, after: RepositoryState) {
  const tips = Object.entries(before.branches).flatMap(([name, commit]) =>
    after.branches[name] === commit ? [] : commit,
  );
  if (!tips[0]) return;
  assert.equal(
    runGit(root, 'rev-list', ...tips, '--not', '--all'),
    '',
    'Commits became unreachable',
  );
}

/** Each checkout whose history has another author's commit has its line on disk, or a later one of theirs. */
export function assertOthersCommitsKept({ teamCommits, sessions }: Model) {
  const directories = sessions.flatMap(({ cwd, removedFiles }) => (removedFiles ? [] : cwd));
  for (const directory of teamCommits[0] ? new Set(directories) : []) {
    const files = readFiles(directory);
    const history = runGit(directory, 'rev-list', 'HEAD');
    const merged = teamCommits.filter(({ commit }) => history.includes(commit));
    for (const [path, commits] of Map.groupBy(merged, (each) => each.path)) {
      const { token } = commits.at(-1);
      const isKept = parseTokens(files[path]?.content ?? '').includes(token);
      assert.ok(
        isKept,
        `${token} of another author's commit is gone from ${join(directory, path)}`,
      );
    }
  }
}

export function assertNoLeftovers(root: string, { checkouts }: RepositoryState) {
  const temporaryFiles = Object.values(checkouts)
    .flatMap(({ files }) => Object.keys(files))
    .filter((path) => path.includes('.ropewalk-'));
  const locks = readdirSync(join(root, '.git'), { recursive: true, encoding: 'utf8' }).filter(
    (path) => /\.lock$|MERGE_HEAD$|tmp_objdir/.test(path),
  );
  assert.deepEqual([...temporaryFiles, ...locks], [], 'Temporary files or locks are left');
}
