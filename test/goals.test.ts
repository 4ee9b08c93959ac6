import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { transcriptFolderOf } from '../src/host/transcripts/locate.ts';
import { gate, inTurn } from './model/scripts.ts';
import { impossible, met, notMet } from './model/verdicts.ts';
import {
  expectSameAfterRestart,
  followSession,
  isRunning,
  pidIn,
  startSession,
} from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';
import { startRopewalk } from './rig/start.ts';

const bash = (command: string) => [{ tool: 'Bash', input: { command } }];

/** Makes one call in each round, with a command that `next` gives, and then stops. */
function eachRound(next: () => string) {
  let isCalling = false;
  return () => {
    isCalling = !isCalling;
    return isCalling ? bash(next()) : 'That is all for now.';
  };
}

function withNewWork() {
  let step = 0;
  return eachRound(() => `echo step ${++step}`);
}

/** Holds the model's next answer back. */
function holdAnswer(world) {
  const [asked, answer] = [gate(), gate()];
  world.model.script = async () => {
    asked.open();
    await answer.opened;
    return 'At last.';
  };
  return { asked: asked.opened, release: answer.open };
}

/** Sends a message, which must get one answer and no verdict. */
async function expectNoLoop(world, session) {
  let verdicts = 0;
  world.model.script = () => 'A plain answer.';
  world.model.judge = () => notMet(`Verdict ${++verdicts}`);
  const before = world.model.requests.length;
  const after = await session.ask('Something else');
  expect([world.model.requests.length - before, verdicts]).toEqual([1, 0]);
  return after;
}

test("/goal runs Claude Code's loop, and tells each verdict and how it ended", async () => {
  const world = await borrowRopewalk({ script: withNewWork() });
  const { goals } = world.api;
  const reasons = ['Two parts are missing', 'One part is missing'];
  world.model.judge = inTurn(...reasons.map(notMet), met('All parts are there'));
  const session = await startSession(world, '/goal every part\nis written');
  const { id } = session;
  const done = await session.settled();
  expect(done).toMatchObject({ state: 'done', queued: 0 });
  expect(done.goal).toMatchObject({
    condition: 'every part\nis written',
    status: 'met',
    reason: 'All parts are there',
    turns: 3,
    runningSince: null,
  });
  expect(done.goal.costUsd).toBeCloseTo(done.usage.costUsd, 2);
  expect(done.goal.workMs).toBeGreaterThan(0);
  expect((await goals.rounds({ id })).map(({ reason }) => reason)).toEqual([
    ...reasons,
    'All parts are there',
  ]);
  expect(session.texts('user')).toEqual(['/goal every part\nis written']);
  expect(session.ofKind('turn')).toHaveLength(1);

  const long = 'x'.repeat(4000);
  await expect(session.send(`/goal ${long}x`)).rejects.toThrow('at most 4000 characters');
  await expect(goals.set({ id, condition: 'Stop' })).rejects.toThrow('to mean no goal');
  world.model.judge = inTurn(notMet('Not [yet]: no'), impossible('There is no such file'));
  expect(await session.ask(`/goal ${long}`)).toMatchObject({
    state: 'failed',
    failure: 'The goal was judged impossible. There is no such file',
    goal: { status: 'impossible' },
  });
  expect(await goals.rounds({ id })).toMatchObject([
    { number: 1, verdict: 'not-met', reason: 'Not [yet]: no' },
    { number: 2, verdict: 'impossible', reason: 'There is no such file' },
  ]);

  // A message gets the next turn, and /goal and /goal clear wait for none.
  world.model.judge = () => notMet('Never');
  let held = holdAnswer(world);
  await session.send('/goal it never ends');
  await held.asked;
  await session.send('Mind the tests');
  const { release } = held;
  held = holdAnswer(world);
  release();
  await held.asked;
  expect(world.model.requests.at(-1).prompt).toContain('Mind the tests');
  await session.send('/goal');
  await session.sees('Goal: it never ends\nActive. Never\nTurns 1');
  await world.json('send', id, '/goal clear');
  expect((await world.api.sessions.get({ id })).goal.status).toBe('cleared');
  const asked = world.model.requests.length;
  held.release();
  await session.settled();
  expect(world.model.requests).toHaveLength(asked);
  await expectNoLoop(world, session);

  // A met goal grants nothing.
  world.model.script = eachRound(() => 'touch granted');
  world.model.judge = () => met('Anything may run');
  await session.ask('/goal every command is approved');
  await session.answer({ type: 'deny' });
  expect((await session.settled()).goal.status).toBe('met');
  expect((await session.ask('Again')).state).toBe('needs-you');
  await session.answer({ type: 'deny' });
  const { goal } = await session.settled();

  await expectSameAfterRestart(world, session);
  expect(await world.json('goal', id)).toMatchObject({ ...goal, rounds: [{ verdict: 'met' }] });
});

test('a goal with a check is met only when both agree, with the hub down too', async () => {
  const world = await startRopewalk();
  const { goals, sessions } = world.api;
  const check = 'cat answer; grep -q right answer';
  const answers = ['wrong-one', 'right', 'wrong-two', 'right'];
  const start = gate();
  world.model.script = async () => {
    await start.opened;
    world.write('answer', `${answers.shift()}\n`);
    return 'Written.';
  };
  const last = gate();
  const verdicts = inTurn(met('Yes'), notMet('No'), met('Yes again'), met('Truly'));
  world.model.judge = () => {
    if (answers.length === 0) last.open();
    return verdicts();
  };
  const goal = { condition: 'the answer is right', check };
  const wanted = { commandId: randomUUID(), cwd: world.project, text: 'Write the answer', goal };
  const created = await sessions.create(wanted);
  const { id } = created;
  expect(created).toMatchObject({ state: 'working', goal: { ...goal, status: 'active' } });
  expect((await sessions.create(wanted)).goal.id).toBe(created.goal.id);
  await world.killHub();
  start.open();
  await last.opened;
  await world.startHub();

  expect((await world.json('wait', id)).goal).toMatchObject({ status: 'met', reason: 'Truly' });
  expect(await goals.rounds({ id })).toMatchObject([
    { verdict: 'met', check: { passed: false, ending: 'Exit code 1', output: 'wrong-one' } },
    { verdict: 'not-met', check: { passed: true } },
    { verdict: 'met', check: { passed: false, output: 'wrong-two' } },
    { verdict: 'met', check: { passed: true } },
  ]);
  const [first, second] = world.model.requests;
  expect(first.prompts[0]).toBe('Write the answer');
  expect(first.raw).toContain(goal.condition);
  expect(second.raw).toContain('wrong-one');
  expect(second.raw).toContain('The check failed');

  // The state never flickers, a check has a time limit, and Stop ends it.
  const session = await followSession(world, id);
  expect(session.texts('user')).toEqual(['Write the answer']);
  const { hits } = await world.api.history.search({ query: 'answer', wait: true });
  expect(hits.filter(({ kind }) => kind === 'user')).toMatchObject([{ itemId: wanted.commandId }]);
  await world.api.hub.configure({ goalCheckSeconds: 0.2 });
  world.model.script = () => 'Nothing to do.';
  const slow = 'trap "exit 0" TERM; echo $$ > pid; sleep 600 & wait';
  await world.json('goal', 'set', id, 'it is quick', '--check', slow, '--max-turns', '2');
  const states = new Set();
  await session.until(({ session: { state, goal: now } }) => {
    if (now.check === slow && now.status === 'active') states.add(state);
    return now.cause === 'turns';
  });
  expect([...states]).toEqual(['working']);
  const [{ check: overTime }] = await goals.rounds({ id });
  expect(overTime).toMatchObject({ passed: false, ending: 'Still running after 0.2s' });
  await expect(goals.resume({ id })).rejects.toThrow('Raise that cap');
  await world.api.hub.configure({ goalCheckSeconds: 600 });
  world.write('pid', '');
  await world.json('goal', 'resume', id, '--max-turns', '9');
  const pid = await pidIn(world, 'pid');
  await session.until((view) => view.session.goal.checking);
  const stopped = await sessions.interrupt({ id });
  expect(stopped.goal).toMatchObject({ status: 'paused', cause: 'user', checking: false });
  expect([stopped.state === 'working', isRunning(pid)]).toEqual([false, false]);
  // The check exits with 0 when it is stopped, which is no pass.
  expect(stopped.outcome).toBe('stopped');
  expect((await world.run(['goal', id])).stdout).toMatch(
    /3\. Judged met.*\n +The check did not finish/,
  );
  await session.until(({ items }) => items.findLast(({ tool }) => tool).tool.status === 'failed');

  // Only an owner in person sets a check.
  const inside = { env: { ROPEWALK_SESSION: id } };
  for (const args of [
    ['new', '--goal', 'x', '--check', 'true'],
    ['goal', 'set', id, 'x'],
    ['send', id, '/goal clear'],
  ]) {
    expect((await world.run(args, inside)).stderr).toContain('Only a person');
  }
  await sessions.file({ ids: [id], remoteControl: true });
  const body = JSON.stringify({ code: (await world.api.devices.pair({})).code });
  const { token } = await (await fetch(`${world.url}/sign-in`, { method: 'POST', body })).json();
  const setRemotely = (input: object) =>
    fetch(`${world.url}/api/sessions/${id}/goal`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(input),
    });
  expect((await setRemotely({ condition: 'x', check: 'true' })).status).toBe(403);
  await goals.clear({ id });
  expect((await setRemotely({ condition: 'x' })).status).toBe(200);
  await session.settled();
  const typed = (await session.ask('/goal y --check "touch ran"')).goal;
  expect([typed.condition, typed.check]).toEqual(['y --check "touch ran"', undefined]);
  await expectSameAfterRestart(world, session);
});

test('caps, a lack of progress and errors pause a goal, which then does not loop', async () => {
  // Claude Code gives up its loop after this many idle rounds, by default nine.
  const world = await startRopewalk({ env: { CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: '2' } });
  const { goals } = world.api;
  const session = await startSession(world, undefined, { mode: 'acceptEdits' });
  const { id } = session;
  async function pursue(script, caps = {}) {
    world.model.script = script;
    await goals.set({ id, condition: 'it is finished', ...caps });
    return (await session.settled()).goal;
  }
  world.model.judge = () => notMet('Not yet');

  expect(await pursue(() => 'Hm.')).toMatchObject({ cause: 'no-progress', turns: 5 });
  expect(session.ofKind('turn')).toHaveLength(2);
  expect((await world.api.sessions.get({ id })).failure).toContain('is not met. No progress');
  expect(await expectNoLoop(world, session)).toMatchObject({
    state: 'done',
    outcome: 'done',
    goal: { status: 'paused', turns: 5 },
  });
  // The same call is progress only while it changes a file, as it does three times.
  let calls = 0;
  const repeating = eachRound(() => {
    world.write('count', `${Math.min(++calls, 3)}`);
    return 'ls';
  });
  expect(await pursue(repeating)).toMatchObject({ cause: 'no-progress', turns: 8 });
  expect(await pursue(withNewWork(), { maxTurns: 2 })).toMatchObject({ cause: 'turns', turns: 2 });

  // In the middle of a round that would never end.
  const agent = [{ tool: 'Agent', input: { description: 'Look', prompt: 'Look for ever' } }];
  const delegating = inTurn(agent, 'Delegated.', bash('ls'));
  const endless = ({ kind }) => (kind === 'subagent' ? bash('ls') : delegating());
  await pursue(endless, { maxCostUsd: 0.06 });
  await session.sees('The subagent "Look" stopped');
  await session.until(({ items }) => items.at(-1).turn?.outcome === 'interrupted');
  const costly = (await session.settled()).goal;
  expect(costly).toMatchObject({ status: 'paused', cause: 'cost' });
  // The stop that left the subagent running counts, if it came before the cap.
  expect(costly.turns).toBeLessThanOrEqual(1);
  expect(costly.costUsd).toBeLessThan(0.12);
  const slow = await pursue(() => new Promise(() => {}), { maxSeconds: 0.3 });
  expect(slow).toMatchObject({ cause: 'time', reason: 'It reached its cap of 0.3s.' });

  world.model.judge = () => 'no verdict at all';
  expect(await pursue(withNewWork())).toMatchObject({ cause: 'error', turns: 3 });
  const message = 'Your credit balance is too low';
  const unpaid = await pursue(() => ({ status: 400, type: 'invalid_request_error', message }));
  expect(unpaid).toMatchObject({ cause: 'error', reason: 'Credit balance is too low' });
  expect(session.view.session.state).toBe('failed');

  // Claude Code gives no verdict until background work has reported.
  world.model.judge = () => met('Paid and built');
  const build = { command: 'cat ready', run_in_background: true };
  const ready = join(world.project, 'ready');
  execFileSync('mkfifo', [ready]);
  world.model.script = inTurn([{ tool: 'Bash', input: build }], 'Waiting.');
  await goals.resume({ id });
  const waited = world.api.sessions.wait({ id });
  await session.until((view) => view.session.state === 'background');
  await writeFile(ready, 'Built');
  expect((await waited).session).toMatchObject({ goal: { status: 'met', turns: 2 } });
});

test('a goal is true after a crash, End, a fork, a rewind and /clear', async () => {
  const world = await borrowRopewalk();
  const { goals, sessions, rewinds } = world.api;
  const session = await startSession(world, 'Before the goal');
  const { id } = session;
  const goalNow = async () => (await sessions.get({ id })).goal;
  await session.settled();

  let held = holdAnswer(world);
  const opening = await session.send('/goal it ships');
  await held.asked;
  process.kill((await sessions.get({ id })).pid, 'SIGKILL');
  expect(await session.settled()).toMatchObject({
    state: 'failed',
    goal: { status: 'paused', cause: 'error', reason: expect.stringContaining('SIGKILL') },
  });

  held = holdAnswer(world);
  await goals.resume({ id });
  await held.asked;
  expect((await sessions.end({ id })).goal).toMatchObject({ status: 'paused', cause: 'user' });
  // Its transcript still holds the goal, and so does its copy.
  const fork = await followSession(world, (await sessions.fork({ id })).id);
  expect((await expectNoLoop(world, fork)).goal).toMatchObject({ status: 'paused' });
  expect((await sessions.fork({ id, before: opening })).goal).toBeNull();

  const other = await sessions.fork({ id });
  const folder = transcriptFolderOf(world.project, join(world.env.CLAUDE_CONFIG_DIR, 'projects'));
  const transcript = () => world.read(join(folder, `${other.claudeSessionId}.jsonl`));
  expect(transcript()).not.toContain('Goal cleared');
  await sessions.handOver({ id: other.id });
  expect(transcript()).toContain('Goal cleared: it ships');

  const later = await session.send('One more thing');
  await session.settled();
  world.model.judge = () => met('Shipped');
  await goals.resume({ id });
  expect((await session.settled()).goal).toMatchObject({ status: 'met', turns: 1 });
  const rewind = await rewinds.apply({ id, to: later, what: 'conversation' });
  expect(await goalNow()).toMatchObject({ status: 'paused', turns: 0 });
  expect(await goals.rounds({ id })).toEqual([]);
  await rewinds.apply({ id, undo: rewind.id });
  expect(await goalNow()).toMatchObject({ status: 'met', turns: 1 });
  await rewinds.apply({ id, to: opening, what: 'conversation' });
  expect((await expectNoLoop(world, session)).goal).toBeNull();

  held = holdAnswer(world);
  await session.send('/goal it ships again');
  await held.asked;
  await session.send('/clear');
  held.release();
  expect((await session.settled()).goal).toMatchObject({ status: 'cleared', turns: 1 });
  await expectNoLoop(world, session);

  held = holdAnswer(world);
  await session.send('/goal it outlives the host');
  await held.asked;
  process.kill((await world.api.hub.status()).hosts[0].pid, 'SIGKILL');
  const { session: recovered } = await session.until((view) => view.session.state === 'failed');
  expect(recovered.goal).toMatchObject({ status: 'paused', cause: 'error', runningSince: null });
  expect(recovered.goal.reason).toContain('Resume the goal');
  world.model.script = () => 'Resumed.';
  world.model.judge = () => met('It went on');
  await goals.resume({ id });
  expect(await session.settled()).toMatchObject({ state: 'done', goal: { status: 'met' } });
});

test("a goal heeds the user's Stop hook, and neither polling nor /clear gets round its limits", async () => {
  const world = await borrowRopewalk({ script: () => 'Fine.' });
  const command = 'if [ ! -e hooked ]; then touch hooked; echo "Lint first" >&2; exit 2; fi';
  const hooks = { Stop: [{ hooks: [{ type: 'command', command }] }] };
  world.write(join(world.env.CLAUDE_CONFIG_DIR, 'settings.json'), { hooks });
  const session = await startSession(world, 'Task', { goal: { condition: 'ok', check: 'true' } });
  const { id } = session;
  expect((await session.settled()).goal).toMatchObject({ status: 'met', turns: 2 });
  expect(world.model.requests.at(-1).raw).toContain('Lint first');

  let calls = 0;
  const poll = [{ tool: 'Bash', input: { command: 'sleep 0.5', run_in_background: true } }];
  world.model.script = () => (++calls % 2 ? poll : 'Waiting for it.');
  world.model.judge = () => notMet('No');
  await world.json('archive', id);
  await world.api.goals.set({ id, condition: 'green', maxTurns: 2 });
  await session.until((view) => view.session.goal.cause === 'turns');
  expect(await session.settled()).toMatchObject({ archived: false, goal: { turns: 2 } });
  const fromInside = await world.run(['send', id, '/clear'], { env: { ROPEWALK_SESSION: id } });
  expect(fromInside.stderr).toContain('Only a person');
});
