import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allowBash, runsCommands } from './rig/bash.ts';
import { startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { createWorktreeSession, listWorktreeTraces } from './rig/worktrees.ts';

const CACHE_TAG = 'Signature: 8a477f597d28d172789f06886806bc55\n';

async function createProject() {
  const world = await borrowRopewalk({ script: runsCommands });
  world.write('.gitignore', 'data/\ndist/\ntarget/\nnode_modules/\n*.local\n');
  for (const name of ['src/a.txt', 'package-lock.json', 'patched/package-lock.json']) {
    world.write(name, 'committed');
  }
  world.commitAll();
  return world;
}

test('ignored files come back with the worktree, and only provably regenerable ones are deleted', async () => {
  const world = await createProject();
  const { id, cwd, session, archive, runShell } = await createWorktreeSession(world);
  const write = (name: string, content = name) => world.write(join(cwd, name), content);
  const retained = ['data/target/y.csv', 'dist/report.pdf', 'src/key.local', 'src/node_modules/x'];
  for (const name of retained) write(name);
  fs.chmodSync(join(cwd, 'src/key.local'), 0o600);
  fs.chmodSync(join(cwd, 'data/target'), 0o555);
  fs.symlinkSync('target/y.csv', join(cwd, 'data/link'));
  const latin1Name = Buffer.concat([
    Buffer.from(`${cwd}/src/`),
    Buffer.from('\xe9.local', 'latin1'),
  ]);
  fs.writeFileSync(latin1Name, 'not UTF-8');
  write('target/CACHEDIR.TAG', CACHE_TAG);
  for (const prefix of ['', 'patched/']) {
    fs.utimesSync(write(`${prefix}node_modules/left/index.js`), 1000, 1000);
    fs.utimesSync(write(`${prefix}node_modules/.package-lock.json`), 2000, 2000);
  }
  write('patched/node_modules/left/index.js', 'edited after the install');
  world.git(['update-index', '--assume-unchanged', 'src/a.txt'], cwd);
  write('src/a.txt', 'hidden from git status');

  await archive();
  expect(listWorktreeTraces(world)).toEqual([]);
  const { removed, retainedDirectory } = await world.api.worktrees.get({ id });
  expect(removed).toBe(true);
  expect(fs.readdirSync(retainedDirectory).sort()).toEqual(['data', 'dist', 'patched', 'src']);
  await session.sees(retainedDirectory);
  const storage = await world.api.machine.storage({});
  expect(storage.find(({ name }) => name === 'Removed worktrees').bytes).toBeGreaterThan(100);

  expect(await runShell('git status --short')).toBe(' M src/a.txt');
  for (const name of retained) expect(world.read(join(cwd, name))).toBe(name);
  expect(world.read(join(cwd, 'src/a.txt'))).toBe('hidden from git status');
  expect(world.read(join(cwd, 'patched/node_modules/left/index.js'))).toContain('edited');
  expect(fs.readFileSync(latin1Name, 'utf8')).toBe('not UTF-8');
  expect(fs.readlinkSync(join(cwd, 'data/link'))).toBe('target/y.csv');
  const getMode = (name: string) => fs.statSync(join(cwd, name)).mode & 0o777;
  expect(['src/key.local', 'data/target'].map(getMode)).toEqual([0o600, 0o555]);
  expect(fs.existsSync(retainedDirectory)).toBe(false);
  fs.chmodSync(join(cwd, 'data/target'), 0o755);
});

test('retained files last until the last session leaves the trash, or until they are discarded', async () => {
  const world = await createProject();
  const { api } = world;
  const { id, cwd, runShell } = await createWorktreeSession(world);
  const second = await api.sessions.create({ cwd });
  world.write(join(cwd, 'data/y.csv'), 'rows');
  await api.worktrees.remove({ id });
  const { retainedDirectory } = await api.worktrees.get({ id });
  await api.sessions.remove({ id: second.id });
  await api.trash.empty({});
  expect(await runShell('cat data/y.csv')).toBe('rows');

  const { ignoredHash } = await api.worktrees.get({ id });
  world.commitAll(join(world.write(join(cwd, 'dist/clone/file'), 'work'), '..'));
  await expect(api.worktrees.remove({ id, discardIgnored: true, ignoredHash })).rejects.toThrow(
    'have changed since they were listed',
  );
  await api.worktrees.remove({ id, discardIgnored: true });
  expect(fs.readdirSync(retainedDirectory)).toEqual(['dist']);
  await expect(api.worktrees.remove({ id, discardIgnored: true })).rejects.toThrow('a git repo');
  expect(await runShell('git -C dist/clone log --format=%s; rm -rf dist/clone/.git')).toBe('Start');

  await api.sessions.remove({ id });
  expect(world.read(join(retainedDirectory, 'dist/clone/file'))).toBe('work');
  await api.trash.empty({});
  expect(fs.existsSync(retainedDirectory)).toBe(false);
});

test('the path of a removed worktree is never created or used as a plain directory', async () => {
  const world = await createProject();
  const { api } = world;
  const { id, cwd, session, runShell } = await createWorktreeSession(world);
  const main = await startSession(world);
  const save = (id: string, path: string) =>
    api.files.save({ id, path, base64: btoa('mine'), replaces: null });

  await api.worktrees.remove({ id });
  await expect(save(main.id, join(cwd, 'new.txt'))).rejects.toThrow('was removed');
  expect(fs.existsSync(cwd)).toBe(false);
  await save(id, 'new.txt');
  expect(world.git(['status', '--short'], cwd)).toBe('?? new.txt\n');

  fs.rmSync(join(cwd, 'new.txt'));
  world.write(join(cwd, 'notes.local'), 'retained');
  await api.worktrees.remove({ id });
  world.write(join(cwd, 'src/a.txt'), 'written by an editor');
  world.write(join(cwd, 'notes.local'), 'newer');
  expect(await api.worktrees.get({ id })).toMatchObject({ removed: true });
  await expect(api.changes.list({ id })).rejects.toThrow('was removed');
  await expect(api.sessions.warm({ id })).rejects.toThrow('was removed');
  await expect(api.sessions.create({ cwd })).rejects.toThrow('was removed');
  expect(
    await runShell('git rev-parse --show-toplevel; git status --short; cat notes.local*'),
  ).toBe(`${cwd}\n M src/a.txt\n?? notes.local.recovered-1\nnewerretained`);
  await session.sees('A plain directory was at');
});

test('a worktree that was removed outside Ropewalk is recreated on its branch', async () => {
  const world = await createProject();
  allowBash(world);
  const { id, cwd, session } = await createWorktreeSession(world);
  const commit = 'git -c user.name=Test -c user.email=test@example.com commit -qam Work';
  await session.ask(`$ git switch -c feature; echo work >src/a.txt; ${commit}`);
  const readState = async () => {
    await session.ask('$ git branch --show-current; git status --short; cat src/a.txt');
    return session.ofKind('tool').at(-1).tool.output;
  };

  world.git(['worktree', 'remove', cwd]);
  expect(await world.api.worktrees.get({ id })).toMatchObject({ removed: true });
  expect(await readState()).toBe('feature\nwork');
  await session.sees('removed outside Ropewalk');

  world.write(join(cwd, 'staged.txt'), 'staged');
  world.git(['add', '.'], cwd);
  fs.rmSync(cwd, { recursive: true });
  expect(await readState()).toBe('feature\nA  staged.txt\nwork');
  expect(world.git(['worktree', 'list', '--porcelain'])).not.toMatch(/prunable|locked/);
});
