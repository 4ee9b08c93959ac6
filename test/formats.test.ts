import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openPrivately } from '../src/node/database.ts';
import { followSession } from './rig/sessions.ts';
import { testWorld } from './rig/start.ts';
import { describeState, loadStoredState, storedText } from './rig/stored-state.ts';

// The fixture is what the release of format 1 stored, with its transcript cut to the messages.
test('a state folder of format 1 opens whole, and its session goes on', async () => {
  const world = await testWorld();
  const fixture = (name: string) =>
    readFileSync(join(import.meta.dirname, 'fixtures/format-1', name), 'utf8').replaceAll(
      '/ROOT',
      world.root,
    );
  const folder = join(world.env.ROPEWALK_HOME, 'private');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of ['hub', 'host']) {
    const db = openPrivately(join(folder, `${name}.db`));
    db.exec(fixture(`${name}.sql`));
    db.close();
  }
  const transcript = fixture('transcript.jsonl');
  const id = JSON.parse(transcript.split('\n')[0]).sessionId;
  const projects = join(world.env.CLAUDE_CONFIG_DIR, 'projects');
  world.write(join(projects, world.project.replace(/\W/g, '-'), `${id}.jsonl`), transcript);
  await world.startHub();

  const { session: stored, items } = await world.json('show', id);
  expect(items).toEqual(JSON.parse(fixture('items.json')));
  const [section] = await world.api.sections.list();
  expect(section.name).toBe('Clients');
  expect(stored).toMatchObject({ pinned: true, sectionId: section.id, queued: 1 });
  expect(await world.json('config', 'get', 'idleTimeoutSeconds')).toBe(90);

  const session = await followSession(world, id);
  const to = session.ofKind('user')[1].id;
  await expect(world.api.rewinds.apply({ id, to })).rejects.toThrow('There is no snapshot');
  await world.api.rewinds.apply({ id, to, what: 'conversation' });
  await session.ask('Go on');
  expect(world.model.requests.at(-1).prompts).toEqual(
    expect.arrayContaining(['Où est le café?', 'Held for later', 'Go on']),
  );
  expect(world.model.requests.at(-1).prompts).not.toContain('Second');
});

const REVERTED_SESSION_ID = '6575b184-ba50-439a-806a-397db76f360f';
const REVERT = {
  id: '0c6f7a52-61f0-4c55-9d0e-3a1d5b7e8f90',
  at: Date.now(),
  summary: 'Reverted notes.txt',
  isUndo: false,
  conversation: false,
  filesChanged: 1,
};

/** The fixture has no rewind of files. This row is as format 3 stored one. */
function addFormat3Revert({ env, project }) {
  const [store, tree] = ['80ae444fc53fd3df', '7985d259e5a2877c99e8f3841a517d485ff6b0ff'];
  const files = { folder: project, store, paths: ['notes.txt'], tree };
  const entry = JSON.stringify({ rewind: REVERT, replaced: { conversation: null, files } });
  using db = openPrivately(join(env.ROPEWALK_HOME, 'private/host.db'));
  const insert = db.prepare('INSERT INTO rewinds VALUES (?, ?, ?, ?, ?, ?)');
  insert.run(REVERT.id, REVERTED_SESSION_ID, REVERT.at, store, tree, entry);
}

// Never make this fixture anew: a later format gets a migration, and a fixture of its own.
test('a state folder of format 3 says what its release said of it, and its session goes on', async () => {
  const world = await testWorld();
  loadStoredState(world);
  addFormat3Revert(world);
  await world.startHub();
  const state = await describeState(world);
  expect(state).toMatchObject(JSON.parse(storedText('answers.json', world.root)));

  const session = await followSession(world, state.sessions.find((each) => each.sectionId).id);
  // Format 3 did not record who changed a file, so each one is the user's choice.
  const to = session.ofKind('user')[0].id;
  const preview = await world.api.rewinds.preview({ id: session.id, to });
  expect(preview).toMatchObject({ filesProblem: null, files: [] });
  await world.api.rewinds.apply({ id: session.id, to, what: 'files', restorePaths: ['notes.txt'] });
  expect(readdirSync(world.project)).toEqual(['notes.txt']);

  rmSync(join(world.project, 'notes.txt'));
  const undo = { id: REVERTED_SESSION_ID, undo: REVERT.id };
  expect((await world.api.rewinds.preview(undo)).overlaps).toMatchObject([{ path: 'notes.txt' }]);
  await world.api.rewinds.apply({ ...undo, overlaps: 'restore' });
  expect(readdirSync(world.project)).toEqual(['notes.txt']);

  await session.ask('Go on');
  const { prompts } = await world.model.asked(({ prompt }) => prompt === 'Go on');
  expect(prompts).toEqual(expect.arrayContaining(['Où est le café?', 'Held for later']));
  expect(prompts).not.toContain('Regretted');
});

test('a host state of format 4 recovers its commit, and keeps its undos and its removed worktree', async () => {
  const world = await testWorld();
  loadStoredState(world, 4);
  await world.startHub();
  const sessions = await world.api.sessions.list({ all: true });
  const session = await followSession(world, sessions.find(({ cwd }) => cwd === world.project).id);
  const { id } = session;
  await session.sees('The commit was rolled back');
  expect(world.git(['status', '--short'])).toBe(' M notes.md\n');

  const [revert, rewind] = await world.api.rewinds.list({ id });
  for (const undone of [revert, rewind]) await world.api.rewinds.apply({ id, undo: undone.id });
  expect(['other.md', 'second.md'].map(world.read)).toEqual(['by the user\n', 'second\n']);
  await world.api.rewinds.apply({ id, to: session.ofKind('user')[0].id });
  expect(world.read('notes.md')).toBe('old\n');
  expect(statSync(join(world.project, 'private.txt')).mode & 0o777).toBe(0o600);

  const inWorktree = sessions.find((each) => each.id !== id);
  await (await followSession(world, inWorktree.id)).ask('Go on');
  expect(world.read(join(inWorktree.cwd, 'data/x.csv'))).toBe('kept\n');
});
