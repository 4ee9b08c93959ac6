import { execFileSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { chmodSync, lstatSync, readdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../src/contract/limits.ts';
import { inSteps } from './browser/transcript-rig.ts';
import { startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';

const base64 = (text: string) => Buffer.from(text).toString('base64');

test("files are read and saved within the session's folders alone", async () => {
  const world = await borrowRopewalk();
  const { files } = world.api;
  const inProject = (name: string) => join(world.project, name);
  const { id } = await world.api.sessions.create({ cwd: world.project });
  const open = (path: string, known?: string) => files.open({ id, path, known });
  const save = (path: string, text: string, replaces: string | null) =>
    files.save({ id, path, base64: base64(text), replaces });

  chmodSync(world.write('bin/$(run) --é.sh', 'one'), 0o751);
  symlinkSync('bin/$(run) --é.sh', inProject('link'));
  const { version } = await open('link');
  expect((await open('link', version)).base64).toBeUndefined();
  const saves = await Promise.allSettled(['a', 'b'].map((text) => save('link', text, version)));
  expect(saves.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  // A repeat of the one that won is no conflict.
  await save('link', world.read('link'), version);
  await expect(save('link', 'late', version)).rejects.toMatchObject({ code: 'CONFLICT' });
  expect(lstatSync(inProject('link')).isSymbolicLink()).toBe(true);
  expect(statSync(inProject('link')).mode & 0o777).toBe(0o751);
  expect(readdirSync(inProject('bin'))).toEqual(['$(run) --é.sh']);

  const elsewhere = world.write(`${world.project}-next-door/notes.txt`, 'private');
  symlinkSync(elsewhere, inProject('way-out'));
  symlinkSync(`${elsewhere}.new`, inProject('dangling'));
  symlinkSync('loop', inProject('loop'));
  symlinkSync('bin', inProject('tools'));
  execFileSync('mkfifo', [inProject('pipe')]);
  for (const path of [elsewhere, 'way-out', '../project-next-door/notes.txt', 'dangling']) {
    await expect(open(path)).rejects.toThrow("outside this session's folders");
    await expect(files.read({ id, path })).rejects.toThrow('outside');
    await expect(save(path, 'x', null)).rejects.toThrow('outside');
  }
  await expect(files.list({ id, path: '..' })).rejects.toThrow('outside');
  await expect(open('loop')).rejects.toThrow('in a circle');
  await expect(open('pipe')).rejects.toThrow('a pipe, socket or device');
  await expect(save('pipe', 'x', null)).rejects.toThrow('a pipe, socket or device');
  await expect(open('missing')).rejects.toMatchObject({ code: 'NOT_FOUND' });
  const { entries } = await files.list({ id, path: '.' });
  expect(entries?.folders.sort()).toEqual(['bin', 'tools']);

  const large = randomBytes(LIMITS.editBytes + 1);
  world.write('large.bin', large);
  expect(await open('large.bin')).not.toHaveProperty('base64');
  const parts: Buffer[] = [];
  for (let from: number | null = 0; from !== null;) {
    const part = await files.read({ id, path: 'large.bin', from });
    parts.push(Buffer.from(part.base64, 'base64'));
    from = part.next;
  }
  expect(Buffer.concat(parts).equals(large)).toBe(true);

  const above = await world.api.sessions.create({ cwd: world.root });
  symlinkSync(join(world.env.ROPEWALK_HOME, 'private'), inProject('state'));
  for (const path of ['state/private', 'home/project/state']) {
    const token = { id: above.id, path: `${path}/token` };
    await expect(files.list({ id: above.id, path })).rejects.toThrow('private state');
    await expect(files.open(token)).rejects.toThrow('private state');
    await expect(files.save({ ...token, base64: '', replaces: null })).rejects.toThrow('private');
  }
  const found = await world.api.folders.findFiles({ cwd: world.root, query: 'private/token' });
  expect(found).not.toContain('state/private/token');
});

test('outputs are what tools, subagents and commands made or used, also after a restart', async () => {
  const world = await borrowRopewalk();
  const { project, env } = world;
  const allowed = world.write(join(env.HOME, 'allowed.txt'), 'may be read');
  const denied = world.write(join(env.HOME, 'denied.txt'), 'may not');
  world.write('untouched.txt', '');
  const write = (name: string) => [
    { tool: 'Write', input: { file_path: join(project, name), content: 'text' } },
  ];
  const task = { description: 'Help', prompt: 'Write it', run_in_background: false };
  const main = inSteps(
    [{ tool: 'Read', input: { file_path: allowed } }],
    [{ tool: 'Read', input: { file_path: denied } }],
    write('draft.md'),
    [{ tool: 'Agent', input: task }],
    [{ tool: 'Bash', input: { command: 'touch by-bash.txt' } }],
    'Finished',
  );
  const helper = inSteps(write('ignored/by-agent.txt'), 'Written');
  world.write('.gitignore', 'ignored/\n');
  world.commitAll();
  world.model.script = (request) => (request.kind === 'subagent' ? helper : main)(request);

  const session = await startSession(world, undefined, { mode: 'acceptEdits' });
  const { id } = session;
  const attachmentId = randomUUID();
  const brief = { attachmentId, name: 'brief.txt', mediaType: 'text/plain', base64: base64('hi') };
  await world.api.messages.upload(brief);
  await world.api.messages.send({ id, text: 'Go', attachmentIds: [attachmentId] });
  await session.answer();
  await session.answer({ type: 'deny', reason: 'No' });
  await session.sees('Finished');
  await session.settled();
  rmSync(join(project, 'draft.md'));

  async function expectOutputs() {
    const { files, gap } = await world.api.files.outputs({ id });
    expect(gap).toBeNull();
    expect(files.map(({ path, role, bytes }) => `${basename(path)} ${role} ${bytes}`)).toEqual([
      'by-bash.txt made 0',
      'by-agent.txt made 4',
      'draft.md made null',
      'brief.txt attached 2',
      'allowed.txt read 11',
    ]);
    const open = (path: string) => world.api.files.open({ id, path });
    expect((await open(files.find(({ role }) => role === 'attached')!.path)).base64).toBe('aGk=');
    const { readOnly, version } = await open(allowed);
    expect(readOnly).toContain('outside');
    const change = { id, path: allowed, base64: '', replaces: version };
    await expect(world.api.files.save(change)).rejects.toThrow('outside');
    await expect(open(denied)).rejects.toThrow('outside');
  }
  await expectOutputs();

  // The calls are now in an earlier transcript, which only the disk tells of.
  await session.ask('/clear');
  await world.json('shutdown');
  await world.startHub();
  await expectOutputs();
});
