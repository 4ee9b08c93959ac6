import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runsCommands } from './rig/bash.ts';
import { newInSandbox, untilSandbox } from './rig/sandbox.ts';
import { followSession } from './rig/sessions.ts';
import { startRopewalk } from './rig/start.ts';

const boxes = (world) => readdirSync(join(world.env.ROPEWALK_HOME, 'sandboxes'));
const lastOutput = (session) => session.ofKind('tool').at(-1).tool.output.trim();

const script = (call) => {
  if (!call.prompt.startsWith('& ')) return runsCommands(call);
  const input = { command: call.prompt.slice(2), description: 'Watch', run_in_background: true };
  return call.results.length > 0 ? 'Started it' : [{ tool: 'Bash', input }];
};

test('an idle sandbox is reclaimed, and a fresh one takes up the conversation and the work', async () => {
  const world = await startRopewalk({ script });
  const { api } = world;
  world.write('notes.txt', 'first\n');
  world.write('index.html', 'A page');
  world.write('.gitignore', 'venv\n');
  world.commitAll();
  const sandbox = { setup: 'mkdir venv\r\necho ready > $HOME/set-up\r\n' };
  const { id } = await newInSandbox(world, '$ echo second >> notes.txt; cat ~/set-up', { sandbox });
  const session = await followSession(world, id);
  expect(await session.settled()).toMatchObject({ state: 'done', project: world.project });
  expect(lastOutput(session)).toBe('ready');
  expect(world.read('notes.txt')).toBe('first\n');

  const opened = await api.files.open({ id, path: 'notes.txt' });
  expect(opened.readOnly).toContain('view-only');
  const edit = { id, path: 'notes.txt', base64: '', replaces: opened.version };
  await expect(api.files.save(edit)).rejects.toThrow('view-only');

  const { cwd } = session.view.session;
  await expect(api.sessions.create({ cwd })).rejects.toThrow('is in a sandbox');

  // Once copied out, what Claude Code keeps inside can go, and the conversation stays whole.
  await expect
    .poll(async () => (await api.history.search({ query: '"Ran it"', wait: true })).hits)
    .not.toEqual([]);
  const command = 'rm -r ~/.claude/projects; echo scratch > $TMPDIR/scratch';
  const { itemId } = await api.messages.shell({ id, command });
  await session.until(({ items }) => items.find((i) => i.id === itemId)?.tool?.status === 'ok');
  const { servers } = await api.previews.list({ id });
  await api.previews.start({ id, name: servers[0].name });
  await api.sandboxes.configure({ idleSeconds: 0.05 });
  await untilSandbox(world, id, 'reclaimed');
  await api.sandboxes.configure({ idleSeconds: 0 });
  expect(boxes(world)).toEqual([]);
  await expect(api.files.list({ id, path: '.' })).rejects.toThrow('reclaimed');
  const found = await api.history.search({ query: 'second', wait: true });
  expect(found.hits.map((hit) => hit.sessionId)).toContain(id);
  const { rows } = await api.history.usage({ wait: true });
  expect(new Set(rows.map(({ project }) => project))).toEqual(new Set([world.project]));
  const storage = await api.machine.storage({});
  expect(storage.find(({ name }) => name === 'Cloud sessions')?.bytes).toBeGreaterThan(0);
  expect((await api.sandboxes.get({ id })).state).toBe('reclaimed');

  // The guest needs the transcript although no Claude Code has run in the fresh sandbox.
  const firstPrompt = { id, to: session.ofKind('user')[0].id };
  const expectFileRewind = async () =>
    expect(await api.rewinds.preview(firstPrompt)).toMatchObject({
      filesProblem: null,
      files: [{ path: 'notes.txt' }],
    });
  await expectFileRewind();

  await session.ask('$ cat notes.txt ~/set-up; ls $TMPDIR | grep -c scratch');
  expect(lastOutput(session)).toMatch(/^first\nsecond\nready\n0/);
  expect(session.texts('notice').join()).toMatch(/fresh sandbox.*Left out.*venv.*stopped: the dev/);
  const told = JSON.stringify(world.model.requests.at(-1));
  expect(told).toContain('echo second >> notes.txt');
  expect(told).toContain('Background work that stopped: the dev server');

  await api.rewinds.apply({ id, to: session.ofKind('user').at(-1).id, what: 'conversation' });
  await expectFileRewind();
  const { to } = firstPrompt;
  const { hash } = await api.rewinds.preview(firstPrompt);
  const rewind = await api.rewinds.apply({ id, to, hash });
  expect(rewind).toMatchObject({ conversation: true, filesChanged: 1 });
  await session.until(({ items }) => !items.some(({ kind }) => kind === 'user'));
  await api.rewinds.apply({ id, undo: rewind.id });
  await session.ask('$ tail -1 notes.txt');
  expect(lastOutput(session)).toBe('second');
  expect((await world.json('btw', id, 'Why?')).text).not.toBe('');

  await api.sessions.remove({ id });
  expect(boxes(world)).toEqual([]);
  await api.trash.empty({});
  for (const folder of ['saved-work', 'mirrored'])
    expect(existsSync(join(world.env.ROPEWALK_HOME, 'private', folder, id))).toBe(false);
});

test('background work keeps a sandbox, and a killed host loses none of its files', async () => {
  const world = await startRopewalk({ script });
  const { api } = world;
  world.write('notes.txt', 'first\n');
  const [kept, idle] = await Promise.all([
    newInSandbox(world, '& echo unsaved > late.txt; exec sleep 1000'),
    newInSandbox(world, undefined),
  ]);
  const { id } = kept;
  const session = await followSession(world, id);
  await session.until((view) => view.session.state === 'background');
  await expect.poll(() => api.files.open({ id, path: 'late.txt' })).toMatchObject({ bytes: 8 });
  await api.sandboxes.configure({ idleSeconds: 0.05 });
  await untilSandbox(world, idle.id, 'reclaimed');
  expect(boxes(world)).toEqual([id]);
  await api.sandboxes.configure({ idleSeconds: 0 });

  const [{ pid }] = (await api.hub.status()).hosts;
  process.kill(pid, 'SIGKILL');
  await session.until(
    ({ session: now }) => now.state === 'failed' && now.sandbox.state === 'reclaimed',
  );
  expect(boxes(world)).toEqual([]);
  await session.ask('$ cat late.txt');
  expect(session.ofKind('tool').findLast(({ text }) => text.includes('cat late')).tool.output).toBe(
    'unsaved',
  );
  expect(session.texts('notice').join()).toContain('Background work that stopped: Watch.');
});
