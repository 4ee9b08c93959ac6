import { existsSync, mkdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool } from './model/scripts.ts';
import { followSession, startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk, testWorld } from './rig/start.ts';

const userFile = (world, name, content) =>
  world.write(join(world.env.CLAUDE_CONFIG_DIR, name), content);

const lastRequest = (world) => world.model.requests.at(-1);

test('model, effort and mode apply mid-session, and stick through resume, fork and restart', async () => {
  const world = await borrowRopewalk();
  const session = await startSession(world, 'one');
  const { pid } = await session.settled();
  const chosen = { model: 'sonnet', effort: 'high', mode: 'acceptEdits' } as const;
  await world.api.sessions.update({ id: session.id, ...chosen });

  let written = 0;
  async function expectChosen(each) {
    const file_path = join(world.project, `file-${written++}`);
    world.model.script = callTool('Write', { file_path, content: 'x' });
    const after = await each.ask('write');
    expect(after).toMatchObject({
      ...chosen,
      state: 'done',
      actualModel: expect.stringMatching(/^claude-sonnet/),
    });
    expect(lastRequest(world)).toMatchObject({ model: after.actualModel, effort: 'high' });
    return after;
  }
  expect((await expectChosen(session)).pid).toBe(pid);
  await world.json('shutdown');
  await world.startHub();
  await expectChosen(session);
  await expectChosen(await followSession(world, (await world.json('fork', session.id)).id));

  world.model.script = () => 'Fine';
  for (const command of ['/model haiku', '/effort low', '/rename Mine']) await session.ask(command);
  expect(await world.json('end', session.id)).toMatchObject({
    model: 'haiku',
    effort: 'low',
    title: 'Mine',
  });
  await session.ask('after typed commands');
  expect(lastRequest(world)).toMatchObject({
    model: expect.stringContaining('haiku'),
    effort: 'low',
  });
});

test("the user's settings, CLAUDE.md, skills and MCP servers are used", async () => {
  const world = await startRopewalk();
  const settings = { model: 'sonnet', effortLevel: 'low', permissions: { defaultMode: 'plan' } };
  userFile(
    world,
    'settings.json',
    `\uFEFF${JSON.stringify(settings, null, 2).replaceAll('\n', '\r\n')}`,
  );
  userFile(world, 'CLAUDE.md', 'Always splice the mainbrace.');
  userFile(world, 'skills/knots/SKILL.md', '---\ndescription: Ties knots\n---\nTie a bowline.');
  const args = [
    join(import.meta.dirname, 'fixtures/lingering-server.mjs'),
    join(world.root, 'pid'),
  ];
  userFile(world, '.claude.json', { mcpServers: { mine: { command: process.execPath, args } } });

  const { commands, defaults } = await world.api.sessions.prepare({ cwd: world.project });
  expect(commands.map(({ name }) => name)).toContain('knots');
  expect(defaults).toEqual({ model: 'sonnet', effort: 'low', mode: 'plan' });
  expect(await world.json('ls')).toEqual([]);

  const session = await startSession(world, '/knots');
  expect(await session.settled()).toMatchObject(defaults);
  expect(lastRequest(world).raw).toMatch(/splice the mainbrace.*Tie a bowline/s);
  expect(session.texts('user')).toEqual(['/knots']);
  // Claude Code does not hold a turn back for a server that is still connecting.
  while (!lastRequest(world).raw.includes('mcp__mine__linger')) await session.ask('And now?');

  userFile(world, 'settings.json', {
    modelSettings: { 'claude-opus-5-6': { effortLevel: 'high' } },
  });
  expect((await (await startSession(world, 'per model')).settled()).effort).toBe('high');
  expect(lastRequest(world).effort).toBe('high');
});

test('a warm spare serves the next session, unless the folder changed since', async () => {
  const world = await borrowRopewalk();
  await world.api.sessions.prepare({ cwd: world.project });
  const warm = await startSession(world, 'warm', { model: 'haiku', effort: 'low' });
  await warm.settled();
  expect(lastRequest(world)).toMatchObject({
    model: expect.stringContaining('haiku'),
    effort: 'low',
  });
  expect(warm.view.items.map(({ kind }) => kind)).toEqual(['user', 'assistant', 'turn']);

  await world.api.sessions.prepare({ cwd: world.project });
  world.write('CLAUDE.md', 'Written after the warm-up.');
  await (await startSession(world, 'fresh')).settled();
  expect(lastRequest(world).raw).toContain('Written after the warm-up.');
});

test('an extra folder opens mid-session, and closes again', async () => {
  const world = await borrowRopewalk();
  const file_path = world.write('../elsewhere/note.txt', 'From elsewhere');
  world.model.script = callTool('Read', { file_path });
  const session = await startSession(world, 'outside');
  await session.answer({ type: 'deny' });
  await session.settled();
  await world.json('set', session.id, '--add-dir', '../elsewhere');
  expect((await session.ask('added')).state).toBe('done');
  await world.json('set', session.id, '--remove-dir', '../elsewhere');
  expect((await session.ask('removed')).state).toBe('needs-you');
});

test("Ropewalk's launches never set off the clean-up of old transcripts", async () => {
  const world = await startRopewalk();
  const old = userFile(world, 'projects/-old/11111111-1111-4111-8111-111111111111.jsonl', '{}\n');
  utimesSync(old, new Date('2020-01-01'), new Date('2020-01-01'));
  const session = await startSession(world, 'hello');
  await session.settled();
  // Claude Code leaves this mark once its clean-up has run.
  await expect
    .poll(() => existsSync(join(world.env.CLAUDE_CONFIG_DIR, '.last-cleanup')))
    .toBe(true);
  expect(existsSync(old)).toBe(true);
});

test('doctor names what is missing, and a message that cannot start is kept', async () => {
  const signedOut = await testWorld({ env: { ANTHROPIC_API_KEY: undefined } });
  const report = await signedOut.run(['doctor']);
  expect(report).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/not signed in.*auth login/s),
  });
  await signedOut.startHub();
  const refused = await startSession(signedOut, 'hello');
  expect((await refused.settled()).state).toBe('failed');
  expect(refused.texts('notice')).toEqual([expect.stringContaining('To sign in')]);

  const world = await testWorld();
  expect((await world.run(['doctor'])).code).toBe(0);
  const missing = join(world.root, 'no-such-folder');
  mkdirSync(missing);
  world.env.ROPEWALK_CLAUDE = join(missing, 'claude');
  await world.startHub();
  expect((await world.run(['doctor'])).stdout).toContain('which is not a program');
  const session = await startSession(world, 'kept');
  expect(await session.settled()).toMatchObject({ state: 'failed', queued: 1 });
  expect(session.texts('error')).toEqual([expect.stringContaining('ROPEWALK_CLAUDE')]);

  world.env.ROPEWALK_CLAUDE = 'bundled';
  await world.json('shutdown');
  await world.startHub();
  await session.ask('now');
  expect(session.texts('assistant')).toEqual(['Echo: kept', 'Echo: now']);
});
