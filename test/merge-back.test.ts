import { chmodSync, existsSync, readdirSync, rmSync, statSync, symlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blockInScript, getHostPid, installHusky, writeScript } from './rig/git-hooks.ts';
import { nameAuthor } from './rig/github.ts';
import { followSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk } from './rig/start.ts';
import type { World } from './rig/world.ts';

async function createWorktree(world: World) {
  nameAuthor(world);
  const { id, cwd } = await world.api.sessions.create({ cwd: world.project, worktree: true });
  return {
    id,
    cwd,
    write: (path: string, content: string) => world.write(join(cwd, path), content),
    merge: (planVersion?: string) =>
      world.api.worktrees.merge({ id, commitMessage: 'Work', planVersion }),
    getStatuses: () =>
      [world.project, cwd].map((each) => world.git(['status', '--porcelain'], each)),
  };
}

function commitFile(world: World, path: string, cwd = world.project) {
  world.write(join(cwd, path), `${path}\n`);
  world.git(['add', path], cwd);
  world.git(['commit', '--quiet', '--no-verify', '--message', `Add ${path}`, path], cwd);
}

const getMainline = (world: World) =>
  world
    .git(['log', '--first-parent', '--format=%s', 'main'])
    .trim()
    .replace(/worktree-\S+/g, 'it')
    .split('\n');

test("merge back merges the plan that was shown, with the base as first parent, around the user's files", async () => {
  const world = await borrowRopewalk();
  world.write('.gitignore', '*.local\n');
  const names = ['private', 'hidden', 'staged', 'to-directory', 'to-file/inner', 'gone/file'];
  for (const name of names) world.write(name, `${name}\n`);
  world.commitAll();
  chmodSync(join(world.project, 'private'), 0o600);
  const { id, cwd, write, merge, getStatuses } = await createWorktree(world);
  commitFile(world, 'first.txt', cwd);
  commitFile(world, 'team.txt');
  for (const name of ['to-directory', 'to-file', 'gone'])
    rmSync(join(cwd, name), { recursive: true });
  for (const name of ['private', 'hidden', 'to-directory/inner', 'to-file', 'a.local'])
    write(name, `new ${name}\n`);
  symlinkSync('private', join(cwd, 'link'));
  world.git(['add', '--force', 'a.local'], cwd);

  const { stdout } = await world.run(['worktree', 'merge', id, '--dry-run']);
  expect(stdout).toMatch(
    /1 commit and 9 uncommitted files to merge into main.\n\w{7} {2}Add first.txt/,
  );
  expect(stdout).toMatch(/D +gone\/file/);
  expect(stdout).not.toContain('team.txt');
  write('late.txt', 'not shown\n');
  await expect(merge(/--plan (\w+)/.exec(stdout)?.[1])).rejects.toThrow('changed since the plan');

  world.write('a.local', 'ignored\n');
  world.git(['update-index', '--assume-unchanged', 'hidden']);
  world.write('hidden', 'edited\n');
  world.write('to-file/untracked', 'untracked\n');
  const expectedStatuses = getStatuses();
  await expect(merge()).rejects.toThrow(
    `not committed in ${world.project}: a.local, to-file, hidden.`,
  );
  expect(getStatuses()).toEqual(expectedStatuses);

  for (const name of ['a.local', 'to-file/untracked']) rmSync(join(world.project, name));
  world.write('hidden', 'hidden\n');
  world.write('staged', 'staged by the user\n');
  world.git(['add', 'staged']);
  const { version } = await world.api.worktrees.planMerge({ id });
  expect(await merge(version)).toEqual({ base: 'main', commits: 2 });
  expect(getMainline(world)).toEqual(['Merge it into main', 'Add team.txt', 'Start']);
  expect(getStatuses()).toEqual(['M  staged\n', '']);
  expect([world.read('link'), world.read(join(cwd, 'team.txt'))]).toEqual([
    'new private\n',
    'team.txt\n',
  ]);
  expect(statSync(join(world.project, 'private')).mode & 0o777).toBe(0o600);
  expect(existsSync(join(world.project, 'gone'))).toBe(false);

  // main is an ancestor of the worktree here, but only as a second parent.
  commitFile(world, 'second.txt', cwd);
  commitFile(world, 'later.txt');
  world.git(['merge', '--quiet', '--no-edit', 'main'], cwd);
  world.git(['switch', '--quiet', '--create', 'elsewhere']);
  await merge();
  expect(getMainline(world).slice(0, 2)).toEqual(['Merge it into main', 'Add later.txt']);
  expect(existsSync(join(world.project, 'second.txt'))).toBe(false);
});

test("merge back refuses nested repositories, and obeys husky's hooks in a fresh worktree", async () => {
  const world = await borrowRopewalk();
  world.commitAll();
  installHusky(world, {
    'pre-commit': 'if [ -e bad.txt ]; then echo bad.txt is bad; exit 1; fi',
    'pre-merge-commit': 'if [ -e team.txt ]; then touch team.txt; echo team.txt is bad; exit 1; fi',
  });
  world.commitAll();
  const { id, cwd, write, merge, getStatuses } = await createWorktree(world);
  rmSync(join(cwd, '.husky/_'), { recursive: true, force: true });
  write('vendor/code.c', 'code\n');
  world.commitAll(join(cwd, 'vendor'));
  await expect(merge()).rejects.toThrow('vendor is a separate git repository');
  world.git(['add', 'vendor'], cwd);
  await expect(merge()).rejects.toThrow('vendor is a separate git repository');
  world.git(['rm', '--cached', '--force', 'vendor'], cwd);
  rmSync(join(cwd, 'vendor/.git'), { recursive: true });

  write('bad.txt', 'bad\n');
  const { files } = await world.api.changes.list({ id, scope: 'uncommitted' });
  await expect(world.api.changes.commit({ id, message: 'No', files })).rejects.toThrow(
    'bad.txt is bad',
  );
  await expect(merge()).rejects.toThrow(
    /^Nothing was committed or merged into main.*bad.txt is bad/s,
  );
  expect(getStatuses()).toEqual(['', '?? bad.txt\n?? vendor/\n']);

  rmSync(join(cwd, 'bad.txt'));
  commitFile(world, 'team.txt');
  await expect(merge()).rejects.toThrow(
    /were committed to worktree-.*but nothing was merged into main.*team.txt is bad/s,
  );
  expect(getStatuses()).toEqual(['', '']);
  expect(getMainline(world)[0]).toBe('Add team.txt');

  world.git(['rm', '--quiet', 'team.txt']);
  commitFile(world, 'other.txt');
  world.git(['commit', '--quiet', '--message', 'Remove']);
  world.git(['config', 'commit.gpgSign', 'true']);
  const signer =
    "cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signed-by-the-user";
  world.git(['config', 'gpg.program', writeScript(world, '.git/signer', signer)]);
  await merge();
  expect(world.read('vendor/code.c')).toBe('code\n');
  expect(world.git(['cat-file', 'commit', 'main'])).toContain('gpgsig signed-by-the-user');
});

test('merge back checks out LFS files, also newly tracked ones, and a failing filter changes nothing', async () => {
  const world = await borrowRopewalk();
  world.commitAll();
  world.git(['lfs', 'install', '--local']);
  const { write, merge, getStatuses } = await createWorktree(world);
  write('.gitattributes', '*.bin filter=lfs -text\n*.txt filter=broken\n');
  for (const name of ['a.bin', 'b.txt']) write(name, `${name}\n`);
  for (const [key, value] of Object.entries({ clean: 'cat', smudge: 'false', required: 'true' })) {
    world.git(['config', `filter.broken.${key}`, value]);
  }
  await expect(merge()).rejects.toThrow(
    /but nothing was merged into main.*smudge filter broken failed/s,
  );
  expect(getStatuses()).toEqual(['', '']);

  world.git(['config', 'filter.broken.smudge', 'cat']);
  await merge();
  expect(getMainline(world)).toEqual(['Work', 'Start']);
  expect(world.git(['show', 'main:a.bin'])).toContain('oid sha256:');
  expect([world.read('a.bin'), ...getStatuses()]).toEqual(['a.bin\n', '', '']);
});

test('merge back refuses a submodule whose work would stay behind in the worktree', async () => {
  const world = await borrowRopewalk();
  const library = join(world.root, 'library');
  world.write(join(library, 'code.c'), 'one\n');
  world.commitAll(library);
  world.commitAll();
  const { cwd, write, merge, getStatuses } = await createWorktree(world);
  world.git(['-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'lib'], cwd);
  write('lib/code.c', 'two\n');
  await expect(merge()).rejects.toThrow('The submodule lib has 1 uncommitted file.');
  commitFile(world, 'code.c', join(cwd, 'lib'));
  await expect(merge()).rejects.toThrow('at a commit that only this worktree has');
  world.git(['push', '--quiet', 'origin', 'HEAD:refs/heads/topic'], join(cwd, 'lib'));
  await merge();
  expect(world.git(['rev-parse', 'main:lib'])).toBe(world.git(['rev-parse', 'topic'], library));
  expect(getStatuses()).toEqual(['', '']);
});

test('a merge back that is killed is rolled back or completed', async () => {
  const world = await startRopewalk();
  const names = Array.from({ length: 600 }, (_, index) => `many/${index}.txt`);
  for (const name of names) world.write(name, 'old\n');
  world.commitAll();
  const { id, cwd, write, merge, getStatuses } = await createWorktree(world);
  const session = await followSession(world, id);
  const listContents = () => [...new Set(names.map((name) => world.read(name)))];
  const waitForNotices = (count: number) =>
    session.until(
      ({ items }) =>
        items.filter(({ text }) => text?.includes('Ropewalk stopped')).length === count,
    );
  for (const name of names) write(name, 'new\n');
  commitFile(world, 'team.txt');

  // However late the kill is, it comes before main moves.
  const blockMain = 'if grep -q refs/heads/main; then exec tail -f /dev/null; fi';
  writeScript(world, '.git/hooks/reference-transaction', blockMain);
  const hostPid = await getHostPid(world);
  const watcher = watch(join(world.project, 'many'), () => {
    watcher.close();
    process.kill(hostPid, 'SIGKILL');
  });
  await expect(merge()).rejects.toThrow(/host/i);
  await session.sees('but nothing was merged into main.');
  expect([listContents(), getStatuses()]).toEqual([['old\n'], ['', '']]);

  // The files are all in place and git holds its ref locks. The user edits one before recovery.
  let waitUntilBlocked = blockInScript(world, '.git/hooks/reference-transaction');
  merge().catch(() => {});
  const gitPid = await waitUntilBlocked();
  world.write('many/7.txt', 'edited\n');
  for (const pid of [await getHostPid(world), gitPid]) process.kill(pid, 'SIGKILL');
  await waitForNotices(2);
  expect([listContents(), getStatuses()]).toEqual([
    ['old\n', 'edited\n'],
    [' M many/7.txt\n', ''],
  ]);

  world.git(['restore', 'many']);
  waitUntilBlocked = blockInScript(world, '.git/hooks/reference-transaction', '[ $1 = committed ]');
  merge().catch(() => {});
  await waitUntilBlocked();
  process.kill(await getHostPid(world), 'SIGKILL');
  await session.sees('The worktree was merged into main at');
  expect([listContents(), getStatuses()]).toEqual([['new\n'], ['', '']]);
  expect(world.git(['rev-parse', 'HEAD'], cwd)).toBe(world.git(['rev-parse', 'main']));
  const gitFiles = readdirSync(join(world.project, '.git'), { recursive: true });
  expect(gitFiles.filter((name) => /\.lock$|ropewalk/.test(String(name)))).toEqual([]);
});

test('merge back keeps a sparse checkout sparse, and git-crypt files encrypted', async () => {
  const world = await borrowRopewalk();
  world.commitAll();
  world.git(['crypt', 'init']);
  world.write('.gitattributes', '*.key filter=git-crypt diff=git-crypt\n');
  for (const path of ['app/a.key', 'docs/b.txt']) world.write(path, 'old\n');
  world.git(['add', '.']);
  world.git(['commit', '--quiet', '--message', 'Files']);
  const { write, merge, getStatuses } = await createWorktree(world);
  world.git(['sparse-checkout', 'set', 'app']);
  commitFile(world, 'app/team.txt');
  for (const path of ['app/a.key', 'docs/b.txt']) write(path, 'new\n');

  await merge();
  expect(world.read('app/a.key')).toBe('new\n');
  expect(world.git(['cat-file', 'blob', 'main:app/a.key'])).toContain('GITCRYPT');
  expect(world.git(['show', 'main:docs/b.txt'])).toBe('new\n');
  expect(existsSync(join(world.project, 'docs'))).toBe(false);
  expect(getStatuses()).toEqual(['', '']);
});
