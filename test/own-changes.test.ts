// A rewind, an undo and "Last turn" act on the session's own changes, and on nobody else's.
import { chmodSync, existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gate } from './model/scripts.ts';
import { allowBash, runsCommands } from './rig/bash.ts';
import { startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';

const LINES = ['one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight'].join('\n');

async function startWorld(files: Record<string, string> = {}) {
  const world = await borrowRopewalk({ script: runsCommands });
  allowBash(world);
  for (const [path, content] of Object.entries(files)) world.write(path, content);
  world.commitAll();
  world.git(['config', 'user.name', 'Ropewalk test']);
  world.git(['config', 'user.email', 'test@example.com']);
  const commit = (path: string, content: string) => {
    world.write(path, content);
    world.git(['add', path]);
    world.git(['commit', '-m', `Change ${path}`]);
  };
  return { ...world, commit, exists: (path: string) => existsSync(join(world.project, path)) };
}

/** Runs `command` as a turn, waits until its changes are recorded, and returns the message's id. */
async function runTurn(world, session, command: string) {
  const messageId = await session.send(`$ ${command}`);
  await session.settled();
  await world.api.rewinds.points({ id: session.id });
  return messageId;
}

/** Resolves once the write is too old to count as that of a tool or a Stop hook that starts next. */
async function saveDuringTurn(world, path: string, content: string) {
  const { ctimeMs } = statSync(world.write(path, content));
  await expect.poll(() => Date.now() - ctimeMs).toBeGreaterThan(600);
}

const listPaths = (files) => files.map((file) => file.path);

test('a rewind between two merges back deletes nothing that came in from the base', async () => {
  const world = await startWorld({ 'a.txt': 'a' });
  const session = await startSession(world, undefined, { worktree: true });
  const { id } = session;
  await runTurn(world, session, 'echo 1 >first.txt');
  const to = await runTurn(world, session, 'echo 2 >second.txt');
  world.commit('team.txt', 'from the team');
  await world.api.worktrees.merge({ id, commitMessage: 'First' });
  await world.api.rewinds.apply({ id, to });
  await runTurn(world, session, 'echo 3 >third.txt');
  await world.api.worktrees.merge({ id, commitMessage: 'Second' });
  expect(world.git(['ls-tree', '--name-only', 'main'])).toBe(
    'a.txt\nfirst.txt\nteam.txt\nthird.txt\n',
  );
});

test.each(['merge --no-edit upstream', 'rebase upstream'])(
  'what `git %s` brings in during a turn is not part of it, with CRLF checkouts too',
  async (command) => {
    const world = await startWorld({ '.gitattributes': '* text eol=crlf\n', 'shared.txt': LINES });
    world.git(['switch', '-c', 'upstream']);
    world.commit('shared.txt', LINES.replace('eight', 'THEIRS'));
    world.commit('team.txt', 'team\n');
    world.git(['switch', 'main']);
    const session = await startSession(world);
    const { id } = session;
    const edit = 'sed -i s/one/MINE/ shared.txt; echo x >own.txt; git add .; git commit -qm Own';
    const to = await runTurn(world, session, `${edit}; git ${command}`);

    const { files } = await world.api.changes.list({ id, scope: 'turn' });
    expect(files).toMatchObject([
      { path: 'own.txt' },
      { path: 'shared.txt', added: 1, removed: 1 },
    ]);
    expect(await world.api.rewinds.apply({ id, to })).toMatchObject({
      filesChanged: 2,
      filesKept: 0,
    });
    expect(world.read('shared.txt')).toBe(
      LINES.replace('eight', 'THEIRS').replaceAll('\n', '\r\n'),
    );
    expect(['team.txt', 'own.txt'].map(world.exists)).toEqual([true, false]);
  },
);

test("the user's edits and a branch switch stay, and a conflict is the user's choice", async () => {
  const world = await startWorld({
    'merged.txt': LINES,
    'conflict.txt': 'old',
    'other.txt': 'old',
  });
  world.git(['switch', '-c', 'feature']);
  world.commit('feature.txt', 'feature');
  world.git(['switch', 'main']);
  const session = await startSession(world);
  const { id } = session;
  const to = await runTurn(
    world,
    session,
    'sed -i s/one/CLAUDE/ merged.txt; echo claude >conflict.txt',
  );
  world.write('merged.txt', world.read('merged.txt').replace('eight', 'USER'));
  world.write('conflict.txt', 'user');
  world.write('other.txt', 'user');
  world.git(['switch', 'feature']);
  await runTurn(world, session, 'touch later.txt');

  const preview = await world.api.rewinds.preview({ id, to });
  expect(listPaths(preview.files)).toEqual(['later.txt', 'merged.txt']);
  expect(preview).toMatchObject({
    mergedPaths: ['merged.txt'],
    overlaps: [{ path: 'conflict.txt' }],
  });
  const { stdout } = await world.run(['rewind', id, '--to', to, '--only', 'files', '--yes']);
  expect(stdout).toMatch(/conflict.txt keeps its other edits[^]*kept other edits in 1 file/);
  expect(['merged.txt', 'conflict.txt', 'other.txt', 'feature.txt'].map(world.read)).toEqual([
    LINES.replace('eight', 'USER'),
    'user',
    'user',
    'feature',
  ]);

  await world.json('rewind', id, '--to', to, '--restore', 'conflict.txt', '--yes');
  expect(world.read('conflict.txt')).toBe('old');
  await world.json('rewind', id, '--undo', '--yes');
  expect(world.read('conflict.txt')).toBe('user');
});

test('edits by another session and by the user in the middle of a turn stay, and that session is told', async () => {
  const world = await startWorld({ 'a.txt': 'a' });
  const answer = gate();
  world.model.script = async (request) => {
    if (request.prompt.includes('own.txt') && request.results[0]) await answer.opened;
    return runsCommands(request);
  };
  const session = await startSession(world);
  const to = await session.send('$ echo 1 >own.txt');
  await world.model.asked(({ prompt, results }) => prompt.includes('own.txt') && results[0]);
  const other = await startSession(world);
  const otherMessage = await runTurn(world, other, 'echo 2 >theirs.txt');
  await saveDuringTurn(world, 'typed.txt', 'typed');
  answer.open();
  await session.settled();

  const otherPreview = await world.api.rewinds.preview({ id: other.id, to: otherMessage });
  expect(otherPreview).toMatchObject({ files: [{ path: 'theirs.txt' }], overlaps: [] });
  const preview = await world.api.rewinds.preview({ id: session.id, to });
  expect(preview).toMatchObject({
    files: [{ path: 'own.txt' }],
    overlaps: [{ path: 'typed.txt' }],
  });
  await world.api.rewinds.apply({ id: session.id, to, hash: preview.hash });
  expect(['own.txt', 'theirs.txt', 'typed.txt'].map(world.exists)).toEqual([false, true, true]);
  await other.sees('changed by a rewind');
  await other.ask('Go on');
  expect(world.model.requests.at(-1).raw).toMatch(/put these files back[^<]*own.txt/);
});

test('what a turn moved goes back whole: ignored data, a nested repository, and permissions', async () => {
  const world = await startWorld({ '.gitignore': 'data/\n.env\n', 'src/a.ts': 'a' });
  world.write('data/x.csv', 'only copy');
  world.write('src/.env', 'SECRET=1');
  world.write('lib/code.txt', 'library');
  world.commitAll(join(world.project, 'lib'));
  chmodSync(world.write('keys/id', 'private'), 0o600);
  chmodSync(join(world.project, 'keys'), 0o700);
  const download = world.write(join(world.env.TMPDIR, 'report.pdf'), 'download');
  const session = await startSession(world, 'Hello');
  await session.settled();
  const { id } = session;
  const moves = `mv data datasets; mv src app; mkdir vendor; mv lib vendor/; mv ${download} .`;
  const to = await runTurn(world, session, `${moves}; rm -r keys; git init -q new; touch new/x`);
  await runTurn(world, session, 'echo edited >datasets/x.csv');

  const rewind = await world.api.rewinds.apply({ id, to });
  const restored = ['data/x.csv', 'src/.env', 'src/a.ts', 'lib/code.txt', 'report.pdf', 'new/x'];
  expect(restored.map(world.read)).toEqual([
    'only copy',
    'SECRET=1',
    'a',
    'library',
    'download',
    '',
  ]);
  expect(['datasets', 'app', 'vendor'].filter(world.exists)).toEqual([]);
  expect(world.git(['status', '--short'], join(world.project, 'lib'))).toBe('');
  const getPermissions = (path: string) => statSync(join(world.project, path)).mode & 0o777;
  expect(['keys', 'keys/id'].map(getPermissions)).toEqual([0o700, 0o600]);

  await world.api.rewinds.apply({ id, undo: rewind.id });
  expect(['datasets/x.csv', 'app/.env'].map(world.read)).toEqual(['edited\n', 'SECRET=1']);
  expect(['vendor/lib/.git', 'data', 'lib', 'keys'].filter(world.exists)).toEqual([
    'vendor/lib/.git',
  ]);
});

test('undoing a revert spares a newer edit, and reverting a `git mv` unstages it', async () => {
  const world = await startWorld({ 'a.txt': 'old', 'from.txt': LINES });
  const session = await startSession(world);
  const { id } = session;
  await runTurn(world, session, 'echo claude >a.txt; git mv from.txt to.txt');
  const revert = async (path: string) => {
    const { files } = await world.api.changes.list({ id, scope: 'uncommitted' });
    const { version } = files.find((file) => file.path === path);
    return world.api.changes.revert({ id, scope: 'uncommitted', path, version });
  };

  const first = await revert('a.txt');
  world.write('a.txt', 'newer');
  await expect(world.api.rewinds.apply({ id, undo: first.id })).rejects.toThrow(
    'other edits in a.txt',
  );
  expect(world.read('a.txt')).toBe('newer');

  const second = await revert('to.txt');
  expect(world.git(['status', '--short'])).toBe(' M a.txt\n');
  await world.api.rewinds.apply({ id, undo: second.id });
  expect(world.git(['status', '--short'])).toBe(' M a.txt\nR  from.txt -> to.txt\n');
});

test('a rewind follows a session into the worktree that Claude entered during a turn', async () => {
  const world = await startWorld({ 'a.txt': 'old' });
  const calls = [
    { tool: 'Bash', input: { command: 'echo before >a.txt' } },
    { tool: 'EnterWorktree', input: { name: 'side' } },
    { tool: 'Bash', input: { command: 'echo inside >b.txt' } },
  ];
  let callIndex = 0;
  world.model.script = () => (calls[callIndex] ? [calls[callIndex++]] : 'Done');
  const session = await startSession(world);
  const { id } = session;
  const to = await session.send('Go');
  const { cwd } = await session.settled();
  expect(world.read(join(cwd, 'b.txt'))).toBe('inside\n');

  expect(listPaths((await world.api.changes.list({ id, scope: 'turn' })).files)).toEqual(['b.txt']);
  expect(await world.api.changes.list({ id, scope: 'session' })).toMatchObject({
    problem: null,
    files: [{ path: 'b.txt' }],
  });
  const fork = await world.api.sessions.fork({ id, before: to, worktree: true });
  expect(world.read(join(fork.cwd, 'a.txt'))).toBe('old');
  await world.api.rewinds.apply({ id, to, what: 'files' });
  expect([world.read('a.txt'), existsSync(join(cwd, 'b.txt'))]).toEqual(['old', false]);
});

test('a merge that conflicts, is squashed, picked or aborted never has its changes reverted unasked', async () => {
  const world = await startWorld({ 'a.txt': 'base\n' });
  world.git(['switch', '-c', 'team']);
  world.write('team.txt', 'team');
  world.git(['add', 'team.txt']);
  world.commit('a.txt', 'team\n');
  world.git(['switch', 'main']);
  world.commit('a.txt', 'main\n');
  world.git(['tag', 'start']);
  const session = await startSession(world);
  const { id } = session;
  const preview = (to: string) => world.api.rewinds.preview({ id, to });
  const resolve = 'echo resolved >a.txt; git add a.txt';

  const merge = await runTurn(world, session, 'git merge team');
  const resolution = await runTurn(world, session, resolve);
  await world.api.rewinds.apply({ id, to: resolution, what: 'files' });
  expect(world.read('a.txt')).toContain('<<<<<<<');
  expect(world.git(['show', ':a.txt'])).toBe('resolved\n');
  await runTurn(world, session, 'git reset --hard');
  expect(await preview(merge)).toMatchObject({ files: [], overlaps: [] });

  for (const command of [
    `git cherry-pick team; ${resolve}; git -c core.editor=true cherry-pick --continue`,
    `git merge --squash team; ${resolve}; git commit -m Squash`,
  ]) {
    expect((await preview(await runTurn(world, session, command))).files).toEqual([]);
    const reset = await runTurn(world, session, 'git reset --hard start');
    expect(listPaths((await preview(reset)).overlaps)).toEqual(['a.txt', 'team.txt']);
  }
});

test("the user's save of a file that Claude edits in the same turn is an overlap, and a Stop hook's is not", async () => {
  const world = await startWorld({ 'before.txt': LINES, 'after.txt': LINES, 'own.txt': LINES });
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'sed -i s/two/HOOK/ own.txt' }] }] };
  world.write(`${world.env.CLAUDE_CONFIG_DIR}/settings.json`, { hooks });
  const paths = ['after.txt', 'before.txt', 'own.txt'].map((path) => join(world.project, path));
  const edit = { old_string: 'one', new_string: 'CLAUDE' };
  const save = async (path: string) => {
    await world.api.rewinds.points({ id: session.id });
    await saveDuringTurn(world, path, world.read(path).replace('eight', 'USER'));
  };
  const replies = [
    () =>
      save('before.txt').then(() =>
        paths.map((file_path) => ({ tool: 'Read', input: { file_path } })),
      ),
    () => paths.map((file_path) => ({ tool: 'Edit', input: { file_path, ...edit } })),
    async () => {
      await session.until(
        ({ items }) => items.filter(({ tool }) => tool?.status === 'ok').length === 6,
      );
      await save('after.txt');
      return 'Done';
    },
  ];
  world.model.script = () => replies.shift()();
  const session = await startSession(world, undefined, { mode: 'acceptEdits' });
  const to = await session.send('Edit them');
  await session.settled();

  const { files, overlaps } = await world.api.rewinds.preview({ id: session.id, to });
  expect(files).toMatchObject([{ path: 'own.txt', added: 2 }]);
  expect(listPaths(overlaps)).toEqual(['after.txt', 'before.txt']);
});

test("while a background command runs, the user's edits stay and are not shown as the turn's", async () => {
  const world = await startWorld({ 'a.txt': LINES, '.gitignore': '*.bak\n', 'b.txt': 'tracked' });
  world.write('b.bak', 'backup');
  const calls = [
    { tool: 'Bash', input: { command: 'sed -i s/one/CLAUDE/ a.txt; mv b.bak b.txt' } },
    { tool: 'Bash', input: { command: 'tail -f /dev/null', run_in_background: true } },
  ];
  world.model.script = () => (calls[0] ? [calls.shift()] : 'Started');
  const session = await startSession(world);
  const { id } = session;
  const to = await session.send('Go');
  await session.until((view) => view.session.state === 'background');
  await world.api.rewinds.points({ id });
  world.write('a.txt', world.read('a.txt').replace('eight', 'USER'));
  world.write('mine.txt', 'mine');

  const { files } = await world.api.changes.list({ id, scope: 'turn' });
  expect(listPaths(files)).not.toContain('mine.txt');
  await world.api.rewinds.apply({ id, to });
  expect(['a.txt', 'mine.txt', 'b.txt', 'b.bak'].map(world.read)).toEqual([
    LINES.replace('eight', 'USER'),
    'mine',
    'tracked',
    'backup',
  ]);
});
