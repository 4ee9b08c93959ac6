import { once } from 'node:events';
import { chmodSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkRun, linkProgram, nameAuthor, startGitHub } from './rig/github.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { testWorld } from './rig/start.ts';

test('a commit holds the chosen files as they were shown, and nothing else', async () => {
  const world = await borrowRopewalk();
  nameAuthor(world);
  const { changes, sessions } = world.api;
  world.git(['init', '--quiet', '--initial-branch', 'main']);
  const { id } = await sessions.create({ cwd: world.project });
  const shown = async (...paths: string[]) => {
    const { files } = await changes.list({ id, scope: 'uncommitted' });
    return files.filter(({ path }) => paths.includes(path));
  };
  const status = () => world.git(['status', '--porcelain']);
  const executable = (path: string, body: string) => {
    const file = world.write(path, `#!/bin/sh\n${body}\n`);
    chmodSync(file, 0o755);
    return file;
  };

  for (const name of ['a*', 'ab', '.env']) world.write(name, `${name}\n`);
  await changes.commit({ id, message: '# First', files: await shown('a*', '.env') });
  expect(world.git(['show', '--format=%s', '--name-only'])).toBe('# First\n\n.env\na*\n');

  world.git(['rm', '--quiet', '--cached', '.env']);
  world.git(['add', 'ab']);
  world.write('.gitignore', '.env\n');
  world.write('.env', 'a secret\n');
  const stale = await shown('.gitignore', '.env');
  world.write('.gitignore', '.env\nnot shown\n');
  await expect(changes.commit({ id, message: 'No', files: stale })).rejects.toThrow(
    '.gitignore has changed since it was shown. Nothing was committed',
  );

  const files = await shown('.gitignore', '.env');
  const before = status();
  executable('.git/hooks/pre-commit', 'echo The linter says no >&2; exit 1');
  await expect(changes.commit({ id, message: 'No', files })).rejects.toThrow('The linter says no');
  expect(status()).toBe(before);

  executable('.git/hooks/pre-commit', 'echo made > made; git add made');
  const signer = executable(
    join(world.root, 'signer'),
    "cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signed-by-the-user",
  );
  world.git(['config', 'gpg.program', signer]);
  world.git(['config', 'commit.gpgSign', 'true']);
  const state = await changes.commit({ id, message: 'Ignore it', files, newBranch: 'tidy' });
  expect(state).toMatchObject({ branch: 'tidy', subject: 'Ignore it', remote: null });
  expect(world.git(['show', '--format=', '--name-status'])).toBe(
    'D\t.env\nA\t.gitignore\nA\tmade\n',
  );
  expect(world.git(['cat-file', 'commit', 'HEAD'])).toContain('gpgsig signed-by-the-user');
  expect(status()).toBe('A  ab\n');

  world.write('.git/MERGE_HEAD', world.git(['rev-parse', 'main']));
  await expect(changes.commit({ id, message: 'No', files: await shown('ab') })).rejects.toThrow(
    'A merge is under way',
  );
  await expect(changes.push({ id })).rejects.toThrow('no remote');
});

test('a push never forces or waits for a password, and gh opens a pull request', async () => {
  const world = await testWorld();
  const bin = join(world.root, 'bin');
  linkProgram(bin, 'git');
  world.env.PATH = bin;
  await world.startHub();
  const { changes, sessions } = world.api;
  world.commitAll();
  const github = await startGitHub(world);
  const { id } = await sessions.create({ cwd: world.project });
  const commit = (message: string, ...more: string[]) =>
    world.git(['commit', '--quiet', '--allow-empty', '--message', message, ...more]);
  const onOrigin = () => world.git(['branch', '--format=%(refname:short) %(subject)'], github.bare);

  await changes.push({ id });
  world.git(['switch', '--quiet', '--create', 'fix/$(x)', '--track', 'origin/main']);
  commit('Fix it');
  expect(await changes.branch({ id })).toMatchObject({ isPublished: false, ahead: 1 });

  const wanted = { id, title: '--help', body: 'Because', draft: true };
  await expect(changes.openPullRequest(wanted)).rejects.toThrow("need GitHub's gh");
  linkProgram(bin, 'gh');
  await expect(changes.openPullRequest(wanted)).rejects.toThrow('Run `gh auth login`');
  await expect(changes.push({ id, branch: 'main' })).rejects.toThrow('Nothing was pushed');
  expect(onOrigin()).toBe('main Start\n');

  github.logIn();
  expect(await changes.pullRequest({ id })).toBeNull();
  expect(await changes.openPullRequest(wanted)).toMatchObject({ number: 1, state: 'draft' });
  expect(github.opened).toMatchObject([
    { title: '--help', body: 'Because', headRefName: 'fix/$(x)', baseRefName: 'main' },
  ]);
  expect(onOrigin()).toBe('fix/$(x) Fix it\nmain Start\n');
  expect(world.git(['rev-parse', '--abbrev-ref', '@{upstream}'])).toBe('origin/fix/$(x)\n');
  await expect(changes.openPullRequest(wanted)).rejects.toThrow('already has a pull request');

  github.checks = [
    checkRun('lint', 'SUCCESS'),
    checkRun('test', null),
    checkRun('build', 'TIMED_OUT'),
    { __typename: 'StatusContext', context: 'deploy', state: 'PENDING', targetUrl: 'javascript:1' },
  ];
  expect((await changes.pullRequest({ id }))?.checks).toMatchObject([
    { name: 'lint', state: 'passed', url: expect.stringContaining('/runs/lint') },
    { name: 'test', state: 'running' },
    { name: 'build', state: 'failed' },
    { name: 'deploy', state: 'running', url: null },
  ]);

  world.git(['switch', '--quiet', '--create', 'on-top', '--track', 'origin/fix/$(x)']);
  expect(await changes.pullRequest({ id })).toBeNull();
  world.git(['switch', '--quiet', '-']);

  commit('Fix it otherwise', '--amend');
  world.git(['config', 'remote.origin.push', '+refs/heads/*:refs/heads/*']);
  await expect(changes.push({ id })).rejects.toThrow('has commits that this branch lacks');
  expect(await changes.branch({ id })).toMatchObject({ ahead: 1, behind: 1 });
  expect(onOrigin()).toContain('Fix it\n');

  const locked = createServer((_, response) =>
    response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
  );
  await once(locked.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void locked.close());
  const { port } = locked.address() as { port: number };
  world.git(['remote', 'set-url', '--push', 'origin', `http://127.0.0.1:${port}/project.git`]);
  await expect(changes.push({ id })).rejects.toThrow('origin wants you to sign in');
});
