import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { gate } from './model/scripts.ts';
import { LAPTOP, startDialIn } from './rig/dial-in.ts';
import { followSession, startSession } from './rig/sessions.ts';

test('work for a laptop that sleeps waits in the hub, and runs once and in order', async () => {
  const inFlight = gate();
  const { hub, laptop, network, offer, sleep, wake, until } = await startDialIn({
    script({ prompt }) {
      if (prompt === 'In flight') inFlight.open();
      return `Echo: ${prompt}`;
    },
  });
  const there = { host: LAPTOP, cwd: laptop.project };
  const row = async (id: string) =>
    (await hub.api.sessions.list({})).find((each) => each.id === id);
  const queue = (id: string) => hub.api.messages.queue({ id });

  // A warm spare serves the session, under the id that was asked for.
  await hub.api.sessions.prepare(there);
  const sessionId = randomUUID();
  const old = await startSession(hub, 'Awake', { ...there, sessionId });
  expect(await old.settled()).toMatchObject({ id: sessionId, state: 'done' });
  const moving = join(laptop.project, 'moving');
  mkdirSync(moving);
  const task = { name: 'Chore', prompt: 'Scheduled', ...there };
  const chore = await hub.api.schedules.create(task);

  // The laptop gets a message, and its answer is lost with the link.
  network.isAnswerLost = true;
  const sending = old.send('In flight');
  await inFlight.opened;
  await sleep();
  const inDoubt = { id: old.id, messageId: await sending };
  await expect(hub.api.messages.cancel(inDoubt)).rejects.toThrow('may be running it');

  const [typo, dropped] = [await old.send('Secnod'), await old.send('Never mind')];
  await hub.api.messages.edit({ id: old.id, messageId: typo, text: 'Second' });
  await hub.api.messages.cancel({ id: old.id, messageId: dropped });
  await expect(hub.api.sessions.interrupt({ id: old.id })).rejects.toThrow('cannot be reached');
  await expect(old.send(' ')).rejects.toThrow('The message is empty');

  const file = hub.write('é $(x).txt', 'Carried along');
  const start = ['--host', LAPTOP, '--cwd', laptop.project];
  const planned = await hub.json('new', 'With a file', '--attach', file, ...start);
  expect(planned).toMatchObject({ state: 'unreachable', waiting: { count: 1, isAll: true } });
  await hub.api.messages.send({ id: planned.id, text: 'And more' });
  const commandId = randomUUID();
  const doomed = await hub.api.sessions.create({ ...there, cwd: moving, text: 'Kept', commandId });
  const repeat = await hub.api.sessions.create({ ...there, cwd: moving, text: 'Kept', commandId });
  expect(repeat).toMatchObject({ id: doomed.id, waiting: { count: 1 } });
  const unwanted = await hub.api.sessions.create({ ...there, text: 'Unwanted' });
  await hub.api.sessions.remove({ id: unwanted.id });

  await hub.killHub();
  // As if the task's time had come twice.
  const db = new DatabaseSync(join(hub.env.ROPEWALK_HOME, 'private/hub.db'));
  const addRun = db.prepare(
    "INSERT INTO schedule_runs (id, schedule_id, at, cause, status) VALUES (?, ?, ?, 'time', 'waiting')",
  );
  for (const id of [randomUUID(), randomUUID()]) addRun.run(id, chore.id, Date.now());
  db.close();
  await hub.startHub();
  await until('unreachable');
  expect(await row(unwanted.id)).toBeUndefined();
  expect(await row(old.id)).toMatchObject({ state: 'unreachable', waiting: { count: 2 } });
  expect(await queue(planned.id)).toMatchObject([
    { status: 'waiting', text: 'With a file', attachments: [{ name: 'é $(x).txt' }] },
    { status: 'waiting', text: 'And more' },
  ]);
  expect((await hub.run(['show', old.id])).stdout).toMatch(/> Second[^]*2 waiting for laptop/);
  const runs = () => hub.api.schedules.runs({ schedule: 'Chore' });
  const skipped = { status: 'skipped', reason: 'An earlier run was still waiting for laptop.' };
  await expect.poll(runs).toMatchObject([skipped, { status: 'waiting' }]);
  const fresh = await followSession(hub, planned.id);
  expect(fresh.view.items).toEqual([]);

  renameSync(moving, `${moving}-away`);
  const edited = { id: planned.id, messageId: (await queue(planned.id))[1].id };
  await hub.api.messages.setEditing({ ...edited, isEditing: true });
  await wake();
  await fresh.sees('Echo:');
  expect(await queue(planned.id)).toMatchObject([{ status: 'waiting', isEditing: true }]);
  await hub.api.messages.setEditing({ ...edited, isEditing: false });
  await Promise.all([old.sees('Echo: Second'), fresh.sees('Echo: And more')]);
  expect(old.texts('user')).toEqual(['Awake', 'In flight', 'Second']);
  expect(fresh.texts('user')).toEqual(['With a file', 'And more']);
  const attachmentId = fresh.ofKind('user')[0].attachments![0].id;
  const carried = await laptop.api.conversation.attachment({ id: planned.id, attachmentId });
  expect(atob(carried.base64)).toBe('Carried along');
  expect((await old.settled()).waiting).toBeUndefined();
  await expect
    .poll(runs)
    .toMatchObject([skipped, { status: 'started', session: { host: LAPTOP } }]);

  // What the laptop refuses is kept, with the reason, and can be tried again.
  const { session: failed } = await hub.api.sessions.wait({ id: doomed.id });
  expect(failed).toMatchObject({ state: 'failed', failure: expect.stringContaining('not exist') });
  const [refused] = await queue(doomed.id);
  expect(refused).toMatchObject({ status: 'refused', text: 'Kept', problem: failed.failure });
  const behind = hub.api.messages.send({ id: doomed.id, text: 'Behind' });
  await expect(behind).rejects.toThrow('An earlier message is in the way');
  renameSync(`${moving}-away`, moving);
  await hub.api.messages.sendNow({ id: doomed.id, messageId: refused.id });
  const revived = await followSession(hub, doomed.id);
  await revived.sees('Echo: Kept');
  expect(revived.texts('user')).toEqual(['Kept']);

  // So is a message for a folder that has come to need trust, of which the user is told.
  await revived.settled();
  await sleep();
  await revived.send('Untrusted');
  laptop.write(join(moving, '.mcp.json'), { mcpServers: { x: { command: 'true' } } });
  await wake();
  expect((await hub.api.sessions.wait({ id: doomed.id })).session.waiting?.problem).toContain(
    'needs your trust',
  );
  expect(JSON.stringify(await hub.api.notifications.list({}))).toContain(
    'laptop refused a message',
  );
  const [untrusted] = await queue(doomed.id);
  await hub.api.messages.cancel({ id: doomed.id, messageId: untrusted.id });

  // A message outlives its session's folder being disconnected, and its host being removed.
  await sleep();
  const tooLate = await old.send('Too late');
  await old.send('Later still');
  const goal = { condition: 'It is tidy' };
  const withGoal = await hub.api.sessions.create({ ...there, goal });
  await offer([]);
  await wake();
  await expect.poll(() => row(old.id)).toMatchObject({ state: 'failed', waiting: { isAll: true } });
  await hub.api.hosts.remove({ name: LAPTOP });
  expect((await queue(old.id))[0]).toMatchObject({ status: 'refused', text: 'Too late' });
  // Nor does the one behind it wait for whichever machine gets that name next.
  await hub.api.messages.cancel({ id: old.id, messageId: tooLate });
  expect(await queue(old.id)).toMatchObject([{ text: 'Later still', status: 'refused' }]);
  expect(await queue(withGoal.id)).toMatchObject([{ status: 'refused', text: 'Goal: It is tidy' }]);
  await hub.api.sessions.remove({ id: withGoal.id });
  expect((await hub.api.sessions.list({})).map(({ id }) => id)).toEqual([old.id]);
}, 120_000);
