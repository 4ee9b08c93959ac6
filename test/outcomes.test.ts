// Green means that the work succeeded, and every figure for it agrees.
import { expect, test } from 'vitest';
import { inTurn } from './model/scripts.ts';
import { notMet } from './model/verdicts.ts';
import { asking, usesTools } from './rig/agent-tools.ts';
import { followSession, startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk } from './rig/start.ts';

test('failed runs and goals show with their reasons in the inbox, history and reports', async () => {
  const world = await startRopewalk({ script: usesTools });
  const { schedules, sessions, goals } = world.api;
  const runCli = async (...args: string[]) => (await world.run(args)).stdout;
  await world.api.hub.configure({ approvalTimeoutSeconds: 0.05 });
  const prompt = asking('Bash', { command: 'touch made' });
  const { id: schedule } = await schedules.create({ name: 'Nightly', prompt, cwd: world.project });
  const run = await followSession(world, (await schedules.run({ schedule })).id);
  await run.until(({ session }) => session.state === 'failed');
  const timedOut = 'An approval timed out, so the tool did not run: allow Bash? touch made';
  expect(await runCli('schedule', 'runs', 'Nightly')).toMatch(
    `failed  ${run.id.slice(0, 8)}  ${timedOut}`,
  );
  expect(await runCli('inbox')).toMatch(/^Failed \(1\)\n.*\nAn approval timed out/);

  // Reading a run changes its state, and not its outcome.
  await run.ask('Do without it');
  await sessions.markSeen({ id: run.id });
  expect(await sessions.get({ id: run.id })).toMatchObject({ state: 'idle', outcome: 'done' });
  expect(await runCli('schedule', 'runs', 'Nightly')).toMatch(/Run now +done/);

  // A child's goal reaches its cap.
  await world.api.hub.configure({ approvalTimeoutSeconds: 0 });
  world.model.judge = () => notMet('Not yet');
  const isBrief = ({ prompt }) => prompt === 'Go';
  const goalSet = Promise.withResolvers<void>();
  world.model.script = async (request) => {
    if (isBrief(request)) await goalSet.promise;
    return usesTools(request);
  };
  const parent = await startSession(
    world,
    asking('start_session', { title: 'Child', brief: 'Go' }),
  );
  await world.model.asked(isBrief);
  const [child] = (await world.api.families.get({ id: parent.id })).children;
  await goals.set({ id: child.id, condition: 'it is finished', maxTurns: 1 });
  goalSet.resolve();
  const { items } = await parent.until((view) => view.items.some(({ from }) => from));
  expect(items.find(({ from }) => from)).toMatchObject({
    from: { outcome: 'failed' },
    text: expect.stringContaining('The goal is not met. It reached its cap of 1 turn.'),
  });
  await goals.clear({ id: child.id });
  await sessions.markSeen({ id: child.id });
  await expect.poll(() => runCli('family', parent.id)).toMatch(`${child.id.slice(0, 8)}  stopped`);

  await sessions.end({ id: run.id });
  world.write('.claude/settings.json', { permissions: { allow: ['Bash'] } });
  await expect(schedules.run({ schedule })).rejects.toThrow('needs your trust');
  expect(await runCli('inbox')).toMatch(/^Could not start \(1\)\nScheduled task Nightly\n.*trust/);
  const insideSession = await world.run(['inbox'], { env: { ROPEWALK_SESSION: run.id } });
  expect(insideSession.stdout).toContain('Nothing needs you');
  await schedules.pause({ schedule });
  expect((await world.json('inbox')).failedTasks).toEqual([]);
});

test('a pending timer is background work with a time, also after a failed turn', async () => {
  const world = await borrowRopewalk({ script: usesTools });
  const wakeup = { delaySeconds: 600, reason: 'CI runs', prompt: 'Look again', noop: false };
  const startedAt = Date.now();
  const session = await startSession(world, asking('ScheduleWakeup', wakeup));
  const { id } = session;
  const { state, timers } = await session.settled();
  expect([state, timers]).toMatchObject(['background', [{ prompt: 'Look again' }]]);
  expect(timers[0].nextFireAt).toBeGreaterThanOrEqual(startedAt + 600_000);
  expect((await world.run(['wait', id])).stdout).toMatch(/Timer at .*\d:\d\d.*: Look again/);
  expect((await world.run(['end', id])).stderr).toContain('this stopped 1 pending timer');
  await session.sees('1 pending timer stopped');
  expect(await world.api.sessions.get({ id })).toMatchObject({ outcome: 'stopped' });

  // No Stop hook lists the timers of a turn that fails.
  const cron = [{ tool: 'CronCreate', input: { cron: '0 0 1 7 *', prompt: 'Summer' } }];
  const error = { status: 400, type: 'invalid_request_error', message: 'No such thing' };
  world.model.script = inTurn(cron, error);
  if ((await session.ask('Set a cron job')).pending[0]) await session.answer();
  await session.until((view) => view.session.state === 'failed' && view.session.timers);
  world.model.script = () => 'Fine';
  expect(await session.ask('Go on')).toMatchObject({
    state: 'background',
    timers: [{ prompt: 'Summer', recurring: true }],
  });
  expect((await world.api.sessions.interrupt({ id })).timers).toBeUndefined();
});

test('a session and the usage page count every model call, also after a rebuild', async () => {
  const world = await startRopewalk({ script: usesTools });
  const { sessions, history } = world.api;
  const agent = { description: 'Think', prompt: 'think', run_in_background: false };
  const session = await startSession(world, asking('Agent', agent));
  const { id } = session;
  const getPageTotals = async () => {
    const { rows } = await history.usage({ wait: true });
    const sum = (getValue) => rows.reduce((total, row) => total + getValue(row), 0);
    return {
      tokens: sum((row) => row.inputTokens + row.outputTokens),
      costUsd: expect.closeTo(
        sum((row) => row.costUsd),
        6,
      ),
    };
  };
  async function expectTotalsToAgree(...ids: string[]) {
    const usages = await Promise.all(ids.map(async (id) => (await sessions.get({ id })).usage));
    const tokens = usages.reduce((total, usage) => total + usage.tokens, 0);
    const costUsd = usages.reduce((total, usage) => total + usage.costUsd, 0);
    expect(tokens).toBe(world.model.replyCount * 1280);
    expect({ tokens, costUsd }).toEqual(await getPageTotals());
  }
  await session.until((view) => view.session.title.startsWith('About'));
  await session.settled();
  await session.ask('/compact');
  await session.ask('/goal it is counted');
  await expectTotalsToAgree(id);

  await sessions.end({ id });
  const fork = await followSession(world, (await sessions.fork({ id })).id);
  await fork.ask('/compact');
  await session.ask('After a resume');
  await session.ask('/clear');
  await session.ask('After clearing');
  await expectTotalsToAgree(id, fork.id);
  await history.rebuildIndex({});
  await expectTotalsToAgree(id, fork.id);

  await sessions.remove({ id });
  await world.api.trash.empty({});
  await history.rebuildIndex({});
  expect((await getPageTotals()).tokens).toBe(world.model.replyCount * 1280);
});
