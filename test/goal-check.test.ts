import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { met } from './model/verdicts.ts';
import { pairPhone } from './rig/devices.ts';
import { startSession } from './rig/sessions.ts';
import { startRopewalk } from './rig/start.ts';

test("a goal's check can be changed while it runs, and a new goal never drops it silently", async () => {
  const world = await startRopewalk({ script: () => 'Finished.' });
  world.model.judge = () => met('It is finished');
  const { goals, sessions } = world.api;
  const session = await startSession(world, 'Hello');
  const { id } = await session.settled();
  await sessions.file({ ids: [id], remoteControl: true });
  const phone = await pairPhone(world);

  const check = 'touch started; tail -f /dev/null';
  const goal = await goals.set({ id, condition: 'it is finished', check });
  await expect.poll(() => existsSync(join(world.project, 'started'))).toBe(true);
  await expect(phone.messages.send({ id, text: '/goal other' })).rejects.toThrow('drop the check');
  await expect(phone.goals.set({ id, condition: 'other' })).rejects.toThrow('drop the check');
  await expect(phone.goals.setCheck({ id, check: null })).rejects.toThrow('paired as owner');
  await expect(goals.setCheck({ id, goalId: 'old', check: null })).rejects.toThrow('another goal');

  await world.json('goal', 'check', id, 'echo replaced');
  expect((await sessions.wait({ id })).session.goal).toMatchObject({ id: goal.id, status: 'met' });
  expect(await goals.rounds({ id })).toMatchObject([
    { check: { passed: true, output: expect.stringContaining('replaced') } },
  ]);

  await goals.set({ id, condition: 'it is checked', check: 'false', maxTurns: 1 });
  await sessions.wait({ id });
  await session.send('/goal it is unchecked');
  await session.sees('The new goal has no check. The last one had: false');
});
