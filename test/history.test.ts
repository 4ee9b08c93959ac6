import { appendFileSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool } from './model/scripts.ts';
import { listedAs } from './rig/history.ts';
import { followSession, startSession } from './rig/sessions.ts';
import { startRopewalk, testWorld } from './rig/start.ts';
import { writeTranscript } from './rig/transcripts.ts';

const ids = (sessions) => sessions.map((session) => session.id);
const projects = (world) => join(world.env.CLAUDE_CONFIG_DIR, 'projects');

test('transcripts are found with no import, followed live, and dropped when they go', async () => {
  const world = await testWorld();
  const cwd = join(world.root, 'Shop/.claude/worktrees/calm-hopper-481516');
  const old = writeTranscript(world, {
    cwd,
    turns: [
      ['/exit', 'Bye'],
      ['Mend the cart', 'Mended'],
    ],
  });
  const editor = writeTranscript(world, {
    entrypoint: 'claude-vscode',
    title: '<img onerror> é',
    at: 1e12,
  });
  writeFileSync(join(dirname(editor.path), 'empty.jsonl'), '');
  await world.startHub();
  expect(await world.json('ls', '--all')).toMatchObject([
    {
      id: old.id,
      title: 'Mend the cart',
      label: 'Shop · calm-hopper',
      origin: 'terminal',
      branch: 'main',
    },
    {
      id: editor.id,
      title: '<img onerror> é',
      origin: 'editor',
      state: 'idle',
      lastActivityAt: 1e12 + 1,
    },
  ]);

  const session = await followSession(world, editor.id);
  editor.at = Date.now();
  editor.prompt('Run it');
  const call = editor.call('Bash', { command: 'make' });
  await session.until((view) => view.items.at(-1).tool?.status === 'running');
  await listedAs(world, editor.id, { state: 'working', derived: true, live: true });
  await expect(session.send('me too')).rejects.toThrow('Fork it');
  const [first] = session.view.items;
  editor.result(call, 'built');
  editor.answer('Built');
  appendFileSync(editor.path, '{"type":"user","half');
  await session.sees('Built');
  expect(session.ofKind('tool')[0].tool).toMatchObject({ status: 'ok', output: 'built' });
  expect(session.view.items[0], 'appends arrive as changes, not as a snapshot').toBe(first);
  await listedAs(world, editor.id, { state: 'idle', derived: true, live: false, readOnly: null });

  await world.json('set', old.id, '--title', 'My name');
  old.title('Their name');
  const fresh = writeTranscript(world, { cwd: join(world.root, 'new project') });
  await listedAs(world, fresh.id, { label: 'new project' });
  rmSync(dirname(editor.path), { recursive: true });
  await expect.poll(async () => ids(await world.json('ls', '--all'))).toEqual([fresh.id, old.id]);
  expect(session.refusal.message).toContain('deleted');

  await world.json('shutdown');
  rmSync(fresh.path);
  await world.startHub();
  expect(await world.json('ls', '--all')).toMatchObject([{ id: old.id, title: 'My name' }]);
});

test('a found session continues here with its context, or in another folder as a fork', async () => {
  const world = await startRopewalk();
  world.write(join(world.env.CLAUDE_CONFIG_DIR, 'settings.json'), { model: 'haiku' });
  const found = writeTranscript(world, { turns: [['Remember hemp', 'I will']] });
  const stranded = writeTranscript(world, {
    cwd: join(world.root, 'gone'),
    turns: [['Remember jute', 'Yes']],
  });
  await listedAs(world, stranded.id, { label: 'gone' });

  const session = await followSession(world, found.id);
  expect(await session.ask('Which rope?')).toMatchObject({
    state: 'done',
    derived: false,
    model: 'haiku',
    mode: 'default',
  });
  expect(world.model.requests[0].prompts).toEqual(['Remember hemp', 'Which rope?']);
  expect(session.view.items.map(({ kind }) => kind).join()).toBe(
    'user,assistant,user,assistant,turn',
  );

  expect((await world.run(['send', stranded.id, 'x'])).stderr).toContain('gone does not exist');
  const fork = await followSession(world, (await world.json('fork', stranded.id, '--cwd', '.')).id);
  await fork.ask('And this?');
  expect(world.model.requests[1].prompts).toEqual(['Remember jute', 'And this?']);
  await fork.ask('/clear');
  await fork.ask('After');
  await world.json('search', 'After');
  expect(await world.json('ls', '--all')).toHaveLength(3);

  const { markdown, fileName } = await world.json('export', found.id);
  expect(fileName).toBe('Remember hemp.md');
  expect(markdown).toMatch(
    /^# Remember hemp\n.*## You\n\nRemember hemp\n\n## Claude\n\nI will\n\n## You/s,
  );
});

test("what ran here, or was pinned or filed, outlives Claude Code's clean-up and the index", async () => {
  const world = await startRopewalk({ script: callTool('Bash', { command: 'seq 1 30000' }) });
  const ran = await startSession(world, 'Count');
  await ran.settled();
  const [pinned, filed, unpinned, plain] = ['pinned', 'filed', 'unpinned', 'plain'].map((word) =>
    writeTranscript(world, { turns: [[`Say ${word}`, word]] }),
  );
  await listedAs(world, plain.id, {});
  await world.json('pin', pinned.id, unpinned.id);
  await world.json('unpin', unpinned.id);
  await world.json('section', 'add', 'Keep', filed.id);
  await world.json('shutdown');
  pinned.prompt('Written while Ropewalk was down');
  pinned.answer('Noted');

  rmSync(projects(world), { recursive: true });
  rmSync(join(world.env.ROPEWALK_HOME, 'private/cache'), { recursive: true });
  await world.startHub();
  expect(ids(await world.json('ls', '--all')).sort()).toEqual([ran.id, pinned.id, filed.id].sort());
  expect(await world.json('search', 'Written while')).toMatchObject([{ sessionId: pinned.id }]);
  expect((await world.json('output', ran.id, ran.ofKind('tool')[0].id)).text).toMatch(/\n30000\n$/);
  const kept = (await world.json('storage')).find(({ name }) => name === 'Kept transcripts');
  expect(kept.bytes).toBeGreaterThan(168_000);

  world.model.script = () => 'Still here';
  await ran.ask('Again');
  expect(world.model.requests.at(-1).prompts).toEqual(['Count', 'Again']);
  await (await followSession(world, filed.id)).ask('And you?');
  expect(world.model.requests.at(-1).prompts).toEqual(['Say filed', 'And you?']);
});

test('pins, sections and the archive stick, and a deletion can be undone', async () => {
  const world = await startRopewalk();
  const own = await startSession(world, 'Unrepeatable');
  await own.settled();
  const found = writeTranscript(world);
  await listedAs(world, found.id, {});
  await world.json('section', 'add', 'Later');
  const section = await world.json('section', 'add', '<b>Nöw', own.id, found.id);
  await world.json('section', 'move', '<b>nöw', '1');
  expect((await world.run(['section', 'rename', 'Later', '<B>Nöw'])).stderr).toContain('already');
  expect(await world.json('archive', own.id, found.id)).toMatchObject([
    { archived: true, pid: null },
    { archived: true },
  ]);
  expect(await world.json('ls')).toEqual([]);
  await own.ask('Back in use');

  await world.json('shutdown');
  await world.startHub();
  expect(await world.json('section')).toMatchObject([{ name: '<b>Nöw' }, { name: 'Later' }]);
  expect(await world.json('ls', '--all')).toMatchObject([
    { id: own.id, archived: false, sectionId: section.id },
    { id: found.id, archived: true, sectionId: section.id },
  ]);

  const doomed = await world.json('fork', own.id);
  const { items } = await world.json('show', doomed.id);
  await world.json('pin', doomed.id);
  for (const { id } of [doomed, found]) await world.json('rm', id);
  expect(existsSync(found.path)).toBe(false);
  expect(ids(await world.json('ls', '--all'))).toEqual([own.id]);
  expect(await world.json('search', 'Unrepeatable', '--limit', '9')).not.toContainEqual(
    expect.objectContaining({ sessionId: doomed.id }),
  );
  expect(ids(await world.json('trash'))).toEqual([found.id, doomed.id]);

  expect(await world.json('trash', 'restore', doomed.id.slice(0, 8))).toMatchObject({
    pinned: true,
  });
  expect((await world.json('show', doomed.id)).items).toEqual(items);
  await world.json('trash', 'empty');
  expect(readdirSync(join(world.env.ROPEWALK_HOME, 'private/trash'))).toEqual([]);
  await world.json('section', 'rm', '<b>Nöw');
  await listedAs(world, own.id, { sectionId: null });
});

test('any item of a long session can be jumped to, paged on from, and found', async () => {
  const world = await testWorld();
  const long = writeTranscript(world, { turns: [] });
  const all = [];
  for (let turn = 0; turn < 300; turn++) {
    const prompt = long.prompt(`Prompt ${turn}`);
    const call = long.call('Bash', { command: 'ls' });
    long.result(call, turn % 100 === 7 ? 'a Crème brûlée' : 'nothing');
    all.push(prompt, call, long.answer(`Answer ${turn}`));
  }
  await world.startHub();
  const { api } = world;
  const { id } = long;

  let stretch = await api.conversation.around({ id, itemId: all[400] });
  const seen = new Map(stretch.items.map((item) => [item.id, item]));
  expect(seen.has(all[400])).toBe(true);
  expect(seen.size).toBeLessThan(200);
  const before = await api.conversation.page({ id, before: stretch.before });
  expect(before.items.at(-1).id).toBe(all[all.indexOf(stretch.items[0].id) - 1]);
  while (stretch.after) {
    stretch = await api.conversation.later({ id, after: stretch.after });
    for (const item of stretch.items) seen.set(item.id, item);
  }
  expect([...seen.keys()]).toEqual(all.slice(-seen.size));
  expect([...seen.values()].filter(({ tool }) => tool && tool.status !== 'ok')).toEqual([]);

  const found = [];
  for await (const batch of await api.conversation.find({ id, query: 'EME BRUL' }))
    found.push(...batch);
  expect(found).toEqual([207, 107, 7].map((turn) => all[turn * 3 + 1]));
});

test('a history of many batches is listed whole, on a first run and from the cache', async () => {
  const world = await testWorld();
  const written = Array.from({ length: 1500 }, (_, index) =>
    writeTranscript(world, { at: 1e12 - index * 10 }),
  );
  for (const run of ['first', 'later']) {
    await world.startHub();
    expect(ids(await world.json('ls', '--all')), run).toEqual(ids(written));
    expect(await world.json('archive', ...ids(written))).toHaveLength(written.length);
    await world.json('shutdown');
  }
  expect((await world.json('logs')).lines.filter((line) => line.endsWith('started'))).toHaveLength(
    2,
  );
});
