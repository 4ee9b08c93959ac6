import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { expect, test } from 'vitest';
import {
  contentsOf,
  newEncryptedRepository,
  newFolder,
  newRepository,
  PRINT_OBJECTS,
  seededPlace,
  sh,
  work,
} from '../../../../test/rig/workplace.ts';
import { fileEntry, pack } from './archive.ts';

async function downloadAndExtract(place) {
  const { base64, next, warnings } = await work.download(place, {});
  expect(next).toBeNull();
  const directory = newFolder({ archive: Buffer.from(base64, 'base64') });
  sh(directory, 'tar xzf archive');
  return { top: join(directory, 'project'), warnings };
}

test("no repository in a download runs the sandbox's programs, and each keeps its history", async () => {
  const home = newRepository();
  const place = await seededPlace(home);
  const marker = join(newFolder(), 'ran');
  place.run(`git init -q nested; git -C nested commit -q --allow-empty -m Nested
    git clone -q --bare nested bare.git
    git -c protocol.file.allow=always submodule -q add ${newRepository()} lib; git commit -qm Library
    git worktree add -qb side linked; echo stashed > a.txt; git stash -q
    git init -q ../outside; mkdir by-file by-link
    echo "gitdir: $PWD/../outside/.git" > by-file/.git; ln -s "$PWD/../outside/.git" by-link/.git
    git config extensions.worktreeConfig true; git -C linked config --worktree alias.run '!touch ${marker}'
    for repository in . nested bare.git lib ../outside; do (
      cd $repository; hooks=$(git rev-parse --git-path hooks); mkdir -p $hooks
      printf '#!/bin/sh\\ntouch ${marker}\\n' > $hooks/reference-transaction; chmod +x $hooks/*
      git config alias.run '!touch ${marker}'; git config core.fsmonitor 'touch ${marker}'
    ) done`);
  const { top } = await downloadAndExtract(place);
  sh(
    top,
    `for repository in . nested bare.git lib linked by-file by-link; do
      git -C $repository tag -f probe; git -C $repository run || git -C $repository status || true
    done`,
  );
  expect(existsSync(marker)).toBe(false);
  const subjects =
    'for repository in . nested bare.git lib linked; do git -C $repository log -1 --format=%s; done';
  expect(sh(top, subjects)).toBe('Library\nNested\nNested\nFirst\nLibrary');
  expect(sh(top, 'git fsck --no-dangling; git show stash@{0}:a.txt')).toBe('stashed');
  expect(sh(top, 'git -C linked rev-parse --absolute-git-dir')).toBe(
    `${top}/.git/worktrees/linked`,
  );
  expect(sh(top, 'cat .git/hooks/reference-transaction.disabled')).toContain(marker);
});

test('a download is encrypted like a locked clone, submodules too, and unlocks to the same work', async () => {
  const home = newEncryptedRepository();
  sh(
    home,
    `cp -r ${newEncryptedRepository()} lib; git submodule -q add ./lib lib; git commit -qm Library
    git-crypt export-key ../key`,
  );
  const place = await seededPlace(home);
  place.run(`echo SECRET-2 > a.key; git commit -qam Edit; git tag -am Tag v1
    echo SECRET-3 > a.key; git commit -qa --amend -m Amended
    echo SECRET-4 > a.key; git stash -q; git worktree add -qb side linked
    echo SECRET-5 > staged.key; git add staged.key; echo SECRET-6 > untracked.key
    echo SECRET-7 > lib/a.key; git -C lib commit -qam Inner`);
  const { top, warnings } = await downloadAndExtract(place);
  expect(warnings).toEqual([]);
  expect(JSON.stringify(contentsOf(top))).not.toContain('SECRET');
  expect(
    sh(top, `git fsck --no-dangling; ${PRINT_OBJECTS}; cd lib; ${PRINT_OBJECTS}`),
  ).not.toContain('SECRET');
  const unlock = `git commit -qm Bump lib; git stash -qu; git-crypt unlock ${home}/../key; git stash pop -q`;
  const show = 'for commit in v1 main stash; do git cat-file --filters $commit:a.key; done';
  expect(sh(top, `${unlock}; ${show}; cat staged.key untracked.key`)).toBe(
    'SECRET-2\nSECRET-3\nSECRET-4\nSECRET-5\nSECRET-6',
  );

  sh(home, 'git-crypt lock');
  const locked = await downloadAndExtract(place);
  expect(locked.warnings).toEqual([expect.stringContaining('Unlock that repository')]);
  expect(() => sh(locked.top, 'git status')).toThrow('not a git repository');
  expect(sh(locked.top, 'mv .git/HEAD.disabled .git/HEAD; git show main:a.key')).toBe('SECRET-3');
});

test('long names and links survive, and a path outside the directory is refused', async () => {
  const longName = `${'é'.repeat(70)}/${'x'.repeat(200)}`;
  const home = newFolder({ [longName]: 'content' });
  sh(home, `ln -s ${longName} link`);
  expect(contentsOf((await downloadAndExtract(await seededPlace(home))).top)).toEqual(
    contentsOf(home),
  );

  let path = '';
  const sendEntries = (_, stream) => {
    const top = { kind: 'folder', path: 'project', mode: 0o755 } as const;
    const link = { kind: 'link', path: 'project/link', target: '..' } as const;
    return pipeline(pack([top, link, fileEntry(path, '')]), createGzip(), stream, { end: false });
  };
  const place = await seededPlace(home, undefined, (real) => ({
    ...real,
    'work.download': sendEntries,
  }));
  for (path of ['other', 'project/..', 'project/../x', 'project/link/x', 'project/link']) {
    await expect(work.download(place, {}), path).rejects.toThrow('invalid path');
  }
});
