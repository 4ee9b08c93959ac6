import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  truncateSync,
  watch,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { gate } from './model/scripts.ts';
import { allowBash, runsCommands } from './rig/bash.ts';
import { expectSameAfterRestart, followSession, startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk } from './rig/start.ts';

async function startWorld(start = borrowRopewalk) {
  const world = await start({ script: runsCommands });
  allowBash(world);
  return { ...world, has: (path: string) => existsSync(join(world.project, path)) };
}

const statuses = (files) => Object.fromEntries(files.map((file) => [file.path, file.status]));

test('a rewind takes back what Bash did, leaves git and ignored files alone, and can be undone', async () => {
  const world = await startWorld();
  const crlf = '\uFEFFcafé\r\ntwo\r\n';
  world.write('notes.txt', crlf);
  world.write('$(x) --help.txt', 'odd name');
  world.write('.gitattributes', '* text=auto eol=lf\n');
  world.write('.gitignore', '.env\n');
  world.write('.env', 'SECRET=1');
  chmodSync(world.write('private.txt', 'mine'), 0o600);
  world.commitAll();
  world.write('staged.txt', 'staged');
  world.git(['add', 'staged.txt']);
  const gitState = () => [
    readFileSync(join(world.project, '.git/index')),
    world.git(['for-each-ref']),
    world.git(['count-objects']),
  ];

  const session = await startSession(world, 'Remember aardvark');
  await session.settled();
  const before = gitState();
  const to = await session.send(
    '$ echo zebra >notes.txt; echo x >private.txt; rm ./*help.txt .gitignore; mkdir -p a/b; ln -s ../../notes.txt a/b/link',
  );
  await session.settled();
  world.write('mine.txt', 'my own edit');
  const other = await startSession(world, 'Also here');
  await other.settled();

  const shown = await world.run(['--json', 'rewind', session.id, '--to', to]);
  expect(shown).toMatchObject({ code: 1, stderr: expect.stringContaining('add --yes') });
  const preview = JSON.parse(shown.stdout);
  expect(statuses(preview.files)).toEqual({
    '$(x) --help.txt': 'added',
    '.gitignore': 'added',
    'a/b/link': 'deleted',
    'notes.txt': 'modified',
    'private.txt': 'modified',
  });
  expect(preview.skipped).toMatchObject([{ path: '.env' }]);
  expect(preview.others).toMatchObject([{ id: other.id }]);
  world.write('private.txt', 'not shown');
  await expect(world.api.rewinds.apply({ id: session.id, to, hash: preview.hash })).rejects.toThrow(
    'The files changed since you looked',
  );

  await world.json('rewind', session.id, '--to', to.slice(0, 8), '--restore-all', '--yes');
  expect(world.read('notes.txt')).toBe(crlf);
  expect(world.read('$(x) --help.txt')).toBe('odd name');
  expect(world.read('.env')).toBe('SECRET=1');
  expect(statSync(join(world.project, 'private.txt')).mode & 0o777).toBe(0o600);
  expect(['a', 'mine.txt'].filter(world.has)).toEqual(['mine.txt']);
  expect(gitState()).toEqual(before);
  await session.until(({ items }) => !items.some((item) => item.id === to));
  await session.ask('Go another way');
  expect(world.model.requests.at(-1).prompts).toEqual(['Remember aardvark', 'Go another way']);
  expect(await world.json('search', 'zebra')).toEqual([]);
  expect(await world.json('search', 'aardvark')).toMatchObject([
    { sessionId: session.id },
    { sessionId: session.id },
  ]);
  await expectSameAfterRestart(world, session);
  expect(await world.json('ls', '--all')).toHaveLength(2);

  await world.json('rewind', session.id, '--undo', '--yes');
  expect(world.read('private.txt')).toBe('not shown');
  expect(readlinkSync(join(world.project, 'a/b/link'))).toBe('../../notes.txt');
  await session.sees('Ran it');
  await session.ask('Back again');
  expect(world.model.requests.at(-1).raw).toContain('zebra');
  expect(world.model.requests.at(-1).raw).not.toContain('Go another way');
  await world.json('rewind', session.id, '--undo', '--only', 'conversation', '--yes');
  await session.sees('Echo: Go another way');
  expect(world.has('a/b/link')).toBe(true);
});

test('a plain folder rewinds too, with the repositories in it, and even in the middle of a turn', async () => {
  const world = await startWorld();
  world.write('inner/code.txt', 'old');
  world.commitAll(join(world.project, 'inner'));
  truncateSync(world.write('huge.bin', ''), 51 * 2 ** 20);
  const session = await startSession(
    world,
    '$ echo new >inner/code.txt; echo small >huge.bin; mkdir node_modules; touch node_modules/x',
  );
  await session.settled();
  const [{ id: to }] = session.ofKind('user');
  const { id } = session;

  const preview = await world.api.rewinds.preview({ id, to });
  expect(statuses(preview.files)).toEqual({ 'inner/code.txt': 'modified' });
  expect(preview.skipped).toMatchObject([{ path: 'huge.bin' }]);
  await world.api.rewinds.apply({ id, to, what: 'files' });
  expect(world.read('inner/code.txt')).toBe('old');
  expect(['node_modules/x', 'huge.bin', '.git'].map(world.has)).toEqual([true, true, false]);

  const never = gate();
  world.model.script = () => never.opened.then(() => '');
  await session.send('Take your time');
  const asked = await world.model.asked(({ prompt }) => prompt === 'Take your time');
  expect(asked.raw).toContain('put these files back');
  await session.send('Queued');
  const rewindId = crypto.randomUUID();
  const [first, repeat] = await Promise.all(
    [0, 1].map(() => world.api.rewinds.apply({ id, to, rewindId })),
  );
  expect(repeat).toEqual(first);
  await session.until(({ items, session }) => items.length === 0 && session.state === 'idle');
  expect(session.view.queue).toMatchObject([{ text: 'Queued', status: 'held' }]);
  world.model.script = runsCommands;
  await session.ask('Afresh');
  expect(world.model.requests.at(-1).prompts).toEqual(['Queued', 'Afresh']);
  expect(session.ofKind('notice')).toEqual([]);
});

test('snapshots keep to their disk limit at the cost of the largest project, and refusals are in words', async () => {
  const world = await startWorld(startRopewalk);
  const smallFile = world.write(join(world.root, 'small/a.txt'), 'old');
  const small = await startSession(world, '$ echo new >a.txt', { cwd: dirname(smallFile) });
  await small.settled();
  const session = await startSession(world);
  const { id } = session;
  const messages = [];
  let previousContent: Buffer;
  for (let turn = 0; turn < 4; turn++) {
    if (turn > 0) previousContent = readFileSync(join(world.project, 'data.bin'));
    messages.push(await session.send('$ head -c 800000 /dev/urandom >data.bin'));
    await session.settled();
    await world.api.rewinds.points({ id });
  }
  await world.json('config', 'set', 'snapshotMegabytes', '2');
  const used = async () =>
    (await world.api.machine.storage({})).find((s) => s.name === 'Snapshots');
  await expect.poll(async () => (await used()).bytes).toBeLessThan(2 * 2 ** 20);
  await expect(world.api.rewinds.apply({ id, to: messages[0] })).rejects.toThrow('disk limit');
  await world.api.rewinds.apply({ id, to: messages.at(-1), what: 'files' });
  expect(readFileSync(join(world.project, 'data.bin')).equals(previousContent)).toBe(true);
  await world.api.rewinds.apply({ id: small.id, to: small.ofKind('user')[0].id });
  expect(world.read(smallFile)).toBe('old');

  world.write(join(world.env.HOME, '.ssh/id_ed25519'), 'key');
  const stores = () => readdirSync(join(world.env.ROPEWALK_HOME, 'private/snapshots'));
  const storesBefore = stores();
  const inHome = await startSession(world, '$ touch download', { cwd: world.env.HOME });
  await inHome.settled();
  await inHome.sees('no snapshots of your home directory');
  expect(await world.api.changes.list({ id: inHome.id })).toMatchObject({
    problem: expect.stringContaining('home directory'),
  });
  expect(stores()).toEqual(storesBefore);

  world.write('more.bin', randomBytes(3 * 2 ** 20));
  const to = await session.send('$ touch still-works');
  await session.settled();
  expect(world.has('still-works')).toBe(true);
  expect(session.texts('notice').join()).toContain('too large for snapshots');
  await expect(world.api.rewinds.apply({ id, to })).rejects.toThrow('too large for snapshots');
  await world.api.rewinds.apply({ id, to, what: 'conversation' });
});

test('a fork starts from any message, also before a compaction, and in a worktree as of then', async () => {
  const world = await startWorld();
  world.write('gone.txt', 'committed');
  world.commitAll();
  const session = await startSession(world, '$ echo one >count.txt; rm gone.txt');
  await session.settled();
  await session.ask('$ echo two >count.txt');
  const compact = await session.send('/compact');
  await session.settled();
  await session.ask('After compaction');
  world.git(['add', '.']);
  world.git(['commit', '-m', 'Later']);

  const [answer] = session.ofKind('assistant');
  const made = await world.json('fork', session.id, '--at', answer.id, '--worktree');
  expect(world.read(join(made.cwd, 'count.txt'))).toBe('one\n');
  expect(world.git(['status', '--short'], made.cwd)).toBe(' D gone.txt\n?? count.txt\n');
  expect(world.read('count.txt')).toBe('two\n');
  const fork = await followSession(world, made.id);
  expect(fork.view.items.map((item) => item.kind)).toEqual(['user', 'tool', 'assistant', 'turn']);
  await fork.ask('$ echo fork >count.txt');
  expect(world.model.requests.at(-1).raw).not.toContain('echo two');
  expect(world.model.requests.at(-1).raw).toContain('echo one');
  expect(world.read(join(made.cwd, 'count.txt'))).toBe('fork\n');
  await world.api.rewinds.apply({ id: fork.id, to: fork.ofKind('user')[0].id });
  expect(world.read(join(made.cwd, 'gone.txt'))).toBe('committed');

  await world.api.rewinds.apply({ id: session.id, to: compact, what: 'conversation' });
  await session.ask('Before the compaction again');
  expect(world.model.requests.at(-1).prompts).toEqual([
    '$ echo one >count.txt; rm gone.txt',
    '$ echo two >count.txt',
    'Before the compaction again',
  ]);
  expect((await world.run(['fork', session.id, '--at', 'nothing'])).stderr).toContain('no item');
});

test('a rewind keeps a last-moment edit and what was ignored, and is rolled back if its host is killed', async () => {
  const world = await startWorld();
  const hooks = { SessionEnd: [{ hooks: [{ type: 'command', command: 'echo late >>a.txt' }] }] };
  const settings = { permissions: { allow: ['Bash'] }, hooks };
  world.write(`${world.env.CLAUDE_CONFIG_DIR}/settings.json`, settings);
  world.write('.gitignore', '.env\n');
  for (const name of ['.env', 'a.txt']) world.write(`app/${name}`, 'old\n');
  for (let n = 0; n < 1000; n++) world.write(`app/many/${n}`, 'old\n');
  world.commitAll();
  const command = '$ echo new >a.txt; : >../.gitignore';
  const session = await startSession(world, command, { cwd: join(world.project, 'app') });
  await session.settled();
  const { id } = session;
  const [{ id: to }] = session.ofKind('user');

  const rewind = await world.api.rewinds.apply({ id, to, overlaps: 'restore' });
  expect([world.read('app/a.txt'), world.read('app/.env')]).toEqual(['old\n', 'old\n']);
  await world.api.rewinds.apply({ id, undo: rewind.id });
  expect(world.read('app/a.txt')).toBe('new\nlate\n');

  const last = await session.send('$ for file in many/*; do echo new >$file; done');
  await session.settled();
  const directory = join(world.project, 'app/many');
  const listContents = () =>
    readdirSync(directory).map((name) => world.read(join(directory, name)));
  const [{ pid }] = (await world.api.hub.status()).hosts;
  const watcher = watch(directory, (_, name) => {
    if (name.startsWith('.')) return;
    watcher.close();
    process.kill(pid, 'SIGKILL');
  });
  await expect(world.api.rewinds.apply({ id, to: last, what: 'files' })).rejects.toThrow(/host/i);
  await session.sees('The rewind was interrupted and has been rolled back');
  expect(listContents()).toEqual(Array(1000).fill('new\n'));
  await world.json('rewind', id, '--to', last, '--yes');
  expect(listContents()).toEqual(Array(1000).fill('old\n'));
});
