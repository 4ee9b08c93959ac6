import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import {
  contentsOf,
  importOperation,
  importWork,
  newEncryptedRepository,
  newFolder,
  newRepository,
  notices,
  PRINT_OBJECTS,
  restoredPlace,
  seededPlace,
  sh,
  work,
  write,
} from '../../../../test/rig/workplace.ts';

const CHECKOUT = 'git status --porcelain --branch; git rev-parse HEAD; git diff HEAD';

test('the work becomes a branch, which later work updates and other work protects', async () => {
  const home = newRepository({ 'a.txt': 'one\n', 'b.txt': '', '.gitignore': 'out' });
  const place = await seededPlace(home);
  const runImport = (branch?: string) => importWork(place, { branch });
  const { branch, commit } = await runImport();
  expect(commit).toBe(sh(home, 'git rev-parse main'));

  sh(home, 'git commit -q --allow-empty -m Meanwhile; echo mine > a.txt');
  place.run(`echo two > a.txt; git commit -qam Second; echo three > a.txt; git add a.txt
    rm b.txt; mkdir b.txt; touch b.txt/c out '$(x)'`);
  const before = [sh(home, CHECKOUT), place.run(CHECKOUT)];
  const first = await runImport();
  expect(first).toMatchObject({ repository: home, branch, leftOut: [] });
  expect([sh(home, CHECKOUT), place.run(CHECKOUT)]).toEqual(before);
  const log = `git fsck --no-dangling; git log --format=%s ${branch}`;
  expect(sh(home, log)).toBe('Uncommitted work from the sandbox\nSecond\nFirst');
  expect(sh(home, `git ls-tree -r --name-only ${branch}; git show ${branch}:a.txt`)).toBe(
    '$(x)\n.gitignore\na.txt\nb.txt/c\nthree',
  );
  expect(await runImport()).toEqual({ ...first, isUpToDate: true });

  place.run('git add -A; git commit -qm Third');
  await runImport();
  expect(sh(home, `git diff ${first.commit} ${branch}; git log -1 --format=%s ${branch}^2`)).toBe(
    'Third',
  );

  place.run('touch more');
  sh(home, `git worktree add -q ../review ${branch}`);
  await expect(runImport()).rejects.toThrow('is checked out');
  sh(home, 'git -C ../review commit -q --allow-empty -m Mine; git worktree remove ../review');
  await expect(runImport()).rejects.toThrow('has other work');
  await expect(runImport('main')).rejects.toThrow('has other work');
  for (const name of ['--help', 'a..b', 'HEAD', 'a b']) {
    await expect(runImport(name), name).rejects.toThrow('cannot name a branch');
  }
  expect(sh(home, log)).toMatch(/^Mine\n/);
});

test('each import merges cleanly after the last, whatever became of the commits', async () => {
  const home = newRepository();
  let place = await seededPlace(home);
  const expectCleanMerge = async (script: string, input = {}) => {
    place.run(script);
    const { branch, otherBranches } = await importWork(place, input);
    expect(otherBranches).toEqual([]);
    sh(home, `git merge -q --no-ff --no-edit ${branch}`);
    expect(sh(home, 'cat a.txt'), script).toBe(place.run('cat a.txt'));
    sh(home, `git merge-base --is-ancestor ${place.run('git rev-parse HEAD')} HEAD`);
    return branch;
  };
  await expectCleanMerge('echo two > a.txt');
  const branch = await expectCleanMerge('echo three > a.txt');
  sh(home, `git branch -d ${branch}`);
  await work.save(place, { isLast: true });
  place = await restoredPlace(place);
  await expectCleanMerge('echo four > a.txt; git commit -qam Second');
  await expectCleanMerge('echo five > a.txt; git commit -qa --amend -m Amended');
  await expectCleanMerge('git switch -qc feature; echo six > a.txt', { branch: 'renamed' });
  await expectCleanMerge(`git commit -qam Third; git branch -D main
    git switch -q --detach HEAD~2; touch base; git add base; git commit -qm Base
    git rebase -q HEAD feature; echo seven > a.txt`);
});

test('other branches, stashes, worktrees, tags and detached commits each get a branch', async () => {
  const home = newRepository();
  sh(home, 'git switch -qc old; git commit -q --allow-empty -m Old; git switch -q main');
  const place = await seededPlace(home);
  sh(home, 'git branch -D old');
  place.run(`commit() { touch $1; git add $1; git commit -qm $1; }
    git switch -qc fix/é; commit on-branch
    git switch -q --detach main; commit tagged; git tag -am Tag v1
    git switch -q --detach main; commit abandoned; git switch -q main
    echo stashed > a.txt; touch untracked; git stash -qu
    git worktree add -qb linked inner; touch inner/in-worktree
    git worktree add -q --detach ../outer; touch ../outer/in-detached
    commit on-main; git branch contained`);
  const result = await importWork(place, { branch: 'x' });
  expect(result).toMatchObject({ branch: 'x', source: 'branch main', leftOut: [] });
  const rows = result.otherBranches!.map(({ branch, source }) =>
    `${source}, ${branch}: ${sh(home, `git diff --name-only main ${branch} | xargs`)}`.replace(
      /\b[0-9a-f]{8}\b/g,
      'ID',
    ),
  );
  expect(rows.sort()).toEqual([
    'branch fix/é, x-fix-é: on-branch',
    'branch linked, x-linked: in-worktree',
    'detached HEAD ID, x-detached-ID: abandoned',
    'stash ID, x-stash-ID: a.txt untracked',
    'tag v1, x-tag-v1: tagged',
    'worktree outer, x-worktree-outer: in-detached',
  ]);

  // A switch to a diverged branch must not revert the work on main.
  place.run('git switch -q fix/é; touch later');
  const second = await importWork(place, { branch: 'x' });
  expect(second).toMatchObject({ branch: 'x-fix-é', source: 'branch fix/é' });
  expect(sh(home, 'git rev-parse x; git diff --name-only main x-fix-é')).toBe(
    `${result.commit}\nlater\non-branch`,
  );
});

test('submodules and nested repositories are named if they hold work', async () => {
  const home = newRepository();
  sh(
    home,
    `for name in dirty committed untouched; do git submodule -q add ${newRepository()} $name; done
    git commit -qm Libraries`,
  );
  const place = await seededPlace(home);
  place.run(`echo edit > dirty/a.txt; git init -q inner; touch plain inner/file
    git -C committed commit -q --allow-empty -m Inside; git commit -qm Bump committed`);
  const { branch, leftOut } = await importWork(place);
  expect(leftOut.sort()).toEqual(['committed/', 'dirty/', 'inner/']);
  expect(sh(home, `git diff --name-only main ${branch}`)).toBe('committed\nplain');
});

test('git-crypt files are encrypted in every imported commit, and only once', async () => {
  const home = newEncryptedRepository();
  sh(home, `echo '*.token -filter' >> .gitattributes; git commit -qa --amend --no-edit`);
  const place = await seededPlace(home);
  expect((await importWork(place)).commit).toBe(sh(home, 'git rev-parse main'));
  place.run(`echo SECRET-2 > a.key; git commit -qam Edit
    git show HEAD~:a.key > copy.key; mkdir sub; echo SECRET-3 > sub/b.token
    echo '*.token filter=git-crypt' > sub/.gitattributes; git add -A; git commit -qm Add
    git switch -qc side; : > .gitattributes; echo SECRET-4 > a.key; git commit -qam Side
    git switch -q main; echo SECRET-5 > new.key`);
  const first = await importWork(place, { branch: 'x' });
  expect(sh(home, PRINT_OBJECTS)).not.toContain('SECRET');
  expect(await importWork(place, { branch: 'x' })).toEqual({ ...first, isUpToDate: true });
  expect(
    sh(
      home,
      'git merge -q x; git log --format=%s; cat a.key copy.key sub/b.token new.key; git status -s',
    ),
  ).toBe(
    'Uncommitted work from the sandbox\nAdd\nEdit\nEncrypt\nFirst\nSECRET-2\nSECRET-1\nSECRET-3\nSECRET-5',
  );

  sh(home, 'git-crypt lock');
  const before = contentsOf(join(home, '.git'));
  await expect(importWork(place, { branch: 'y' })).rejects.toThrow('Unlock that repository');
  expect(contentsOf(join(home, '.git'))).toEqual(before);
});

test.for(['true', 'git lfs install --local'])(
  'LFS files arrive as pointers with their content after `%s`',
  async (setup) => {
    const home = newRepository();
    sh(
      home,
      `git lfs install --local; git lfs track '*.bin'; echo BIG-1 > a.bin; echo BIG-0 > same.bin
    git add .; git commit -qm Track`,
    );
    const place = await seededPlace(home);
    place.run(`${setup}; echo BIG-2 > a.bin; git commit -qm Edit a.bin; echo BIG-3 > b.bin`);
    const { branch } = await importWork(place);
    expect(sh(home, PRINT_OBJECTS)).not.toContain('BIG');
    expect(
      sh(home, `git diff --name-only main ${branch}; git merge -q ${branch}; cat a.bin b.bin`),
    ).toBe('a.bin\nb.bin\nBIG-2\nBIG-3');
  },
);

test('LFS content is committed itself where only the sandbox has git-lfs', async () => {
  const home = newRepository();
  const place = await seededPlace(home);
  place.run(
    `git lfs install --local; git lfs track '*.bin'; echo BIG > a.bin; git add .; git commit -qm Add`,
  );
  const { branch } = await importWork(place);
  expect(sh(home, `git show ${branch}:a.bin`)).toBe('BIG');
});

test('an import that breaks off among its refs is rolled back or completed', async () => {
  const home = newRepository();
  const place = await seededPlace(home);
  place.run(
    'git switch -qc side; git commit -q --allow-empty -m Side; git switch -q main; touch b',
  );
  // Leaves what a `git update-ref` leaves if it is killed after it has moved `movedCount` refs.
  const interrupt = (movedCount: number) =>
    vi.spyOn(importOperation, 'apply').mockImplementationOnce(async (intent, sessionId) => {
      await importOperation.apply(intent, sessionId);
      for (const { branch } of intent.updates.slice(movedCount)) {
        sh(home, `mv .git/refs/heads/${branch} .git/refs/heads/${branch}.lock`);
      }
      throw new Error('Killed');
    });
  onTestFinished(() => void vi.restoreAllMocks());
  const inspect = () =>
    sh(
      home,
      `find .git -name '*.lock' -o -name 'tmp*'; git fsck --no-dangling; git branch --format='%(refname:short)'`,
    );

  interrupt(0);
  await expect(importWork(place, { branch: 'x' })).rejects.toThrow('rolled back');
  expect(inspect()).toBe('main');
  interrupt(1);
  await importWork(place, { branch: 'x' });
  expect(notices.at(-1)).toContain('was completed: x, x-side.');
  expect(inspect()).toBe('main\nx\nx-side');

  place.run('touch c');
  write(home, { '.git/refs/heads/x.lock': '' });
  await expect(importWork(place, { branch: 'x' })).rejects.toThrow('is locked');
  expect(inspect()).toContain('x.lock');
});

test('a malformed commit is refused, and leaves nothing in the repository', async () => {
  const home = newRepository();
  const place = await seededPlace(home);
  place.run(`tree=$(printf '100644 blob %s\\t.git\\n' $(git rev-parse HEAD:a.txt) | git mktree)
    bad=$(git commit-tree -p HEAD -m Bad $tree)
    git reset -q --soft $(git commit-tree -p $bad -m Good 'HEAD^{tree}')`);
  const before = contentsOf(join(home, '.git'));
  await expect(importWork(place, {})).rejects.toThrow(/git refused.*hasDotgit/s);
  expect(contentsOf(join(home, '.git'))).toEqual(before);
});

test('without a repository on both sides, it says what to do', async () => {
  const place = await seededPlace(newFolder({ 'a.txt': 'one' }));
  const cwd = newRepository();
  await expect(importWork(place, {})).rejects.toThrow('did not start from a repository');
  await expect(importWork(place, { cwd })).rejects.toThrow('Download it instead');
  place.run('git init -q');
  await expect(importWork(place, { cwd: newFolder() })).rejects.toThrow('not in a git');
  const { branch } = await importWork(place, { cwd });
  expect(sh(cwd, `git show ${branch}:a.txt`)).toBe('one');

  const source = { kind: 'git', url: 'https://example.com/a/b' };
  const cloned = { ...place, sandbox: { source, home: cwd } };
  await expect(importWork(cloned, {})).rejects.toThrow('needs a clone of https://example.com');
  sh(cwd, 'git remote add origin git@example.com:a/b.git');
  expect(await importWork(cloned, {})).toMatchObject({ repository: cwd });
});
