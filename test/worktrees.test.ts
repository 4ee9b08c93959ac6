import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allowBash, runsCommands } from './rig/bash.ts';
import { followSession, startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';

test('a worktree is furnished and set up, merges back, and is removed only when nothing is lost', async () => {
  const world = await borrowRopewalk({ script: runsCommands });
  allowBash(world);
  const stderr = async (...args: string[]) => (await world.run(args)).stderr;
  expect(await stderr('new', '--worktree')).toContain('not in a git repository');

  world.write('.gitignore', '.env\n*.local\nnode_modules\n');
  world.write('.worktreeinclude', '\uFEFF.env\r\n\r\nuntracked.txt\r\n');
  world.write(
    '.ropewalk/setup.sh',
    '\uFEFF#!/bin/bash\r\ncd "$(dirname "$0")/.."\r\nmkdir -p node_modules\r\necho "Set up from $ROPEWALK_PROJECT"\r\n',
  );
  world.write('shared.txt', 'base\n');
  world.commitAll();
  world.git(['config', 'user.name', 'Ropewalk test']);
  world.git(['config', 'user.email', 'test@example.com']);
  for (const name of ['.env', 'other.local', 'untracked.txt']) world.write(name, name);

  expect(await stderr('new', '--worktree')).toContain('Worktree set-up script');
  const patterns = world.read('.worktreeinclude');
  world.write('.worktreeinclude', Buffer.from(patterns, 'utf16le'));
  expect(await stderr('new', '--worktree', '--trust')).toContain('.worktreeinclude is not UTF-8');
  expect(world.git(['worktree', 'list']).trim().split('\n')).toHaveLength(1);
  world.write('.worktreeinclude', patterns);
  const made = await world.json('new', '--worktree', '--trust', '$ ls -A >listing.txt');
  const { id, cwd } = made;
  expect(made.label).toMatch(/^project · [a-z]+-[a-z]+$/);
  const session = await followSession(world, id);
  await session.settled();
  expect(session.view.items[0].tool).toMatchObject({
    status: 'ok',
    output: `Set up from ${world.project}`,
  });
  const listing = world.read(join(cwd, 'listing.txt')).split('\n');
  expect(listing).toEqual(expect.arrayContaining(['.env', 'node_modules']));
  expect(listing.filter((name) => /other|untracked/.test(name))).toEqual([]);
  expect(world.git(['status', '--short'])).toBe('?? untracked.txt\n');

  const archive = async () => {
    await world.api.sessions.file({ ids: [id], archived: true });
    return existsSync(cwd) ? 'kept' : 'removed';
  };
  expect(await archive()).toBe('kept');
  expect(await stderr('worktree', 'rm', id)).toContain('1 uncommitted file');
  world.write(join(cwd, 'shared.txt'), 'worktree\n');
  world.git(['add', '.'], cwd);
  world.git(['commit', '-m', 'Work'], cwd);
  expect(await archive()).toBe('kept');
  expect(await stderr('worktree', 'rm', id)).toContain('neither merged nor pushed');

  world.write('shared.txt', 'main\n');
  world.git(['commit', '-am', 'Clash']);
  expect(await stderr('worktree', 'merge', id)).toContain('conflicting changes in shared.txt');
  expect(world.git(['status', '--short'], cwd)).toBe('');
  world.git(['revert', '--no-edit', 'HEAD']);
  world.write('shared.txt', 'not committed\n');
  expect(await stderr('worktree', 'merge', id)).toContain('Nothing was merged');
  expect(world.read('shared.txt')).toBe('not committed\n');
  world.git(['checkout', 'shared.txt']);
  world.write(join(cwd, 'last.txt'), 'last');
  expect(await world.json('worktree', 'merge', id, '-m', 'Last')).toMatchObject({ base: 'main' });
  expect([world.read('shared.txt'), world.read('last.txt')]).toEqual(['worktree\n', 'last']);

  world.write(join(cwd, 'notes.local'), 'only here');
  expect(await archive()).toBe('removed');
  expect(world.git(['branch', '--format=%(refname:short)'])).toBe('main\n');

  await session.ask('$ cp last.txt back.txt');
  expect(world.read(join(cwd, 'back.txt'))).toBe('last');
  expect(world.read(join(cwd, 'notes.local'))).toBe('only here');
});

test('clean-up sees work in a submodule and behind a linked .claude, and waits for the last session', async () => {
  const world = await borrowRopewalk({ script: runsCommands });
  const library = join(world.root, 'library');
  world.write(join(library, 'code.c'), 'one');
  world.commitAll(library);
  world.write('.gitignore', '.claude\n*.local\n');
  world.commitAll();
  world.git(['-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'lib']);
  world.git(['commit', '-m', 'Library']);
  mkdirSync(join(world.root, 'shared'));
  symlinkSync(join(world.root, 'shared'), join(world.project, '.claude'));
  const session = await startSession(world, 'Hello');
  await session.settled();
  await world.api.messages.shell({ id: session.id, command: 'echo $((6 * 7))nd' });
  await session.settled();

  const { id, cwd } = await world.api.sessions.fork({ id: session.id, worktree: true });
  await (await followSession(world, id)).ask('What did it print?');
  expect(world.model.requests.at(-1).raw).toMatch(/Hello.*42nd/);
  const second = await world.api.sessions.fork({ id });
  const staysAfterArchiving = async (id: string) => {
    await world.api.sessions.file({ ids: [id], archived: true });
    return existsSync(cwd);
  };
  expect(await staysAfterArchiving(second.id)).toBe(true);
  const file = world.write(join(cwd, 'lib/new.c'), 'only here');
  expect(await staysAfterArchiving(id)).toBe(true);
  rmSync(file);
  expect(await staysAfterArchiving(id)).toBe(false);
});
