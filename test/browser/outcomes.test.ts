import { expect, test } from 'vitest';
import { met } from '../model/verdicts.ts';
import { asking, usesTools } from '../rig/agent-tools.ts';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { followSession, pidIn } from '../rig/sessions.ts';
import { startRopewalk } from '../rig/start.ts';
import { dialog, expectState, runCommand } from './frame.ts';

test('timers, unfinished checks, failures and outcomes show as what they are', async () => {
  const world = await startRopewalk({ script: usesTools });
  const { schedules, sessions, goals } = world.api;
  const task = { name: 'Nightly', prompt: 'Review', cwd: world.project };
  const { id: schedule } = await schedules.create(task);
  const session = await followSession(world, (await schedules.run({ schedule })).id);
  const { id } = session;
  await session.settled();
  await sessions.markSeen({ id });
  const page = await openPage(world.signInUrl());
  const main = page.getByRole('main');
  await page.getByRole('link', { name: 'Scheduled' }).click();
  const runRow = main.getByRole('link', { name: /Run now/ });
  await runRow.getByText('Done').waitFor();
  await runRow.click();

  const wakeup = { delaySeconds: 600, reason: 'CI runs', prompt: 'Look again', noop: false };
  await session.ask(asking('ScheduleWakeup', wakeup));
  await main.getByText(/^Timer at .*: Look again$/).waitFor();
  await runCommand(page, 'End session');
  const warning = dialog(page, 'End this session?');
  await warning.getByText('It has 1 pending timer. Wakes at').waitFor();
  await warning.getByRole('button', { name: 'End session' }).click();
  await main.getByText('1 pending timer stopped').waitFor();

  world.model.judge = () => met('It looks finished');
  const check = 'echo $$ > pid; sleep 600';
  await goals.set({ id, condition: 'it is finished', check, maxTurns: 1 });
  await pidIn(world, 'pid');
  await sessions.interrupt({ id });
  const card = page.getByRole('region', { name: 'Goal' });
  await card.getByText('it is finished').click();
  await card.getByText('The check did not finish.').waitFor();
  expect(await card.getByText('Judged met').getAttribute('class')).not.toContain('text-ok');
  await goals.set({ id, condition: 'it is checked', check: 'false', maxTurns: 1 });
  await expectState(page, 'Failed');
  await page.getByRole('navigation', { name: 'Sessions' }).getByText('its cap of 1 turn').waitFor();

  world.write('.claude/settings.json', { permissions: { allow: ['Bash'] } });
  await expect(schedules.run({ schedule })).rejects.toThrow('needs your trust');
  await runCommand(page, 'inbox');
  await main.getByRole('region', { name: 'Could not start' }).getByText('trust').waitFor();
  await main.getByRole('region', { name: 'Failed' }).getByText('its cap of 1 turn').waitFor();
  expect(await main.getByText('Nothing needs you').count()).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);
});
