import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import {
  contentsOf,
  emptyPlace,
  newFolder,
  newRepository,
  paths,
  restoredPlace,
  seededPlace,
  sh,
  work,
  write,
} from '../../../../test/rig/workplace.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { Database } from '../../../node/database.ts';

const QUIET = { isLast: false };
const LAST = { isLast: true };
const stored = ({ id }) => contentsOf(join(paths.savedWork, id));

// Few names, so that a file, a folder and a link often take each other's place. Each is in bytes.
const odd = ['$(x) *', '--help', 'line\nbreak', '\xc3\xa9', 'e\xcc\x81', 'a\\"'];
const name = fc.constantFrom(...odd, ...(process.platform === 'linux' ? ['not utf-8 \xff'] : []));
const edits = fc.array(
  fc.record({
    names: fc.array(name, { minLength: 1, maxLength: 3 }),
    kind: fc.constantFrom('file', 'program', 'link', 'folder', 'gone'),
    content: fc.constantFrom('', 'a', 'b', '\ufeffx\r\ny', '\0'.repeat(300_000)),
  }),
  { maxLength: 8 },
);

function apply(folder: string, wanted) {
  const at = (names) => Buffer.from([folder, ...names].join('/'), 'latin1');
  const remove = (path) => fs.rmSync(path, { recursive: true, force: true });
  for (const { names, kind, content } of wanted) {
    for (let depth = 1; depth < names.length; depth++) {
      const parent = at(names.slice(0, depth));
      if (!fs.lstatSync(parent, { throwIfNoEntry: false })?.isDirectory()) remove(parent);
      fs.mkdirSync(parent, { recursive: true });
    }
    const path = at(names);
    remove(path);
    if (kind === 'link') fs.symlinkSync(at([]), path);
    else if (kind === 'folder') fs.mkdirSync(path, 0o750);
    else if (kind !== 'gone')
      fs.writeFileSync(path, content, { mode: kind === 'file' ? 0o600 : 0o755 });
  }
}

test('any folder comes back the same, through the copy and any run of saves', async () => {
  const property = fc.property(edits, fc.array(edits, { maxLength: 3 }), async (first, later) => {
    const home = newFolder();
    apply(home, first);
    const place = await seededPlace(home);
    expect(contentsOf(place.cwd)).toEqual(contentsOf(home));
    for (const each of [[], ...later]) {
      apply(place.cwd, each);
      await work.save(place, QUIET);
    }
    expect(contentsOf((await restoredPlace(place)).cwd)).toEqual(contentsOf(place.cwd));
  });
  await fc.assert(property, { numRuns: 15 });
});

test("git's state, outputs, an open database and Claude's plans are kept", async () => {
  const place = await seededPlace(newRepository({ 'a.txt': '', '.gitignore': 'out\n' }));
  const { state, claudeConfig } = place.layout;
  place.run(`git switch -qc next; git commit -q --allow-empty -m Second
    echo stashed > a.txt; git stash -q; echo staged > a.txt; git add a.txt; echo more >> a.txt
    mkdir out; echo result > out/result; mkfifo pipe; touch .git/index.lock
    mkdir locked; echo hidden > locked/file; chmod 0 locked/file locked`);
  write(claudeConfig, { 'plans/p.md': 'plan', 'projects/x': '', 'skills/x': '', 'plugins/x': '' });
  write(state, { 'private/snapshots/s': '', 'private/cache/x': '', 'private/host.lock': '' });
  const open = (folder) => new Database(join(folder, 'private/host.db'), ['CREATE TABLE t (n)']);
  const database = open(state);
  fs.rmSync(place.layout.temporary, { recursive: true });
  for (const number of [1, 2]) {
    database.run('INSERT INTO t VALUES (?)', number);
    expect(await work.save(place, QUIET)).toEqual({ leftOut: ['project/pipe'] });
  }
  database.close();

  const fresh = await restoredPlace(place);
  const look = `git stash show -p; git log --all --format='%H %D'; git diff; git diff --cached
    cat out/result; ls -ld locked | cut -c1-10; chmod 700 locked
    ls -l locked/file | cut -c1-10; chmod 600 locked/file; cat locked/file`;
  expect(fresh.run(look)).toBe(place.run(look));
  expect(fresh.run('git commit -qm Third; git log -1 --format=%an')).toBe('Zoë #1');
  expect(fs.readdirSync(fresh.layout.claudeConfig)).toEqual(['plans']);
  expect(sh(fresh.layout.state, 'ls private')).toBe('host.db\nsnapshots');
  expect(open(fresh.layout.state).all('SELECT n FROM t')).toEqual([{ n: 1 }, { n: 2 }]);
});

test('only an ignored cache that the set-up script made is left out', async () => {
  const home = newRepository({ '.gitignore': 'node_modules', '.worktreeinclude': 'brought' });
  const place = await seededPlace(write(home, { 'brought/node_modules/x': '' }));
  write(place.cwd, { 'node_modules/x': '', '.venv/x': '', 'vendored/node_modules/x': '' });
  await work.noteSetUp(place);
  write(place.cwd, { 'later/node_modules/x': '' });
  place.run('git add -f vendored');
  expect(await work.save(place, LAST)).toEqual({ leftOut: ['project/node_modules'] });
  expect((await restoredPlace(place)).run('find . -name x | sort').split('\n')).toEqual([
    './.venv/x',
    './brought/node_modules/x',
    './later/node_modules/x',
    './vendored/node_modules/x',
  ]);
});

test('a quiet save stores only what changed, and the last leaves one archive', async () => {
  const place = await seededPlace(newFolder({ large: randomBytes(1_000_000), small: 'a' }));
  await work.save(place, QUIET);
  const first = stored(place);
  await work.save(place, QUIET);
  expect(stored(place)).toEqual(first);
  write(place.cwd, { small: 'b' });
  await work.save(place, QUIET);
  expect(stored(place)['/000000002.changes']!.length).toBeLessThan(1000);
  await work.save(place, LAST);
  expect(Object.keys(stored(place))).toEqual(['/000000003.whole']);
  await work.discardWork(place.id);
  await expect(restoredPlace(place)).rejects.toThrow('saved work is missing');
});

test('what changes during a save is saved as it ended up', async () => {
  const home = newFolder({ a: randomBytes(3_000_000), b: 'early' });
  const place = await seededPlace(home, undefined, (real) => ({
    ...real,
    'work.save': (wish, stream) => {
      const original = stream.write.bind(stream);
      stream.write = (part) => {
        stream.write = original;
        place.run('echo short > a; mv b c');
        return original(part);
      };
      return real['work.save'](wish, stream);
    },
  }));
  await work.save(place, QUIET);
  expect((await restoredPlace(place)).run('ls; cat a c')).toBe('a\nc\nshort\nearly');
});

test('a save that fails, is too large or is cut off leaves the earlier one', async () => {
  let spoil = () => {};
  const place = await seededPlace(newFolder({ a: 'first' }), undefined, (real) => ({
    ...real,
    'work.save': (wish, stream) =>
      real['work.save'](wish, stream).then((outcome) => spoil() ?? outcome),
  }));
  const expectRefused = async (words: string) => {
    const before = stored(place);
    await expect(work.save(place, QUIET)).rejects.toThrow(words);
    expect(stored(place)).toEqual(before);
  };
  await work.save(place, QUIET);

  write(place.cwd, { a: 'second' });
  spoil = () => expect.fail('The disk is full');
  await expectRefused('The disk is full');
  spoil = () => {};
  await work.save(place, QUIET);
  expect((await restoredPlace(place)).run('cat a')).toBe('second');

  const { sandboxBytes } = LIMITS;
  onTestFinished(() => void Object.assign(LIMITS, { sandboxBytes }));
  Object.assign(LIMITS, { sandboxBytes: 100_000 });
  write(place.cwd, { a: randomBytes(3_000_000) });
  await expectRefused('larger than 100 kB');
  Object.assign(LIMITS, { sandboxBytes });

  spoil = () => place.channel.close();
  await expectRefused('connection to the sandbox was lost');

  const [archive] = Object.keys(stored(place));
  fs.truncateSync(join(paths.savedWork, place.id, archive!), 50);
  await expect(work.restore(emptyPlace(place))).rejects.toThrow('unexpected end of file');
});

test('a download comes in parts that only its own session can ask for', async () => {
  const home = newFolder({ large: randomBytes(1_500_000), '--help': '', 'é/line\nbreak': 'x' });
  const place = await seededPlace(home);
  const first = await work.download(place, {});
  write(place.cwd, { large: 'changed meanwhile' });
  const rest = { stamp: first.stamp, from: first.next! };
  const second = await work.download(place, rest);
  expect(second).toMatchObject({ fileName: 'project.tar.gz', next: null });
  const parts = [first, second].map(({ base64 }) => Buffer.from(base64, 'base64'));
  const target = newFolder({ archive: Buffer.concat(parts) });
  sh(target, 'tar xzf archive');
  expect(contentsOf(join(target, 'project'))).toEqual(contentsOf(home));

  await expect(work.download({ ...place, id: 'other' }, rest)).rejects.toThrow('expired');
  await work.discardWork(place.id);
  expect(fs.readdirSync(join(paths.cache, 'downloads'))).toEqual([]);
});
