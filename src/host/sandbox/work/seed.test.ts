import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  attachments,
  contentsOf,
  newFolder,
  newRepository,
  paths,
  restoredPlace,
  root,
  seededPlace,
  sh,
  work,
  write,
} from '../../../../test/rig/workplace.ts';

const STATE = 'git status --porcelain --branch; git log --all --format="%H %D"; git diff --cached';
const ALL_OBJECTS = 'git cat-file --batch-all-objects --batch';
const admit = (source, home = root) => work.admitSource(source, home, attachments);

test('a repository arrives as it stands, without what is ignored or personal', async () => {
  const home = newRepository({
    'a.txt': 'one\n',
    'gone.txt': 'x',
    'was-folder/key': 'tracked',
    '.gitignore': '.env*\nnode_modules\n',
    '.worktreeinclude': '.env.test\r\n',
  });
  const elsewhere = newFolder({ key: 'SECRET behind a link' });
  sh(
    home,
    `git tag -am Tag v1; git branch other; git switch -qc 'é/$(x)'
    git remote add origin https://me:SECRET@example.com/a/b.git
    git remote add second git@example.com:a/c.git
    git update-ref refs/remotes/origin/main HEAD; git remote set-head origin main
    git branch -qu origin/main
    git config http.extraHeader 'Authorization: SECRET'
    git config branch.other.remote https://SECRET@example.com/a/b.git
    echo SECRET stashed > a.txt; git stash -q
    echo staged > a.txt; git add a.txt; echo changed >> a.txt; rm gone.txt
    echo later > intended; git add -N intended
    git update-index --split-index
    rm -r was-folder; ln -s ${elsewhere} was-folder
    git worktree add -q --detach nested; echo SECRET > nested/b; git -C nested add b`,
  );
  write(home, {
    '--help': 'untracked',
    '.env': 'SECRET',
    '.env.test': 'wanted',
    'node_modules/x/index.js': 'SECRET',
    '.claude/settings.local.json': 'SECRET',
    '.git/hooks/pre-commit': 'SECRET',
  });
  const before = contentsOf(home);
  const place = await seededPlace(home);
  expect(contentsOf(home)).toEqual(before);

  expect(JSON.stringify(contentsOf(place.layout.root))).not.toContain('SECRET');
  expect(place.run(ALL_OBJECTS)).not.toContain('SECRET');
  expect(place.run('cat .env.test; readlink was-folder')).toBe(`wanted${elsewhere}`);
  expect(place.run('git remote get-url origin; git remote get-url second')).toBe(
    'https://example.com/a/b.git\nhttps://example.com/a/c.git',
  );
  sh(home, 'git stash clear; git worktree remove -f nested; rm -r .claude');
  expect(place.run(STATE)).toBe(sh(home, STATE));
  const author = place.run('git fsck 2>&1; git commit -qam Next; git log -1 --format="%an %ae"');
  expect(author).toBe('Zoë #1 test@example.com');

  await work.save(place, { isLast: true });
  expect((await restoredPlace(place)).run(STATE)).toBe(place.run(STATE));
});

test('a subfolder comes with its checkout, but no untracked file from outside it', async () => {
  const top = newRepository({ 'a.txt': '', 'é b/c.txt': '', '.gitignore': 'scratch' });
  write(top, { 'notes.txt': '', 'é b/new.txt': '', 'scratch/d.txt': '' });
  const place = await seededPlace(join(top, 'é b'));
  expect(place.folderName).toBe('project/é b');
  expect(place.run('git status --porcelain -z; git log --format=%s')).toBe('?? é b/new.txt\0First');

  const ignored = await seededPlace(join(top, 'scratch'));
  expect(Object.keys(contentsOf(ignored.layout.work))).toEqual(['/scratch', '/scratch/d.txt']);
});

test('worktrees, submodules, shallow clones, merges and empty repositories work inside', async () => {
  const [main, library] = [newRepository(), newRepository()];
  sh(
    main,
    `git submodule -q add ${library} lib; git commit -qm Library; echo edit > lib/a.txt
    git worktree add -qb side ../linked; git clone -q --depth 1 "file://$PWD" ../shallow
    git clone -q . ../merging; git init -q ../empty; echo new > ../empty/b; git -C ../empty add b
    git config uploadpack.allowFilter true
    git clone -q --filter=blob:none --no-checkout "file://$PWD" ../partial
    cd ../merging; git switch -qd; echo x > a.txt; git commit -qam X; x=$(git rev-parse HEAD)
    git switch -qd main; echo y > a.txt; git commit -qam Y; git merge $x || true`,
  );
  const state = 'git status --porcelain -b --no-renames; git log --format=%H; git submodule status';
  for (const name of ['project', 'linked', 'shallow', 'merging']) {
    const home = join(main, '..', name);
    const place = await seededPlace(home);
    expect(place.run(`${state}; git fsck --no-dangling`), name).toBe(sh(home, state));
  }
  const empty = await seededPlace(join(main, '../empty'));
  expect(empty.run('git commit -qm One; git show main:b')).toBe('new');
  const partial = await seededPlace(join(main, '../partial'));
  expect(partial.run('git log --format=%s; git fsck')).toBe('Library\nFirst');
});

test('untracked credential files are copied only if .worktreeinclude names them', async () => {
  const secretPaths = ['.env', '.env.local', '.ssh/config', 'deep/tls.key', 'inner/id_rsa'];
  const home = newFolder({
    ...Object.fromEntries(secretPaths.map((path) => [path, 'SECRET'])),
    '.worktreeinclude': '.env.test\r\n',
    '.env.test': 'included',
    '.env.example': 'template',
    'inner/.gitignore': '.env',
    'inner/.env': 'SECRET',
    'inner/tracked.pem': 'tracked',
  });
  sh(
    home,
    'mkfifo pipe; cd inner; git init -q; git config credential.helper SECRET; git add *.pem',
  );
  const place = await seededPlace(home);
  expect(place.run('cat .env.test .env.example inner/tracked.pem')).toBe('includedtemplatetracked');
  expect(place.run('ls; git -C inner status --porcelain')).toBe(
    'deep\ninner\nA  tracked.pem\n?? .gitignore',
  );
  expect(JSON.stringify(contentsOf(place.cwd))).not.toContain('SECRET');
  expect((await work.seed(place)).sort()).toEqual(secretPaths);
});

test("home, the root, Ropewalk's own folder and what is past the limit are refused", async () => {
  const folder = { kind: 'folder' };
  for (const home of [process.env.HOME, root, '/']) {
    await expect(admit(folder, home)).rejects.toThrow('would hold all your files');
  }
  await expect(admit(folder, paths.home)).rejects.toThrow('holds settings and keys');
  const large = newFolder({ sparse: '' });
  fs.truncateSync(join(large, 'sparse'), 5 * 2 ** 30);
  await expect(admit(folder, large)).rejects.toThrow('holds more than 4.00 GB');
});

test("a repository's address is checked, and no secret in it is repeated", async () => {
  const originOf = (url) => work.originOf({ source: { kind: 'git', url }, home: root });
  for (const url of ['git@example.com:a/b.git', 'ssh://git@Example.com:22/a/b.git']) {
    expect(originOf(url)).toBe('https://example.com/a/b.git');
    expect(await admit({ kind: 'git', url })).toEqual({ folderName: 'b' });
  }
  const refusals = {
    'https://me:SECRET@example.com/a.git': 'key set example.com',
    'https://SECRET@example.com/a.git': 'key set example.com',
    'https://example.com/a.git?token=SECRET': 'key set example.com',
    'ssh://git@example.com:2222/a.git': 'cannot use ssh',
    'file:///a.git': 'start from its folder',
    'C:\\a.git': 'start from its folder',
    'ext::program': 'start from its folder',
    '--help': 'start from its folder',
  };
  for (const [url, words] of Object.entries(refusals)) {
    const message = await admit({ kind: 'git', url }).catch((error) => error.message);
    expect(message, url).toContain(words);
    expect(message).not.toContain('SECRET');
  }
  const url = 'https://example.com/a.git';
  await expect(admit({ kind: 'git', url, ref: '--help' })).rejects.toThrow('not the name of');
});

test('uploads lie at their paths, which must stay inside and apart', async () => {
  const attachmentId = randomUUID();
  await attachments.add(attachmentId, 'x', 'text/plain', btoa('content'));
  const source = (...all) => ({
    kind: 'files',
    files: all.map((path) => ({ attachmentId, path })),
  });
  const place = await seededPlace(root, source('./$(x)', 'é\\b.txt'));
  expect(place.run(`cat '$(x)' é/b.txt`)).toBe('contentcontent');
  for (const path of ['../a', '/a', 'a/../../b', 'a/', 'C:\\a', 'a\0', 'x'.repeat(256)]) {
    await expect(admit(source(path)), path).rejects.toThrow('not a path inside');
  }
  for (const clash of [source('a', 'a'), source('a', 'a/b'), source('a/b', 'a')]) {
    await expect(admit(clash)).rejects.toThrow('clashes');
  }
  const missing = { kind: 'files', files: [{ attachmentId: randomUUID(), path: 'a' }] };
  await expect(admit(missing)).rejects.toThrow('no attachment');
});
