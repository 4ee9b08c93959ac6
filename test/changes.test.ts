import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../src/contract/limits.ts';
import { startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';

/** Runs each prompt as a Bash command. */
const script = ({ prompt, results }) =>
  results.length > 0 ? 'Done.' : [{ tool: 'Bash', input: { command: prompt } }];

const numbered = (count: number, word = 'line') =>
  Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join('');

const brief = ({ files }) => files.map((f) => `${f.status} ${f.path} ${f.added} ${f.removed}`);

function contentsOf(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [path, readFileSync(path, 'base64')]);
}

test('a plain folder shows what Bash changed, by turn and by session, and reverts it', async () => {
  const world = await borrowRopewalk({ script });
  world.write('kept.txt', 'one\r\ntwo\r\n');
  world.write('old.txt', numbered(20));
  const session = await startSession(world, "printf 'one\\r\\n2\\r\\n' > kept.txt");
  await session.answer();
  await session.settled();
  await session.send("mv old.txt 'né $(x).txt'; echo new > ./--help");
  await session.answer();
  await session.settled();

  const { id } = session;
  const { changes, rewinds } = world.api;
  const list = (scope) => changes.list({ id, scope });
  expect(brief(await list('turn'))).toEqual(['added --help 1 0', 'renamed né $(x).txt 0 0']);
  expect(brief(await world.json('changes', id, 'kept.txt'))).toEqual(['modified kept.txt 1 1']);
  const { stdout } = await world.run(['changes', id, '--patch']);
  expect(stdout).toContain(' one\r\n-two\r\n+2\r\n');
  expect(await changes.branch({ id })).toBeNull();
  await expect(list('branch')).rejects.toThrow('is not in a git repository');

  const [added, kept, renamed] = (await list('session')).files;
  const revert = ({ path, version }) => changes.revert({ id, scope: 'session', path, version });
  world.write('--help', 'edited since\n');
  await expect(revert(added)).rejects.toThrow('--help has changed since it was shown');
  expect(world.read('--help')).toBe('edited since\n');

  await revert(kept);
  const done = await revert(renamed);
  expect(world.read('kept.txt')).toBe('one\r\ntwo\r\n');
  expect(brief(await list('session'))).toEqual(['added --help 1 0']);
  await rewinds.apply({ id, undo: done.id });
  expect(readdirSync(world.project).sort()).toEqual(['--help', 'kept.txt', 'né $(x).txt']);
  expect(world.read('kept.txt')).toBe('one\r\ntwo\r\n');

  world.write('.gitignore', 'kept.txt\n');
  truncateSync(world.write('film.mov', ''), LIMITS.snapshotFileBytes + 1);
  const { files } = await changes.list({ id, scope: 'session' });
  const film = files.find(({ path }) => path === 'film.mov')!;
  expect(film).toMatchObject({ status: 'added', isLeftOut: true, added: null });
  await expect(revert(film)).rejects.toThrow('could not be undone');
  expect(files.find(({ path }) => path === 'kept.txt')).toMatchObject({ isIgnored: true });
});

test('a branch is told truly, and looking at it writes nothing and runs nothing', async () => {
  const world = await borrowRopewalk();
  const { changes, sessions, rewinds } = world.api;
  const { id } = await sessions.create({ cwd: world.project });
  const list = (scope = 'branch' as any) => changes.list({ id, scope });

  world.git(['init', '--quiet', '--initial-branch', 'main']);
  world.write('app/long.txt', numbered(100));
  expect(brief(await list())).toEqual(['added app/long.txt 100 0']);
  expect(await changes.branch({ id })).toMatchObject({ branch: 'main', commit: null });

  world.write('.gitattributes', '*.txt diff=own filter=a=b\n*.dos text eol=crlf\n');
  world.write('.gitignore', '*.log\n');
  for (const name of ['run.sh', 'gone.md', 'same.dos', 'edited.dos'])
    world.write(name, `${name}\r\n`);
  const submodule = join(world.project, 'sub');
  world.write('sub/.gitattributes', '* filter=inner\n');
  world.write('sub/file', 'one\n');
  world.commitAll(submodule);
  world.write('moved.md', numbered(10, 'moved'));
  world.commitAll();
  world.git(['switch', '--quiet', '--create', 'feature']);
  world.git(['mv', 'moved.md', 'app/moved.md']);
  world.git(['commit', '--quiet', '--message', 'Move']);
  world.git(['switch', '--quiet', 'main']);
  world.write('later.md', 'on main only\n');
  world.commitAll();
  world.git(['switch', '--quiet', 'feature']);

  world.write('app/long.txt', numbered(100).replace('line 50\n', 'fifty\n'));
  world.write('edited.dos', 'edited.dos\r\nmore\r\n');
  world.write('same.dos', 'same.dos\r\n');
  world.write('picture.png', Buffer.from([0, 1, 2]));
  world.write('huge.csv', 'x'.repeat(LIMITS.diffedFileBytes + 1));
  world.write('many.md', numbered(50_000));
  world.write('ignored.log', 'ignored\n');
  chmodSync(join(world.project, 'run.sh'), 0o755);
  rmSync(join(world.project, 'gone.md'));
  symlinkSync('run.sh', join(world.project, 'link'));

  const ran = join(world.root, 'ran');
  const program = world.write('.git/hooks/post-index-change', `#!/bin/sh\ntouch ${ran}\ncat\n`);
  chmodSync(program, 0o755);
  const named = ['diff.external', 'diff.own.textconv', 'diff.own.command', 'core.fsmonitor'];
  for (const key of [...named, 'filter.a=b.clean']) world.git(['config', key, program]);
  world.git(['config', 'filter.a=b.required', 'true']);
  world.git(['config', 'filter.inner.clean', program], submodule);
  world.write('sub/file', 'two\n');
  world.git(['config', 'core.splitIndex', 'true']);
  const untouched = contentsOf(join(world.project, '.git'));

  const branch = await list();
  expect(branch.since).toBe('it left main');
  expect(brief(branch)).toEqual([
    'modified app/long.txt 1 1',
    'renamed app/moved.md 0 0',
    'modified edited.dos 1 0',
    'deleted gone.md 0 1',
    'added huge.csv null null',
    'added link 1 0',
    'added many.md 50000 0',
    'added picture.png null null',
    'modified run.sh 0 0',
  ]);
  const file = Object.fromEntries(branch.files.map((each) => [each.path, each]));
  expect(file['huge.csv'].after?.bytes).toBe(LIMITS.diffedFileBytes + 1);
  expect(file['picture.png'].after?.bytes).toBe(3);
  expect(file['run.sh'].after?.mode).toBe('100755');

  const target = { id, scope: 'branch' as const };
  const hunks = ({ before, after }, offset = 0) =>
    changes.hunks({ ...target, before: before?.blob, after: after?.blob, offset });
  expect(await hunks(file['app/long.txt'])).toMatchObject({
    text: expect.stringMatching(/^@@ -47,7 \+47,7 @@[^]*-line 50\n\+fifty\n/),
    next: null,
    lineCount: 100,
  });
  const blob = file['app/long.txt'].after!.blob;
  expect(await changes.lines({ ...target, blob, from: 99, count: 5 })).toEqual([
    'line 99',
    'line 100',
  ]);
  const parts: string[] = [];
  for (let next: number | null = 0; next !== null;) {
    const part = await hunks(file['many.md'], next);
    parts.push(part.text);
    next = part.next;
  }
  expect(parts.length).toBeGreaterThan(1);
  expect(parts.join('')).toBe(`@@ -0,0 +1,50000 @@\n${numbered(50_000, '+line')}`);
  await expect(changes.patch(target)).rejects.toThrow('huge.csv is larger than 8.0 MB');
  const patch = await world.run(['changes', id, 'app', 'picture.png', '--scope', 'branch', '-p']);
  expect(patch.stdout).toMatch(/rename from moved.md[^]*GIT binary patch/);

  // It has had no turn, so it has no snapshot.
  expect(await list('session')).toMatchObject({ scope: 'branch', problem: expect.any(String) });
  const below = await sessions.create({ cwd: join(world.project, 'app') });
  const inside = await changes.list({ id: below.id, scope: 'uncommitted' });
  expect([brief(inside), inside.outside]).toEqual([['modified long.txt 1 1'], 7]);
  expect(contentsOf(join(world.project, '.git'))).toEqual(untouched);
  expect(existsSync(ran)).toBe(false);

  world.write('.git/config', '[core]\nrepositoryformatversion = 0\n');
  rmSync(program);
  const revert = ({ path, version }) => changes.revert({ ...target, path, version });
  chmodSync(join(world.project, 'edited.dos'), 0o600);
  const done = await revert(file['edited.dos']);
  expect(statSync(join(world.project, 'edited.dos')).mode & 0o777).toBe(0o600);
  expect(world.read('edited.dos')).toBe('edited.dos\r\n');
  await rewinds.apply({ id, undo: done.id });
  expect(world.read('edited.dos')).toBe('edited.dos\r\nmore\r\n');
  truncateSync(join(world.project, 'huge.csv'), LIMITS.snapshotFileBytes + 1);
  const huge = (await list()).files.find(({ path }) => path === 'huge.csv')!;
  await expect(revert(huge)).rejects.toThrow('could not be undone');
  world.write('gone.md/precious.log', 'ignored, so in no snapshot');
  await expect(revert(file['gone.md'])).rejects.toThrow('something else is now at gone.md');
  await changes.revert({ ...inside.files[0], id: below.id, scope: 'uncommitted' });
  expect(world.read('app/long.txt')).toBe(numbered(100));

  world.git(['switch', '--quiet', '--detach']);
  expect(brief(await list())).toContain('renamed app/moved.md 0 0');
  await expect(changes.push({ id })).rejects.toThrow('HEAD is detached');
});
