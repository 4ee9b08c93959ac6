import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allowBash, runsCommands } from './rig/bash.ts';
import { listedAs } from './rig/history.ts';
import { followSession, startSession } from './rig/sessions.ts';
import { startRopewalk } from './rig/start.ts';
import { writeTranscript } from './rig/transcripts.ts';
import { createWorktreeSession } from './rig/worktrees.ts';

test('sessions, worktrees, projects and scheduled tasks follow a renamed directory', async () => {
  const world = await startRopewalk({ script: runsCommands });
  const { api } = world;
  allowBash(world);
  const [from, to, neighbor, elsewhere] = ['old', 'new näme', 'older', 'elsewhere'].map((name) =>
    join(world.root, name),
  );
  world.write(join(from, '.gitignore'), '*.local\n');
  world.write(join(from, '.claude/settings.json'), { env: { NEEDS: 'trust' } });
  world.write(join(neighbor, 'file'), '');
  world.commitAll(from);
  world.git(['worktree', 'add', '-b', 'mine', elsewhere], from);

  const session = await startSession(world, '$ echo first >turn.txt', { cwd: from, trust: true });
  await session.settled();
  const present = await createWorktreeSession(world, { cwd: from });
  const removed = await createWorktreeSession(world, { cwd: from });
  world.write(join(removed.cwd, 'notes.local'), 'notes');
  await removed.archive();
  const [trashed, unrelated] = await Promise.all(
    [from, neighbor].map((cwd) => api.sessions.create({ cwd })),
  );
  await api.sessions.remove({ id: trashed.id });
  const project = await api.projects.create({ name: 'Project', cwd: from });
  await api.schedules.create({ name: 'Task', prompt: 'Go', cwd: from });

  const relocate = (...flags: string[]) => world.run(['relocate', from, to, ...flags]);
  await expect(api.folders.relocate({ from, to: neighbor })).rejects.toThrow('still exists');
  renameSync(from, to);
  expect((await world.run(['send', session.id, 'x'])).stderr).toContain(`relocate ${from} NEW`);
  const file = { id: session.id, path: 'a', base64: '', replaces: null };
  await expect(api.files.save(file)).rejects.toThrow('does not exist');
  expect((await relocate()).stderr).toContain('needs your trust');
  expect((await relocate('--trust')).stdout).toContain('Pointed 4 sessions');
  expect(await api.folders.relocate({ from, to })).toEqual({ from, to, sessionIds: [] });

  await session.ask('$ pwd');
  expect(session.ofKind('tool').at(-1).tool.output).toBe(to);
  // The request before the tool call has the history, and tells the model its new directory.
  const { raw } = world.model.requests.findLast(
    ({ prompt, results }) => prompt === '$ pwd' && !results[0],
  );
  expect([raw.includes('echo first'), raw.includes(to)]).toEqual([true, true]);
  const [{ id: itemId }] = session.ofKind('user');
  await world.json('rewind', session.id, '--to', itemId, '--only', 'files', '--yes');
  expect(existsSync(join(to, 'turn.txt'))).toBe(false);

  const topLevel = await present.runShell('git rev-parse --show-toplevel');
  expect(topLevel).toBe(present.cwd.replace(from, to));
  expect(await removed.runShell('git status --short; cat notes.local')).toBe('notes');
  expect(world.git(['branch', '--show-current'], elsewhere)).toBe('mine\n');
  expect(world.git(['worktree', 'list'], to)).not.toContain('prunable');
  expect(await api.trash.restore({ trashedId: trashed.id })).toMatchObject({ cwd: to });
  expect(await api.sessions.get({ id: unrelated.id })).toMatchObject({ cwd: neighbor });
  expect(await api.projects.get({ project: project.id })).toMatchObject({ cwd: to });
  expect(await api.schedules.list({})).toMatchObject([{ cwd: to }]);
  expect(existsSync(from)).toBe(false);
});

test('a discovered session follows its moved worktree, also after a restart', async () => {
  const world = await startRopewalk();
  const { api } = world;
  const [from, to] = ['old', 'new'].map((name) => join(world.root, name));
  world.commitAll();
  world.git(['worktree', 'add', '-b', 'mine', from]);
  const { id } = writeTranscript(world, { cwd: from, turns: [['Hello', 'Hi']] });
  await listedAs(world, id, { cwd: from });
  renameSync(from, to);
  await api.folders.relocate({ from, to });

  await world.stopHub();
  await world.startHub();
  await listedAs(world, id, { cwd: to, project: world.project });
  expect(await (await followSession(world, id)).ask('Again')).toMatchObject({ state: 'done' });
  expect(await api.worktrees.get({ id })).toMatchObject({ path: to, branch: 'mine' });

  // Ropewalk knows the worktree now, and must not recreate it at a path that it was moved from.
  renameSync(to, from);
  await expect(api.messages.send({ id, text: 'x' })).rejects.toThrow('does not exist');
  await api.folders.relocate({ from: to, to: from });
  expect(await api.worktrees.get({ id })).toMatchObject({ path: from, removed: false });
});
