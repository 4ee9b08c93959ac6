import { execFile, execFileSync } from 'node:child_process';
import { chmodSync, existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { findClaude } from '../src/host/claude/executable.ts';
import { allowBash, runsCommands } from './rig/bash.ts';
import { listedAs } from './rig/history.ts';
import { startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk } from './rig/start.ts';
import {
  createWorktreeSession,
  followWorktreeSession,
  getHostPid,
  listWorktreeTraces,
} from './rig/worktrees.ts';
import type { World } from './rig/world.ts';

const ALLOW_FILE_PROTOCOL = ['-c', 'protocol.file.allow=always'];

function writeHooks(world: World, commands: Record<string, string>) {
  const hooks = Object.entries(commands).map(([event, command]) => [
    event,
    [{ hooks: [{ type: 'command', command }] }],
  ]);
  world.write('.claude/settings.json', { hooks: Object.fromEntries(hooks) });
}

/** A shell expression for one field of a hook's JSON input. */
const readField = (name: string) => `$(sed 's/.*"${name}":"\\([^"]*\\)".*/\\1/')`;

test('worktrees and forks have the content of LFS files, git-crypt files and submodules', async () => {
  const world = await borrowRopewalk({ script: runsCommands });
  const [inner, library] = ['inner', 'library'].map((name) => join(world.root, name));
  world.write(join(inner, 'inner.c'), 'inner');
  world.commitAll(inner);
  world.write(join(library, '.gitignore'), '*.o');
  world.write(join(library, 'code.c'), 'code');
  world.commitAll(library);
  world.git([...ALLOW_FILE_PROTOCOL, 'submodule', 'add', inner, 'inner'], library);
  world.git(['commit', '-m', 'Inner'], library);
  world.commitAll();
  execFileSync('git-crypt', ['init'], { cwd: world.project, env: world.env, stdio: 'pipe' });
  world.git(['lfs', 'install', '--local']);
  world.write('.gitattributes', 'secret filter=git-crypt diff=git-crypt\n*.bin filter=lfs -text\n');
  world.write('secret', 'secret');
  world.write('model.bin', 'weights');
  world.git([...ALLOW_FILE_PROTOCOL, 'submodule', 'add', library, 'lib']);
  world.git([...ALLOW_FILE_PROTOCOL, 'submodule', 'update', '--init', '--recursive']);
  world.commitAll();
  for (const remote of [inner, library]) renameSync(remote, `${remote}-unreachable`);

  const readAll = 'git status --short; cat secret model.bin lib/code.c lib/inner/inner.c';
  const { id, cwd, archive, runShell } = await createWorktreeSession(world);
  expect(await runShell(readAll)).toBe('secretweightscodeinner');
  expect(await runShell('git -C lib remote get-url origin')).toBe(library);

  await runShell('printf 2 | tee -a secret model.bin lib/code.c');
  const fork = await world.api.sessions.fork({ id, worktree: true });
  expect(await (await followWorktreeSession(world, fork.id)).runShell(readAll)).toBe(
    ' m lib\n M model.bin\n M secret\nsecret2weights2code2inner',
  );

  const getReasons = async () => (await world.api.worktrees.get({ id })).keptBecause.join();
  const submodule = join(cwd, 'lib');
  world.git(['checkout', 'secret', 'model.bin'], cwd);
  expect(await getReasons()).toBe('The repository in lib has 1 uncommitted file.');
  world.git(['switch', '-c', 'work'], submodule);
  world.git(['commit', '-am', 'Work'], submodule);
  world.git(['submodule', 'update'], cwd);
  expect(await getReasons()).toContain('lib has commits or a stash that exist nowhere else');
  world.git(['fetch', submodule, 'work:work'], join(world.project, 'lib'));
  world.write(join(submodule, 'code.o'), 'object');
  await archive();
  expect(existsSync(cwd)).toBe(false);
  expect(await runShell(`${readAll} lib/code.o`)).toBe('secretweightscodeinnerobject');
});

test('a creation that fails or is killed leaves nothing, and a killed recreation loses nothing', async () => {
  const world = await startRopewalk({ script: runsCommands });
  world.write('.gitignore', '*.local\n');
  world.write('.gitattributes', 'filtered filter=test\n');
  world.write('filtered', 'text');
  world.commitAll();
  const create = () => world.api.sessions.create({ cwd: world.project, worktree: true });
  const setSmudge = (command: string) => world.git(['config', 'filter.test.smudge', command]);
  world.git(['config', 'filter.test.clean', 'cat']);
  world.git(['config', 'filter.test.required', 'true']);

  setSmudge('false');
  await expect(create()).rejects.toThrow(/No worktree was created.*smudge filter test failed/s);
  setSmudge('cat');
  const hook = world.write('.git/hooks/post-checkout', '#!/bin/sh\necho "from $1"; exit 3');
  chmodSync(hook, 0o755);
  await expect(create()).rejects.toThrow(/exited with code 3. from 0{40}/);
  chmodSync(hook, 0o644);
  expect(listWorktreeTraces(world)).toEqual([]);

  async function killHostDuring(call: () => Promise<unknown>) {
    const pid = getHostPid(world);
    setSmudge(`kill -9 ${pid}; cat`);
    await expect(call()).rejects.toMatchObject({ code: 'SERVICE_UNAVAILABLE' });
    setSmudge('cat');
    await expect.poll(() => listWorktreeTraces(world)).toEqual([]);
    await expect.poll(() => world.api.trash.list({})).toEqual([]);
  }
  await killHostDuring(create);

  const { id, cwd, session, archive, runShell } = await createWorktreeSession(world);
  world.write(join(cwd, 'notes.local'), 'notes');
  await archive();
  await killHostDuring(() => world.api.terminals.open({ id }));
  await session.sees('The worktree was not recreated.');
  expect(await runShell('cat filtered notes.local')).toBe('textnotes');
});

test('WorktreeCreate and WorktreeRemove hooks run once they are trusted', async () => {
  const world = await borrowRopewalk({ script: runsCommands });
  const { api } = world;
  const log = join(world.root, 'hooks.log');
  const failure = join(world.root, 'fail');
  writeHooks(world, {
    WorktreeCreate: `name=${readField('name')}; path=${world.root}/trees/$name
      git -C "$CLAUDE_PROJECT_DIR" worktree add -b "hook/$name" "$path" >&2
      test ! -e ${failure} && echo create >>${log} && echo "$path"`,
    WorktreeRemove: `path=${readField('worktree_path')}; rm -f "$path/notes.local"
      test ! -e ${failure} && echo remove >>${log} && git worktree remove --force "$path"`,
  });
  world.write('.gitignore', '*.local\n');
  world.write('app/a.txt', 'first');
  world.commitAll();
  await expect(createWorktreeSession(world)).rejects.toThrow('needs your trust');
  world.write(failure, '');
  await expect(createWorktreeSession(world, { trust: true })).rejects.toThrow('exited with code 1');
  expect(listWorktreeTraces(world)).toEqual([]);
  renameSync(failure, `${failure}.off`);

  const options = { cwd: join(world.project, 'app') };
  const { id, cwd, archive, runShell } = await createWorktreeSession(world, options);
  const { path, branch, base } = await api.worktrees.get({ id });
  expect([cwd, branch, base]).toEqual([join(path, 'app'), expect.stringMatching(/^hook/), 'main']);
  expect(path).toContain(join(world.root, 'trees'));
  world.write(join(path, 'notes.local'), 'notes');
  world.write(failure, '');
  await expect(api.worktrees.remove({ id })).rejects.toThrow('WorktreeRemove hook exited');
  expect(world.read(join(path, 'notes.local'))).toBe('notes');
  renameSync(failure, `${failure}.off`);

  await archive();
  expect([existsSync(path), listWorktreeTraces(world)]).toEqual([false, []]);
  expect(await api.sessions.get({ id })).toMatchObject({ project: world.project });
  expect(await runShell('cat a.txt ../notes.local')).toBe('firstnotes');
  expect(world.read(log)).toBe('create\nremove\ncreate\n');
});

test('a hook can supply a directory outside git, which Ropewalk never removes', async () => {
  const world = await borrowRopewalk({ script: runsCommands });
  const copy = join(world.root, 'copy');
  writeHooks(world, { WorktreeCreate: `cp -r . ${copy} && echo ${copy}` });
  const { id, cwd, archive } = await createWorktreeSession(world, { trust: true });
  await archive();
  expect([cwd, existsSync(copy)]).toEqual([copy, true]);
  await expect(world.api.worktrees.remove({ id })).rejects.toThrow('not a git worktree');
});

/** Each starts a session in a worktree that Ropewalk did not create, and names a file in it. */
const WAYS_INTO_A_WORKTREE = {
  async EnterWorktree(world: World) {
    const session = await startSession(world, 'Enter');
    await session.settled();
    await world.api.sessions.end({ id: session.id });
    return [session.id, join(world.project, '.claude/worktrees/entered'), 'app/a.txt'];
  },
  async 'claude --worktree'(world: World) {
    const id = crypto.randomUUID();
    const { path: claude } = await findClaude(world.env, world.env.HOME);
    const args = ['--worktree', 'terminal', '--session-id', id, '-p', 'Hello'];
    const running = promisify(execFile)(claude, args, { cwd: world.project, env: world.env });
    running.child.stdin.end();
    await running;
    await listedAs(world, id, { readOnly: null });
    return [id, join(world.project, '.claude/worktrees/terminal'), 'app/a.txt'];
  },
  async 'a subdirectory of git worktree add'(world: World) {
    const path = join(world.root, 'elsewhere');
    world.git(['worktree', 'add', '-b', 'mine', path]);
    return [(await world.api.sessions.create({ cwd: join(path, 'app') })).id, path, 'a.txt'];
  },
};

test.each(Object.entries(WAYS_INTO_A_WORKTREE))(
  'the worktree card, Changes, fork and removal work after %s',
  async (_, enterWorktree) => {
    const world = await borrowRopewalk({
      script: (request) =>
        request.prompt === 'Enter' && request.results.length === 0
          ? [{ tool: 'EnterWorktree', input: { name: 'entered' } }]
          : runsCommands(request),
    });
    const { api } = world;
    allowBash(world);
    world.write('app/a.txt', 'base');
    world.commitAll();
    const [id, path, file] = await enterWorktree(world);
    const { session, archive, runShell } = await followWorktreeSession(world, id);
    expect(await session.ask(`$ printf changed >${file}`)).toMatchObject({
      state: 'done',
      project: world.project,
    });
    expect(await api.worktrees.get({ id })).toMatchObject({
      path,
      base: 'main',
      uncommittedFiles: 1,
    });
    expect((await api.changes.list({ id })).files).toHaveLength(1);
    const fork = await api.sessions.fork({ id, worktree: true });
    expect(world.read(join(fork.cwd, file))).toBe('changed');

    world.git(['checkout', '.'], path);
    await archive();
    expect(existsSync(path), 'archiving removes only what Ropewalk created').toBe(true);
    await api.worktrees.remove({ id });
    expect(await runShell('git rev-parse --show-toplevel')).toBe(path);
    expect(world.git(['status', '--short'])).toBe('');
  },
);
