import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runsCommands } from './rig/bash.ts';
import { newInSandbox } from './rig/sandbox.ts';
import { followSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk } from './rig/start.ts';
import { gitBehind, startSite } from './rig/web-servers.ts';

const NEW = ['new', '--sandbox', '--mode', 'bypassPermissions'];

async function outputIn(world, id: string) {
  const session = await followSession(world, id);
  expect(await session.settled()).toMatchObject({ state: 'done' });
  return session.ofKind('tool').at(-1).tool.output.trim();
}

test("a folder's work outlives its sandbox, and comes home as a branch and a download", async () => {
  const world = await borrowRopewalk({ script: runsCommands });
  world.write('.gitignore', '.env\nout\nnode_modules\n');
  world.write('.env', 'a secret');
  world.commitAll();
  world.write('draft.txt', 'mine\n');
  const task = '$ git commit -q --allow-empty -m Inside; echo made | tee -a draft.txt > out; ls -A';
  const setup = ['--setup', 'mkdir node_modules && touch node_modules/package'];
  const { id } = await world.json(...NEW, ...setup, task);
  expect(await outputIn(world, id)).toBe('.git\n.gitignore\ndraft.txt\nnode_modules\nout');
  expect((await world.run(['ls'])).stdout).toContain('ropewalk, cloud');

  await world.api.sessions.end({ id });
  expect((await world.run(['sandbox', 'show', id])).stdout).toMatch(/^State +reclaimed/);
  expect(await world.json('sandbox', 'reopen', id)).toMatchObject({ state: 'running' });
  const { files } = await world.api.changes.list({ id, scope: 'session' });
  expect(files.map(({ path }) => path)).toEqual(['draft.txt']);

  const { branch } = await world.json('sandbox', 'branch', id);
  expect(world.git(['show', `${branch}:draft.txt`])).toBe('mine\nmade\n');
  expect(world.git(['log', '-1', '--format=%s', `${branch}~`])).toBe('Inside\n');
  expect(world.git(['status', '--short', '--branch'])).toBe('## main\n?? draft.txt\n');

  const { file } = await world.json('sandbox', 'download', id, '--output', world.root);
  expect(execFileSync('tar', ['xzOf', file, 'project/out']).toString()).toBe('made\n');
  const again = await world.run(['sandbox', 'download', id, '--output', file]);
  expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') });

  const allowed = await world.json('sandbox', 'allow', id, 'a.example', '--preset', 'github');
  expect(allowed).toMatchObject({ sites: ['a.example'], presets: ['github'] });
  const denied = await world.json('sandbox', 'deny', id, 'a.example');
  expect(denied).toMatchObject({ sites: [], presets: ['github'] });
});

test('an import that is killed between two refs is completed by the next host', async () => {
  const world = await startRopewalk({ script: runsCommands });
  world.commitAll();
  const task =
    '$ git switch -qc side; git commit -q --allow-empty -m Side; git switch -q -; touch new';
  const { id } = await world.json(...NEW, task);
  const session = await followSession(world, id);
  await session.settled();

  // git blocks on this reflog, with the first branch made and the second one locked.
  const gitDirectory = join(world.project, '.git');
  const fifo = join(gitDirectory, 'logs/refs/heads/x-side');
  execFileSync('mkfifo', [fifo]);
  const importing = world.run(['sandbox', 'branch', id, 'x']);
  await expect.poll(() => existsSync(join(gitDirectory, 'refs/heads/x'))).toBe(true);
  const [{ pid }] = (await world.api.hub.status()).hosts;
  const gitPid = Number(execFileSync('pgrep', ['-P', String(pid), '-x', 'git']));
  process.kill(pid, 'SIGSTOP');
  process.kill(gitPid, 'SIGKILL');
  rmSync(fifo);
  process.kill(pid, 'SIGKILL');
  await importing;

  await session.until(({ items }) =>
    items.some(({ text }) => text?.includes('was completed: x, x-side')),
  );
  expect(world.git(['log', '-1', '--format=%s', 'x-side'])).toBe('Side\n');
  const names = readdirSync(gitDirectory, { recursive: true }) as string[];
  expect(names.filter((name) => /tmp|\.lock$/.test(name))).toEqual([]);
  const { stdout } = await world.run(['sandbox', 'branch', id, 'x']);
  expect(stdout).toMatch(/branch main is already on the branch x .*\nIts branch side is on x-side/);
});

test('a sandbox starts from uploads, or from a private repository at a ref', async () => {
  const world = await startRopewalk({ script: runsCommands });
  world.write('data/é/a.csv', 'a,b\n');
  symlinkSync(world.write('private.txt', 'not uploaded'), join(world.project, 'data/link'));
  const uploaded = await world.json(...NEW, '--upload', 'data', '$ ls data; cat data/é/a.csv');
  expect(await outputIn(world, uploaded.id)).toBe('é\na,b');
  await world.api.sessions.remove({ id: uploaded.id });
  await world.api.trash.empty({});
  expect(readdirSync(join(world.env.ROPEWALK_HOME, 'attachments'))).toEqual([]);

  world.commitAll();
  const proposed = world.git(['commit-tree', '-p', 'HEAD', '-m', 'Proposed', 'HEAD^{tree}']).trim();
  world.git(['update-ref', 'refs/pull/1/head', proposed]);
  const { address } = await startSite(gitBehind('the-key', world.env.HOME, world.env));
  const url = `http://${address}/project`;
  const locked = await newInSandbox(world, undefined, {
    sandbox: { source: { kind: 'git', url } },
  });
  await expect(world.api.sandboxes.reopen({ id: locked.id })).rejects.toThrow(`key set ${address}`);

  await world.run(['sandbox', 'key', 'set', address], { input: 'the-key\r\n' });
  const source = ['--repo', url, '--ref', 'refs/pull/1/head'];
  const { id } = await world.json(...NEW, ...source, '$ touch new; git log --format=%s');
  expect(await outputIn(world, id)).toBe('Proposed\nStart');
  const { branch } = await world.json('sandbox', 'branch', id, 'review', '--cwd', '.');
  expect(world.git(['diff', '--name-only', proposed, branch])).toBe('new\n');
});

test('a notice names the credential files that were not copied', async () => {
  const world = await borrowRopewalk({ script: runsCommands });
  const directory = join(world.write('../plain/.env', 'KEY=1'), '..');
  world.write('../plain/notes.txt', 'Notes');
  const { id } = await world.json(...NEW, '--cwd', directory, '$ ls -A');
  expect(await outputIn(world, id)).toBe('notes.txt');
  expect((await world.run(['show', id])).stdout).toContain(
    '1 file that may hold credentials: .env',
  );
});
