import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { borrowRopewalk } from './rig/shared.ts';

test('LFS and git-crypt files are listed only if modified, and no configured program runs', async () => {
  const world = await borrowRopewalk();
  const gitDirectory = join(world.project, '.git');
  world.git(['init', '--quiet', '--initial-branch', 'main']);
  world.git(['lfs', 'install', '--local']);
  for (const args of [['init'], ['init', '--key-name', 'team']]) {
    execFileSync('git-crypt', args, { cwd: world.project, env: world.env, stdio: 'pipe' });
  }
  world.write(
    '.gitattributes',
    '*.bin filter=lfs -text\n*.key filter=git-crypt\n*.team filter=git-crypt-team\n',
  );
  const names = ['a.bin', 'b.bin', 'c.key', 'd.key', 'e.team'];
  for (const name of names) world.write(name, `${name} one\n`);
  world.commitAll();
  // A different mtime makes git compare the content.
  for (const name of names) utimesSync(join(world.project, name), 1, 1);
  world.write('b.bin', 'b.bin two\n');
  world.write('d.key', 'd.key two\n');

  const marker = join(world.root, 'ran');
  const program = world.write(join(world.root, 'program'), `#!/bin/sh\ntouch ${marker}\ncat\n`);
  chmodSync(program, 0o755);
  for (const key of ['filter.lfs.process', 'filter.lfs.clean', 'filter.git-crypt.clean']) {
    world.git(['config', key, program]);
  }
  const readGitDirectory = () => [
    readdirSync(gitDirectory, { recursive: true }),
    world.read('.git/config'),
  ];
  const expected = readGitDirectory();
  const { id } = await world.api.sessions.create({ cwd: world.project });
  const listPaths = async () =>
    (await world.api.changes.list({ id, scope: 'uncommitted' })).files.map(({ path }) => path);
  expect(await listPaths()).toEqual(['b.bin', 'd.key']);
  expect(readGitDirectory()).toEqual(expected);

  world.git(['config', 'lfs.extension.own.clean', program]);
  world.git(['config', 'lfs.extension.own.priority', '0']);
  expect(await listPaths()).toContain('b.bin');
  expect(existsSync(marker)).toBe(false);
});

test('files of any other filter are not listed while they are as git wrote them', async () => {
  const world = await borrowRopewalk();
  world.git(['init', '--quiet', '--initial-branch', 'main']);
  world.git(['config', 'filter.upper.clean', 'tr a-z A-Z']);
  world.write('.gitattributes', '*.txt filter=upper\n');
  for (const name of ['a.txt', 'b.txt', 'c.txt']) world.write(name, 'one\n');
  world.commitAll();
  // git distrusts the stat data of every file that is not older than the index.
  utimesSync(join(world.project, '.git/index'), 1, 1);
  world.write('b.txt', 'two\n');
  chmodSync(join(world.project, 'c.txt'), 0o755);
  const { id } = await world.api.sessions.create({ cwd: world.project });
  const { files } = await world.api.changes.list({ id, scope: 'uncommitted' });
  expect(files.map(({ path }) => path)).toEqual(['b.txt', 'c.txt']);
});

test('dirty submodules and nested repositories are reported, also in a subdirectory', async () => {
  const world = await borrowRopewalk();
  const library = join(world.project, 'app/lib');
  world.write('app/lib/inner/code.c', 'one');
  world.commitAll(join(library, 'inner'));
  world.write('app/lib/code.c', 'one');
  world.commitAll(library);
  world.commitAll();
  const { id } = await world.api.sessions.create({ cwd: join(world.project, 'app') });
  const describe = async () => (await world.run(['changes', id, '--scope', 'uncommitted'])).stdout;
  expect(await describe()).toBe('No changes since the last commit.\n');

  world.write('app/lib/code.c', 'two');
  world.write('app/lib/new.c', 'new');
  world.write('app/lib/inner/code.c', 'two');
  for (const path of ['app/vendor', 'other']) world.git(['init', '--quiet', path]);
  expect(await describe()).toBe(
    'The submodule lib has 2 uncommitted files. The submodule lib/inner has 1 uncommitted file. ' +
      'vendor is a separate git repository, so its files are left out. No other changes since the last commit.\n',
  );
});
