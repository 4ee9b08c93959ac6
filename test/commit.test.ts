import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { allowBash, runsCommands } from './rig/bash.ts';
import { blockInScript, getHostPid, writeScript } from './rig/git-hooks.ts';
import { nameAuthor } from './rig/github.ts';
import { followSession, startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk } from './rig/start.ts';
import type { World } from './rig/world.ts';

async function planCommit(world: World, id: string, ...paths: string[]) {
  const { head, changes } = await world.api.changes.planCommit({ id });
  const files = changes.files.filter(({ path }) => paths.includes(path));
  return { id, message: 'Work', files, expectedHead: head };
}

const getStatus = (world: World) => world.git(['status', '--porcelain', '--branch']);

test('a commit goes only to the branch that was shown, and a refused one changes nothing', async () => {
  const world = await borrowRopewalk();
  nameAuthor(world);
  world.write('a.txt', 'one\n');
  world.commitAll();
  world.git(['switch', '--quiet', '--create', 'feature']);
  const { changes, sessions } = world.api;
  const { id } = await sessions.create({ cwd: world.project });
  world.write('a.txt', 'staged\n');
  world.write('new.txt', 'new\n');
  world.git(['add', 'a.txt']);
  world.git(['add', '--intent-to-add', 'new.txt']);
  world.write('a.txt', 'on disk\n');
  const request = await planCommit(world, id, 'a.txt', 'new.txt');

  world.git(['switch', '--quiet', 'main']);
  await expect(changes.commit(request)).rejects.toThrow(/now on main at \w+, not feature at/);
  world.git(['switch', '--quiet', 'feature']);
  await expect(changes.commit({ ...request, newBranch: 'main' })).rejects.toThrow('already exists');
  await expect(changes.commit({ ...request, newBranch: 'a b' })).rejects.toThrow('not a valid');

  const expectedStatus = getStatus(world);
  writeScript(
    world,
    '.git/hooks/pre-commit',
    'echo "No commits on $(git branch --show-current)"; exit 1',
  );
  await expect(changes.commit({ ...request, newBranch: 'topic' })).rejects.toThrow(
    'No commits on topic',
  );
  expect(getStatus(world)).toBe(expectedStatus);
  expect(world.git(['show', ':a.txt'])).toBe('staged\n');
  expect(world.git(['branch', '--format=%(refname:short)'])).toBe('feature\nmain\n');

  // As a terminal would while the hook runs.
  writeScript(world, '.git/hooks/pre-commit', '! env -u GIT_INDEX_FILE git switch main');
  const results = await Promise.allSettled([changes.commit(request), changes.commit(request)]);
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(world.git(['log', '--format=%s%d'])).toBe('Work (HEAD -> feature)\nStart (main)\n');
  expect(getStatus(world)).toBe('## feature\n');
});

test('a commit that is interrupted is completed or rolled back, and leaves no lock', async () => {
  const world = await startRopewalk();
  nameAuthor(world);
  for (const name of ['a.txt', 'b.txt']) world.write(name, 'one\n');
  world.commitAll();
  const { id } = await world.api.sessions.create({ cwd: world.project });
  const session = await followSession(world, id);
  const listLeftovers = () =>
    readdirSync(join(world.project, '.git'), { recursive: true }).filter((name) =>
      /\.lock$|ropewalk/.test(String(name)),
    );
  const startCommit = async (newBranch?: string) =>
    void world.api.changes
      .commit({ ...(await planCommit(world, id, 'a.txt')), newBranch })
      .catch(() => {});
  world.write('a.txt', 'two\n');

  // git holds its ref locks while this hook runs.
  const isCommitting = '[ "$1" = prepared ] && [ -n "$GIT_AUTHOR_DATE$GIT_REFLOG_ACTION" ]';
  let waitUntilBlocked = blockInScript(world, '.git/hooks/reference-transaction', isCommitting);
  await startCommit('topic');
  const gitPid = await waitUntilBlocked();
  expect(listLeftovers()).toContain('refs/heads/topic.lock');
  for (const pid of [await getHostPid(world), gitPid]) process.kill(pid, 'SIGKILL');
  await session.sees('The commit was rolled back.');
  expect(getStatus(world)).toBe('## main\n M a.txt\n');
  expect(listLeftovers()).toEqual([]);

  writeScript(
    world,
    '.git/hooks/pre-commit',
    'echo formatted >>a.txt; echo hook >>b.txt; git add .',
  );
  waitUntilBlocked = blockInScript(world, '.git/hooks/post-commit');
  await startCommit();
  await waitUntilBlocked();
  process.kill(await getHostPid(world), 'SIGKILL');
  await session.sees('The commit was made, on main at');
  expect(getStatus(world)).toBe('## main\n');

  world.write('a.txt', 'three\n');
  waitUntilBlocked = blockInScript(world, '.git/hooks/post-commit');
  await startCommit();
  await waitUntilBlocked();
  await world.json('shutdown');
  expect(world.git(['show', 'HEAD:a.txt'])).toBe('three\nformatted\n');
  expect(getStatus(world)).toBe('## main\n');
  expect(listLeftovers()).toEqual([]);
});

test("the session's files are suggested, also with eol=crlf and LFS, and after a first commit", async () => {
  const world = await borrowRopewalk({ script: runsCommands });
  allowBash(world);
  nameAuthor(world);
  world.git(['init', '--quiet', '--initial-branch', 'main']);
  world.git(['lfs', 'install', '--local']);
  world.write('.gitattributes', '*.dos text eol=crlf\n*.bin filter=lfs -text\n');
  const names = ['a.dos', 'b.bin', 'c.txt', 'edited.dos'];
  for (const name of names) world.write(`app/${name}`, 'one\r\n');
  world.commitAll();
  world.write('app/edited.dos', 'one\r\nbefore the session\r\n');
  world.write('app/mine.txt', 'before the session\n');
  const append = `$ for f in ${names.join(' ')} new.txt; do printf 'more\\r\\n' >>$f; done`;
  const session = await startSession(world, append, { cwd: join(world.project, 'app') });
  await session.settled();
  const { id } = session;
  const getSuggested = async (scope: 'session' | 'turn') =>
    (await world.api.changes.planCommit({ id, scope })).suggestedPaths;
  expect(await getSuggested('session')).toEqual(['a.dos', 'b.bin', 'c.txt', 'new.txt']);

  await world.api.changes.commit(await planCommit(world, id, ...names, 'new.txt'));
  expect(world.git(['show', 'HEAD:app/b.bin'])).toContain('oid sha256:');
  await session.ask(append);
  for (const scope of ['session', 'turn'] as const) {
    expect(await getSuggested(scope)).toEqual([...names, 'new.txt']);
  }
});

test("a terminal's changes to files, the index and HEAD are reported, and update the session's branch", async () => {
  const world = await borrowRopewalk();
  world.write('src/deep/a.txt', 'one\n');
  world.commitAll();
  const { id } = await world.api.sessions.create({ cwd: world.project });
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const events = await world.api.changes.watch({ id }, { signal: controller.signal });
  const steps = [
    () => {},
    () => world.write('src/deep/a.txt', 'two\n'),
    () => mkdirSync(join(world.project, 'new/inner'), { recursive: true }),
    () => world.write('new/inner/b.txt', 'new\n'),
    () => world.git(['add', '.']),
    () => world.git(['switch', '--quiet', '--create', 'feature']),
  ];
  for (const [index, step] of steps.entries()) {
    step();
    expect((await events.next()).value).toBe(index);
  }
  await expect.poll(async () => (await world.api.sessions.get({ id })).branch).toBe('feature');
});
