import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gate } from './model/scripts.ts';
import { startSession } from './rig/sessions.ts';
import { canMount, smallDiskWorld } from './rig/small-disk.ts';

/** More than any temporary file that goes can make room for. */
const LONG = 'Said on a full disk.'.repeat(5000);

test.runIf(canMount)(
  'a full disk refuses new work by name, loses no turn, and can be started on',
  async () => {
    const full = gate();
    const { world, work, outside, fill, makeRoom } = await smallDiskWorld({
      script: ({ prompt }) =>
        prompt === 'Slow' ? full.opened.then(() => LONG) : `Echo: ${prompt}`,
    });
    const refusal = `The disk that holds ${world.env.ROPEWALK_HOME}`;
    writeFileSync(outside('work/notes.txt'), 'mine');
    await world.startHub();
    const { api } = world;
    const session = await startSession(world, 'First', { cwd: work });
    const { id } = session;
    await session.settled();
    await session.send('Slow');
    await session.send('Queued');
    await world.model.asked(({ prompt }) => prompt === 'Slow');
    const before = await api.hub.status();
    await api.schedules.create({ name: 'Task', prompt: 'Refused', cwd: work });
    const trigger = await api.schedules.issueToken({ schedule: 'Task' });

    // With no reserve left, what the turn leaves behind can only wait in memory.
    rmSync(outside('state/private/reserve'));
    fill();
    full.open();
    expect(await session.settled()).toMatchObject({
      state: 'failed',
      queued: 1,
      failure: expect.stringContaining(refusal),
    });
    expect(session.texts('assistant')).toEqual(['Echo: First', LONG]);
    // Claude Code has written as much of its answer as there was room for.
    const [folder] = readdirSync(outside('claude/projects'));
    const transcript = outside(`claude/projects/${folder}/${id}.jsonl`);
    await expect.poll(() => readFileSync(transcript, 'utf8').at(-1)).not.toBe('\n');

    const base64 = Buffer.alloc(300_000, 'x').toString('base64');
    for (const attempt of [
      () => session.send('Refused'),
      () => api.sessions.create({ cwd: work, text: 'Refused' }),
      () => api.messages.upload({ name: 'a.txt', mediaType: 'text/plain', base64 }),
      () => api.briefs.save({ name: 'Long', brief: { outcome: 'x'.repeat(19_000) } }),
    ]) {
      fill();
      await expect(attempt()).rejects.toMatchObject({
        code: 'INSUFFICIENT_STORAGE',
        message: expect.stringContaining(refusal),
      });
    }
    const headers = { authorization: `Bearer ${trigger.token}` };
    const body = 'x'.repeat(60_000);
    expect((await fetch(trigger.url, { method: 'POST', headers, body })).status).toBe(507);
    const file = { id, path: join(work, 'notes.txt') };
    const { version: replaces } = await api.files.open(file);
    await expect(api.files.save({ ...file, base64, replaces })).rejects.toThrow('disk is full');
    expect(readdirSync(outside('work'))).toEqual(['notes.txt']);
    expect(readFileSync(outside('work/notes.txt'), 'utf8')).toBe('mine');
    // A terminal is how the user makes room.
    const { terminalId } = (await api.terminals.open({ id })) as any;
    expect(await api.terminals.list({ id })).toHaveLength(1);
    await api.terminals.close({ id, terminalId });

    makeRoom();
    expect(await session.ask('Again')).toMatchObject({ state: 'done', queued: 0 });
    expect(await api.hub.status()).toEqual(before);
    // The first fork precedes the gap's repair, and the second is cut before the repair's line.
    const forks = [await api.sessions.fork({ id })];
    await api.sessions.end({ id });
    const search = async () => (await api.history.search({ query: 'Again', wait: true })).hits;
    await expect.poll(search).toHaveLength(4);
    await session.ask('Resumed');
    const all = ['First', 'Slow', 'Queued', 'Again', 'Resumed'];
    const asked = world.model.requests.map(({ prompt }) => prompt);
    expect(asked.filter((prompt) => all.includes(prompt))).toEqual(all);
    expect(world.model.requests.at(-1).prompts).toEqual(expect.arrayContaining(['First', 'Again']));
    forks.push(await api.sessions.fork({ id, before: session.ofKind('user').at(-2).id }));
    for (const [index, fork] of forks.entries()) {
      await api.messages.send({ id: fork.id, text: fork.id });
      const { prompts } = await world.model.asked(({ prompt }) => prompt === fork.id);
      expect([prompts[0], prompts.includes('Again')]).toEqual(['First', index === 0]);
      await api.sessions.wait({ id: fork.id });
    }

    // It starts from the reserve.
    await world.stopHub();
    rmSync(outside('state/private/cache'), { recursive: true });
    expect(readdirSync(outside('state/private'))).not.toContain('hub.lock-journal');
    fill();
    await world.startHub();
    const { items } = await world.json('show', id);
    const said = (all) => all.filter(({ kind }) => kind !== 'notice').map(({ text }) => text);
    expect(said(items)).toEqual(said(session.view.items));
    expect(await world.run(['send', id, 'Refused'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(refusal),
    });
    await expect(search()).rejects.toThrow(refusal);
    expect(await world.json('backup', world.root)).toMatchObject({ sessions: 3 });
    makeRoom();
    expect(await search()).toHaveLength(4);
  },
  120_000,
);
