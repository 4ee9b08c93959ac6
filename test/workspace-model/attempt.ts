// Runs one operation under a random fault, and checks what must hold for any outcome.
import assert from 'node:assert/strict';
import { mkdirSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { assertNoCommitLost, assertNoLeftovers } from './checks.ts';
import type { Fault } from './fault-injection.ts';
import type { Model, ModelSession } from './model.ts';
import { readState, tryGit, writeFile } from './repository.ts';

interface AttemptOptions {
  /** The hooks that the operation can run, and `filter`. */
  triggers?: string[];
  /** The most side effects that it has once its intent is stored. */
  effectCount: number;
}

function pickFault({ random }: Model, effectCount: number): Fault {
  const isAfterIntent = !random.oneIn(5);
  return {
    kind: random.pick(['kill-before', 'kill-after', 'error']),
    index: random.below(isAfterIntent ? effectCount : 60),
    isAfterIntent,
  };
}

/** `isComplete` is what the caller was told: by the answer, or after a crash by the conversation. */
export async function attemptOperation(
  model: Model,
  session: ModelSession,
  name: string,
  input: object,
  { triggers = [], effectCount }: AttemptOptions,
) {
  const { random, host, root } = model;
  const triggerDirectory = join(homedir(), 'triggers');
  const roll = random.below(10);
  const fault = roll < 4 ? pickFault(model, effectCount) : undefined;
  const trigger = roll >= 8 && triggers[0] ? random.pick(triggers) : undefined;
  const script = random.oneIn(2) ? 'exit 1' : `kill -9 ${host.pid}; exit 1`;
  const before = readState(root);
  // By time, since undoing a rewind of the conversation brings older notices back.
  const startedAt = Date.now();
  mkdirSync(triggerDirectory, { recursive: true });
  // One that kills the host acts once, so that it does not also meet the recovery.
  if (trigger) {
    const once = script.startsWith('kill') ? `rm -f '${join(triggerDirectory, trigger)}'; ` : '';
    writeFile(triggerDirectory, trigger, once + script);
  }
  const outcome = await host.tryCall(name, { id: session.id, ...input }, fault);
  rmSync(triggerDirectory, { recursive: true });

  const notices = (await host.call('listNotices', session))
    .filter(({ at }) => at >= startedAt)
    .map(({ text }) => text);
  const conditions = { fault, trigger: trigger && `${trigger}: ${script}` };
  model.log.push(
    `${name} by ${session.name} ${JSON.stringify({ input, ...conditions, outcome, notices })}`,
  );
  const after = readState(root);
  // As the user's next `git status` does. Ropewalk's own refresh has met the fault or the failing filter.
  for (const directory of fault || trigger ? Object.keys(after.checkouts) : []) {
    tryGit(directory, 'update-index', '-q', '--refresh');
  }
  const isUnchanged = isDeepStrictEqual(before, after);
  if (outcome.wasKilled) model.count(`${name}: killed`);
  else model.count(`${name}: ${outcome.error ? 'refused or failed' : 'completed'}`);
  if (outcome.wasKilled && notices[0]) model.count('recoveries after a kill');

  const isExplained = outcome.code !== undefined && outcome.code !== 'INTERNAL_SERVER_ERROR';
  assert.ok(
    !outcome.error || isExplained || outcome.hasFaultFired,
    `An internal error: ${outcome.error}`,
  );
  assert.equal(await host.call('countPendingOperations'), 0, 'An operation was not recovered');
  assertNoLeftovers(root, after);
  assertNoCommitLost(root, before, after);
  const report = [outcome.error, ...notices].join(' ');
  return { ...outcome, before, after, isUnchanged, notices, report };
}
